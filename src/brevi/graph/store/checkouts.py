"""Finds the index of another checkout of the same project, for a first build to start from.

A sync equals a cold build, so any sound index is a valid start, and a similar one is a quick start.
The user's cache lists the folders in which Brevi has built an index, the newest first. Nothing in a
project can add to that list, and `Database.copy_from` checks an index before it copies it.
"""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

from brevi.disk import is_private_folder, write_privately
from brevi.folders import user_cache
from brevi.graph.snapshot.reading import digest, read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.store.database import FILE_NAME, Database, is_sealed
from brevi.graph.store.home import locked

_LEAST_BYTES: Final = 1 << 20
"""A smaller project is built in about a second anyway."""
_MOST_FOLDERS: Final = 32
_SAMPLES: Final = 64
_LEAST_LIKENESS: Final = 0.8
"""With more files to parse or remove, a sync is no quicker than a cold build."""


def remember(database: Database, snapshot: Snapshot) -> None:
    """Offer an index to other checkouts. If the list cannot be written, they build their own."""
    if _is_large(snapshot):
        folders = list(dict.fromkeys([database.path.parent, *_folders()]))[:_MOST_FOLDERS]
        with suppress(OSError):
            _list_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_privately(_list_path(), b"\0".join(map(os.fsencode, folders)))


def start_from_nearest(database: Database, snapshot: Snapshot) -> bool:
    """Fill an empty index with a copy of the most similar one. Return whether there was one."""
    if not _is_large(snapshot):
        return False
    folders = [each for each in _folders() if each != database.path.parent and is_sealed(each)]
    paths = list(snapshot.files) if folders else []
    sample = paths[:: len(paths) // _SAMPLES or 1]
    digests = {path: digest(read_bytes(snapshot.root, path)) for path in sample}
    likeness = {folder: _likeness(folder, digests, len(paths)) for folder in folders}
    for folder in sorted(folders, key=likeness.__getitem__, reverse=True):
        if likeness[folder] < _LEAST_LIKENESS:
            break
        with suppress(OSError, sqlite3.Error), locked(folder, on_wait=_do_not_wait):
            if database.copy_from(folder):
                return True
    return False


def _likeness(folder: Path, digests: dict[str, bytes | None], files: int) -> float:
    """Estimate the share of files that are the same. This takes no lock, so it may be wrong."""
    address = f"{(folder / FILE_NAME).as_uri()}?mode=ro&immutable=1"
    query = "SELECT count(*) FROM files WHERE path = ? AND digest = ?"
    try:
        with closing(sqlite3.connect(address, uri=True)) as index:
            same: int = sum(index.execute(query, each).fetchone()[0] for each in digests.items())
            theirs: int = index.execute("SELECT count(*) FROM files").fetchone()[0]
    except sqlite3.Error:
        return 0
    return same / len(digests) * files / max(files, theirs)


def _do_not_wait() -> None:
    """The other checkout may be in a long sync of its own."""
    raise BlockingIOError


def _is_large(snapshot: Snapshot) -> bool:
    return sum(entry.size for entry in snapshot.files.values()) >= _LEAST_BYTES


def _folders() -> list[Path]:
    try:
        names = os.fsdecode(_list_path().read_bytes()).split("\0")
    except OSError:
        return []
    return [
        folder for folder in map(Path, filter(os.path.isabs, names)) if is_private_folder(folder)
    ]


def _list_path() -> Path:
    return user_cache() / "checkouts"
