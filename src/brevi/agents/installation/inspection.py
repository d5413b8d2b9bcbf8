"""Finds Brevi's entries in an agent's files, for `doctor`. Nothing is written or run here."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brevi.agents.installation import files
from brevi.agents.installation.launchers import Launcher
from brevi.agents.installation.layouts import Choices, layout
from brevi.agents.installation.record import FileRecord
from brevi.agents.installation.targets import Settings


class Registered(NamedTuple):
    noun: str
    """The server, the hooks or the plugin."""
    file: str = ""
    launcher: Launcher | None = None
    """None if the entry is not in the file."""
    is_current: bool = False
    """Whether an install with the same launcher would change nothing."""
    obstacle: str = ""
    """Why the agent will not use the entry although it is there."""


def inspect(agent: str, root: Path | None) -> Iterator[Registered]:
    return (_inspect(choices, root) for choices in layout(agent, root))


def _inspect(choices: Choices, root: Path | None) -> Registered:
    for target in choices:
        if not _could_be_written(target.path, root):
            continue
        file = files.read(target.path, root)
        for launcher in target.launchers(file):
            # An extra hook may be the user's own, so it does not make the others out of date.
            before = FileRecord(own={each.key: each.texts for each in target.originals(file)})
            is_current = not target.installed(file, launcher, before).diff
            obstacle = target.obstacle(file) if isinstance(target, Settings) else ""
            return Registered(target.noun, file.name, launcher, is_current, obstacle)
    return Registered(choices[0].noun)


def _could_be_written(path: Path, root: Path | None) -> bool:
    """`install` refuses a link out of the project, and a file in a folder's place. Neither is a
    fault for someone who has not installed there."""
    return os.path.exists(path) and (not root or Path(os.path.realpath(path)).is_relative_to(root))
