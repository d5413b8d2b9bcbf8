"""Finds the words that are both a key and a variable, as `total` is in `{ total }`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.languages import dialect_of, formats
from brevi.graph.queries.index import Index

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.formats.translation import Translation

_LOOK_BACK: Final = 40


class Shorthands:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._trees: dict[str, tuple[Node, bytes, Translation | None]] = {}

    def at(self, path: str, line: int, column: int) -> str | None:
        """If the word at a place is a shorthand, return the template of its full form.

        The keys of a module's exports are no shorthands: they are renamed with their variables.
        """
        language = self._index.language(path)
        if language is None or not (rules := renaming_of(language)).shorthands:
            return None
        root, source, translation = self._tree(path, language)
        start = len(self._index.lines(path)[line - 1][: column - 1].encode())
        point = translation.point_in_code(line - 1, start) if translation else (line - 1, start)
        node = point and root.descendant_for_point_range(point, (point[0], point[1] + 1))
        if node is None or node.parent is None:
            return None
        opening = node.parent.start_byte
        before = source[max(opening - _LOOK_BACK, 0) : opening]
        if rules.export_object and re.search(rf"{rules.export_object}\Z".encode(), before):
            return None
        return rules.shorthands.get(node.type) or rules.shorthands.get(node.parent.type)

    def _tree(self, path: str, language: str) -> tuple[Node, bytes, Translation | None]:
        from brevi.graph.syntax.parsing import parse

        if path not in self._trees:
            source = "\n".join(self._index.lines(path)).encode()
            translation = formats.translate(path, source)
            source = bytes(translation.code) if translation else source
            dialect = dialect_of(language, formats.plain_path(path, source, translation))
            self._trees[path] = parse(dialect, source).root, source, translation
        return self._trees[path]
