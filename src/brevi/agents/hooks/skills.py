"""Giving a turn its skills. Most turns have none installed, so the catalog is imported late."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Final

from brevi.agents.hooks.answering import Occasion
from brevi.agents.rivals import find_rivals
from brevi.folders import find_root
from brevi.homes import project_folder, user_folder

_READS: Final[Mapping[str, tuple[str, ...]]] = {
    "claude": ("claude",),
    "codex": ("agents", "codex"),
    "gemini": ("agents", "gemini"),
    "opencode": ("opencode", "agents", "claude"),
    "cursor": ("cursor", "agents", "claude", "codex"),
}
"""Whose folders of skills each agent reads. It could not load a skill from any other."""


def installed_skills_for(prompt: str, occasion: Occasion) -> str:
    """Return what to attach to the turn, of the skills in the agent's folders."""
    folders = _folders(occasion)
    if not (prompt.strip() and folders) or _has_rival(occasion):
        return ""
    from brevi.agents.hooks.disabled_skills import enabled
    from brevi.agents.hooks.turns import Turns, loadable

    skills = enabled(loadable(folders), occasion.agent, find_root(occasion.folder))
    return Turns(skills, occasion).attachment(prompt, has_always=False)


def listed_skills_for(prompt: str, instructions: str, occasion: Occasion) -> tuple[str, str]:
    """Return the instructions with a shorter catalog, and what to attach to the turn from it."""
    if _has_rival(occasion):
        return instructions, ""
    from brevi.agents.hooks.turns import Turns, listed, with_short_catalog

    shortened = with_short_catalog(instructions, occasion)
    return shortened, Turns(listed(instructions), occasion).attachment(prompt, has_always=True)


def without_installed_descriptions(instructions: str, occasion: Occasion) -> str:
    """A skill that is not in the agent's folders stays described: no turn could be given it."""
    folders = _folders(occasion)
    if not folders or _has_rival(occasion):
        return instructions
    from brevi.agents.hooks.turns import listed, loadable, with_short_catalog

    installed = {skill.name for skill in loadable(folders)}
    others = [skill.name for skill in listed(instructions) if skill.name not in installed]
    return with_short_catalog(instructions, occasion, always=others)


def _has_rival(occasion: Occasion) -> bool:
    rivals = find_rivals(occasion.agent, find_root(occasion.folder))
    return any(rival.shortens == "skills" for rival in rivals)


def _folders(occasion: Occasion) -> list[Path]:
    start, root = occasion.folder.resolve(), find_root(occasion.folder)
    levels = [folder for folder in (start, *start.parents) if folder.is_relative_to(root)]
    owners = _READS[occasion.agent]
    folders = [project_folder(owner, level) for level in levels for owner in owners]
    folders += map(user_folder, owners)
    return list(filter(os.path.isdir, dict.fromkeys(folder / "skills" for folder in folders)))
