"""Finds the comments, strings and keywords of a source file, which the page highlights.

It parses nothing. The language's lexicon finds the comments and strings. A keyword is a word of
the language's grammar that the index does not know as a name. Offsets count bytes of UTF-8.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Final, NamedTuple

from tree_sitter import Language

from brevi.graph.edges import FLOWS
from brevi.graph.languages import dialect_of
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.lexical import Lexical
from brevi.graph.uses import FileUses, Positions, Role

_WORD: Final = re.compile(rb"([\w\x80-\xff]+)")
# A search skips quickly to a pattern's first letter, but not to that of a repeat such as `s+`.
_MARKED: Final = re.compile(rb"ss*|pp*|mm*|kk*")
_STRING: Final = re.compile(rb"ss*")
_CODE: Final = ord("c")
_SIGILS: Final = b"$@#:"


class Source(NamedTuple):
    text: str
    marks: list[int]
    """Three numbers for each mark: its distance from the last one's end, its length, its letter."""

    @classmethod
    def of(cls, data: bytes, mask: bytes | bytearray) -> Source:
        marks: list[int] = []
        previous = 0
        for found in _MARKED.finditer(mask):
            start, end = found.span()
            marks += start - previous, end - start, mask[start]
            previous = end
        return cls(data.decode(), marks)


class SourceFile:
    def __init__(self, index: Index, declared: list[Node], names: FileUses) -> None:
        self.path, self.language = declared[0].path, declared[0].language
        self.data = index.text(self.path).encode()
        lines = self.data.split(b"\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self.mask = Lexical(self.path, self.data.decode("latin-1"), self.language).mask()
        """A letter for each byte: that of `Lexical.mask`, or `k` in a keyword."""

        # Flow may find only some of a name's targets, so it does not settle the name.
        written = (use for use in names.uses if use[2] != Role.IMPLICIT and use[5] not in FLOWS)
        self.settled = (
            self._offsets([number for use in written for number in use[:2]])
            | self._offsets([n for each in declared if each.parent for n in _position(each)])
            | self._offsets(names.others)
        )
        self.unknown_members = self._offsets(names.unknown_members)
        self.unbound: list[tuple[int, bytes]] = []
        """Each word of code that is neither settled nor a keyword, with its offset."""
        keywords = _keywords(dialect_of(self.language, self.path).grammar)
        for offset, word in self._unsettled_words():
            if word in keywords and offset not in self.unknown_members:
                self.mask[offset : offset + len(word)] = b"k" * len(word)
            elif not self.mask.startswith(b"s", offset + len(word)):  # It is no string's prefix.
                self.unbound.append((offset, word))

    def strings(self) -> Iterator[tuple[int, bytes]]:
        """Yield the offset and the text of each string, without its quotes."""
        for found in _STRING.finditer(self.mask):
            yield found.start() + 1, self.data[found.start() + 1 : found.end() - 1]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def _unsettled_words(self) -> Iterator[tuple[int, bytes]]:
        pieces = _WORD.split(self.data)
        starts = list(accumulate(map(len, pieces)))[::2]
        for offset, word in zip(starts, pieces[1::2], strict=False):
            if self.mask[offset] == _CODE and offset not in self.settled:
                yield offset, word

    def _offsets(self, positions: Positions) -> set[int]:
        """The index places some names at their sigil, as in `$total`. These start after it."""
        data, starts = self.data, self._line_starts
        places = zip(positions[::2], positions[1::2], strict=True)
        found = {starts[line - 1] + column for line, column in places if line < len(starts)}
        return found | {at + 1 for at in found if at < len(data) and data[at] in _SIGILS}


def _position(node: Node) -> tuple[int, int]:
    return node.line, node.name_column


@cache
def _keywords(grammar: Language) -> frozenset[bytes]:
    """Return the grammar's literal words. Those of one letter are prefixes and suffixes."""
    literals = (n for n in range(grammar.node_kind_count) if not grammar.node_kind_is_named(n))
    words = (grammar.node_kind_for_id(n) or "" for n in literals if grammar.node_kind_is_visible(n))
    return frozenset(word.encode() for word in words if len(word) > 1)
