"""A *shard* is a set of files that are solved on one heap.

What a file sends in one round depends only on earlier rounds. So several shards can solve a project
side by side, if each hears what the others declare, and after each round what they have sent.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from brevi.graph.edges import Edge
from brevi.graph.flow.atoms import Owner
from brevi.graph.flow.file_graph import FileGraph
from brevi.graph.flow.heap import Heap, Outside
from brevi.graph.flow.members import Members
from brevi.graph.flow.solver import connect
from brevi.graph.flow.summary import Publication, Summary
from brevi.graph.flow.targets import Targets
from brevi.graph.uses import UseRow

Declarations: TypeAlias = list[tuple[Owner, Publication]]


class FileFlow(NamedTuple):
    """What flow finds in one file."""

    edges: list[Edge]
    uses: list[UseRow]
    published: dict[Owner, Publication]
    reads: set[int]


class Shard:
    def __init__(self, summaries: Mapping[int, Summary], outside: Outside | None = None) -> None:
        self.heap = heap = Heap(outside or Outside())
        members = Members(heap)
        last_first = sorted(summaries, reverse=True)
        self._graphs = {file: FileGraph(heap, members, summaries[file]) for file in last_first}

    def declarations(self) -> Declarations:
        return [each for graph in self._graphs.values() for each in graph.publications().items()]

    def connect(self, of_other_shards: Iterable[Declarations] = ()) -> None:
        for declarations in of_other_shards:
            for owner, publication in declarations:
                self.heap.declare(owner, publication)
        for graph in self._graphs.values():
            connect(graph)

    def results(self) -> Iterator[tuple[int, FileFlow]]:
        """Run any rounds that are left, and give the files that no earlier call gave.

        They come one by one, because together they are large.
        """
        self.heap.run()
        while self._graphs:
            file, graph = self._graphs.popitem()
            found = Targets(graph)
            edges, uses = sorted(found.edges), sorted(found.uses)
            published = graph.publications()
            graph.close()
            yield file, FileFlow(edges, uses, published, graph.reads())
        self.heap.close()

    def solve(self) -> Iterator[tuple[int, FileFlow]]:
        """Solve a shard that is the only one."""
        self.connect()
        return self.results()
