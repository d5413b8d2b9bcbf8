"""Walks from the changed symbols to the tests that may run them.

A step may have a *guard*: it holds only for the tests that also reach the guard. `x.save()` runs
`Cart.save` only in a test that can have a `Cart`.

In a language with imports, a test runs no code of a file without loading that file. So once the
loading of a file is affected, its symbols are *covered*: following them would add no test. This
keeps the walk short for a central change, which would otherwise visit most of the project.

1. It lists the dependents of the change and of each guard, at any remove.
2. It lists the callers of the nearest covered symbols. They only order the tests.
3. It spreads each test file's bit from the file towards the change, until no vertex gains one.
4. It finds each test file's shortest chain, through the steps that hold for that file.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import reduce
from itertools import count
from operator import or_
from typing import Final, NamedTuple, Protocol, TypeAlias

from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.records import Hop

# The lengths of steps. They only order the answer: a test that surely runs the change comes first.
EDGE: Final = 1
LOADING: Final = 3
GUESS: Final = 4
NOT_RULED_OUT: Final = 10
GAP: Final = 1_000_000

_MODULE, _SYMBOL, _LAST = range(3)
"""The order in which vertices are listed."""
_FEWEST_VERTICES: Final = 300
"""A smaller walk is always finished, since that is quick."""
_STEPS_FOR_ORDER: Final = 4000
_STEPS_FOR_EACH_TEST: Final = 4
"""About this many callers of covered symbols are listed, whichever is more."""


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


class Rules(Protocol):
    def of(self, node: Node) -> Iterable[Dependent]:
        """Return a symbol's direct dependents."""

    def callers(self, node: Node) -> Iterable[Dependent]:
        """Return those that the graph's edges give. They have no hub or guard."""

    def cover(self, module: Node) -> bool:
        """Take an affected module. Return whether its dependents have all that may run its code."""

    def bit_of(self, node: Node) -> int:
        """Return the bit of the test file that runs a symbol as its own, or else 0."""


_Numbered: TypeAlias = tuple[int, int, Dependent]
"""The number of a dependent, that of its guard, and the step."""


class Walk:
    def __init__(self, seeds: list[Step], rules: Rules, every_test: Mapping[str, int]) -> None:
        """`every_test` has the bits of each language's test files."""
        self._seeds = seeds
        self._rules = rules
        self._vertices: list[Node | Hub | None] = [None]
        """Vertex 0 is the guard of a step that has none. Every test reaches it."""
        self._numbers: dict[Hashable, int] = {}
        self._steps: dict[int, list[_Numbered]] = {0: []}
        self._own = [0]
        self._covered: dict[str, int] = {}
        """The number of each covered file's module."""
        self._has_guards = False
        self.is_cut_short = self._list_unguarded(every_test)
        """Whether it stopped when it had every test file, and so may lack some of their tests."""
        for number, _ in enumerate(() if self.is_cut_short else self._vertices):
            self._list(number)
        tests = reduce(or_, every_test.values(), 0).bit_count()
        self._list_callers(max(_STEPS_FOR_ORDER, _STEPS_FOR_EACH_TEST * tests))

    def affected(self) -> list[Node]:
        """Return all that depends on the change, tested or not. A covered symbol may be missing."""
        found = list(dict.fromkeys(self._number(seed.node) for seed in self._seeds))
        seen = set(found)
        for number in found:
            new = {each for each, _, _ in self._steps.get(number, ())} - seen
            seen |= new
            found += new
        return [each for each in map(self._vertices.__getitem__, found) if isinstance(each, Node)]

    def is_covered(self, vertex: Node | Hub | None) -> bool:
        if type(vertex) is not Node or vertex.path not in self._covered:
            return False
        return not vertex.is_module and not vertex.is_route

    def ends(self) -> Iterator[Step]:
        """Yield the steps that end in a test file, nearest first. This is Dijkstra's algorithm."""
        needs_guards = self._has_guards and not self.is_cut_short
        reaching = self._spread() if needs_guards else [-1] * len(self._vertices)
        order, left = count(), list(reaching)
        queue = [(s.distance, next(order), self._number(s.node), -1, s) for s in self._seeds]
        heapq.heapify(queue)
        queued: dict[tuple[int, int], int] = {}
        while queue:
            distance, _, number, tests, step = heapq.heappop(queue)
            if not (tests := tests & left[number]):
                continue
            left[number] ^= tests
            if tests & self._own[number]:
                yield step
            for other, guard, (vertex, line, relation, length, _) in self._steps.get(number, ()):
                kept, far = tests & left[other] & reaching[guard], distance + length
                if kept and far < queued.get((other, kept), far + 1):
                    queued[other, kept] = far
                    to = Step(far, vertex, line, relation, step) if type(vertex) is Node else step
                    heapq.heappush(queue, (far, next(order), other, kept, to))

    def _number(self, vertex: Node | Hub) -> int:
        key = vertex.id if type(vertex) is Node else vertex
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._vertices)
            self._vertices.append(vertex)
            self._own.append(self._rules.bit_of(vertex) if type(vertex) is Node else 0)
        return number

    def _list(self, number: int) -> list[_Numbered]:
        vertex = self._vertices[number]
        if vertex and number not in self._steps and not self.is_covered(vertex):
            found = (
                vertex.dependents(*vertex.arguments)
                if isinstance(vertex, Hub)
                else self._rules.of(vertex)
            )
            of = self._number
            self._steps[number] = [(of(d.vertex), of(d.guard) if d.guard else 0, d) for d in found]
            self._has_guards |= any(guard for _, guard, _ in self._steps[number])
        return self._steps.get(number, [])

    def _list_unguarded(self, every_test: Mapping[str, int]) -> bool:
        """Follow the steps with no guard. Stop early, and say so, if they lead to every test.

        Modules go first and gaps count as near, so that files are covered as soon as possible.
        A large walk leaves the symbols of a language for last, once it has that language's tests.
        """
        tests = reduce(or_, every_test.values(), 0)
        queue: list[tuple[int, int, int]] = []
        seen: set[int] = set()

        def reach(number: int, distance: int) -> int:
            seen.add(number)
            vertex = self._vertices[number]
            rank = _SYMBOL
            if isinstance(vertex, Node) and vertex.is_module and self._rules.cover(vertex):
                self._covered[vertex.path], rank = number, _MODULE
            heapq.heappush(queue, (rank, distance % GAP, number))
            return self._own[number]

        for seed in self._seeds:
            tests &= ~reach(self._number(seed.node), seed.distance)
        while queue and (tests or queue[0][0] == _MODULE or len(self._steps) < _FEWEST_VERTICES):
            rank, distance, number = heapq.heappop(queue)
            vertex = self._vertices[number]
            may_wait = rank == _SYMBOL and len(self._steps) >= _FEWEST_VERTICES
            if may_wait and type(vertex) is Node and not tests & every_test.get(vertex.language, 0):
                heapq.heappush(queue, (_LAST, distance, number))
                continue
            for other, guard, step in self._list(number):
                if not guard and other not in seen:
                    tests &= ~reach(other, distance + step.distance)
        return bool(queue)

    def _list_callers(self, budget: int) -> None:
        """Go out from the change again, nearest first, and list the callers of covered symbols."""
        queue = sorted({(seed.distance, self._number(seed.node)) for seed in self._seeds})
        seen = set[int]()
        while queue and budget > 0 and queue[0][0] < GAP:
            distance, number = heapq.heappop(queue)
            if number in seen:
                continue
            seen.add(number)
            vertex = self._vertices[number]
            if isinstance(vertex, Node) and (self.is_covered(vertex) or number not in self._steps):
                callers = list(self._rules.callers(vertex))
                budget -= 1 + len(callers)
                self._steps.setdefault(number, []).extend(
                    (self._number(each.vertex), 0, each)
                    for each in callers
                    if self._adds_no_test(each.vertex)
                )
            for other, _, step in self._steps.get(number, ()):
                if other not in seen:
                    heapq.heappush(queue, (distance + step.distance, other))

    def _adds_no_test(self, vertex: Node | Hub) -> bool:
        return isinstance(vertex, Node) and (self.is_cut_short or vertex.path in self._covered)

    def _spread(self) -> list[int]:
        """Return, for each vertex, the bits of the test files that may run it."""
        feeds: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for number, steps in self._steps.items():
            for other, guard, _ in steps:
                feeds[other].add((number, guard))
                if guard:
                    feeds[guard].add((number, other))
        for number, vertex in enumerate(self._vertices):
            if isinstance(vertex, Node) and self.is_covered(vertex):
                feeds[self._covered[vertex.path]].add((number, 0))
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
