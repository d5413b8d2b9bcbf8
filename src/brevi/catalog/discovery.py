"""Finds SKILL.md files, under a given folder or in the agents' own folders."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from brevi.agent_folders import project_folder, user_folder

SKILL_FILE: Final = "SKILL.md"
DEEPEST: Final = 32

_SKIPPED: Final = frozenset({".git", "node_modules"})

_OWNERS: Final = ("agents", "claude", "codex", "gemini", "opencode", "pi", "copilot")
""""agents" is not an agent. It stands for `.agents`, the folder that they share."""


def installed_folders(start: Path, root: Path) -> list[Path]:
    """Return the project's folders of skills, from `start` up to `root`, and then the user's."""
    start = start.resolve()
    levels = [folder for folder in (start, *start.parents) if folder.is_relative_to(root)]
    agents = [project_folder(owner, level) for level in levels for owner in _OWNERS]
    agents += map(user_folder, _OWNERS)
    folders = dict.fromkeys(agent / "skills" for agent in agents)
    return list(filter(os.path.isdir, folders))


def skill_files(top: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    """Yield the SKILL.md files in path order. Follow links, but visit each folder only once."""
    # A link to a folder above would bring in all its neighbours, and at worst the whole disk.
    seen = set(Path(os.path.realpath(top)).parents)

    def search(folder: Path, depth: int) -> Iterator[Path]:
        if (real := Path(os.path.realpath(folder))) in seen:
            return
        if depth > DEEPEST:
            warn(f"{folder}: skipped: more than {DEEPEST} folders deep")
            return
        seen.add(real)
        try:
            names = sorted(set(os.listdir(folder)) - _SKIPPED)
        except OSError as error:
            warn(f"{folder}: skipped: {error.strerror}")
            return
        if SKILL_FILE in names:
            yield folder / SKILL_FILE
        for path in (folder / name for name in names):
            if os.path.isdir(path) and not real.is_relative_to(os.path.realpath(path)):
                yield from search(path, depth + 1)

    return search(top, 0)
