"""Gemini CLI.

`AfterTool` cannot edit a result, but it can have another tool's result sent in its place. So the
hook saves the short text in Gemini's temporary folder, and asks for `read_file` of it.

`PreCompress` comes before every request, so it does not signal a compaction.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext, UnexpectedError
from brevi.agents.hooks.formats import added_context

_HEAD: Final = re.compile(r"(?:<untrusted_context[^>\n]*>\n)?Output: ")
_TAIL: Final = re.compile(
    r"(?:\nExit Code: (-?\d+))?(\nSignal: .*)?(?:\nBackground PIDs: .*)?"
    r"\nProcess Group PGID: \d+(?:\n</untrusted_context>)?\Z"
)
_TAIL_CHARACTERS: Final = 4096
_MOST_SHOWN: Final = 40_000
"""How many characters the model sees of a longer result."""
_MOST_READ: Final = 1990
"""`read_file` cuts a file at 2,000 lines, and a line at 2,000 characters."""


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "AfterTool" if event.get("tool_name") == "run_shell_command":
            return _after_command(event, context)
        case "BeforeAgent":
            return added_context(event, context)
    return None


def _after_command(event: Fields, context: HookContext) -> Fields | None:
    result = event["tool_response"]["llmContent"]
    # A command that was cancelled or moved to the background has no such head.
    if event["tool_response"].get("error") or not (head := _HEAD.match(result)):
        return None
    if not (tail := _TAIL.search(result, max(head.end(), len(result) - _TAIL_CHARACTERS))):
        raise UnexpectedError("a command's result did not end in the known way")
    chats = [each for each in Path(event["transcript_path"]).parents if each.name == "chats"]
    if not chats:
        raise UnexpectedError("the transcript was not in the known folder")

    from brevi.agents.gemini_settings import obstacle
    from brevi.agents.hooks.output import Stream, shorten
    from brevi.folders import find_root

    if obstacle(find_root(context.folder)):
        return None
    printed = result[head.end() : tail.start()]
    stream = Stream(printed[:_MOST_SHOWN], printed)
    status = int(tail[1]) if tail[1] else None if tail[2] else 0
    # Gemini gives no id, but two hooks for one call get the same time.
    context = context._replace(call=str(event.get("timestamp") or ""))
    command = event["tool_input"]["command"]
    [output] = shorten([stream], command, status, context, is_usable=_is_read_whole)
    if not output:
        return None
    file = _saved(chats[0].parent / "brevi", head[0] + output.rstrip("\n") + tail[0])
    request = {"name": "read_file", "args": {"file_path": str(file)}}
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": request}}


def _is_read_whole(text: str) -> bool:
    lines = text.split("\n")
    # `read_file` takes a file with a NUL for binary, and counts characters in UTF-16.
    longest = max(len(line.encode("utf-16-le")) // 2 for line in lines)
    return max(len(lines), longest) <= _MOST_READ and "\0" not in text and "\ufffd" not in text


def _saved(folder: Path, text: str) -> Path:
    """Gemini reads the file at once, so those that are an hour old are removed."""
    from brevi.agents.hooks.sessions import sweep
    from brevi.disk import write_privately
    from brevi.output.archive import id_of

    folder.mkdir(0o700, exist_ok=True)
    file = folder / f"{id_of(text.encode())}.txt"
    write_privately(file, text.encode())
    sweep(folder, 3600)
    return file
