"""Defines the request to shorten an output, and the marks that answer it.

A *mark* says that a line is worth showing, or adds a note or a count of repeats. Strategies and
shapes only yield marks. `layout` alone writes the result, so only it has to keep to the budget.
"""

from __future__ import annotations

import re
from enum import IntEnum
from typing import Final, NamedTuple

DEFAULT_BUDGET: Final = 16_000

Span = tuple[int, int]
"""The start and end of a part of a line, as in a slice."""


class Request(NamedTuple):
    command: str = ""
    """The command line is only a hint. The shape is detected from the text."""
    exit_code: int | None = None
    query: str = ""
    budget: int = DEFAULT_BUDGET
    """The most bytes that the result may have. 0 is no cap."""
    keep: tuple[re.Pattern[str], ...] = ()
    """The user's own patterns of evidence."""


class Rank(IntEnum):
    CONTEXT = 0
    WARNING = 1
    EVIDENCE = 2
    """Evidence is cut only if it alone exceeds the budget. The first line then says so."""


WIDTHS: Final = {Rank.CONTEXT: 500, Rank.WARNING: 500, Rank.EVIDENCE: 4000}
"""How many characters of a line are shown, by its rank."""


class Keep(NamedTuple):
    """Marks a line to show. Marks are ordered by rank, then by score, then by line."""

    rank: Rank
    score: int
    line: int
    """The line's index, counted from 0."""
    spans: tuple[Span, ...] = ()
    """The parts to show if the line is clipped. The spans of all of a line's marks are merged."""


class Note(NamedTuple):
    """Adds a line of Brevi's own with a count, such as how many files a gap holds."""

    rank: Rank
    score: int
    line: int
    """The note follows this line, or the marker of the gap that holds it."""
    text: str


class Repeats(NamedTuple):
    """Records that a line is repeated. The count is printed only if the line is shown."""

    line: int
    times: int
    """The number of occurrences, including this one."""


Mark = Keep | Note | Repeats
