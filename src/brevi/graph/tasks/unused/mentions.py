"""Reads every bound use once, and credits it to the declaration whose text holds it."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Link, Node
from brevi.graph.queries.references import References
from brevi.graph.tasks.unused.outline import File, Outline, pattern
from brevi.graph.uses import Role

_BARE_WORD: Final = r"""{0}(?<![\w$./"'-]{0})(?![\w$"'/-]|\s*\??\.)"""
_NAME: Final = re.compile(r"[\w$]*")
_AS_VALUE: Final = re.compile(r"(\.|::)(class|self|__\w+__|prototype(?!\.)|descendants)\b")
_AS_NAME: Final = re.compile(r"\s*(\??\.|::|[(<{\[])")
_ONLY_TESTED: Final = re.compile(
    r"\b(isinstance|instanceof|is_a|kind_of|except|rescue|raise|when|case|super|exports?|cast"
    r"|get_?[lL]og\w*)\b"
)
_NO_USE: Final = (Role.IMPORT, Role.OVERRIDE)
_WHOLES: Final = Kind.CLASSES | {Kind.MODULE}
_UNWRITTEN: Final = (EdgeKind.INSTANTIATES, EdgeKind.BUILDS, EdgeKind.REFERENCES, EdgeKind.HANDLES)
"""The edges whose target may have no use of its own."""


class Mentions:
    def __init__(self, outline: Outline, references: References) -> None:
        self._outline = outline
        self._holders = cache(self._holders_by_line)
        self.uses: defaultdict[int, set[int]] = defaultdict(set)
        """The symbols that each symbol's text uses."""
        self.imports: defaultdict[int, set[int]] = defaultdict(set)
        """The symbols that each module imports or exports by name."""
        self.passes_on: defaultdict[int, set[int]] = defaultdict(set)
        """The modules all of whose names each module exports."""
        self.values: defaultdict[int, set[int]] = defaultdict(set)
        """The types and modules that each symbol uses as values, and so may look into."""
        for file in outline.files.values():
            self._read(file, references)
        for link in outline.links(*_UNWRITTEN):
            self.uses[self.holder(outline.files[link.path], link.line, link.source)].add(
                link.target
            )
        for link in outline.links(EdgeKind.IMPORTS):
            self._add_import(link)

    def holder(self, file: File, line: int, source: int | None = None) -> int:
        """Return the innermost symbol whose text has this line. A test file counts as one."""
        if file.is_test:
            return file.module.id
        holders = self._holders(file)
        node = holders[line] if line < len(holders) else file.module
        # A statement may follow a function on its last line.
        if line == node.end_line and node.kind in Kind.FUNCTIONS and source == node.parent:
            return source or node.id
        return node.id

    def imported_files(self) -> set[str]:
        """Return the files of which another file of production code uses or imports something."""
        nodes, files = self._outline.nodes, self._outline.files
        return {
            nodes[target].path
            for holder, targets in (*self.uses.items(), *self.imports.items())
            if not files[nodes[holder].path].is_test
            for target in targets
            if nodes[target].path != nodes[holder].path
        }

    def _holders_by_line(self, file: File) -> list[Node]:
        holders = [file.module] * (file.text.count("\n") + 2)
        for node in sorted(file.nodes, key=lambda node: (node.start_line, -node.end_line)):
            first, end = node.start_line, node.end_line + 1
            # A field that a method assigns belongs to the class, but its line to the method.
            is_local = first < len(holders) and holders[first].kind in Kind.FUNCTIONS
            if not node.is_route and not is_local:
                holders[first:end] = [node] * (end - first)
        return holders

    def _read(self, file: File, references: References) -> None:
        nodes, rows = self._outline.nodes, references.rows_in(file.path)
        self.imports[file.module.id] = {row[4] for row in rows if row[2] == Role.IMPORT}
        rows = [row for row in rows if row[2] not in _NO_USE]
        if file.is_test:
            self.uses[file.module.id] = {row[4] for row in rows}
            return
        for line, column, role, source, target, _ in rows:
            holder = self.holder(file, line, source)
            self.uses[holder].add(target)
            is_whole = role != Role.CALL and nodes[target].kind in _WHOLES
            if is_whole and _is_value(file, line, column, role):
                self.values[holder].add(target)

    def _add_import(self, link: Link) -> None:
        outline = self._outline
        file, target = outline.files[link.path], outline.nodes[link.target]
        rules = file.rules
        holder = self.holder(file, link.line, link.source)
        if target.is_module or rules.loads_by_path:
            self.uses[holder].add(outline.files[target.path].module.id)
        if not target.is_module:
            self.imports[file.module.id].add(target.id)
        elif pattern(rules.star_import_mark).search(line := file.line(link.line)):
            self.passes_on[file.module.id].add(target.id)
        elif pattern(rules.module_value_mark).search(line) or any(
            _is_used_bare(found[found.lastindex or 0], file)
            for found in pattern(rules.alias_mark).finditer(line)
        ):
            self.values[holder].add(target.id)


def _is_used_bare(alias: str, file: File) -> bool:
    """Whether a module's name is written with no member after it, besides in its import."""
    bare = pattern(_BARE_WORD.format(re.escape(alias)))
    return len(bare.findall(file.text)) > 1


def _is_value(file: File, line: int, column: int, role: int) -> bool:
    if role not in (Role.READ, Role.TYPE, Role.STRING):
        return False
    text = file.line(line)
    at = column if text.isascii() else len(text.encode()[:column].decode(errors="ignore"))
    after = _NAME.sub("", text[at:], count=1)
    is_read = role != Role.TYPE and not _AS_NAME.match(after)
    is_value = is_read or _AS_VALUE.match(after) or text.endswith("typeof(", 0, at)
    return bool(is_value) and not _ONLY_TESTED.search(text)
