"""A module for each agent. Its `reply` reads that agent's event and returns the JSON reply."""

from __future__ import annotations

from brevi.agents.hooks.dispatch import Fields, HookContext


def added_context(event: Fields, context: HookContext) -> Fields | None:
    """Return the reply to a prompt in Claude Code's format, which Codex and Gemini CLI share."""
    from brevi.agents.hooks.skills import installed_skills_for

    if not (skills := installed_skills_for(event["prompt"], context)):
        return None
    name = event["hook_event_name"]
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": skills}}


def compacted(context: HookContext) -> None:
    from brevi.agents.hooks.sessions import forget

    forget(context)
