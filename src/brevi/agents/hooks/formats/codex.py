"""Codex. Its `PostToolUse` is not told the exit status, and to replace a result would lose that."""

from __future__ import annotations

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import added_context, compacted


def reply(event: Fields, context: HookContext) -> Fields | None:
    match event.get("hook_event_name"):
        case "UserPromptSubmit":
            return added_context(event, context)
        case "PreCompact":
            compacted(context)
    return None
