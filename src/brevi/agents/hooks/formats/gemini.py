"""Gemini CLI.

Its `AfterTool` replaces a result only by denying it, which tells the model of an error. Its
`PreCompress` comes before every request, and so tells nothing of a compaction.
"""

from __future__ import annotations

from brevi.agents.hooks.answering import Fields, Occasion
from brevi.agents.hooks.formats import added_context


def reply(event: Fields, occasion: Occasion) -> Fields | None:
    return added_context(event, occasion) if event.get("hook_event_name") == "BeforeAgent" else None
