"""The entry to a sync. It imports the parsers and the resolver only if there is work for them."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.store.database import Database
from brevi.graph.store.tables import Tables
from brevi.graph.sync.plan import make_plan

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress: TypeAlias = Callable[[str, int, int], None]
"""Told the stage (`waiting`, `parsing` or `resolving`), the files done, and the files in all."""


class Work(NamedTuple):
    """How many files a sync had to deal with."""

    parsed: int = 0
    resolved: int = 0
    removed: int = 0


def update(
    database: Database, snapshot: Snapshot, jobs: int, executor: Executor | None, progress: Progress
) -> Work:
    tables = Tables(database.connection)
    plan = make_plan(snapshot, {} if database.is_new else tables.files())
    if not (database.is_new or plan.changed or plan.removed):
        if plan.stamps:
            # They only spare the next command a hash, so a full disk need not stop this one.
            with suppress(sqlite3.OperationalError), database.transaction():
                tables.restamp(plan.stamps)
        return Work()
    with database.transaction():
        tables.restamp(plan.stamps)
        if not (plan.changed or plan.removed):
            return Work()
        from brevi.graph.sync.crew import Crew
        from brevi.graph.sync.pipeline import Pipeline

        project_bytes = sum(entry.size for entry in snapshot.files.values())
        with closing(Crew(database, project_bytes, jobs, executor)) as crew:
            resolved = Pipeline(database, snapshot, crew, progress).apply(plan)
        return Work(len(plan.changed), resolved, len(plan.removed))
