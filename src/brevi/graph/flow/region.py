"""Solves flow for the *region* of files that an edit reaches. In a cold build, that is all of them.

The region starts as the files that were resolved again or removed. It is solved from nothing,
against what the other files published before. If it now publishes something else, the files that
read that join the region, and it is solved again. It only grows, so this ends.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple, Protocol

from brevi.graph.edges import Edge
from brevi.graph.flow.atoms import Owner
from brevi.graph.flow.file_graph import FileGraph
from brevi.graph.flow.heap import Heap, Outside, record_key, slot_key
from brevi.graph.flow.members import Members
from brevi.graph.flow.solver import connect
from brevi.graph.flow.summary import Publication, Shape, Summary
from brevi.graph.flow.targets import Targets
from brevi.graph.uses import UseRow

_NOTHING: Final = Publication()


class FileFlow(NamedTuple):
    """What flow finds in one file."""

    edges: list[Edge]
    uses: list[UseRow]
    published: dict[Owner, Publication]
    reads: set[int]


class Stored(Protocol):
    """The present summaries, and the results from before the edit. A file is known by its id."""

    def summary(self, file: int) -> Summary | None: ...

    def summarised(self) -> Collection[int]: ...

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


def solve(summaries: Mapping[int, Summary]) -> Iterator[tuple[int, FileFlow]]:
    """Solve a whole project. The files come one by one, because together they are large."""
    return _solve(Heap(Outside()), summaries)


def update(stored: Stored, edited: Collection[int]) -> dict[int, FileFlow | None]:
    """Return the new result of each file that may have one. A file with no summary has None."""
    region, every = set(edited), stored.summarised()
    summaries: dict[int, Summary] = {}
    effort = len(region)

    while True:
        # All the attempts together must not cost much more than solving the whole project.
        is_whole = 2 * effort > len(every)
        region.update(every if is_whole else ())
        for file in region - summaries.keys():
            if (summary := stored.summary(file)) is not None:
                summaries[file] = summary
        heap = Heap(Outside() if is_whole else _Rest(stored, region))
        solved = dict(_solve(heap, summaries))
        changed: set[int] = set()
        for file in () if is_whole else region:
            now = solved[file].published if file in solved else {}
            changed |= _changed_keys(heap, stored.published_by(file), now)
        reached = set(stored.readers(changed)) - region
        if not reached:
            return {file: solved.get(file) for file in sorted(region)}
        region |= reached
        effort += len(region)


def _solve(heap: Heap, summaries: Mapping[int, Summary]) -> Iterator[tuple[int, FileFlow]]:
    members = Members(heap)
    graphs = {file: FileGraph(heap, members, summary) for file, summary in summaries.items()}
    for graph in graphs.values():
        connect(graph)
    heap.run()
    for file in summaries:
        graph = graphs.pop(file)
        found = Targets(graph)
        edges, uses = sorted(found.edges), sorted(found.uses)
        yield file, FileFlow(edges, uses, graph.publications(), graph.reads())
        graph.close()
    heap.close()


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
