"""What a sync reads from the index and writes to it."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from brevi.graph.store.schema import EXTRACTED, RESOLVED, Rows


class Indexed(NamedTuple):
    """A file as the last sync saw it."""

    id: int
    stamp: int | None
    digest: bytes | None


class Reader(NamedTuple):
    """A file that has been resolved. `reads` is None if that failed."""

    path: str
    language: str
    reads: bytes | None


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def files(self) -> dict[str, Indexed]:
        rows = self._connection.execute("SELECT path, id, stamp, digest FROM files")
        return {path: Indexed(file, stamp, digest) for path, file, stamp, digest in rows}

    def sources(self) -> dict[str, int]:
        """Return the id of each file that has facts."""
        query = "SELECT path, id FROM files WHERE language IS NOT NULL"
        return dict(self._connection.execute(query))

    def facts(self, file: int) -> bytes | None:
        query = "SELECT compressed FROM facts WHERE file = ?"
        row = self._connection.execute(query, (file,)).fetchone()
        return bytes(row[0]) if row else None

    def all_facts(self) -> dict[str, bytes]:
        query = "SELECT path, compressed FROM files JOIN facts ON file = id ORDER BY path"
        return dict(self._connection.execute(query))

    def manifests(self) -> dict[str, str]:
        query = "SELECT path, text FROM manifests JOIN files ON id = file ORDER BY path"
        return dict(self._connection.execute(query))

    def providers(self) -> dict[str, list[str]]:
        providers: dict[str, list[str]] = {}
        query = "SELECT key, path FROM files JOIN provides ON file = id ORDER BY path"
        for key, path in self._connection.execute(query):
            providers.setdefault(key, []).append(path)
        return providers

    def lazy_providers(self) -> Mapping[str, list[str]]:
        return _Providers(self._connection)

    def readers(self, traces: list[bytes] | None) -> Iterator[Reader]:
        """Return the files that failed or whose reads hold one of `traces`; with None, all."""
        tests = ["TRUE"] if traces is None else ["instr(reads, ?)"] * len(traces)
        query = f"""
            SELECT path, language, CASE WHEN failure IS NULL THEN reads END
            FROM resolutions CROSS JOIN files ON id = file
            WHERE {" OR ".join(["failure NOT NULL", *tests])}
        """
        return map(Reader._make, self._connection.execute(query, traces or ()))

    def insert(self, rows: Rows) -> None:
        for table, values in rows.items():
            if values:
                columns = ", ".join("?" * len(values[0]))
                statement = f"INSERT OR IGNORE INTO {table} VALUES ({columns})"
                self._connection.executemany(statement, values)

    def restamp(self, stamps: Mapping[int, int | None]) -> None:
        statement = "UPDATE files SET stamp = ? WHERE id = ?"
        self._connection.executemany(statement, ((stamp, file) for file, stamp in stamps.items()))

    def mark_for_retry(self, files: Iterable[int]) -> None:
        """Make the next sync take these files for changed: no content has this digest."""
        statement = "UPDATE files SET stamp = NULL, digest = x'' WHERE id = ?"
        self._connection.executemany(statement, zip(files))

    def delete_files(self, files: Collection[int]) -> None:
        self._connection.executemany("DELETE FROM files WHERE id = ?", zip(files))
        self._delete(EXTRACTED + RESOLVED, files)

    def delete_resolutions(self, files: Collection[int]) -> None:
        self._delete(RESOLVED, files)

    def _delete(self, tables: Iterable[str], files: Collection[int]) -> None:
        for table in tables:
            self._connection.executemany(f"DELETE FROM {table} WHERE file = ?", zip(files))


class _Providers(Mapping[str, list[str]]):
    """Looks keys up one by one, so that a small sync does not pay for the size of the project."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __getitem__(self, key: str) -> list[str]:
        query = "SELECT path FROM provides JOIN files ON id = file WHERE key = ? ORDER BY path"
        if paths := [path for (path,) in self._connection.execute(query, (key,))]:
            return paths
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (key for (key,) in self._connection.execute("SELECT DISTINCT key FROM provides"))

    def __len__(self) -> int:
        return sum(1 for _ in self)
