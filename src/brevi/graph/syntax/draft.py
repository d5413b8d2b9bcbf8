"""An editable copy of a source file. No edit changes the length of a line.

`text` is what the parser gets. `mask` is the same text with spaces for each comment and a quote
for every byte of each string, so that patterns match only code.

To *disguise* a span is to replace it with underscores, so that it parses as an identifier. `reveal`
restores its text after parsing.
"""

from __future__ import annotations

import re
from sys import maxsize
from typing import NamedTuple

from brevi.graph.syntax.lexicon import SPACES, Lexicon

_REACH = 200
"""How far an insertion looks for spare bytes."""
_INDENT = re.compile(rb"[ \t]*")
_SPARE = re.compile(rb"(?<=[ \t,;:(){}])[ \t]|[ \t](?=[ \t,;(){}=])")


class Edit(NamedTuple):
    """Bytes that overwrite the same number of bytes at `start`."""

    start: int
    text: bytes


class Draft:
    def __init__(self, source: bytes, lexicon: Lexicon) -> None:
        self.source = source
        self.text = bytearray(source)
        self.mask = lexicon.mask(source)
        self.disguised: list[tuple[int, int]] = []

    def find(self, pattern: bytes, start: int = 0, end: int = maxsize) -> list[re.Match[bytes]]:
        """The matches in the code. `^` and `$` match on every line."""
        return list(re.compile(pattern, re.MULTILINE).finditer(self.mask, start, end))

    def rewrite(self, pattern: bytes, text: bytes = b"") -> None:
        """Write `text`, padded with spaces, over the first group of each match."""
        for match in self.find(pattern):
            if edit := self.replacement(*match.span(1), text):
                self.apply(edit)

    def disguise(self, pattern: bytes, low: int = 0, high: int = maxsize) -> None:
        """Replace the first group of each match with underscores, until `reveal`."""
        for match in self.find(pattern, low, high):
            start, end = match.span(1)
            if b"\n" not in self.text[start:end]:
                self.apply(Edit(start, b"_" * (end - start)))
                self.disguised.append((start, end))

    def reveal(self, text: bytearray) -> None:
        """Restore the disguised spans in a copy of the text that has been parsed."""
        for start, end in self.disguised:
            # An insertion may have moved the name by a byte or two.
            near = text.find(b"_" * (end - start), max(0, start - 2), end + 2)
            if near >= 0:
                text[near : near + end - start] = self.source[start:end]

    def apply(self, edit: Edit) -> None:
        """Change the text. What the edit adds counts as code."""
        start, text = edit
        end = start + len(text)
        self.text[start:end] = self.mask[start:end] = text

    def insert(self, at: int, mark: bytes) -> bool:
        """Insert one byte of code, if its line has room."""
        edit = self.insertion(at, mark, 0, len(self.text))
        if edit is None:
            return False
        moved = self.mask[edit.start + 1 : at]
        self.apply(edit)
        self.mask[edit.start : edit.start + len(moved)] = moved
        return True

    def blank(self, start: int, end: int) -> Edit:
        """The edit that replaces a span with spaces, and keeps its newlines."""
        return Edit(start, bytes(self.text[start:end].translate(SPACES)))

    def replacement(self, start: int, end: int, text: bytes) -> Edit | None:
        """The edit that blanks a span and starts it with `text`, if its first line has room."""
        spaces = self.blank(start, end).text
        if not spaces.startswith(b" " * len(text)):
            return None
        return Edit(start, text + spaces[len(text) :])

    def insertion(self, at: int, text: bytes, low: int, high: int) -> Edit | None:
        """The edit that inserts `text` in place of spaces or a comment, within `low:high`.

        If there is no room at `at`, the code before it moves left into spare spaces.
        """
        size = len(text)
        low = max(low, at - _REACH)
        low = max(low, self.text.rfind(b"\n", low, at) + 1)
        line_end = self.text.find(b"\n", at, at + _REACH)
        if line_end >= at + size and self.mask[at:line_end].isspace():
            return self.replacement(at, line_end, text)
        if at + size <= high and not self.text[at : at + size].strip(b" \t"):
            return Edit(at, text)
        spare = [
            match.start()
            for match in _SPARE.finditer(self.mask, low, at + 1)
            if match.start() < at and self.text[match.start()] in b" \t"
        ]
        if low < at and self.text[low] == ord("\t") and low not in spare:
            spare.insert(0, low)
        if len(spare) < size:
            return None
        taken = spare[-size:]
        kept = bytes(self.text[index] for index in range(taken[0], at) if index not in taken)
        return Edit(taken[0], kept + text)

    def margin(self, position: int) -> bytes:
        """The indentation that the line of a position had in the source."""
        start = self.mask.rfind(b"\n", max(0, position - 5 * _REACH), position) + 1
        match = _INDENT.match(self.source, start)
        return match[0] if match else b""
