"""Picks the skill descriptions to add to a turn. The catalog is imported only if there are any."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from brevi.agent_folders import project_folder, user_folder
from brevi.agents.hooks.dispatch import HookContext
from brevi.agents.other_shorteners import find_shorteners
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


def listed_skills_for(prompt: str, instructions: str, context: HookContext) -> tuple[str, str]:
    """Return the instructions with a shorter catalog, and what to attach to the turn from it."""
    if _has_other_shortener(context):
        return instructions, ""
    from brevi.agents.hooks.turns import Turns, listed, with_short_catalog

    shortened = with_short_catalog(instructions, context)
    return shortened, Turns(listed(instructions), context).attachment(prompt, has_always=True)


def without_installed_descriptions(instructions: str, context: HookContext) -> str:
    """Shorten the catalog. Skills from other folders stay described, as no turn can add them."""
    folders = _folders(context)
    if not folders or _has_other_shortener(context):
        return instructions
    from brevi.agents.hooks.turns import listed, loadable, with_short_catalog

    installed = {skill.name for skill in loadable(folders)}
    others = [skill.name for skill in listed(instructions) if skill.name not in installed]
    return with_short_catalog(instructions, context, always=others)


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
