"""Proposes edits that may make a broken statement parse. Those that lose least code come first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from brevi.graph.syntax.brackets import CLOSER, Brackets
from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft, Edit
from brevi.graph.syntax.statements import Span, Statement

_TOKEN = re.compile(rb'(?:[\w$\x80-\xff]|\.(?=\w))++|"++|\S')
_LINE = re.compile(rb"\S(?:[^\n]*\S)?")
_JOINS = re.compile(rb"\s*[(.]")
_TRIES = 12
"""How many places each kind of patch is tried at."""


class Patch(NamedTuple):
    """Edits to a statement's own text, and the place to report if they make it parse."""

    place: int
    edits: list[Edit]


class Patches:
    """The patches for one statement, in which the parser found an error near `error`."""

    def __init__(
        self, dialect: Dialect, brackets: Brackets, statement: Statement, error: int
    ) -> None:
        self._dialect = dialect
        self._draft: Draft = brackets.draft
        self._pairs = brackets.pairs
        self._statement = statement
        self._parts = statement.parts
        self._error = error
        self._tokens = self._spans(_TOKEN)
        self._lines = self._spans(_LINE)

    def __iter__(self) -> Iterator[Patch]:
        """A patch with no edits means that the parser is left to assume a missing token."""
        for kind in (self._brackets, self._tokens_near, self._groups, self._truncated_headers):
            for place, edit in kind():
                if edit:
                    yield Patch(place, [edit])
        if self._statement.blocks:
            yield Patch(self._error, [])
            yield from self._replaced_headers()

    def _replaced_headers(self) -> Iterator[Patch]:
        """Replace the statement's header with one of the dialect's, to keep its blocks."""
        draft, parts = self._draft, self._parts
        # In a language of braces, the parts hold the blocks' braces too.
        brace = int(draft.mask[parts[0][1] - 1] == ord("{"))
        words = {bytes(draft.mask[start:end]) for start, end in self._tokens if end <= parts[0][1]}
        for header in sorted(self._dialect.headers, key=lambda h: h.split(b" ")[0] not in words):
            first = draft.replacement(parts[0][0], parts[0][1] - brace, header)
            if first is None:
                continue
            yield Patch(self._error, [first])
            # Merge the blocks into one.
            between = [draft.blank(*part) for part in parts[1:-1]]
            last = draft.blank(parts[-1][0] + brace, parts[-1][1])
            yield Patch(self._error, [first, *between, last])

    def _brackets(self) -> Iterator[tuple[int, Edit | None]]:
        """Close a bracket that is open, or drop one that has no partner."""
        draft, mask = self._draft, self._draft.mask
        brackets = [start for start, _ in self._tokens if mask[start] in b"()[]{}"]
        paired = {self._pairs.get(start) for start in brackets}
        lone = [start for start in brackets if start not in self._pairs and start not in paired]
        for start in lone[:2]:
            if mask[start] in CLOSER:
                closer = bytes([CLOSER[mask[start]]])
                ends = [end for end in self._ends() if end > start]
                ends = ends[:_TRIES] + ends[_TRIES:][-2:]
                for end in reversed(ends):
                    yield start, self._insertion(end, closer)
                    yield start, self._insertion(end, closer + b";")
                for _, end in self._nearest([span for span in self._tokens if span[0] >= start]):
                    yield start, self._insertion(end, closer)
                for end in ends:
                    if self._within_part(start, end):
                        yield start, draft.replacement(start + 1, end, closer)
                        yield start, draft.blank(start, end) if self._statement.blocks else None
            yield start, draft.blank(start, start + 1)

    def _tokens_near(self) -> Iterator[tuple[int, Edit | None]]:
        """Add a terminator, or drop one token."""
        mask = self._draft.mask
        for _, end in self._nearest(self._lines)[:3]:
            for terminator in (b";", b",") if self._dialect.braces else (b":", b","):
                yield end - 1, self._insertion(end, terminator)
        for start, end in self._nearest(self._tokens):
            # Dropping part of `a.b`, or the token before a `(`, could invent a call.
            joins = mask[start] in b".()[]{}" or _JOINS.match(mask, end)
            if not joins and mask[start:end] not in self._dialect.labels:
                yield start, self._draft.blank(start, end)

    def _groups(self) -> Iterator[tuple[int, Edit | None]]:
        """Drop a line, or all that is in a pair of brackets."""
        groups = [
            (start + 1, self._pairs[start])
            for start, _ in self._tokens
            if start in self._pairs and self._within_part(start, self._pairs[start] + 1)
        ]
        lines = self._lines if len(self._lines) > 1 else []
        spans = self._nearest(groups) + self._nearest(lines)
        for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
            place = self._error if start <= self._error <= end else start
            if self._keeps_blocks(start, end):
                yield place, self._draft.blank(start, end)
                yield place, self._draft.replacement(start, end, b"_")

    def _truncated_headers(self) -> Iterator[tuple[int, Edit | None]]:
        """Cut the end off a header, so that `class A extends {` still declares the class `A`."""
        draft = self._draft
        for low, high in self._nearest(self._parts[:-1])[:2]:
            tokens = [span for span in self._tokens if low < span[0] < high]
            end = high - (draft.mask[high - 1] == ord("{"))
            for start, _ in reversed(tokens[: 2 * _TRIES]):
                for text in self._dialect.endings:
                    yield self._error, draft.replacement(start, end, text)

    def _spans(self, pattern: re.Pattern[bytes]) -> list[Span]:
        mask = self._draft.mask
        return [match.span() for part in self._parts for match in pattern.finditer(mask, *part)]

    def _nearest(self, spans: list[Span]) -> list[Span]:
        error = self._error
        return sorted(spans, key=lambda span: max(0, span[0] - error, error + 1 - span[1]))[:_TRIES]

    def _ends(self) -> list[int]:
        """Where a closer may be missing: at a line's end, or before its last punctuation mark."""
        mask = self._draft.mask
        ends = []
        for start, end in self._lines:
            if mask[end - 1] in b";,:{":
                ends.append(start + len(mask[start : end - 1].rstrip()))
            if mask[end - 1] not in b";:{":
                ends.append(end)
        return ends

    def _within_part(self, start: int, end: int) -> bool:
        return any(low <= start and end <= high for low, high in self._parts)

    def _keeps_blocks(self, start: int, end: int) -> bool:
        return not any(start <= high and low <= end for low, high in self._statement.blocks)

    def _insertion(self, at: int, text: bytes) -> Edit | None:
        for low, high in self._parts:
            if low <= at <= high:
                # In a language with braces, an insertion may also use the indentation.
                first = low == self._statement.start and self._dialect.braces
                margin = self._draft.margin(low) if first else b""
                room = len(margin) if self._draft.text.endswith(margin, 0, low) else 0
                edit = self._draft.insertion(at, text, low - room, high)
                # Only a statement's last part can grow.
                grows = edit and edit.start + len(edit.text) > high
                return None if grows and high < self._statement.end else edit
        return None
