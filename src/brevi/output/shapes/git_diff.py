"""Summarises a diff. Source changes are kept; lock files and generated files become counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.output.lines import Lines
from brevi.output.marks import Mark, Request
from brevi.output.shapes.foreign_lines import ForeignLines
from brevi.output.shapes.patch import BOILERPLATE, FILE, HUNK, METADATA, Patch
from brevi.output.shapes.sample import mostly, opening, sample
from brevi.output.shapes.shortlist import budget_share

_OPENING_LINES: Final = 1000


def fits(lines: Lines, request: Request) -> bool:
    texts = opening(lines, _OPENING_LINES)
    if not any(HUNK.match(text) or text.startswith("diff --git ") for text in texts):
        return False
    patch = Patch(lines, 0)
    foreign = sum(not patch.feed(line, text) and bool(text) for line, text in enumerate(texts))
    return foreign <= len(texts) / 5 and mostly(may_belong, sample(lines))


def may_belong(text: str) -> bool:
    return text[0] in " +-\\" or any(
        kind.match(text) for kind in (HUNK, FILE, BOILERPLATE, METADATA)
    )


def marks(lines: Lines, request: Request) -> Iterator[Mark]:
    foreign = ForeignLines(lines)
    patch = Patch(lines, budget_share(request, 0.9) if request.budget else float("inf"))
    for line, text in enumerate(lines):
        if not patch.feed(line, text):
            foreign.add(line)
    yield from foreign.marks(request)
    yield from patch.marks()
