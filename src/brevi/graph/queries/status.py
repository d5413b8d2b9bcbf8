"""The status query: what the index holds, and which files were skipped or had problems."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from brevi.graph.answers import Problem, Skipped, Status
from brevi.graph.queries.index import Index

if TYPE_CHECKING:
    from brevi.graph.sync.plan import Work


def status(index: Index, location: Path, work: Work) -> Status:
    execute = index.connection.execute
    languages = "SELECT language, count(*) FROM files WHERE language NOT NULL GROUP BY 1 ORDER BY 1"
    files = dict(execute(languages))
    totals = execute("SELECT total(resolved), total(external), total(indirect) FROM resolutions")
    calls = dict(
        zip(("resolved", "external", "indirect"), map(int, totals.fetchone()), strict=True)
    )
    return Status(
        root=str(index.snapshot.root),
        database=str(location),
        files=files,
        # Counting a whole table reads no rows. Each file has one symbol for its module.
        symbols=index.count("SELECT count(*) FROM symbols") - sum(files.values()),
        calls=calls | {"unresolved": index.count("SELECT count(*) FROM unresolved")},
        synced=work._asdict(),
        skipped=skipped(index),
        problems=problems(index),
    )


def skipped(index: Index) -> tuple[Skipped, ...]:
    once_read = index.connection.execute("SELECT path, skipped FROM files WHERE skipped NOT NULL")
    return tuple(Skipped(*entry) for entry in sorted([*once_read, *index.snapshot.skipped.items()]))


def problems(index: Index) -> tuple[Problem, ...]:
    query = """
        SELECT path, line, message FROM problems JOIN files ON id = file
        UNION ALL
        SELECT path, 0, failure FROM resolutions JOIN files ON id = file WHERE failure NOT NULL
        ORDER BY 1, 2, 3
    """
    return tuple(Problem(*row) for row in index.connection.execute(query))
