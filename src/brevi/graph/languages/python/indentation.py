"""Removes blocks that are nested deep enough to crash the parser."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.facts import Problem
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.syntax import Draft

_LIMIT: Final = 100
"""Python's own limit."""
_MARGIN: Final = re.compile(rb"\n[ \t\f]*+(?:\\\n[ \t]*+)*+")
_TAB_WIDTH: Final = 8


def without_deep_blocks(source: bytes) -> tuple[bytes, list[Problem]]:
    """The source with a placeholder for each block beyond the limit, and where those were."""
    # Each level has its own indentation, so a file with few distinct ones cannot be too deep.
    if len(set(_MARGIN.findall(source))) <= _LIMIT:
        return source, []
    draft = Draft(source, DIALECT.lexicon)
    problems: list[Problem] = []
    line, counted = 1, 0
    for start, end in _deep_blocks(bytes(draft.mask)):
        draft.apply(draft.replacement(start, end, b"0") or draft.blank(start, end))
        line, counted = line + source.count(b"\n", counted, start), start
        problems.append(Problem(line, f"indented more than {_LIMIT} levels"))
    return bytes(draft.text), problems


def _deep_blocks(code: bytes) -> list[tuple[int, int]]:
    blocks: list[tuple[int, int]] = []
    levels = [0]
    start = 0
    for margin in _MARGIN.finditer(code):
        if code[margin.end() : margin.end() + 1] in b"\n":
            continue
        width = margin[0].count(b" ") + _TAB_WIDTH * margin[0].count(b"\t")
        if start and width <= levels[-1]:
            blocks.append((start, margin.start()))
            start = 0
        while width < levels[-1]:
            levels.pop()
        if width > levels[-1]:
            if len(levels) <= _LIMIT:
                levels.append(width)
            else:
                start = start or margin.end()
    return [*blocks, (start, len(code))] if start else blocks
