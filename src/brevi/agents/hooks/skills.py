"""Picks the skill descriptions to add to a turn. The catalog is imported only if there are any."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from brevi.agent_folders import project_folder, user_folder
from brevi.agents.hooks.dispatch import Fields, HookContext
from brevi.agents.other_shorteners import find_shorteners
from brevi.errors import BreviError
from brevi.folders import find_root

_READS: Final[Mapping[str, tuple[str, ...]]] = {
    "claude": ("claude",),
    "codex": ("agents", "codex"),
    "gemini": ("agents", "gemini"),
    "opencode": ("opencode", "agents", "claude"),
    "copilot": ("copilot", "agents"),
    "cursor": ("cursor", "agents", "claude", "codex"),
}
"""For each agent, the agents whose skill folders it reads. It cannot load any other skill."""


def installed_skills_for(prompt: str, context: HookContext) -> str:
    """Return the descriptions to attach to the turn, chosen from the agent's skill folders."""
    folders = _folders(context)
    if not (prompt.strip() and folders) or _has_other_shortener(context):
        return ""
    from brevi.agents.hooks.disabled_skills import enabled
    from brevi.agents.hooks.turns import Turns, loadable

    skills = enabled(loadable(folders), context.agent, find_root(context.folder))
    return Turns(skills, context).attachment(prompt, has_always=False)


def listed_skills_for(event: Fields, context: HookContext) -> tuple[str, str]:
    """Return the event's catalog shortened, and the descriptions from it to attach to the turn."""
    from brevi.agents.hooks.turns import Turns, listed, with_short_catalog

    catalog, skills = event["catalog"], ""
    with _warning_of_errors(context):
        if not _has_other_shortener(context):
            skills = Turns(listed(catalog), context).attachment(event["prompt"], has_always=True)
            catalog = with_short_catalog(catalog, context)
    return _as_first_sent(catalog, event, context), skills


def without_installed_descriptions(event: Fields, context: HookContext) -> str:
    """Shorten the catalog. Skills from other folders stay described, as no turn can add them."""
    from brevi.agents.hooks.turns import listed, loadable, with_short_catalog

    catalog = event["catalog"]
    with _warning_of_errors(context):
        if (folders := _folders(context)) and not _has_other_shortener(context):
            installed = {skill.name for skill in loadable(folders)}
            others = [skill.name for skill in listed(catalog) if skill.name not in installed]
            catalog = with_short_catalog(catalog, context, always=others)
    return _as_first_sent(catalog, event, context)


def _as_first_sent(shortened: str, event: Fields, context: HookContext) -> str:
    """A model's signatures cover the system prompt, so a conversation keeps its first catalog.

    A fork has a new session, but the same `origin`, which identifies the first message.
    """
    from brevi.catalog.signed_thinking import EditRecords

    ids = [f"{context.agent} {each}" for each in (context.session, event.get("origin")) if each]
    has_reply = bool(event.get("has_reply"))
    return EditRecords().as_first_sent(event["catalog"], shortened, ids, has_reply)


@contextmanager
def _warning_of_errors(context: HookContext) -> Iterator[None]:
    """Go on after an invalid setting, because the recorded catalog must still be sent."""
    try:
        yield
    except BreviError as error:
        context.warn(str(error))


def _has_other_shortener(context: HookContext) -> bool:
    shorteners = find_shorteners(context.agent, find_root(context.folder))
    return any(shortener.shortens == "skills" for shortener in shorteners)


def _folders(context: HookContext) -> list[Path]:
    start, root = context.folder.resolve(), find_root(context.folder)
    levels = [folder for folder in (start, *start.parents) if folder.is_relative_to(root)]
    owners = _READS[context.agent]
    folders = [project_folder(owner, level) for level in levels for owner in owners]
    folders += map(user_folder, owners)
    return list(filter(os.path.isdir, dict.fromkeys(folder / "skills" for folder in folders)))
