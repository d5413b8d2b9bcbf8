"""Comparing a snapshot with the index. When nothing changed, this is all of a sync."""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.store.tables import Indexed


class Plan(NamedTuple):
    changed: dict[str, int]
    """The new and edited files, in order of path, with the ids that they will have."""
    removed: dict[str, int]
    stamps: dict[int, int | None]
    """New stamps for the files that were saved with the content they had."""


def make_plan(snapshot: Snapshot, indexed: dict[str, Indexed]) -> Plan:
    removed = {path: known.id for path, known in indexed.items() if path not in snapshot.files}
    plan = Plan({}, removed, {})
    last_id = max((known.id for known in indexed.values()), default=0)
    for path, entry in snapshot.files.items():
        known = indexed.get(path)
        if known is None:
            plan.changed[path] = last_id = last_id + 1
        elif entry.stamp is not None and entry.stamp == known.stamp and known.digest is not None:
            continue
        elif digest(read_bytes(snapshot.root, path)) != known.digest:
            plan.changed[path] = known.id
        elif entry.stamp != known.stamp:
            plan.stamps[known.id] = entry.stamp
    return plan


def digest(data: bytes | None) -> bytes | None:
    import hashlib

    return None if data is None else hashlib.blake2b(data, digest_size=16).digest()
