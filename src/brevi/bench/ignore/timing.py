"""Runs the generator repeatedly, to check that its output is stable and to time it."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

Generator: TypeAlias = Callable[[Sequence[str]], str]
"""Detection plus generation, with the rules already loaded."""


class Trial(NamedTuple):
    is_stable: bool
    milliseconds: tuple[float, ...]


def run_trial(generator: Generator, tree: Sequence[str], repeats: int) -> Trial:
    """Run once untimed, and then `repeats` times with the paths in another order."""
    text, is_stable, times = generator(tree), True, []
    shuffler = random.Random(0)
    for _ in range(repeats):
        again, milliseconds = timed(generator, tuple(shuffler.sample(tree, len(tree))))
        is_stable &= again == text
        times.append(milliseconds)
    return Trial(is_stable, tuple(times))


def timed(generator: Generator, tree: Sequence[str]) -> tuple[str, float]:
    start = time.perf_counter()
    text = generator(tree)
    return text, (time.perf_counter() - start) * 1000


def percentile(values: Sequence[float], percent: int) -> float:
    """Use the nearest rank, so that the result is a time that was measured."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
