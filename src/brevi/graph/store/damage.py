"""Tells a damaged index, which a rebuild fixes, from other errors such as a full disk."""

from __future__ import annotations

import sqlite3
from typing import Final

# SQLITE_ERROR is what a missing table gives.
_CODES: Final = frozenset({sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR})
_PRIMARY_CODE: Final = 0xFF


def is_damage(error: Exception) -> bool:
    from brevi.graph.blobs import DamagedBlobError  # Most questions decompress nothing.

    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & _PRIMARY_CODE in _CODES
    return isinstance(error, DamagedBlobError)
