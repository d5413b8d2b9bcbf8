"""Orders, scales and groups scores."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Final, TypeVar

from brevi.graph.queries.index import Node

K = TypeVar("K", str, int)

Scores = dict[int, float]
"""By the id of a symbol."""

_BEST_FEW: Final = 5


def leaders(scores: Mapping[K, float], count: int | None = None) -> list[K]:
    """Return the keys with the highest scores.

    Scores are rounded, because the last digit of a logarithm differs between platforms.
    """
    return sorted(scores, key=lambda key: (-round(scores[key], 6), key))[:count]


def scaled(scores: Mapping[K, float]) -> dict[K, float]:
    """Divide the scores by the highest."""
    best = max(scores.values(), default=0) or 1
    return {key: score / best for key, score in scores.items()}


def by_file(
    scores: Scores, node: Callable[[int], Node], combine: Callable[[list[float]], float] = max
) -> dict[str, float]:
    """Combine the scores of each file's symbols."""
    found = defaultdict(list)
    for id_, score in scores.items():
        found[node(id_).path].append(score)
    return {path: combine(values) for path, values in found.items()}


def best_few(scores: Iterable[float]) -> float:
    """Add up the highest score, half of the second, a third of the third, and so on."""
    best = sorted(scores, reverse=True)[:_BEST_FEW]
    return math.fsum(score / rank for rank, score in enumerate(best, 1))
