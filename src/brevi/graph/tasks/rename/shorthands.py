"""Finds the words that are both a key and a variable, as `total` is in `{ total }`."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import TYPE_CHECKING, Final

from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.languages import dialect_of, formats
from brevi.graph.queries.index import Index
from brevi.graph.syntax.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_LOOK_BACK: Final = 40
_CALLED: Final = re.compile(r"[\w$]+\(")


class Shorthand(Enum):
    LITERAL = auto()
    """It reads the variable."""
    PATTERN = auto()
    """It reads the key."""


class Shorthands:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._files: dict[str, _File] = {}

    def at(self, path: str, line: int, column: int) -> Shorthand | None:
        """The keys of a module's exports are no shorthands: they change with their variables."""
        language = self._index.language(path)
        if language is None or not (rules := renaming_of(language)).shorthands:
            return None
        if _CALLED.match(self._index.lines(path)[line - 1], column - 1):
            return None  # This spares most files a parse.
        if path not in self._files:
            self._files[path] = _File(path, language, self._index.lines(path))
        file = self._files[path]
        node = file.node_at(line, column)
        if node is None or node.parent is None:
            return None
        if node.next_sibling and node.next_sibling.type == ":" and node.next_named_sibling:
            return None
        opening = node.parent.start_byte
        before = file.code[max(opening - _LOOK_BACK, 0) : opening]
        if rules.export_object and re.search(rf"{rules.export_object}\Z".encode(), before):
            return None
        if node.type == rules.shorthand_patterns:
            return Shorthand.PATTERN
        return Shorthand.LITERAL if rules.shorthands in (node.type, node.parent.type) else None


class _File:
    def __init__(self, path: str, language: str, lines: list[str]) -> None:
        source = "\n".join(lines).encode()
        self._lines = lines
        self._starts = [0, *(found.end() for found in re.finditer(b"\n", source))]
        self._translation = formats.translate(path, source)
        self.code = bytes(self._translation.code) if self._translation else source
        dialect = dialect_of(language, formats.plain_path(path, self.code, self._translation))
        self._root = parse(dialect, self.code).root

    def node_at(self, line: int, column: int) -> Node | None:
        in_file = self._starts[line - 1] + len(self._lines[line - 1][: column - 1].encode())
        at = self._translation.offset_in_code(in_file) if self._translation else in_file
        return None if at is None else self._root.descendant_for_byte_range(at, at + 1)
