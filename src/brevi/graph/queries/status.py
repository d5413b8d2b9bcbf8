"""The status query: what the index holds, and which files were skipped or had problems."""

from __future__ import annotations

import posixpath
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from brevi.graph.answers import Problem, Skipped, Status
from brevi.graph.queries.index import Index
from brevi.graph.snapshot.scan import printable
from brevi.graph.store.schema import SETTLED_BY_FLOW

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
    unresolved = index.count("SELECT count(*) FROM unresolved")
    settled = index.count(f"SELECT count(*) FROM unresolved WHERE {SETTLED_BY_FLOW}")
    calls["resolved"] += settled
    return Status(
        root=str(index.snapshot.root),
        database=str(location),
        files=files,
        # Counting a whole table reads no rows. Each file has one symbol for its module.
        symbols=index.count("SELECT count(*) FROM symbols") - sum(files.values()),
        calls=calls | {"unresolved": unresolved - settled},
        synced=work._asdict(),
        skipped=skipped(index),
        problems=problems(index),
        environment=tuple(
            path for (path,) in execute("SELECT location FROM installations ORDER BY 1")
        ),
    )


def full_status(index: Index, location: Path, work: Work) -> Status:
    """Also count the files that are not source. A sync does not pay for this second listing."""
    found = status(index, location, work)
    paths, hidden, _ = index.texts.files()
    query = "SELECT path FROM files WHERE language NOT NULL"
    named = {path for (path,) in index.connection.execute(query)}
    named.update(entry.path for entry in found.skipped)
    folders = tuple(path for path in named if path.endswith("/"))
    kinds = Counter(_kind(p) for p in paths if p not in named and not p.startswith(folders))
    commonest = sorted(kinds.items(), key=lambda each: (-each[1], each[0]))
    return found._replace(unparsed=dict(commonest), hidden_files=hidden)


def _kind(path: str) -> str:
    return printable(posixpath.splitext(path)[1].lower()) or "no extension"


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
