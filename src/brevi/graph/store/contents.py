"""Reads a whole index in a form in which two indexes can be compared."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from brevi.graph.store.schema import EXTRACTED, FLOWED, RESOLVED, Rows


def contents(database: Path) -> Rows:
    """Return every row, without the files' ids and stamps, which depend on earlier syncs."""
    with closing(sqlite3.connect(database)) as index:
        files = "SELECT path, size, digest, language, module, skipped FROM files"
        paths = dict(index.execute("SELECT id, path FROM files"))
        tables = {"files": sorted(index.execute(files), key=repr)}
        for table in EXTRACTED + RESOLVED + FLOWED:
            cursor = index.execute(f"SELECT * FROM {table}")
            at = [column[0] for column in cursor.description].index("file")
            rows = [(paths[row[at]], *row[:at], *row[at + 1 :]) for row in cursor]
            tables[table] = sorted(rows, key=repr)
        tables["routes"] = index.execute("SELECT * FROM routes ORDER BY id").fetchall()
        return tables
