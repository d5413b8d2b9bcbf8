"""Finds the project's root, and the user's folders for settings, state and caches."""

from __future__ import annotations

import os
import sys
from itertools import takewhile
from pathlib import Path
from typing import Final

from brevi.errors import BreviError

_ROOT_MARKS: Final = (".git", "brevi.toml")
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
# Last, so that one query in a folder of projects does not make it the root of them all.
_INDEX_MARKS: Final = (".brevi/index.db",)

_HOMES: Final = ("home", "Users")
_HOME_MARKS: Final = (".bashrc", ".zshrc", ".profile", ".ssh", "Library/Keychains", "NTUSER.DAT")


def find_root(start: Path) -> Path:
    """Return the root of the project that holds the folder `start`.

    A repository outranks a nearer package, because calls cross the packages of a monorepo. The
    search stops below a home folder or `/`, whatever they hold. With no marker, it is `start`.
    """
    if not os.path.isdir(start):
        raise BreviError(f"{start}: no such folder")
    start = start.resolve()
    candidates = list(takewhile(can_be_project, (start, *start.parents)))
    for marks in (_ROOT_MARKS, _PACKAGE_MARKS, _LESSER_MARKS, _INDEX_MARKS):
        for folder in candidates:
            if any(os.path.exists(folder / mark) for mark in marks):
                return folder
    return start


def can_be_project(folder: Path) -> bool:
    """False for `/`, a home and the folder of all homes, unless the user allows them."""
    if os.environ.get("BREVI_ALLOW_HOME") == "1":
        return True
    home = os.path.expanduser("~")
    above = os.path.dirname(os.path.realpath(home)) if folder.name in _HOMES else home
    if folder == folder.parent or _is_anyones_home(folder):
        return False
    try:
        return not (folder.samefile(home) or folder.samefile(above))
    except OSError:
        return True


def _is_anyones_home(folder: Path) -> bool:
    """`HOME` names another folder under sudo, in a sandbox, and on a Windows drive under WSL."""
    if folder.name in _HOMES:
        return folder.parent == folder.parent.parent
    return folder.parent.name in _HOMES and any(os.path.exists(folder / n) for n in _HOME_MARKS)


def require_project(root: Path) -> None:
    """Call this before scanning everything under `root`, or writing a project's files there."""
    if not can_be_project(root):
        raise BreviError(
            f"{root}: is not a project, but a home folder or above one. Run Brevi in a project, or"
            " name one with `brevi -C FOLDER`. If this is your project, set BREVI_ALLOW_HOME=1"
        )


def user_config() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home)
    return _platform_folder("XDG_CONFIG_HOME", ".config")


def user_state() -> Path:
    """Return the folder for data that, unlike a cache, cannot be rebuilt."""
    if home := os.environ.get("BREVI_HOME"):
        return Path(home, "state")
    return _platform_folder("XDG_STATE_HOME", ".local/state")


def sandbox_states() -> list[Path]:
    """Return the folders that stand in for `user_state` in an agent's sandbox, the best first.

    Codex's sandbox can write to /tmp, and Claude Code's only to a temporary folder of its own.
    Other users can write there too, so check a folder's owner before using it.
    """
    import zlib

    if sys.platform == "win32":
        places = [os.environ.get("TEMP", "")]
    else:
        claude = f"{os.environ.get('CLAUDE_CODE_TMPDIR') or '/tmp'}/claude-{os.getuid()}"
        places = ["/tmp", os.environ.get("TMPDIR", ""), claude]
    name = f"brevi-{zlib.crc32(os.fsencode(user_state())):08x}"
    return [Path(place, name) for place in dict.fromkeys(places) if os.path.isabs(place)]


def user_cache() -> Path:
    if home := os.environ.get("BREVI_HOME"):
        return Path(home, "cache")
    import platformdirs

    return platformdirs.user_cache_path("brevi", appauthor=False)


def _platform_folder(variable: str, under_home: str) -> Path:
    """Return what platformdirs would, without its import, which is too slow for `trim`."""
    if sys.platform == "win32":
        import platformdirs

        return platformdirs.user_data_path("brevi", appauthor=False)
    if os.path.isabs(folder := os.environ.get(variable, "").strip()):
        return Path(folder, "brevi")
    if sys.platform == "darwin":
        under_home = "Library/Application Support"
    return Path(os.path.expanduser("~"), under_home, "brevi")
