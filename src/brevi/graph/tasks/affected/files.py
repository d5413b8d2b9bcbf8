"""The project's files that the graph does not hold: data, and code that was not read."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator
from pathlib import Path

from brevi.disk import is_junction
from brevi.graph.conventions.loading import languages_called_by
from brevi.graph.languages import language_of
from brevi.graph.snapshot.listing import list_project
from brevi.graph.snapshot.skipping import is_vendored


class OtherFiles:
    """`indexed` holds the paths of the source files that the graph has."""

    def __init__(self, root: Path, indexed: Container[str]) -> None:
        self.listed = list_project(root).files
        """The files that git does not ignore."""
        self.data: list[str] = []
        self.unread: list[str] = []
        """Code that is ignored, excluded, linked, or in a language that Brevi does not parse."""
        self.linked_folders: list[str] = []
        for path, entry in sorted(_walk(str(root), self.listed)):
            if path in indexed:
                continue
            if entry.is_dir():
                self.linked_folders.append(path)
            elif language_of(path) or languages_called_by(path):
                self.unread.append(path)
            elif path in self.listed:
                self.data.append(path)


def _walk(root: str, listed: set[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each file and link, ignored ones too, but none in a dependency, cache or clone."""
    pending = [""]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(f"{root}/{folder}") as found:
                entries = {entry.name: entry for entry in found}
        except OSError:
            continue
        is_foreign = "CACHEDIR.TAG" in entries or ".git" in entries
        if folder and is_foreign and listed.isdisjoint(folder + name for name in entries):
            continue
        for name, entry in entries.items():
            path = folder + name
            if not entry.is_dir(follow_symlinks=False) or is_junction(entry):
                yield path, entry
            elif not name.startswith((".", "__pycache__")) and not is_vendored(root, path):
                pending.append(path + "/")
