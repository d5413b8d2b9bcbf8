"""Paths as the graph writes them: with `/`, and from the project's root, which is `""`."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable


def join(folder: str, path: str) -> str:
    """Where a relative path, which may hold `.` and `..`, leads from a folder."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def upward(folder: str) -> list[str]:
    """A folder and each one above it, ending with the root."""
    folders = [folder]
    while folders[-1]:
        folders.append(folders[-1].rpartition("/")[0])
    return folders


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder that has one of the paths in or below it, except the root."""
    folders: set[str] = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders
