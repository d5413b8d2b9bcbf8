"""pi, through `plugins/pi.ts`. It writes its notes and the exit status after a command's output."""

from __future__ import annotations

import re
from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import compacted

_STATUS: Final = re.compile(
    r"Command (?:exited with code (-?\d+)|aborted|timed out .*|terminated without .*)"
)
_CUT: Final = re.compile(r"\[Showing (?:lines|last) .*\]")


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("event"):
        case "output":
            return _after_command(event, context)
        case "prompt":
            from brevi.agents.hooks.skills import listed_skills_for

            catalog, skills = listed_skills_for(event, context)
            return {"catalog": catalog, "skills": skills}
        case "compaction":
            compacted(context)
    return None


def _after_command(event: Fields, context: HookContext) -> Fields | None:
    from brevi.agents.hooks.output import cut_from, shorten

    printed, notes = event["output"], list[str]()
    exit_code: int | None = None if event.get("failed") else 0
    before, _, last = printed.rpartition("\n\n")
    if event.get("failed") and (status := _STATUS.fullmatch(last)):
        printed, notes, exit_code = before, [last], int(status[1]) if status[1] else None
        before, _, last = printed.rpartition("\n\n")
    is_cut = _CUT.fullmatch(last)
    stream = cut_from(event.get("saved"), before if is_cut else printed)
    if is_cut and not stream.whole:
        # Only the end of the output is here, as after a timeout. The note says where the rest is.
        notes.insert(0, last)
    [output] = shorten([stream], event["command"], exit_code, context)
    return {"output": "\n\n".join([output.rstrip("\n"), *notes])} if output else None
