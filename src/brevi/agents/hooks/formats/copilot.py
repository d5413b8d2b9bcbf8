"""GitHub Copilot CLI. Its events have no name, so they are told apart by their fields."""

from __future__ import annotations

import json
import re
from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext, UnexpectedError
from brevi.agents.hooks.formats import compacted

_SHELLS: Final = ("bash", "powershell")
_READERS: Final = ("read_bash", "read_powershell")
"""These fetch the output of a command that is slow, or was started in the background."""

_NOTE: Final = re.compile(
    r"\n?<[^<>\n]*shellId: ([\w.-]+)(?: completed with exit code (-?\d+))?[^<>]*>\Z"
)
_NOTE_CHARACTERS: Final = 1024
_CUT: Final = re.compile(
    r"Output too large to read at once [^\n]*? Saved to: ([^\n]*)\n.*?\n\nPreview [^\n]*\n",
    re.DOTALL,
)


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event:
        case {"toolName": tool, "toolResult": _} if tool in _SHELLS + _READERS:
            return _after_command(event, context)
        case {"prompt": str(prompt)} if not prompt.startswith("<system_notification>"):
            from brevi.agents.hooks.skills import installed_skills_for

            if skills := installed_skills_for(prompt, context):
                return {"additionalContext": skills}
        case {"trigger": _}:
            compacted(context)
    return None


def _after_command(event: Fields, context: HookContext) -> Fields | None:
    from brevi.agents.hooks.output import Stream, cut_from, shorten
    from brevi.agents.hooks.sessions import read_note, write_note
    from brevi.agents.shell import reads_in_full

    result, arguments = event["toolResult"]["textResultForLlm"], event["toolArgs"]
    if not (note := _NOTE.search(result, max(0, len(result) - _NOTE_CHARACTERS))):
        raise UnexpectedError("a command's result did not end in the known way")
    key = (context.agent, context.session, "shell", note[1])
    status = int(note[2]) if note[2] else None
    command = (json.loads(arguments) if isinstance(arguments, str) else arguments).get("command")
    if event["toolName"] in _READERS:
        if read_note(key) != "shorten":
            return None
    elif status is None:
        write_note(key, "keep" if reads_in_full(command) else "shorten")
    stream = Stream(result[: note.start()])
    if cut := _CUT.match(stream.shown):
        if not (whole := cut_from(cut[1], stream.shown[cut.end() :]).whole):
            return None
        stream = stream._replace(whole=whole)
    context = context._replace(call=str(event.get("timestamp") or ""))
    [output] = shorten([stream], command or "", status, context)
    if not output:
        return None
    text = output.rstrip("\n") + note[0]
    return {"modifiedResult": {**event["toolResult"], "textResultForLlm": text}}
