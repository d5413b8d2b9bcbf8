"""Every text file of the project, for a search by word. It includes those that the index skips."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from io import FileIO
from pathlib import Path
from typing import Final, NamedTuple

from brevi.graph.snapshot.decoding import SAMPLE_BYTES, is_binary, normalise, wide_encoding
from brevi.graph.snapshot.listing import list_project
from brevi.graph.snapshot.reading import open_cautiously
from brevi.graph.snapshot.scan import LinkedFolders, Snapshot

_CHUNK_BYTES: Final = 1 << 16
_HEADER_BYTES: Final = 16


class ProjectFiles(NamedTuple):
    paths: list[str]
    """Each file that git lists, or would list, unless a link leads to its folder."""
    hidden: int
    """The number of files that a sparse checkout leaves out."""
    is_from_git: bool


class Texts:
    """Reads the files from the disk for each search. It lists them at most once."""

    def __init__(self, root: Path, snapshot: Snapshot | None = None) -> None:
        """A `snapshot` that was just taken spares a second look at its files and folders."""
        self._root = root
        self._snapshot = snapshot
        self._regular = snapshot.files if snapshot else {}
        self._files: ProjectFiles | None = None

    def files(self) -> ProjectFiles:
        if self._files is None:
            # A walk for a snapshot stays out of installed packages, which a search must enter.
            if self._snapshot and self._snapshot.listing.entered is None:
                listing = self._snapshot.listing
            else:
                listing = list_project(self._root, enter_installations=True)
            hidden = {p for p in listing.sparse if not os.path.lexists(f"{self._root}/{p}")}
            linked = LinkedFolders(self._root)
            others = listing.files - hidden - self._regular.keys()
            reached = (path for path in others if not linked[path.rpartition("/")[0]])
            paths = sorted([*self._regular, *reached])
            self._files = ProjectFiles(paths, len(hidden), listing.entered is None)
        return self._files

    def holding(self, needles: list[bytes], paths: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the path and the text of each of the files that may hold one of the needles."""
        for path in paths:
            if text := self._text_with(path, needles):
                yield path, text

    def version(self) -> object:
        """Return a value that is equal to an earlier one only if no text has changed since."""
        return self

    def _text_with(self, path: str, needles: list[bytes]) -> str:
        location = f"{self._root}/{path}"
        try:
            if path not in self._regular and not stat.S_ISREG(os.lstat(location).st_mode):
                return ""
            # A file object would take longer to make than most files take to read.
            file = open_cautiously(location, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            try:
                data = os.read(file, _CHUNK_BYTES)
                if not _may_hold(file, data, needles):
                    return ""
                if len(data) == _CHUNK_BYTES:
                    os.lseek(file, 0, os.SEEK_SET)
                    data = FileIO(file, closefd=False).readall()
                return (normalise(path, data) or b"").decode()
            finally:
                os.close(file)
        except OSError:
            return ""


def _may_hold(file: int, chunk: bytes, needles: list[bytes]) -> bool:
    """`chunk` is the start of the file, which has been read."""
    if chunk.find(0, 0, SAMPLE_BYTES) >= 0 or chunk[:1] >= b"\xfe":
        if wide_encoding(chunk):
            return True
        # A picture of one colour has few control characters, but its header has a zero.
        if 0 in chunk[:_HEADER_BYTES] or is_binary(chunk):
            return False
    while not any(map(chunk.__contains__, needles)):
        if len(chunk) < _CHUNK_BYTES or not (more := os.read(file, _CHUNK_BYTES)):
            return False
        chunk = chunk[-max(map(len, needles)) :] + more
    return True
