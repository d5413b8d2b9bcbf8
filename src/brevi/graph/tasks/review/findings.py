"""Collects the broken and the doubtful places, with one problem for each line."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.queries.index import Index
from brevi.graph.tasks.review.records import Breakage

_EXPECTS_FAILURE: Final = re.compile(
    r"\b(?:hasattr|raises|assertRaises\w*|raise_error|assert_raises|toThrow\w*|respond_to"
    r"|\w+_exists|typeof)\b|@ts-(?:expect-error|ignore)|\btry:\s+(?:from|import) [^\n]*\Z"
)
_GUARDING_LINES: Final = 2


class Findings:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._found: dict[tuple[str, int], tuple[bool, str]] = {}

    def add(self, path: str, line: int, problem: str, *, is_sure: bool) -> None:
        """A place is only doubtful if the code tests for the name first, or expects an error."""
        if is_sure:
            lines = self._index.lines(path)[max(line - _GUARDING_LINES, 0) : line]
            is_sure = not _EXPECTS_FAILURE.search("\n".join(lines))
        known = self._found.get((path, line))
        if known is None or (is_sure and not known[0]):
            self._found[path, line] = is_sure, problem

    def rows(self, *, is_sure: bool) -> list[Breakage]:
        return [
            Breakage(path, line, problem, self._index.line(path, line))
            for (path, line), (sureness, problem) in sorted(self._found.items())
            if sureness == is_sure
        ]
