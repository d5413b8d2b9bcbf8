"""Splits code into statements and their blocks, using only brackets and indentation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft

Span = tuple[int, int]

_CODE = re.compile(rb"\S")
_WORD = re.compile(rb"\w*")
_BREAK = re.compile(rb"[;(\[{]|\n\s*")


class Statement(NamedTuple):
    """A statement, a member or an element, with the inside of each block that it holds."""

    start: int
    end: int
    blocks: list[Span]

    @property
    def parts(self) -> list[Span]:
        """The spans of the statement that are outside its blocks."""
        edges = [self.start, *(edge for block in self.blocks for edge in block), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


class Splitter:
    """The statements of a draft whose brackets have been paired."""

    def __init__(self, dialect: Dialect, draft: Draft, pairs: dict[int, int]) -> None:
        self._dialect = dialect
        self._draft = draft
        # Patches overwrite strings with their own bytes, which must not then count as code.
        self._mask = bytes(draft.mask)
        self._pairs = pairs

    def statements(self, start: int, end: int) -> Iterator[Statement]:
        """The statements in a span, but not those in their blocks."""
        while code := _CODE.search(self._mask, start, end):
            statement = self._read(code.start(), end)
            start = statement.end
            yield statement

    def _read(self, start: int, end: int) -> Statement:
        dialect, mask = self._dialect, self._mask
        indent = len(self._draft.margin(start))
        label = self._word(start) in dialect.labels
        blocks: list[Span] = []
        position = line = bracketed = start
        unclosed = False
        column = 0
        while found := _BREAK.search(mask, position, end):
            at, position = found.span()
            if (closer := self._pairs.get(at)) is not None:
                if dialect.braces and found[0] == b"{":
                    blocks.append((position, closer))
                    position = closer
                bracketed = max(bracketed, closer)
            elif at < bracketed:
                continue
            elif found[0] == b";":
                if dialect.semicolons and not (label or unclosed):
                    end = position
            elif mask[at] != ord("\n"):
                unclosed = True
                column = 0 if mask[position : position + 1].isspace() else indent + at - line
            elif position == end:
                break
            elif (last := mask[self._trim(start, at) - 1]) == ord("\\"):
                continue
            elif (depth := len(self._draft.margin(position))) > indent:
                header = last == ord(":")
                # A line that is left of the open bracket does not continue what is in it.
                body = header or not unclosed or (label and depth < column and last != ord(","))
                if (label and header) if dialect.braces else body:
                    position = self._dedent(at, end, indent)
                    blocks.append((at, position))
                    unclosed = False
            elif depth == indent and self._continues(line, position):
                line = position
            else:
                end = at
        return Statement(start, self._trim(start, end), blocks)

    def _continues(self, previous: int, line: int) -> bool:
        mask = self._mask
        if mask[previous] == ord("@") and mask[self._trim(previous, line) - 1] not in b";}":
            return True
        return mask[line] in b")]{}>:" or self._word(line) in self._dialect.clauses

    def _dedent(self, start: int, end: int, indent: int) -> int:
        """The end of the lines after `start` that are indented by more than `indent`."""
        position = start
        while found := _BREAK.search(self._mask, position, end):
            at = found.start()
            position = self._pairs.get(at, found.end())
            new_line = self._mask[at] == ord("\n") and self._mask[at - 1] != ord("\\")
            if new_line and len(self._draft.margin(position)) <= indent:
                return self._trim(start, at)
        return self._trim(start, end)

    def _trim(self, start: int, end: int) -> int:
        while end > start and self._mask[end - 1] in b" \t\n":
            end -= 1
        return end

    def _word(self, position: int) -> bytes:
        match = _WORD.match(self._mask, position)
        return match[0] if match else b""
