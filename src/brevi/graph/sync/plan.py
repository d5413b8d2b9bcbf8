"""Compares files on disk with the index. If none differs, the sync ends here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from brevi.graph.snapshot.reading import digest, read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.store.tables import FileTable

Progress: TypeAlias = Callable[[str, int, int], None]
"""Gets the stage (`waiting`, `parsing` or `resolving`), the files done, and the files in all."""


class Plan(NamedTuple):
    changed: dict[str, int]
    """The new and edited files, in order of path, with the ids that they will have."""
    removed: dict[str, int]
    restamped: FileTable
    """The files whose content is the same, with their new stamps."""
    has_new_environment: bool = False
    """Whether the installed packages differ from those that the index was resolved with."""


class Work(NamedTuple):
    """How many files a sync had to deal with."""

    parsed: int = 0
    resolved: int = 0
    removed: int = 0


def make_plan(snapshot: Snapshot, indexed: FileTable, paths: Iterable[str]) -> Plan:
    """Each of `paths` must be in the snapshot, in the index or in both."""
    plan = Plan({}, {}, {})
    last_id = 0
    for path in sorted(paths):
        entry, known = snapshot.files.get(path), indexed.get(path)
        if known is None:
            last_id = last_id or max((file.id for file in indexed.values()), default=0)
            plan.changed[path] = last_id = last_id + 1
        elif entry is None:
            plan.removed[path] = known.id
        elif entry.stamp is not None and entry.stamp == known.stamp and known.digest is not None:
            continue
        elif digest(read_bytes(snapshot.root, path)) != known.digest:
            plan.changed[path] = known.id
        elif entry.stamp != known.stamp:
            plan.restamped[path] = known._replace(stamp=entry.stamp)
    return plan
