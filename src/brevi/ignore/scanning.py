"""Finding a project's paths: those that git tracks, and those that are only on disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from brevi import git
from brevi.disk import is_junction
from brevi.errors import BreviError
from brevi.ignore.core.markers import FOREIGN

_NEVER_LISTED: Final = frozenset({".brevi", ".git", ".hg", ".jj", ".svn"})
_NOT_THE_PROJECTS: Final = frozenset({".git", "CACHEDIR.TAG", "conda-meta", "pyvenv.cfg"})
"""A folder that holds one of these is another repository, a cache or an environment."""


def tracked_paths(root: Path) -> frozenset[str]:
    """Return git's index, which has a submodule as one path and also what is not checked out."""
    return frozenset(_listed(root, "--cached") if _is_in_repository(root) else ())


def untracked_paths(root: Path, is_ignored: Callable[[str], object]) -> Iterator[str]:
    """Yield each untracked file and link, and as one path each folder that is not entered."""
    # Git is much the quicker at passing over what it tracks.
    found = _listed(root, "--others", "--directory") if _is_in_repository(root) else ["./"]
    pending = [path.removeprefix("./") for path in found]
    while pending:
        path = pending.pop()
        name = path.removesuffix("/").rpartition("/")[2]
        if name in _NEVER_LISTED:
            continue
        may_enter = path.endswith("/") and name not in FOREIGN and not is_ignored(path)
        inside = _entries(os.path.join(root, path)) if may_enter or not path else None
        if inside is None or (path and not _NOT_THE_PROJECTS.isdisjoint(inside)):
            yield path.removesuffix("/")
        else:
            pending += (path + entry for entry in inside.values())


def _is_in_repository(root: Path) -> bool:
    return any(os.path.lexists(folder / ".git") for folder in (root, *root.parents))


def _listed(root: Path, *options: str) -> list[str]:
    output = git.read_checked(root, "ls-files", "-z", *options)
    if output is None:
        raise BreviError(
            f"{root}: git is missing or cannot read this repository, so the tracked files are"
            " not known; see what `git ls-files` says, or list them with --paths-from"
        )
    return output.decode("utf-8", "surrogateescape").split("\0")[:-1]


def _entries(folder: str) -> dict[str, str]:
    """Return each name in a folder, and the same with a slash if it is a folder and no link."""
    try:
        with os.scandir(folder) as found:
            return {
                entry.name: entry.name
                + "/" * (entry.is_dir(follow_symlinks=False) and not is_junction(entry))
                for entry in found
            }
    except OSError:
        return {}
