"""OpenCode, through `plugins/opencode.js`. It shows the catalog only after the turn is sent."""

from __future__ import annotations

import re
from typing import Final

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import compacted

_CUT: Final = re.compile(r"\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n")
_NOTES: Final = re.compile(r"\n\n<(bash|shell)_metadata>\n[^<]*</\1_metadata>\s*\Z")
"""OpenCode appends these after a timeout or an abort."""


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("event"):
        case "output":
            return _after_command(event, context)
        case "prompt":
            from brevi.agents.hooks.skills import installed_skills_for

            return {"skills": installed_skills_for(event["prompt"], context)}
        case "catalog":
            from brevi.agents.hooks.skills import without_installed_descriptions

            return {"catalog": without_installed_descriptions(event, context)}
        case "compaction":
            compacted(context)
    return None


def _after_command(event: Fields, context: HookContext) -> Fields | None:
    from brevi.agents.hooks.output import cut_from, shorten

    result = event["output"]
    end = notes.start() if (notes := _NOTES.search(result)) else len(result)
    head = cut[0] if (cut := _CUT.match(result)) else ""
    stream = cut_from(event.get("saved"), result[len(head) : end])
    [output] = shorten([stream], event["command"], event.get("exit_code"), context)
    return {"output": ("" if stream.whole else head) + output + result[end:]} if output else None
