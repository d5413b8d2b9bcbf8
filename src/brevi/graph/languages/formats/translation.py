"""Builds plain code from the regions of a file, and maps the code's facts back to the file.

A format copies regions, in any order, and writes the *glue* that makes them one program:

    <li v-for="item in cart">{{ price(item) }}</li>

    for (const item of cart) {         `item`, `cart` and `price(item)` are copies
    [price(item)];                     the rest is glue
    }

Glue makes no use and no edge. A symbol that glue declares, such as a component, spans the file.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from enum import Enum, auto
from functools import cached_property
from typing import Final, NamedTuple, TypeAlias

from msgspec.structs import replace

from brevi.graph.facts import Declaration, Facts, Problem, Site, Use
from brevi.graph.uses import Role

Span: TypeAlias = tuple[int, int]
"""The offsets of a region in the file."""

VOID_ELEMENTS: Final = b"area base br col embed hr img input link meta source track wbr".split()
"""The HTML elements that have no closing tag."""


class Copy(Enum):
    """What the names in a region give."""

    PLAIN = auto()
    NO_EDGE = auto()
    """A use alone, as in a closing tag."""
    IMPLICIT = auto()
    """An implicit use: the name is spelled another way, or it names an attribute too."""


class _Region(NamedTuple):
    start: int
    end: int
    """The offsets in the code."""
    origin: int
    """The offset in the file."""
    how: Copy


class Translation:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.code = bytearray()
        self.extension = ""
        """The extension that the code would have, if it is not the usual one of its format."""
        self.names: dict[str, str] = {}
        """The qualified names that glue gives, each with the one to show. The first match wins."""
        self.prose: list[Span] = []
        """The comments and documents outside the regions, in order. Other text may name code."""
        self.others: list[int] = []
        """The offsets in the file of the words that name an HTML tag or an attribute."""
        self._regions: list[_Region] = []

    def add(self, *pieces: bytes | Span) -> None:
        """Append glue and regions."""
        for piece in pieces:
            if isinstance(piece, bytes):
                self.code += piece
            else:
                self.copy(piece)

    def copy(self, span: Span, how: Copy = Copy.PLAIN, spelling: bytes = b"") -> None:
        """Append a region. With a `spelling`, append that in its place."""
        if text := spelling or self.text(span):
            self._regions.append(_Region(len(self.code), len(self.code) + len(text), span[0], how))
            self.code += text
            self.others += [span[0]] if how is Copy.IMPLICIT else []

    def text(self, span: Span) -> bytes:
        return self.source[span[0] : span[1]]

    def offset_in_code(self, offset: int) -> int | None:
        """Return where a byte of the file was copied to, if it was."""
        regions = self._by_origin
        number = bisect_right(regions, offset, key=lambda region: region.origin) - 1
        if number < 0:
            return None
        start, end, origin, _ = regions[number]
        return start + offset - origin if offset - origin < end - start else None

    def copies(self) -> list[tuple[slice, slice]]:
        """Return where each region is in the file, and where in the code."""
        return [
            (slice(origin, origin + end - start), slice(start, end))
            for start, end, origin, _ in self._regions
        ]

    def is_prose(self, offset: int) -> bool:
        number = bisect_right(self.prose, offset, key=lambda span: span[0]) - 1
        return number >= 0 and offset < self.prose[number][1]

    def map_back(self, facts: Facts) -> None:
        """Change each position in the code's facts to one in the file."""
        for declaration in facts.declarations:
            if declaration.line:
                self._move(declaration, is_module=declaration is facts.declarations[0])
        facts.sites = [moved for site in facts.sites if (moved := self._moved(site))]
        others = map(self._position, facts.others[::2], facts.others[1::2])
        facts.others = [number for found in others if found for number in found[:2]]
        facts.others += [number for offset in self.others for number in self._place(offset)]
        problems = (Problem(self._first_line(each.line), each.message) for each in facts.problems)
        facts.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line)
        facts.has_hidden_names = True

    def _move(self, symbol: Declaration, *, is_module: bool) -> None:
        if not is_module:
            self._rename(symbol)
        if not is_module and (found := self._position(symbol.line, symbol.column)):
            symbol.line, symbol.column, _ = found
            symbol.start_line = min(self._first_line(symbol.start_line), symbol.line)
            symbol.end_line = max(self._last_line(symbol.end_line), symbol.line)
        else:
            symbol.line, symbol.column, symbol.start_line = 1, 0, 1
            symbol.end_line = self._line_at(len(self.source) - 1)

    def _rename(self, symbol: Declaration) -> None:
        for glue, shown in self.names.items():
            if symbol.qualified == glue:
                symbol.name = symbol.qualified = shown
                symbol.signature, symbol.doc = f"<{shown}>", ""
                return
            if symbol.qualified.startswith(f"{glue}."):
                symbol.qualified = shown + symbol.qualified.removeprefix(glue)
                return

    def _moved(self, site: Site) -> Site | None:
        if site.use == Use.FLOW and not site.role:
            return replace(site, line=1, column=0)  # It has no place, and needs none.
        if not (found := self._position(site.line, site.column)):
            # The component itself may be a route or an entry point.
            return replace(site, line=1, column=0) if site.use in (Use.ROUTING, Use.ENTRY) else None
        line, column, how = found
        use = Use.NAME if how is Copy.NO_EDGE else site.use
        role = Role.IMPLICIT if how is Copy.IMPLICIT and site.role else site.role
        return replace(site, use=use, line=line, column=column, role=role)

    def _position(self, line: int, column: int) -> tuple[int, int, Copy] | None:
        """Return the line and column in the file of a place in the code, or None for glue."""
        offset = self._code_lines[line - 1] + column
        number = bisect_right(self._regions, offset, key=lambda region: region.start) - 1
        if number < 0 or offset >= (region := self._regions[number]).end:
            return None
        return *self._place(region.origin + offset - region.start), region.how

    def _place(self, offset: int) -> tuple[int, int]:
        line = self._line_at(offset)
        return line, offset - self._file_lines[line - 1]

    def _first_line(self, line: int) -> int:
        """Return the line in the file of the first copy on or after a line of the code."""
        offset = self._code_lines[max(line - 1, 0)]
        number = bisect_right(self._regions, offset, key=lambda region: region.end)
        if number == len(self._regions):
            return self._last_line(line)
        region = self._regions[number]
        return self._line_at(region.origin + max(offset - region.start, 0))

    def _last_line(self, line: int) -> int:
        """Return the line in the file of the last copy on or before a line of the code."""
        offset = self._code_lines[line] if line < len(self._code_lines) else len(self.code)
        number = bisect_left(self._regions, offset, key=lambda region: region.start) - 1
        if number < 0:
            return 1
        region = self._regions[number]
        return self._line_at(region.origin + min(offset, region.end) - 1 - region.start)

    def _line_at(self, offset: int) -> int:
        return max(bisect_right(self._file_lines, offset), 1)

    @cached_property
    def _by_origin(self) -> list[_Region]:
        return sorted(self._regions, key=lambda region: region.origin)

    @cached_property
    def _file_lines(self) -> list[int]:
        return _line_starts(self.source)

    @cached_property
    def _code_lines(self) -> list[int]:
        # The parser may add a last newline.
        return [*_line_starts(bytes(self.code)), len(self.code) + 1]


def _line_starts(text: bytes) -> list[int]:
    return [0, *(found.end() for found in re.finditer(rb"\n", text))]
