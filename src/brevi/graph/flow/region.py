"""Solves flow for the *region* of files that an edit reaches.

The region starts as the files that were edited or have another summary. It is solved from nothing,
against what the other files published before. If it now publishes something else, the files that
read that join the region, and it is solved again. It only grows, so this ends.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Final, Protocol

from brevi.graph.flow.atoms import Owner
from brevi.graph.flow.heap import Heap, Outside, record_key, slot_key
from brevi.graph.flow.shard import FileFlow, Shard
from brevi.graph.flow.summary import Publication, Shape, Summary

_NOTHING: Final = Publication()

_COST_IN_A_REGION: Final = 4
"""A file costs about this many times its share of the whole, as it must read in all the rest."""


class Stored(Protocol):
    """The present summaries, and the results from before the edit. A file is known by its id."""

    def summary(self, file: int) -> Summary | None: ...

    def count(self) -> int:
        """Return how many files had a summary."""

    def published_by(self, file: int) -> Mapping[Owner, Publication]: ...

    def published_of(self, owner: Owner, part: int) -> Iterable[tuple[int, Publication]]: ...

    def readers(self, keys: set[int]) -> Iterable[int]: ...


class _Rest(Outside):
    def __init__(self, stored: Stored, region: set[int]) -> None:
        self._stored = stored
        self._region = region

    def publications(self, owner: Owner, part: int) -> Sequence[Publication]:
        found = self._stored.published_of(owner, part)
        return [each for file, each in found if file not in self._region]


def update(stored: Stored, edited: Collection[int]) -> dict[int, FileFlow | None] | None:
    """Return the new result of each file that may have one. A file with no summary has None.

    Give up, and return None, before the attempts cost more than solving the whole project.
    """
    region = set(edited)
    summaries: dict[int, Summary] = {}
    allowance = stored.count() // _COST_IN_A_REGION
    while (allowance := allowance - len(region)) >= 0:
        for file in region - summaries.keys():
            if (summary := stored.summary(file)) is not None:
                summaries[file] = summary
        shard = Shard(summaries, _Rest(stored, region))
        solved = dict(shard.solve())
        changed: set[int] = set()
        for file in region:
            now = solved[file].published if file in solved else {}
            changed |= _changed_keys(shard.heap, stored.published_by(file), now)
        reached = set(stored.readers(changed)) - region
        if not reached:
            return {file: solved.get(file) for file in sorted(region)}
        region |= reached
    return None


def _changed_keys(
    heap: Heap, before: Mapping[Owner, Publication], after: Mapping[Owner, Publication]
) -> set[int]:
    keys: set[int] = set()
    for owner in before.keys() | after.keys():
        old, new = before.get(owner, _NOTHING), after.get(owner, _NOTHING)
        if old == new:
            continue
        names = old.slots.keys() | new.slots.keys()
        keys.update(slot_key(owner, n) for n in names if old.slots.get(n) != new.slots.get(n))
        if old.record != new.record:
            keys.add(record_key(owner))
            # A lookup in a class sees its ancestors, its heirs, and the other ancestors of those.
            for shape in (old.record, new.record, *map(heap.record, heap.heirs(owner))):
                if isinstance(shape, Shape):
                    keys.update(map(record_key, shape.ancestors))
    return keys
