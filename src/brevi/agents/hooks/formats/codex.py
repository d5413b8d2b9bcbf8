"""Codex. Its `PostToolUse` is not told the exit status, which is read from the transcript instead.

Codex's own models do not call tools directly. They write a script that does, and a hook can change
what the script gets only by making the call throw. That is done only where it changes nothing else:
the command has failed, and the script does no more than print its result.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext, UnexpectedError
from brevi.agents.hooks.formats import added_context, compacted

_LONGEST: Final = 9000
"""In bytes. Codex cuts a hook's text at about 10,000."""
_LONGEST_LOGGED: Final = 65_000
"""In bytes. The transcript has cut an output that is longer."""
_TRANSCRIPT_BYTES: Final = 2 << 20

_CUT: Final = re.compile(r"Warning: truncated output [^\n]*\n(?:[^\n]+\n)?\n")
_CALL: Final = r"""await\ tools\.exec_command\(\{(?:"(?:[^"\\]|\\.)*+"|[\w\s:,.\[\]])*+\}\)"""
_ONLY_PRINTS: Final = re.compile(
    rf"""(?://\ @exec:[^\n]*\n)?\s*
    (?: text\( (?: {_CALL} | \({_CALL}\)\.output ) \)
      | (?:const|let)\ (\w+)\ ?=\ ?{_CALL}[;\s]+ text\((?:\1|\1\.output|JSON\.stringify\(\1\))\)
    )[;\s]*""",
    re.VERBOSE,
)


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "PostToolUse" if event.get("tool_name") == "Bash":
            return _after_command(event, context)
        case "UserPromptSubmit":
            return added_context(event, context)
        case "PreCompact":
            compacted(context)
    return None


def _after_command(event: Fields, context: HookContext) -> Fields | None:
    command, shown = event["tool_input"]["command"], event["tool_response"]
    if not event.get("transcript_path"):
        return None
    run, script = _logged(event["transcript_path"], context.call)
    status, is_scripted = run["exit_code"], context.call.startswith("exec-")
    is_this_script = json.dumps(command, ensure_ascii=False) in script
    if is_scripted and not (status and is_this_script and _ONLY_PRINTS.fullmatch(script)):
        return None
    from brevi.agents.hooks.output import Stream, shorten

    head, whole = "", None
    if cut := _CUT.match(shown):
        whole = run["aggregated_output"].encode()
        if len(whole) > _LONGEST_LOGGED:
            head, whole = cut[0], shown[cut.end() :].encode()
    stream = Stream(shown, whole)
    [output] = shorten([stream], command, status, context, most=min(_LONGEST, stream.size()))
    if not output:
        return None
    result = f"Process exited with code {status}\nOutput:\n{head}{output}"
    if is_scripted:
        return {"decision": "block", "reason": result}
    return {"continue": False, "stopReason": result}


def _logged(transcript: str, call: str) -> tuple[Fields, str]:
    """Return the transcript's record of the command, and the latest script before it."""
    run: Fields | None = None
    for record in _latest_records(transcript):
        match record:
            case {"item": {"id": id_, "exit_code": int()} as item} if id_ == call:
                run = item
            case {"type": "custom_tool_call", "name": "exec", "input": str(script)} if run:
                return run, script
            case {"type": "function_call"} if run:
                break
    if not run:
        raise UnexpectedError("the transcript did not have a command's exit status")
    return run, ""


def _latest_records(transcript: str) -> Iterator[object]:
    """Yield the newest first."""
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_BYTES))
        lines = file.read().splitlines()
    for line in reversed(lines):
        with suppress(ValueError, LookupError, TypeError):
            yield json.loads(line)["payload"]
