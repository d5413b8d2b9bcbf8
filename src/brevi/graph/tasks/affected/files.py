"""The project's files that the graph does not hold: data, and code that was not read."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator

from brevi.disk import is_junction
from brevi.graph.conventions.loading import has_packages, languages_called_by, loading_of
from brevi.graph.languages import language_of
from brevi.graph.paths import folders_of
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.snapshot.skipping import is_installation, is_vendored


class OtherFiles:
    """`indexed` holds the source files that the graph has, and `scripts` other known code."""

    def __init__(
        self, snapshot: Snapshot, indexed: Container[str], scripts: Container[str]
    ) -> None:
        self.listed = snapshot.listing.files
        """The files that git does not ignore."""
        self.data: list[str] = []
        self.unread: list[str] = []
        """Code that is ignored, excluded, linked, or in a language that Brevi does not parse."""
        self.linked_folders: list[str] = []
        self.vendored: set[str] = set()
        """The unread files that are copies of other people's code, and yet may call the project."""
        for path, entry, is_copy in sorted(_walk(str(snapshot.root), self.listed)):
            if path in indexed or (
                is_copy and not (has_packages(path) or loading_of(path).is_linked)
            ):
                continue
            if is_copy:
                self.vendored.add(path)
            if entry.is_dir():
                self.linked_folders.append(path)
            elif language_of(path) or languages_called_by(path) or path in scripts:
                self.unread.append(path)
            elif path in self.listed:
                self.data.append(path)


def _walk(root: str, listed: set[str]) -> Iterator[tuple[str, os.DirEntry[str], bool]]:
    """Yield each file and link, ignored ones too, and whether it is vendored.

    Yield none in an installed dependency, a cache or a clone.
    """
    pending = [("", False)]
    entered = folders_of(listed)
    while pending:
        folder, is_copy = pending.pop()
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
                yield path, entry, is_copy
            elif path in entered or not name.startswith((".", "__pycache__")):
                is_vendor = is_vendored(root, path)
                if not is_vendor or (path in entered and not is_installation(entry.path)):
                    pending.append((path + "/", is_copy or is_vendor))
