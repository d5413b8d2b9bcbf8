"""Where the project is, and where the user's own state lives."""

from __future__ import annotations

import os
import sys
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
# These are often found inside another language's package, as its native part or its docs.
_LESSER_MARKS: Final = ("Cargo.toml", "composer.json", "Gemfile", "Package.swift")


def find_root(start: Path) -> Path:
    """Return the root of the project that holds the folder `start`.

    A repository outranks a nearer package, because calls cross the packages of a monorepo.
    """
    if not os.path.isdir(start):
        raise BreviError(f"{start}: no such folder")
    start = start.resolve()
    for marks in (_ROOT_MARKS, _PACKAGE_MARKS, _LESSER_MARKS):
        for folder in (start, *start.parents):
            if any(os.path.exists(folder / mark) for mark in marks):
                return folder
    return start


def user_config() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home)
    return _platform_folder("XDG_CONFIG_HOME", ".config")


def user_state() -> Path:
    """For what cannot be made again, as the contents of a cache can."""
    if home := os.environ.get("BREVI_HOME"):
        return Path(home, "state")
    return _platform_folder("XDG_STATE_HOME", ".local/state")


def user_cache() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home, "cache")
    import platformdirs

    return platformdirs.user_cache_path("brevi", appauthor=False)


def _platform_folder(variable: str, under_home: str) -> Path:
    """Agrees with platformdirs, which takes longer to import than a small `trim` may take."""
    if sys.platform == "win32":
        import platformdirs

        return platformdirs.user_data_path("brevi", appauthor=False)
    if os.path.isabs(folder := os.environ.get(variable, "").strip()):
        return Path(folder, "brevi")
    if sys.platform == "darwin":
        under_home = "Library/Application Support"
    return Path(os.path.expanduser("~"), under_home, "brevi")
