"""The steps by which one symbol keeps another in use, and the walk along them.

A *strong* step reaches a symbol and all that it belongs to. A *weak* one reaches a member only if
something else reaches its type: `x.close()` on an unknown receiver does not bring back a class
that nothing names. Besides the symbols, the walk has two starts, and a node for the public names
of each file and type.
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
    return -symbol


class Steps:
    def __init__(self, owner: Mapping[int, Node], offered: Callable[[int], Iterable[int]]) -> None:
        """`offered` gives the strong steps from a symbol's public names."""
        self._owner = owner
        self._offered = offered
        self.strong: defaultdict[int, set[int]] = defaultdict(set)
        self.weak: defaultdict[int, set[int]] = defaultdict(set)

    def walk(self, imports: Mapping[int, set[int]]) -> dict[int, Level]:
        """Return the best level of all that is reached. `imports` has each module's."""
        levels: dict[int, Level] = {}
        waiting: defaultdict[int, list[int]] = defaultdict(list)

        def spread(level: Level, pending: list[int], more: Mapping[int, set[int]]) -> None:
            while pending:
                if (at := pending.pop()) in levels:
                    continue
                levels[at] = level
                pending += (*self.strong.get(at, ()), *waiting.pop(at, ()), *more.get(at, ()))
                if at < TESTS:
                    pending += self._offered(-at)
                elif at in self._owner:
                    pending.append(self._owner[at].id)
                for member in self.weak.get(at, ()):
                    owner = self._owner[member].id
                    (pending if owner in levels else waiting[owner]).append(member)

        spread(Level.USED, [PRODUCTION], {})
        spread(Level.TESTED, [TESTS], {})
        imported = [each for module in imports if module in levels for each in imports[module]]
        spread(Level.IMPORTED, imported, imports)
        return levels
