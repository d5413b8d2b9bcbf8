"""The `[graph]` table of the settings."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Final, NamedTuple

from brevi.settings import (
    Setting,
    comma_separated,
    count,
    number,
    on_or_off,
    patterns,
    read_table,
    switch,
    text,
    users_only,
)


class Settings(NamedTuple):
    jobs: int
    """The most worker processes that a build may use."""
    exclude: tuple[str, ...] = ()
    """Patterns, as in `.gitignore`, of files to leave out of the graph."""
    include: tuple[str, ...] = ()
    """Patterns of files that are the project's own, although their folder looks vendored."""
    dependencies: bool = True
    """Whether the declarations of installed packages are read."""
    virtualenv: str = ""
    """The virtual environment to read, in place of those that are found in the project."""


_TABLE: Final = {
    "jobs": Setting("BREVI_JOBS", count, number),
    "exclude": Setting("BREVI_EXCLUDE", patterns, comma_separated, project_value="adds"),
    "include": Setting("BREVI_INCLUDE", patterns, comma_separated),
    "dependencies": Setting(
        "BREVI_DEPENDENCIES", switch, on_or_off, project_value="ignored", harmless=(False,)
    ),
    "virtualenv": Setting("BREVI_VIRTUALENV", text, from_project=users_only),
}


def load_settings(root: Path) -> Settings:
    return Settings(_usable_cores())._replace(**read_table(root, "graph", _TABLE))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
