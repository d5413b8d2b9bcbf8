"""A module for each agent. Its `reply` reads that agent's event, and words the answer for it."""

from __future__ import annotations

from brevi.agents.hooks.answering import Fields, Occasion


def added_context(event: Fields, occasion: Occasion) -> Fields | None:
    """Claude Code's reply to a prompt, which Codex and Gemini CLI have taken over."""
    from brevi.agents.hooks.skills import installed_skills_for

    if not (skills := installed_skills_for(event["prompt"], occasion)):
        return None
    name = event["hook_event_name"]
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": skills}}


def compacted(occasion: Occasion) -> None:
    from brevi.agents.hooks.sessions import forget

    forget(occasion)
