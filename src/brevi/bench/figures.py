"""Statistics for measured figures, and Markdown tables to publish them."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Literal, NamedTuple

_SATURATED: Final = 0.995
"""No lead is claimed over a tool that scores this high."""


class Figure(NamedTuple):
    median: float
    low: float
    high: float
    samples: tuple[float, ...]

    @classmethod
    def of(cls, values: Iterable[float]) -> Figure:
        samples = tuple(values)
        return cls(statistics.median(samples), min(samples), max(samples), samples)

    def written(self, unit: float, decimals: int) -> str:
        """The median, and the range if there is one at this precision: `1.20 (1.18 to 1.31)`."""
        median, low, high = (
            f"{n / unit:,.{decimals}f}" for n in (self.median, self.low, self.high)
        )
        return median if low == high else f"{median} ({low} to {high})"


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of a proportion."""
    z = statistics.NormalDist().inv_cdf(0.975)
    centre = successes + z * z / 2
    reach = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4)
    whole = trials + z * z
    return max((centre - reach) / whole, 0), min((centre + reach) / whole, 1)


def proportion(successes: int, trials: int) -> str:
    """Format a proportion with its Wilson interval: `0.982 (0.975 to 0.988)`."""
    if not trials:
        return "none"
    low, high = wilson(successes, trials)
    return f"{successes / trials:.3f} ({low:.3f} to {high:.3f})"


def standing(ours: tuple[int, int], theirs: tuple[int, int]) -> Literal["lead", "tie", "loss"]:
    """Compare two proportions, each as successes and trials, by Newcombe's 95% interval.

    It is a tie if the interval of the difference includes zero, or if both are nearly perfect.
    """
    if not (ours[1] and theirs[1]):
        return "tie"
    a, b = ours[0] / ours[1], theirs[0] / theirs[1]
    (a_low, a_high), (b_low, b_high) = wilson(*ours), wilson(*theirs)
    if a - b > math.hypot(a - a_low, b_high - b) and b < _SATURATED:
        return "lead"
    return "loss" if b - a > math.hypot(a_high - a, b - b_low) else "tie"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield _row(header)
    yield "|" + "---|" * len(header)
    yield from map(_row, rows)
    yield ""


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
