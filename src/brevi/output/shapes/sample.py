"""Samples an output, so that detecting its shape takes the same time at any size."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final

from brevi.output.lines import Lines

_RUNS: Final = 8
_RUN_LINES: Final = 50
_WIDTH: Final = 1000


def sample(lines: Lines) -> list[str]:
    """Return the starts of the lines in a few evenly spread runs, without the blank ones."""
    chosen: Iterable[int] = range(len(lines))
    if len(lines) > _RUNS * _RUN_LINES:
        starts = (run * (len(lines) - _RUN_LINES) // (_RUNS - 1) for run in range(_RUNS))
        chosen = (line for start in starts for line in range(start, start + _RUN_LINES))
    return [text for line in chosen if (text := lines[line][:_WIDTH]).strip()]


def opening(lines: Lines, count: int = _RUN_LINES) -> list[str]:
    return [lines[line][:_WIDTH] for line in range(min(count, len(lines)))]


def mostly(belongs: Callable[[str], object], texts: list[str]) -> bool:
    return bool(texts) and not more_than(len(texts) // 5, (not belongs(text) for text in texts))


def more_than(most: int, flags: Iterable[bool]) -> bool:
    """Return whether more than `most` flags are true, reading no further than needed."""
    return any(islice(filter(None, flags), most, None))
