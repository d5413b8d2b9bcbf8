"""Records the names in text that has no syntax nodes, such as a documentation comment."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Member, Ref
from brevi.graph.facts import Site, Use

if TYPE_CHECKING:
    from brevi.graph.languages.blocks import BlockLowering
    from brevi.graph.languages.keys import Namespace

NAME: Final = rb"[\w$\x80-\xff]++"
DOTTED: Final = rb"%b(?:\.%b)*+" % (NAME, NAME)
_NAME: Final = re.compile(NAME)


class Passage:
    """Places byte offsets on their lines. It starts from an offset whose row is known."""

    def __init__(self, file: BlockLowering, offset: int, row: int) -> None:
        self._file, self._offset, self._row = file, offset, row
        self._line_start = file.written.rfind(b"\n", 0, offset) + 1

    def mention(self, role: int, ref: Ref, offset: int) -> Ref:
        if role:
            line, column = self._position(offset)
            self._file.sites.append(Site(Use.NAME, ref, line, self._file.caller, "", column, role))
        return ref

    def other(self, offset: int) -> None:
        self._file.others += self._position(offset)

    def _position(self, offset: int) -> tuple[int, int]:
        text = self._file.written
        lines = text.count(b"\n", self._offset, offset) - text.count(b"\n", offset, self._offset)
        if lines:
            self._row += lines
            self._line_start = text.rfind(b"\n", 0, offset) + 1
        self._offset = offset
        return self._row + 1, offset - self._line_start

    def names(self, start: int, end: int) -> Iterator[tuple[str, int]]:
        """Yield each name in a range, with its offset."""
        for found in _NAME.finditer(self._file.written, start, end):
            yield found[0].decode("utf-8", "replace"), found.start()

    def class_name(self, role: int, types: Namespace, start: int, end: int) -> Ref:
        """Record each part of a dotted name, and return the class that the whole names."""
        file, ref = self._file, NOTHING
        for name, offset in self.names(start, end):
            key = types.key(name)
            ref = self.mention(
                role, file.ref(Member(ref, key)) if ref else file.lookup(key), offset
            )
        return ref
