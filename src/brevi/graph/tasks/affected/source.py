"""The text of one source file, ready to be searched."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

from brevi.graph.conventions.imports import Import, imports_in
from brevi.graph.conventions.loading import loading_of
from brevi.graph.languages import language_of, lexicon_of
from brevi.graph.queries.references import Position, positions
from brevi.graph.tasks.affected.prefilter import possible
from brevi.graph.vocabulary import spaced

WORD: Final = re.compile(r"[\w$]+")
LONG_LINE: Final = 1000
"""A longer line is data or generated, and too slow to search for each of its symbols."""

_ANNOTATION: Final = re.compile(r"@[A-Z][\w\\]*\(|^//go:")
"""A comment that may run code."""
_NOT_WORD: Final = r"\W"
_NAME_EDGES: Final = "\"'`.:"
_IN_NAME: Final = re.compile(r"""(?<![\w`])[a-z]?["'`][\w.:]*\Z""")
_IN_BRACES: Final = re.compile(r"\{[^{}\n]*(?<=[.{])\Z")
_USED: Final = re.compile(r"[\w$]++(?:[(\[]|\.\w)")
_INTERPOLATION: Final = re.compile(r"[{$]|\\\(|>>>")


class Hit(NamedTuple):
    """A match of a regular expression."""

    line: int
    symbol: int
    """The id of the symbol that it is in."""
    text: str
    groups: tuple[str, ...]
    is_code: bool
    """Whether its first word is outside every string and comment."""


class Source:
    def __init__(self, path: str, lines: list[str]) -> None:
        self.path = path
        # One byte for each character, so that an offset means the same in the mask and the text.
        ascii_text = "\n".join(lines).encode("ascii", "replace")
        mask = bytes(lexicon_of(language_of(path) or "").mask(ascii_text))
        masks = [mask[start : end - 1] for start, end in pairwise(_starts(lines))]
        kept = [
            line if mask.strip() or (line and _ANNOTATION.search(line)) else ""
            for line, mask in zip(lines, masks, strict=True)
        ]
        self.text = "\n".join(kept)
        """The file's text. A line that holds only a comment is empty."""
        self._mask = b" ".join([mask if x else b"" for x, mask in zip(kept, masks, strict=True)])
        self._starts = array("I", _starts(kept))
        self._offsets: dict[str, list[int]] = {}

    @cached_property
    def words(self) -> str:
        """The distinct runs of letters, digits and underscores, each between spaces."""
        words = b" ".join(dict.fromkeys(spaced(self.text.encode()).split())).decode()
        return f" {words if words.isascii() else re.sub(_NOT_WORD, ' ', words)} "

    def line(self, number: int, most: int = LONG_LINE) -> str:
        start = self._starts[number - 1]
        return self.text[start : min(start + most, self._starts[number] - 1)]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def offset_at(self, line: int, column: int) -> int:
        """A column in a line that holds only a comment stands for that line's start."""
        return min(self._starts[line - 1] + column, self._starts[line]) - 1

    def positions(self, offset: int) -> list[Position]:
        """Return the positions at which the index may have the word that starts here."""
        line = self.line_at(offset)
        return positions(self.text, offset, (line, offset - self._starts[line - 1] + 1))

    def may_run(self, offset: int) -> bool:
        return not (self.is_in_message(offset) or self.is_inert(self.line_at(offset)))

    def may_name(self, start: int, end: int) -> bool:
        """Whether a word is code, or a whole part of a string that is a name or a dotted path."""
        if self.is_code(start):
            return not self.import_at(start)
        around = self.text[start - 1 : start], self.text[end : end + 1]
        before = self.text[max(self._starts[self.line_at(start) - 1], start - 200) : start]
        if not _IN_BRACES.search(before) and not _IN_NAME.search(before):
            return False
        is_interpolated = bool(_IN_BRACES.search(before))
        return not self.import_at(start) and (
            (around[0] in _NAME_EDGES and around[1] in _NAME_EDGES) or is_interpolated
        )

    def is_inert(self, number: int) -> bool:
        """Whether a line names things and runs nothing, as `package shop.cart;` does."""
        mark = loading_of(self.path).inert_line_mark
        return bool(mark and re.match(mark, self.line(number).strip()))

    def is_in_message(self, offset: int) -> bool:
        """Whether a word is in a string of several words, where no code can be interpolated."""
        if self.is_code(offset) or self.text[offset - 1] != " ":
            return False
        number = self.line_at(offset)
        before = self.text[max(self._starts[number - 1], offset - 200) : offset]
        return not _INTERPOLATION.search(before) and not _USED.match(self.text, offset)

    def is_code(self, offset: int) -> bool:
        """Whether the character is outside every string and comment."""
        return self._mask[offset : offset + 1] not in b'" '

    def has(self, pattern: str) -> bool:
        alternatives = possible(pattern, self.text, self.words)
        return any(re.search(each, self.text, re.MULTILINE) for each in alternatives)

    def has_code(self, pattern: str) -> bool:
        """Whether the first word of a match is outside every string and comment."""
        is_possible = any(possible(pattern, self.text, self.words))
        found = re.finditer(pattern, self.text, re.MULTILINE) if is_possible else ()
        return any(self._starts_in_code(match.start()) for match in found)

    def search(self, pattern: str, symbol_at: Callable[[int], int]) -> list[Hit]:
        if not self.has(pattern):
            return []
        found = []
        for match in re.finditer(pattern, self.text, re.MULTILINE):
            line, is_code = self.line_at(match.start()), self._starts_in_code(match.start())
            found.append(
                Hit(line, symbol_at(line), match[0][:LONG_LINE], match.groups(""), is_code)
            )
        return found

    def offsets_of(self, word: str) -> list[int]:
        if word not in self._offsets:
            text, found = self.text, self._offsets.setdefault(word, [])
            start = text.find(word) if word else -1
            while start >= 0:
                end, is_after_sigil = start + len(word), text[start - 1 : start] == "$"
                if is_after_sigil and not self.is_code(start):  # as in "total: $sum"
                    is_whole = not re.match(r"\w", text[end : end + 1])
                else:
                    is_whole = not WORD.search(text[start - 1 : start] + text[end : end + 1])
                found += [start] if is_whole else ()
                start = text.find(word, end)
        return self._offsets[word]

    @cached_property
    def imports(self) -> list[Import]:
        """The imports, less those in strings: a test often holds the code that it feeds a tool."""
        found = imports_in(self.path, self.text)
        return [each for each in found if self._starts_in_code(each.start)]

    def import_at(self, offset: int) -> Import | None:
        number = bisect_right(self.imports, offset, key=lambda each: each.start) - 1
        return self.imports[number] if number >= 0 and offset < self.imports[number].end else None

    @cached_property
    def main_lines(self) -> set[int]:
        """The lines that run only when the file is started as a program, which is a gap."""
        mark, found, is_inside = loading_of(self.path).main_mark, set(), False
        lines = self.text.split("\n") if mark and re.search(mark, self.text) else ()
        for number, line in enumerate(lines, 1):
            if line[:1] not in ("", " ", "\t"):
                is_inside = bool(re.match(mark, line))
            if is_inside:
                found.add(number)
        return found

    def _starts_in_code(self, offset: int) -> bool:
        word = WORD.search(self.text, offset)
        return self.is_code(word.start() if word else offset)


def _starts(lines: list[str]) -> list[int]:
    """Return the offset of each line, and that of a line after the last."""
    return list(accumulate([len(line) + 1 for line in lines], initial=0))
