"""Keeps the highest-scoring groups of marks that fit a share of the budget.

`layout` takes lines one at a time until the budget is full. A shape uses a shortlist first when it
should use only part of the budget, or when some lines must be shown together or not at all.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from typing import Final

from brevi.output.marks import DEFAULT_BUDGET, Mark, Request

MARKER_BYTES: Final = 30
_WIDEST: Final = 560


def budget_share(request: Request, share: float) -> int:
    """Return a share of the budget in bytes. With no cap, it is a share of the default budget."""
    return int((request.budget or DEFAULT_BUDGET) * share)


def cost(text: str) -> int:
    """Return about how many bytes a line takes once it is clipped."""
    return min(len(text) + 1, _WIDEST)


class Shortlist:
    def __init__(self, size: float) -> None:
        self._free = size
        self._groups: list[tuple[int, int, int, Sequence[Mark]]] = []
        self._offers = 0
        self._floor: int | None = None

    @property
    def is_complete(self) -> bool:
        return self._floor is None

    def wants(self, score: int) -> bool:
        return self._floor is None or score > self._floor

    def offer(self, score: int, size: int, marks: Sequence[Mark]) -> None:
        """Add a group, and evict the worst until all fit. On a tie the earlier stays."""
        if not self.wants(score):
            return
        self._offers += 1
        self._free -= size
        heapq.heappush(self._groups, (score, -self._offers, size, marks))
        while self._free < 0 and len(self._groups) > 1:
            self._floor, _, freed, _ = heapq.heappop(self._groups)
            self._free += freed

    def __iter__(self) -> Iterator[Mark]:
        return (mark for *_, marks in sorted(self._groups, reverse=True) for mark in marks)
