"""Walks from affected symbols to all their dependents, nearest first."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.dependents import Dependents
from brevi.graph.tasks.affected.records import Hop


class Step(NamedTuple):
    """An affected symbol, with the shortest chain that leads to it."""

    distance: int
    node: Node
    hop: Hop | None = None
    previous: Step | None = None

    def chain(self) -> Iterator[Hop]:
        step: Step | None = self
        while step and step.hop:
            yield step.hop
            step = step.previous


class Walk:
    """Dijkstra's algorithm. A later call of `extend` yields only the symbols that are new."""

    def __init__(self, dependents: Dependents) -> None:
        self._dependents = dependents
        self._done: set[int] = set()

    def extend(self, seeds: Iterable[Step]) -> Iterator[Step]:
        order = count()
        queue = sorted((seed.distance, next(order), seed) for seed in seeds)
        best = {seed.node.id: distance for distance, _, seed in reversed(queue)}
        while queue:
            distance, _, step = heapq.heappop(queue)
            if step.node.id in self._done:
                continue
            self._done.add(step.node.id)
            yield step
            for node, line, relation, length in self._dependents.of(step.node):
                if (further := distance + length) < best.get(node.id, further + 1):
                    best[node.id] = further
                    hop = Hop(node.path, line, label(node), relation, label(step.node))
                    heapq.heappush(queue, (further, next(order), Step(further, node, hop, step)))


def label(node: Node) -> str:
    return node.path if node.is_module else node.qualified
