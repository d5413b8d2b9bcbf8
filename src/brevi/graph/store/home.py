"""The folder that holds a project's index, and the lock on that folder.

A cloned repository can bring its own `.brevi`, so nothing that is found there is trusted.
"""

from __future__ import annotations

import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from brevi.disk import make_private
from brevi.folders import user_cache

_IGNORE_ALL: Final = b"*\n"
_LOCK_POLL_SECONDS: Final = 0.25


def index_folder(root: Path) -> Path:
    """Return `.brevi` in the project, or a folder in the user's cache if that cannot be used.

    Only its owner may enter it, because the index holds text from files that others cannot read.
    """
    folder = root / ".brevi"
    if _claim(folder):
        return folder
    import hashlib

    folder = user_cache() / "graphs" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def locked(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Keep other processes and threads out. The system frees the lock if its holder dies.

    The lock is a transaction on an empty database. That is portable, and costs no import.
    """
    path = folder / "lock"
    # With the tests in this order, a lock that another command has just made is never removed.
    if os.path.lexists(path) and plain_size(path) != 0:
        remove(path)
    with closing(sqlite3.connect(path, timeout=_LOCK_POLL_SECONDS, isolation_level=None)) as lock:
        while not _acquire(lock):
            on_wait()
        _ignore_in_git(folder)
        yield


def identity(folder: Path) -> tuple[int, int]:
    """Return two numbers that differ in any copy of the folder. No clone or archive sets them."""
    status = os.lstat(folder / ".gitignore")
    return status.st_ino, status.st_ctime_ns


def plain_size(path: Path) -> int | None:
    """Return the size of a regular file, or None for a link, a folder or nothing."""
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def remove(path: Path) -> None:
    """Remove whatever is at `path`, and never what it links to."""
    if path.is_dir() and not path.is_symlink():
        import shutil

        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _claim(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        if os.path.realpath(folder) != str(folder) or not _is_own(folder):
            return False
        make_private(folder)
    except OSError:
        return False
    # The files may be another user's, left by a run in a container.
    present = [path for path in (folder / "lock", folder / "index.db") if os.path.exists(path)]
    return all(os.access(path, os.W_OK) for path in (folder, *present))


def _is_own(path: Path) -> bool:
    return not hasattr(os, "geteuid") or os.lstat(path).st_uid == os.geteuid()


def _acquire(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise
    return True


def _ignore_in_git(folder: Path) -> None:
    path = folder / ".gitignore"
    if plain_size(path) != len(_IGNORE_ALL) or path.read_bytes() != _IGNORE_ALL:
        remove(path)
        path.write_bytes(_IGNORE_ALL)
