"""Cursor. Its hooks can replace the result of an MCP tool, but not that of a command."""

from __future__ import annotations

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import compacted


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "beforeSubmitPrompt":
            from brevi.agents.hooks.skills import installed_skills_for

            if skills := installed_skills_for(event["prompt"], context):
                return {"continue": True, "additional_context": skills}
        case "preCompact":
            compacted(context)
    return None
