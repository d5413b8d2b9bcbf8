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

_FEWEST_VERTICES: Final = 300
"""A smaller walk is always finished, since that is quick."""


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
        every_test: int,
    ) -> None:
        self._seeds = seeds
        self._dependents = dependents
        self._bit_of = bit_of
        self._vertices: list[Node | Hub | None] = [None]
        """Vertex 0 is the guard of a step that has none. Every test reaches it."""
        self._numbers: dict[Hashable, int] = {}
        self._steps: dict[int, list[tuple[int, int, Dependent]]] = {0: []}
        """For each vertex: the number of each dependent, that of its guard, and the step."""
        self._own = [0]
        self.is_cut_short = self._reaches(every_test)
        """Whether it stopped when it had every test file, and so may lack some of their tests."""
        if not self.is_cut_short:
            for number, _ in enumerate(self._vertices):
                self._steps_from(number)
        self._tests = self._spread()

    def affected(self) -> list[Node]:
        """Return all that depends on the change, whether or not a test runs it."""
        found = list(dict.fromkeys(self._number(seed.node) for seed in self._seeds))
        seen = set(found)
        for number in found:
            new = {each for each, _, _ in self._steps.get(number, ())} - seen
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
            for other, guard, (vertex, line, relation, length, _) in self._steps.get(number, ()):
                if kept := tests & left[other] & self._tests[guard]:
                    far = distance + length
                    to = Step(far, vertex, line, relation, step) if type(vertex) is Node else step
                    heapq.heappush(queue, (far, next(order), other, kept, to))

    def _number(self, vertex: Node | Hub) -> int:
        key = vertex.id if isinstance(vertex, Node) else vertex
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._vertices)
            self._vertices.append(vertex)
            self._own.append(self._bit_of(vertex) if isinstance(vertex, Node) else 0)
        return number

    def _steps_from(self, number: int) -> list[tuple[int, int, Dependent]]:
        if number not in self._steps and (vertex := self._vertices[number]):
            found = (
                vertex.dependents(*vertex.arguments)
                if isinstance(vertex, Hub)
                else self._dependents(vertex)
            )
            of = self._number
            self._steps[number] = [(of(d.vertex), of(d.guard) if d.guard else 0, d) for d in found]
        return self._steps[number]

    def _reaches(self, tests: int) -> bool:
        """Follow the steps with no guard, nearest first. Stop if they lead to all of `tests`."""
        queue = sorted({(seed.distance, self._number(seed.node)) for seed in self._seeds})
        seen = {number for _, number in queue}
        while queue and (tests or len(self._steps) < _FEWEST_VERTICES):
            distance, number = heapq.heappop(queue)
            for other, guard, step in self._steps_from(number):
                if not guard and other not in seen:
                    seen.add(other)
                    tests &= ~self._own[other]
                    heapq.heappush(queue, (distance + step.distance, other))
            tests &= ~self._own[number]
        return bool(queue)

    def _spread(self) -> list[int]:
        """Return, for each vertex, the bits of the test files that may run it."""
        feeds: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for number, steps in self._steps.items():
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
