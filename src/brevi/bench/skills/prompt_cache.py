"""Models the input cost of a conversation when the provider caches each request's prefix.

A request is a head (the catalog or the tools) followed by the conversation. If the head equals the
previous request's, all of that request is read from the cache, and only the rest is written to it.
Otherwise everything is written again. The cache never expires, and the model's output is not
priced.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Final, NamedTuple

from brevi.bench.tokens import count_tokens

TURNS: Final = 20
READ_PRICE: Final = 0.1
WRITE_PRICE: Final = 1.25

_FOLLOW_UP: Final = "Yes, go on."


class Turn(NamedTuple):
    head: str
    attachment: str = ""


class Workload(NamedTuple):
    tasks: int
    """The number of turns that start a new task. The others only say "go on"."""
    requests: int
    """Requests per turn."""
    new_tokens: int
    """New tokens per request, including the user's words."""

    @property
    def name(self) -> str:
        return f"{self.tasks} tasks, {self.requests} x {self.new_tokens:,}"


WORKLOADS: Final = tuple(
    Workload(tasks, *size) for tasks in (4, TURNS) for size in ((1, 500), (1, 2000), (5, 1000))
)


def conversation(queries: Sequence[str], tasks: int) -> list[str]:
    """Return the user's turns. The tasks are unrelated, which is the hard case for a cache."""
    rest = [_FOLLOW_UP] * (TURNS // tasks - 1)
    return [turn for query in islice(cycle(queries), tasks) for turn in (query, *rest)]


def cost(turns: Sequence[Turn], workload: Workload) -> float:
    """Return the price of the input, in uncached tokens."""
    total, head, head_tokens, history, cached = 0.0, "", 0, 0, 0
    for turn in turns:
        if turn.head != head:
            head, head_tokens, cached = turn.head, count_tokens(turn.head), 0
        history += count_tokens(turn.attachment)
        for _ in range(workload.requests):
            history += workload.new_tokens
            total += READ_PRICE * cached + WRITE_PRICE * (head_tokens + history - cached)
            cached = head_tokens + history
    return total
