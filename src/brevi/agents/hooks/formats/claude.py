"""Claude Code. A command that fails skips `PostToolUse`, and comes by `exit_trap.py` instead."""

from __future__ import annotations

from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import added_context, compacted

_PREVIEW: Final = 2000
"""How many characters the model sees of an output that Claude Code saved to a file."""
_SHOWN_OF_FAILURE: Final = 9900
"""In bytes. Claude Code cuts a failure's output and status to 10,000 characters."""


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "PostToolUse" if event.get("tool_name") in ("Bash", "PowerShell"):
            return _after_command(event["tool_input"]["command"], event["tool_response"], context)
        case "SessionStart":
            from brevi.agents.hooks.exit_trap import set_trap

            set_trap()
        case "ShellExit":
            _after_failure(event["status"], context)
        case "PreToolUse" if event["tool_name"].startswith("mcp__brevi__"):
            from brevi.agents.hooks.sessions import folder_key, write_note

            write_note(folder_key(context.call), str(context.folder))
        case "UserPromptSubmit":
            return added_context(event, context)
        case "PreCompact":
            compacted(context)
    return None


def _after_failure(status: int, context: HookContext) -> None:
    from brevi.agents.hooks import exit_trap
    from brevi.agents.hooks.output import Stream, shorten

    if not exit_trap.is_on():
        return
    command = exit_trap.command_line()
    if printed := exit_trap.read_output(command):
        stream = Stream(printed[:_SHOWN_OF_FAILURE].decode(errors="replace"), printed)
        [output] = shorten(
            [stream], command, status, context, most=_SHOWN_OF_FAILURE, is_shared=False
        )
        if output:
            exit_trap.replace_output(printed, output)


def _after_command(command: str, response: Fields, context: HookContext) -> Fields | None:
    if response.get("isImage"):
        return None
    from brevi.agents.hooks.output import Stream, read_saved, shorten

    printed, saved = response.get("stdout") or "", response.get("persistedOutputPath")
    streams = (
        Stream(printed[:_PREVIEW], read_saved(saved)) if saved else Stream(printed),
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
