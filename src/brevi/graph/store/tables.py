"""The statements with which a sync reads and writes the index."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, Final, NamedTuple, TypeAlias

from brevi.graph import reads
from brevi.graph.edges import FLOWS, NOT_LINKED, UNKNOWN_URL
from brevi.graph.project_model.installed import Installation
from brevi.graph.store.schema import EXTRACTED, RESOLVED, ROUTE_EDGES, Row, Rows

_HAS_ROUTE: Final = "EXISTS (SELECT * FROM routing WHERE verb LIKE '%route')"
_ADDED_LATER: Final = {
    "edges": f"{ROUTE_EDGES} OR evidence IN {FLOWS}",
    "unresolved": f"name = '{UNKNOWN_URL}'",
}
"""The rows that flow and the linking of routes add to the resolver's tables."""

_ROWS_PER_STATEMENT: Final = 32
"""SQLite inserts rows a third quicker in groups than one by one."""


class Indexed(NamedTuple):
    """A file as the last sync saw it."""

    id: int
    stamp: int | None
    digest: bytes | None
    language: str | None
    """None if it has no facts."""


FileTable: TypeAlias = dict[str, Indexed]


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def files(self, paths: Iterable[str] | None = None) -> FileTable:
        """Return these files, or all."""
        execute = self._connection.execute
        query = "SELECT path, id, stamp, digest, language FROM files"
        rows: Iterable[Any] = (
            execute(query)
            if paths is None
            else (execute(f"{query} WHERE path = ?", (path,)).fetchone() for path in paths)
        )
        return {row[0]: Indexed._make(row[1:]) for row in rows}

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

    def manifest_paths(self) -> list[str]:
        query = "SELECT path FROM manifests CROSS JOIN files ON id = file"
        return [path for (path,) in self._connection.execute(query)]

    def installations(self) -> tuple[Installation, ...]:
        query = "SELECT * FROM installations ORDER BY language, owner"
        return tuple(map(Installation._make, self._connection.execute(query)))

    def replace_installations(self, installations: Iterable[Installation]) -> None:
        """Also delete the probes of the old ones."""
        self._connection.execute("DELETE FROM installations")
        self._connection.execute("DELETE FROM probes")
        self.insert({"installations": list(installations)})

    def probes(self) -> Iterator[Any]:
        return self._connection.execute("SELECT * FROM probes ORDER BY location")

    def restamp_probes(self, probes: Iterable[Row]) -> None:
        self._connection.executemany("REPLACE INTO probes VALUES (?, ?, ?)", probes)

    def providers(self) -> dict[str, list[str]]:
        providers: dict[str, list[str]] = {}
        query = "SELECT key, path FROM files JOIN provides ON file = id ORDER BY path"
        for key, path in self._connection.execute(query):
            providers.setdefault(key, []).append(path)
        return providers

    def providers_of(self, key: str) -> list[str]:
        query = "SELECT path FROM provides JOIN files ON id = file WHERE key = ? ORDER BY path"
        return [path for (path,) in self._connection.execute(query, (key,))]

    def readers(self, keys: set[int]) -> Iterator[str]:
        """Yield the files that read one of the keys. A file that failed may have read any."""
        if not keys:
            return
        test, searched = reads.search(keys)
        query = f"""
            SELECT path, failure, reads FROM resolutions CROSS JOIN files ON id = file
            WHERE failure NOT NULL OR {test}
        """
        for path, failure, packed in self._connection.execute(query, searched):
            if failure or reads.overlaps(packed, keys):
                yield path

    def routing_files(self) -> set[str]:
        """Return the files that have a statement about routes, or none if none is a route."""
        query = f"""
            SELECT path FROM files WHERE {_HAS_ROUTE} AND id IN (SELECT DISTINCT file FROM routing)
        """
        return {path for (path,) in self._connection.execute(query)}

    def rows_of(self, table: str, files: Iterable[int]) -> set[Row]:
        query = f"SELECT * FROM {table} WHERE file = ?"
        return {row for file in files for row in self._connection.execute(query, (file,))}

    def routing_statements(self) -> list[tuple[str, int, int, int, str, bytes]]:
        """Return nothing unless one of them declares a route."""
        query = f"""
            SELECT path, line, name_column, source, heading, term
            FROM routing JOIN files ON id = file
            WHERE {_HAS_ROUTE} ORDER BY 1, 2, 3, 6
        """
        return self._connection.execute(query).fetchall()

    def delete_routes(self) -> None:
        execute = self._connection.execute
        execute("DELETE FROM symbols WHERE id IN (SELECT id FROM routes)")
        if execute("DELETE FROM routes").rowcount:
            execute(f"DELETE FROM edges WHERE {ROUTE_EDGES}")
            execute("DELETE FROM unresolved WHERE name = ?", (UNKNOWN_URL,))
        execute("DELETE FROM problems WHERE message = ?", (NOT_LINKED,))

    def delete_derived(self) -> None:
        self._connection.execute("DELETE FROM derived")

    def has_flow(self) -> bool:
        """Whether any file has a summary, or had one at the last sync."""
        query = "SELECT EXISTS (SELECT * FROM summaries) OR EXISTS (SELECT * FROM flow_reads)"
        return bool(self._connection.execute(query).fetchone()[0])

    def insert(self, rows: Rows) -> None:
        for table, values in rows.items():
            if values:
                row = f"({', '.join('?' * len(values[0]))})"
                statement = f"INSERT OR IGNORE INTO {table} VALUES {row}"
                rest = len(values) - len(values) % _ROWS_PER_STATEMENT
                if rest:
                    cells = [chain.from_iterable(values)] * (_ROWS_PER_STATEMENT * len(values[0]))
                    more = f", {row}" * (_ROWS_PER_STATEMENT - 1)
                    self._connection.executemany(statement + more, zip(*cells, strict=False))
                self._connection.executemany(statement, values[rest:])

    def restamp(self, files: Iterable[Indexed]) -> None:
        statement = "UPDATE files SET stamp = ? WHERE id = ?"
        self._connection.executemany(statement, ((file.stamp, file.id) for file in files))

    def mark_for_retry(self, paths: Iterable[str]) -> None:
        """Give the files a digest that no content has, so that the next sync parses them again."""
        statement = "UPDATE files SET stamp = NULL, digest = x'' WHERE path = ?"
        self._connection.executemany(statement, zip(paths))

    def delete_files(self, files: Collection[int]) -> None:
        self._connection.executemany("DELETE FROM files WHERE id = ?", zip(files))
        for table in EXTRACTED + RESOLVED:
            self._connection.executemany(f"DELETE FROM {table} WHERE file = ?", zip(files))

    def delete_resolutions(self, files: Collection[int], *, keep_added: bool = False) -> None:
        for table in RESOLVED:
            statement = f"DELETE FROM {table} WHERE file = ?"
            if keep_added and table in _ADDED_LATER:
                statement += f" AND NOT ({_ADDED_LATER[table]})"
            self._connection.executemany(statement, zip(files))
