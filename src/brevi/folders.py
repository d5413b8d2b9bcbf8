"""Where the project is, and where the user's own state lives."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Final

from brevi.errors import BreviError

_ROOT_MARKS: Final = (".git", "brevi.toml", ".brevi/index.db")
_PACKAGE_MARKS: Final = (
    "go.mod",
    "go.work",
    "package.json",
    "pom.xml",
    "pyproject.toml",
    "settings.gradle",
    "settings.gradle.kts",
    "setup.py",
)


def find_root(start: Path) -> Path:
    """Return the root of the project that holds the folder `start`.

    A repository outranks a nearer package, because calls cross the packages of a monorepo.
    """
    if not os.path.isdir(start):
        raise BreviError(f"{start}: no such folder")
    start = start.resolve()
    for marks in (_ROOT_MARKS, _PACKAGE_MARKS):
        for folder in (start, *start.parents):
            if any(os.path.exists(folder / mark) for mark in marks):
                return folder
    return start


def user_config() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home)
    import platformdirs

    return platformdirs.user_config_path("brevi", appauthor=False)


def user_cache() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home, "cache")
    import platformdirs

    return platformdirs.user_cache_path("brevi", appauthor=False)
