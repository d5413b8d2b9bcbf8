"""Reads one of the project's files, which may have changed since it was listed."""

from __future__ import annotations

import os
import stat
from pathlib import Path
from typing import Final

from brevi.graph.snapshot.skipping import MAX_FILE_BYTES

# Opening a named pipe would otherwise wait for a writer.
_CAUTION: Final[int] = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def read_bytes(root: Path, path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """Return the content of a regular file within the size limit, else None."""
    try:
        with open(f"{root}/{path}", "rb", buffering=0, opener=open_cautiously) as file:
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode) and status.st_size <= limit:
                return file.readall()
    except OSError:
        pass
    return None


def read_start(location: str, size: int) -> bytes:
    """Return the first bytes of a regular file, else nothing."""
    try:
        if stat.S_ISREG(os.lstat(location).st_mode):
            with open(location, "rb", buffering=0, opener=open_cautiously) as file:
                return file.read(size) or b""
    except OSError:
        pass
    return b""


def digest(data: bytes | None) -> bytes | None:
    import hashlib

    return None if data is None else hashlib.blake2b(data, digest_size=16).digest()


def open_cautiously(path: str, flags: int) -> int:
    return os.open(path, flags | _CAUTION)
