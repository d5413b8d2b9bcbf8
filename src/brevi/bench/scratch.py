"""Makes scratch copies of a repository, so that the original is never changed."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

from brevi import git
from brevi.errors import BreviError
from brevi.graph.snapshot.listing import list_project

_SETTLING_SECONDS: Final = 2.1
"""Brevi hashes any file that was saved in the last two seconds, and git does likewise."""

_INDEXES: Final = frozenset(
    {".brevi", ".code-review-graph", ".codegraph", ".repowise", "graphify-out"}
)

_GIT_SETTINGS: Final = (
    *("-c", "user.name=brevi", "-c", "user.email=brevi@localhost"),
    *("-c", "commit.gpgsign=false", "-c", "core.autocrlf=false"),
    # Packing would go on in the background, during the timed runs.
    *("-c", "gc.auto=0", "-c", "maintenance.auto=false"),
)


def copy(source: Path, destination: Path, folders: Sequence[str] = (".",)) -> Path:
    """Copy the files that are not ignored into each of `folders` under `destination`.

    The copy of a git checkout is a new repository with one commit, so that no tool meets the
    original's hooks or settings.
    """
    destination.mkdir()
    paths = sorted(path for path in list_project(source).files if _is_own_file(source, path))
    for folder in folders:
        for path in paths:
            target = destination / folder / path
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / path, target)
    if is_checkout(source):
        _git(destination, "init", "--template=")
        _git(destination, "add", "--all", "--force")
        _git(destination, "commit", "--quiet", "--allow-empty", "--message", "Copy")
    else:
        # Marks the root, whatever lies above the scratch folder.
        (destination / "brevi.toml").touch()
    return destination


def settle(copies: Iterable[Path]) -> None:
    """Wait until tools trust the files' times, as they would in a checkout that is in use."""
    time.sleep(_SETTLING_SECONDS)
    for folder in filter(is_checkout, copies):
        _git(folder, "update-index", "--refresh")


def is_checkout(folder: Path) -> bool:
    return (folder / ".git").exists()


def _is_own_file(source: Path, path: str) -> bool:
    """Exclude old indexes, and links, through which an edit could reach outside the copy."""
    file = source / path
    is_direct = os.path.realpath(file) == str(file) and ".." not in file.parts
    return is_direct and file.is_file() and _INDEXES.isdisjoint(path.split("/"))


def _git(folder: Path, *arguments: str) -> None:
    if git.read(folder, *_GIT_SETTINGS, *arguments) is None:
        raise BreviError(f"{folder}: git {arguments[0]} failed in the scratch copy")
