"""Collects the *foreign* lines of a shape, such as an error message among search results."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from itertools import compress
from typing import Final

from brevi.output.lines import Lines, encoded
from brevi.output.marks import Keep, Mark, Rank, Request
from brevi.output.shapes import log

_FEW: Final = 20
_SCORE: Final = 5000
"""This is higher than the scores of a shape's own lines, because foreign lines are unexpected."""


class ForeignLines:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._is_foreign = bytearray(len(lines))
        self._last = -2

    def add(self, line: int) -> None:
        """Add a line. A blank line is added only if it directly follows a foreign line."""
        if line == self._last + 1 or self._lines[line].strip():
            self._is_foreign[line] = True
            self._last = line

    def marks(self, request: Request) -> Iterator[Mark]:
        """Yield the general reducer's marks for these lines. If there are few, mark them all."""
        places = array("L", compress(range(len(self._lines)), self._is_foreign))
        if not places:
            return
        if len(places) <= _FEW:
            yield from (Keep(Rank.CONTEXT, _SCORE, at) for at in places if self._lines[at].strip())
        data = bytearray()
        for line in places:
            data += encoded(self._lines[line]) + b"\n"
        for mark in log.marks(Lines(bytes(data)), request):
            # A single line with carriage returns is split into several, whose marks have no place.
            if mark.line < len(places):
                yield mark._replace(line=places[mark.line])
