"""Pairs brackets, and uses indentation to decide where they are unbalanced.

A *header* is the code before a block's opening brace. An *unclosed* bracket has no closer, and a
*stray* one has no opener. `balance` closes the `if` below after `a();`, because `b();` is no longer
indented under it:

    if (ready) {
        a();
    b();
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from brevi.graph.syntax.draft import Draft, Edit

CLOSER = dict(zip(b"([{", b")]}", strict=True))
_BRACE = ord("{")
_BRACKET = re.compile(rb"[][(){}]")
_LINE = re.compile(rb"\S(?:[^\n]*\S)?")
_MAX_LOOK_BACK = 40
"""How many open brackets, or lines of a header, a search looks back through."""
_MAX_BLOCK_SEARCH = 200_000
"""The total number of lines that the searches for blocks' ends may read."""


class _Line(NamedTuple):
    """The code on a line."""

    start: int
    end: int
    indent: int


class _Open(NamedTuple):
    position: int
    row: int
    base: int
    """The indentation that is expected of the closer."""


class Brackets:
    """The `pairs` of a draft, from opener to closer, and the brackets that have no partner."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.mask = mask = draft.mask
        self.lines = [
            _Line(*line.span(), len(draft.margin(line.start()))) for line in _LINE.finditer(mask)
        ]
        self.pairs: dict[int, int] = {}
        self.unclosed: list[tuple[_Open, int]] = []
        """Each unclosed opener, with the position by which it should have been closed."""
        self.stray: list[int] = []
        self._even = mask.count(b"{") == mask.count(b"}")
        stack: list[_Open] = []
        for row, line in enumerate(self.lines):
            for bracket in _BRACKET.finditer(mask, line.start, line.end):
                position = bracket.start()
                if mask[position] in CLOSER:
                    stack.append(_Open(position, row, self._closer_indent(position, row)))
                elif (depth := self._opener_depth(stack, position, row)) is None:
                    self.stray.append(position)
                else:
                    while len(stack) > depth + 1:
                        self.unclosed.append((stack.pop(), position))
                    self.pairs[stack.pop().position] = position
        self.unclosed += [(opener, len(mask)) for opener in reversed(stack)]

    def _closer_indent(self, position: int, row: int) -> int:
        """The indentation of the line on which a bracket's header starts."""
        line = self.lines[row]
        if position + 1 < line.end or row + 1 == len(self.lines):
            return line.indent
        after = self.lines[row + 1]
        inner = after.indent + (self.mask[after.start] in b")]}")
        if inner <= line.indent:
            for earlier in reversed(self.lines[max(0, row - _MAX_LOOK_BACK) : row]):
                if self.mask[earlier.end - 1] in b"{;:":
                    break
                if earlier.indent < inner:
                    return earlier.indent
        return line.indent

    def _opener_depth(self, stack: list[_Open], position: int, row: int) -> int | None:
        """The depth of the opener that a closer belongs to."""
        mask, line = self.mask, self.lines[row]
        brace = mask[position] == ord("}")
        leading = position == line.start
        nearest = None
        for depth in reversed(range(max(0, len(stack) - _MAX_LOOK_BACK), len(stack))):
            opener = stack[depth]
            if CLOSER[mask[opener.position]] == mask[position]:
                if opener.row == row or (brace and self._even):
                    return depth
                if leading and opener.base == line.indent:
                    return depth
                if nearest is None:
                    nearest = depth
                if not leading or opener.base < line.indent:
                    break
            elif mask[opener.position] == _BRACE and opener.row < row:
                left_block = leading and opener.base >= line.indent
                if not left_block:
                    break
        if brace and nearest is not None and row + 1 < len(self.lines):
            opener, after = stack[nearest], self.lines[row + 1]
            goes_on = after.indent + (mask[after.start] == ord("}")) > opener.base
            if goes_on and opener.position + 1 == self.lines[opener.row].end:
                return None
        return nearest

    def balance(self) -> Iterator[int]:
        """Add missing braces and remove extra ones. Yield the position of each change.

        Other brackets are fixed later, by patching the statement that they are in.
        """
        mask = self.mask
        # An insertion moves code, so every decision is made before the first edit.
        closings: list[tuple[int, int]] = []
        block_row = end = -1
        for opener, limit in self.unclosed:
            if (
                mask[opener.position] == _BRACE
                and opener.position + 1 == self.lines[opener.row].end
            ):
                end = self._block_end(opener, limit)
                block_row = opener.row if end > opener.position + 1 else -1
                closings.append((opener.position, end))
            elif opener.row == block_row:
                # Both brackets of a `})` are missing.
                closings.append((opener.position, end))
        marks = [bytes([CLOSER[mask[opener]]]) for opener, _ in closings]
        openings = [(at, self._header_end(at)) for at in self.stray if mask[at] == ord("}")]
        for closer, header in openings:
            if header is None:
                yield self._remove(closer)
                continue
            at, body = header
            if not self._insert(at, b"{"):
                self.draft.apply(Edit(body - 1, b"{"))
            yield at - 1
        for (position, at), mark in zip(closings, marks, strict=True):
            yield position if self._insert(at, mark) else self._remove(position)

    def _remove(self, position: int) -> int:
        if self.mask[position] in b"{}":
            self.draft.apply(Edit(position, b" "))
        return position

    def _insert(self, at: int, mark: bytes) -> bool:
        while self.mask.startswith((b"}", b")", b"]"), at):
            at += 1
        return self.draft.insert(at, mark)

    def _block_end(self, opener: _Open, limit: int) -> int:
        """Where indentation says that a block ends."""
        row = opener.row + 1
        stop = min(len(self.lines), row + _MAX_BLOCK_SEARCH // len(self.unclosed))
        while row < stop and (line := self.lines[row]).start < limit:
            label = line.indent == opener.base and self.mask[line.end - 1] == ord(":")
            if line.indent <= opener.base and not label:
                break
            row += 1
        if row < len(self.lines) and self.mask.startswith((b")", b"]"), self.lines[row].start):
            line = self.lines[row]
            if line.indent and line.indent == opener.base:
                return line.start - 1
        return min(limit, self.lines[row - 1].end)

    def _header_end(self, closer: int) -> tuple[int, int] | None:
        """If a stray closer ends an indented body: where its header ends and the body starts."""
        last = bisect_right(self.lines, closer, key=lambda line: line.start) - 1
        indent = self.lines[last].indent
        if closer != self.lines[last].start:
            return None
        for row in reversed(range(max(0, last - _MAX_BLOCK_SEARCH // len(self.stray)), last)):
            line = self.lines[row]
            label = line.indent == indent and self.mask[line.end - 1] == ord(":")
            if line.indent > indent or label:
                continue
            if line.indent < indent or row + 1 == last or self.mask[line.end - 1] in b"{;":
                return None
            body = min(inner.indent for inner in self.lines[row + 1 : last])
            first = next(n for n in range(row + 1, last) if self.lines[n].indent == body)
            end, start = self.lines[first - 1].end, self.lines[first].start
            continued = self.mask[end - 1] in b"=,(+." or self.mask[start] in b".+?&|"
            return None if continued else (end, start)
        return None
