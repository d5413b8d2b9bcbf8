"""The last step of a sync: runs flow (see `graph/flow/`) on the summaries, and writes its rows."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator, Mapping

from brevi.graph import reads
from brevi.graph.collector import collector_paused
from brevi.graph.edges import FLOWS
from brevi.graph.flow import region
from brevi.graph.flow.atoms import Owner
from brevi.graph.flow.summary import Publication, Summary, decode_publication
from brevi.graph.store.schema import FLOWED
from brevi.graph.store.tables import Tables
from brevi.graph.sync.failures import TRANSIENT
from brevi.graph.sync.flow_workers import rows_of, solve, summary_of


@collector_paused()
def run_flow(connection: sqlite3.Connection, edited: Collection[int], jobs: int = 1) -> None:
    """Bring flow up to date, given the files that were edited, removed or summarised anew."""
    updated = region.update(_Stored(connection), edited)
    if updated is None:
        try:
            _replace_all(connection, jobs)
        except TRANSIENT:  # such as the death of a worker
            _replace_all(connection, 1)
        return
    for table in FLOWED:
        connection.executemany(f"DELETE FROM {table} WHERE file = ?", zip(updated))
    statement = f"DELETE FROM edges WHERE file = ? AND evidence IN {FLOWS}"
    connection.executemany(statement, zip(updated))
    Tables(connection).insert(rows_of((file, found) for file, found in updated.items() if found))


def _replace_all(connection: sqlite3.Connection, jobs: int) -> None:
    files = "SELECT file FROM flow_reads"
    connection.execute(f"DELETE FROM edges WHERE file IN ({files}) AND evidence IN {FLOWS}")
    for table in FLOWED:
        connection.execute(f"DELETE FROM {table}")
    for rows in solve(connection.execute("SELECT * FROM summaries").fetchall(), jobs):
        Tables(connection).insert(rows)


class _Stored:
    """Reads what `region.Stored` asks for from the index."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute
        self._of_owner: dict[tuple[Owner, int], list[tuple[int, Publication]]] = {}

    def summary(self, file: int) -> Summary | None:
        row = self._execute("SELECT compressed FROM summaries WHERE file = ?", (file,)).fetchone()
        return summary_of(row[0]) if row else None

    def count(self) -> int:
        return int(self._execute("SELECT count(*) FROM flow_reads").fetchone()[0])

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
