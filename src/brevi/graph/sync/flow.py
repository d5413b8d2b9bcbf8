"""The last step of a sync: runs flow (see `graph/flow/`) on the summaries, and writes its rows."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping

from brevi.graph import blobs, reads
from brevi.graph.collector import collector_paused
from brevi.graph.edges import FLOWS
from brevi.graph.flow import region
from brevi.graph.flow.atoms import Owner
from brevi.graph.flow.summary import (
    Publication,
    Summary,
    decode_publication,
    decode_summary,
    encode,
)
from brevi.graph.store.schema import FLOWED, Rows
from brevi.graph.store.tables import Tables


@collector_paused()
def run_flow(connection: sqlite3.Connection, edited: Collection[int], *, is_cold: bool) -> None:
    """Bring flow up to date, given the files that were resolved again or removed."""
    stored = _Stored(connection)
    results: Iterable[tuple[int, region.FileFlow | None]]
    if is_cold:
        query = "SELECT file, compressed FROM summaries"
        results = region.solve({file: _summary(data) for file, data in connection.execute(query)})
    else:
        updated = region.update(stored, edited)
        for table in FLOWED:
            connection.executemany(f"DELETE FROM {table} WHERE file = ?", zip(updated))
        statement = f"DELETE FROM edges WHERE file = ? AND evidence IN {FLOWS}"
        connection.executemany(statement, zip(updated))
        results = updated.items()
    tables = Tables(connection)
    for file, found in results:
        if found is not None:
            tables.insert(_rows(file, found))


def _rows(file: int, found: region.FileFlow) -> Rows:
    published = sorted(found.published.items())
    return {
        "edges": [(file, *edge) for edge in found.edges],
        "flow_uses": [(file, *use) for use in found.uses],
        "flow_reads": [(file, reads.pack(found.reads))],
        "publications": [(file, owner, each.parts(), encode(each)) for owner, each in published],
    }


class _Stored:
    """Reads what `region.Stored` asks for from the index."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute
        self._of_owner: dict[tuple[Owner, int], list[tuple[int, Publication]]] = {}

    def summary(self, file: int) -> Summary | None:
        row = self._execute("SELECT compressed FROM summaries WHERE file = ?", (file,)).fetchone()
        return _summary(row[0]) if row else None

    def summarised(self) -> Collection[int]:
        return [file for (file,) in self._execute("SELECT file FROM flow_reads")]

    def published_by(self, file: int) -> Mapping[Owner, Publication]:
        rows = self._execute("SELECT owner, encoded FROM publications WHERE file = ?", (file,))
        return {owner: decode_publication(data) for owner, data in rows}

    def published_of(self, owner: Owner, part: int) -> list[tuple[int, Publication]]:
        if (owner, part) not in self._of_owner:
            query = "SELECT file, encoded FROM publications WHERE owner = ? AND parts & ?"
            rows = self._execute(query, (owner, part))
            self._of_owner[owner, part] = [(file, decode_publication(data)) for file, data in rows]
        return self._of_owner[owner, part]

    def readers(self, keys: set[int]) -> Iterator[int]:
        if keys:
            test, searched = reads.search(keys)
            for file, packed in self._execute(f"SELECT * FROM flow_reads WHERE {test}", searched):
                if reads.overlaps(packed, keys):
                    yield file


def _summary(compressed: bytes) -> Summary:
    return decode_summary(blobs.decompress(compressed))
