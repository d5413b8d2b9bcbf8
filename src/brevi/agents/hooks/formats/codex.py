"""Codex. Its `PostToolUse` is not told the exit status, and to replace a result would lose that."""

from __future__ import annotations

from brevi.agents.hooks.answering import Fields, Occasion
from brevi.agents.hooks.formats import added_context, compacted


def reply(event: Fields, occasion: Occasion) -> Fields | None:
    match event.get("hook_event_name"):
        case "UserPromptSubmit":
            return added_context(event, occasion)
        case "PreCompact":
            compacted(occasion)
    return None
