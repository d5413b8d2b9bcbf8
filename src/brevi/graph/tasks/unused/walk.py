"""The steps by which one symbol keeps another in use, and the walk along them.

A *strong* step reaches a symbol and all that it belongs to. A *weak* one reaches a member only if
something else reaches its type: `x.close()` on an unknown receiver does not bring back a class
that nothing names. The walk starts from `PRODUCTION`, and then from `TESTS`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Final

from brevi.graph.queries.index import Node

PRODUCTION: Final = 0
TESTS: Final = -1


class Level(IntEnum):
    USED = 0
    TESTED = 1
    """Only tests reach it."""
    IMPORTED = 2
    """Nothing reaches it, but a file that stays imports it, or imports what uses it."""
    UNUSED = 3


def public_names(symbol: int) -> int:
    """Return the node that stands for a symbol with all its public names. Ids are positive."""
    return -symbol


class Walk:
    """It follows each step from production code as soon as that step is added."""

    def __init__(self, owner: Mapping[int, Node], names_of: Callable[[int], Iterable[int]]) -> None:
        """`names_of` gives the strong steps from a symbol's public names."""
        self._owner = owner
        self._names_of = names_of
        self._strong: defaultdict[int, list[int]] = defaultdict(list)
        self._weak: defaultdict[int, list[int]] = defaultdict(list)
        self.levels = {PRODUCTION: Level.USED}

    def add(self, source: int, targets: Iterable[int]) -> None:
        if source in self.levels:
            self._spread(Level.USED, list(targets))
        else:
            self._strong[source] += targets

    def add_weak(self, source: int, member: int) -> None:
        if source in self.levels:
            self.add(self._owner[member].id, [member])
        else:
            self._weak[source].append(member)

    def finish(self, imports: Mapping[int, set[int]]) -> None:
        """Walk from the tests, and then from each module's `imports`. No step may follow."""
        self._spread(Level.TESTED, [TESTS])
        reached = [each for module in imports if module in self.levels for each in imports[module]]
        for module, targets in imports.items():
            self._strong[module] += targets
        self._spread(Level.IMPORTED, reached)

    def _spread(self, level: Level, pending: list[int]) -> None:
        levels, owners = self.levels, self._owner
        while pending:
            if (at := pending.pop()) in levels:
                continue
            levels[at] = level
            pending += self._strong.pop(at, ())
            if at < TESTS:
                pending += self._names_of(-at)
            elif at in owners:
                pending.append(owners[at].id)
            for member in self._weak.pop(at, ()):
                owner = owners[member].id
                (pending if owner in levels else self._strong[owner]).append(member)
