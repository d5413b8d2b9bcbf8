"""Claude Code. A command that fails goes to `PostToolUseFailure`, which can replace nothing."""

from __future__ import annotations

from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import added_context, compacted

_PREVIEW: Final = 2000
"""How many characters the model sees of an output that Claude Code saved to a file."""


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "PostToolUse" if event.get("tool_name") in ("Bash", "PowerShell"):
            return _after_command(event["tool_input"]["command"], event["tool_response"], context)
        case "UserPromptSubmit":
            return added_context(event, context)
        case "PreCompact":
            compacted(context)
    return None


def _after_command(command: str, response: Fields, context: HookContext) -> Fields | None:
    if response.get("isImage"):
        return None
    from brevi.agents.hooks.output import Stream, shorten

    printed, saved = response.get("stdout") or "", response.get("persistedOutputPath")
    streams = (
        Stream(printed[:_PREVIEW], saved) if saved else Stream(printed),
        Stream(response.get("stderr") or ""),
    )
    # Some statuses besides 0 count as success, such as grep's 1.
    is_unsure = response.get("interrupted") or response.get("returnCodeInterpretation")
    stdout, stderr = shorten(streams, command, None if is_unsure else 0, context)
    if not (stdout or stderr):
        return None
    updated = dict(response)
    if stdout:
        # With these, only the start of the new text would be shown, as a preview of the file.
        updated.pop("persistedOutputPath", None)
        updated.pop("persistedOutputSize", None)
        updated["stdout"] = stdout
    if stderr:
        updated["stderr"] = stderr
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": updated}}
