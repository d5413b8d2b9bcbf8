"""Gemini CLI.

Its `AfterTool` replaces a result only by denying it, which tells the model of an error. Its
`PreCompress` comes before every request, so it does not signal a compaction.
"""

from __future__ import annotations

from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.hooks.formats import added_context


def reply(event: Fields, context: HookContext) -> Fields | None:
    return added_context(event, context) if event.get("hook_event_name") == "BeforeAgent" else None
