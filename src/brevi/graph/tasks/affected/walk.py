"""Walks from the changed symbols to the tests that may run them, nearest first.

A step may have a *guard*: it holds only for the tests that also reach the guard. `x.save()` runs
`Cart.save` only in a test that can have a `Cart`. So the walk has three passes:

1. It lists the dependents of the change and of each guard, at any remove.
2. It spreads each test file's bit from the file towards the change, until no vertex gains one.
3. It finds each test file's shortest chain, through the steps that hold for that file.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Final, NamedTuple

from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.records import Hop

# The lengths of steps. They only order the answer: a test that surely runs the change comes first.
EDGE: Final = 1
LOADING: Final = 3
GUESS: Final = 4
NOT_RULED_OUT: Final = 10
GAP: Final = 1_000_000


class Hub(NamedTuple):
    """Dependents that many symbols share, such as all that write `.save`. They are listed once."""

    dependents: Callable[..., Iterable[Dependent]]
    arguments: tuple[Hashable, ...]


class Dependent(NamedTuple):
    vertex: Node | Hub
    line: int
    relation: str
    distance: int
    guard: Node | Hub | None = None


def through(
    dependents: Callable[..., Iterable[Dependent]],
    *arguments: Hashable,
    distance: int = 0,
    guard: Node | Hub | None = None,
) -> Dependent:
    """Return the step to a hub."""
    return Dependent(Hub(dependents, arguments), 0, "", distance, guard)


class Step(NamedTuple):
    """An affected symbol, with a chain that leads to it."""

    distance: int
    node: Node
    line: int = 0
    relation: str = ""
    previous: Step | None = None

    def links(self) -> Iterator[tuple[Step, Step]]:
        step = self
        while step.previous:
            yield step, step.previous
            step = step.previous

    def chain(self) -> Iterator[Hop]:
        for (_, node, line, relation, _), target in self.links():
            yield Hop(node.path, line, label(node), relation, label(target.node))


def label(node: Node) -> str:
    return node.path if node.is_module else node.qualified


class Walk:
    """`bit_of` gives the bit of the test file that runs a symbol as its own, or else 0."""

    def __init__(
        self,
        seeds: list[Step],
        dependents: Callable[[Node], Iterable[Dependent]],
        bit_of: Callable[[Node], int],
    ) -> None:
        self._seeds = seeds
        self._vertices: list[Node | Hub | None] = [None]
        """Vertex 0 is the guard of a step that has none. Every test reaches it."""
        self._numbers: dict[Hashable, int] = {}
        self._steps: list[list[tuple[int, int, Dependent]]] = []
        """For each vertex: the number of each dependent, that of its guard, and the step."""
        self._own: list[int] = []
        for seed in seeds:
            self._number(seed.node)
        for vertex in self._vertices:
            if isinstance(vertex, Node):
                self._add(dependents(vertex), bit_of(vertex))
            else:
                self._add(vertex.dependents(*vertex.arguments) if vertex else (), 0)
        self._tests = self._spread()

    def affected(self) -> list[Node]:
        """Return all that depends on the change, whether or not a test runs it."""
        found = list(dict.fromkeys(self._number(seed.node) for seed in self._seeds))
        seen = set(found)
        for number in found:
            new = {each for each, _, _ in self._steps[number]} - seen
            seen |= new
            found += new
        return [each for each in map(self._vertices.__getitem__, found) if isinstance(each, Node)]

    def ends(self) -> Iterator[Step]:
        """Yield the steps that end in a test file, nearest first. This is Dijkstra's algorithm."""
        order, left = count(), list(self._tests)
        queue = [(s.distance, next(order), self._number(s.node), -1, s) for s in self._seeds]
        heapq.heapify(queue)
        while queue:
            distance, _, number, tests, step = heapq.heappop(queue)
            if not (tests := tests & left[number]):
                continue
            left[number] ^= tests
            if tests & self._own[number]:
                yield step
            for other, guard, (vertex, line, relation, length, _) in self._steps[number]:
                if kept := tests & left[other] & self._tests[guard]:
                    far = distance + length
                    to = Step(far, vertex, line, relation, step) if type(vertex) is Node else step
                    heapq.heappush(queue, (far, next(order), other, kept, to))

    def _number(self, vertex: Node | Hub) -> int:
        key = vertex.id if isinstance(vertex, Node) else vertex
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._vertices)
            self._vertices.append(vertex)
        return number

    def _add(self, dependents: Iterable[Dependent], bit: int) -> None:
        number = self._number
        self._own.append(bit)
        self._steps.append(
            [(number(d.vertex), number(d.guard) if d.guard else 0, d) for d in dependents]
        )

    def _spread(self) -> list[int]:
        """Return, for each vertex, the bits of the test files that may run it."""
        feeds: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for number, steps in enumerate(self._steps):
            for other, guard, _ in steps:
                feeds[other].add((number, guard))
                if guard:
                    feeds[guard].add((number, other))
        tests = [-1, *self._own[1:]]
        pending = {number for number, bit in enumerate(self._own) if bit}
        while pending:
            # The vertices that were found last are nearest to the tests.
            for number in range(max(pending), 0, -1):
                if number in pending:
                    pending.remove(number)
                    for fed, also in feeds.get(number, ()):
                        if (more := tests[fed] | (tests[number] & tests[also])) != tests[fed]:
                            tests[fed] = more
                            pending.add(fed)
        return tests
