"""The whole graph in memory, indexed by target, since a change may reach most of it.

It leaves out the files of `languages/formats`. A framework or a shell runs a component, a view or a
script in ways that no edge shows, so they count as unread code, whose effect is not known.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from functools import cached_property
from posixpath import dirname, splitext
from typing import Final

from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import UNNAMED_BASE, EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin, language_of
from brevi.graph.languages.formats import format_of
from brevi.graph.queries.index import Index, Link, Node
from brevi.graph.queries.status import problems, skipped
from brevi.graph.tasks.affected.files import OtherFiles
from brevi.graph.tasks.affected.source import INTERPOLATED, LONG_LINE, WORD, Source
from brevi.prefixes import common_prefix_length

CODE: Final = Kind.FUNCTIONS | {Kind.PROPERTY}
DATA: Final = frozenset({Kind.FIELD, Kind.VARIABLE})
METHODS: Final = CODE - {Kind.FUNCTION, Kind.PROTOTYPE}


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.nodes = {node.id: node for node in index.nodes("1") if language_of(node.path)}
        self.modules = {node.path: node for node in self.nodes.values() if node.is_module}
        self.in_file: dict[str, list[Node]] = defaultdict(list)
        self.named: dict[str, list[Node]] = defaultdict(list)
        self.children: dict[int | None, list[Node]] = defaultdict(list)
        self._twins: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in self.nodes.values():
            self.in_file[node.path].append(node)
            self.named[node.name].append(node)
            self.children[node.parent].append(node)
            self._twins[_identity(node)].append(node)

        self.links_to: dict[int, list[Link]] = defaultdict(list)
        self.links_in: dict[str, list[Link]] = defaultdict(list)
        self.overrides_outside: set[int] = set()
        self._bases: dict[int, list[int]] = defaultdict(list)
        query = """
            SELECT path, line, kind, source, target, evidence FROM edges JOIN files ON id = file
            ORDER BY 1, 2, 3, 4, 5, 6
        """
        for link in (Link(*row) for row in index.connection.execute(query)):
            if link.source in self.nodes and link.target in self.nodes:
                self._add(link)

        self.broken = {each.file for each in problems(index) if not self._is_left_out(each.file)}
        self.skipped = {e.path: e.reason for e in skipped(index) if not format_of(e.path)}
        self._sources: dict[str, Source] = {}
        self._innermost: dict[str, list[Node]] = {}

    def _is_left_out(self, path: str) -> bool:
        return path not in self.modules and self.index.language(path) is not None

    def _add(self, link: Link) -> None:
        if link.kind == EdgeKind.OVERRIDES and link.source == link.target:
            if link.evidence != UNNAMED_BASE:
                self.overrides_outside.add(link.source)
            return
        if link.kind in (EdgeKind.OVERRIDES, EdgeKind.EXTENDS):
            self._bases[link.source].append(link.target)
        self.links_to[link.target].append(link)
        self.links_in[link.path].append(link)

    @cached_property
    def others(self) -> OtherFiles:
        rows = self.index.connection.execute("SELECT path FROM files WHERE language NOT NULL")
        return OtherFiles(self.index.snapshot, self.modules, {path for (path,) in rows})

    def text(self, path: str) -> str:
        """Return a file as it is. A link, or a file that is binary or too large, is empty."""
        return "\n".join(self.index.lines(path))

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = Source(path, self.index.lines(path))
        return self._sources[path]

    def heading(self, node: Node) -> str:
        """Return the source from the symbol's first decorator or annotation to its name."""
        return self._excerpt(node.path, node.start_line, node.line)

    def body(self, node: Node) -> str:
        return self._excerpt(node.path, node.line, node.end_line)

    def _excerpt(self, path: str, first: int, last: int) -> str:
        return "\n".join(line[:LONG_LINE] for line in self.index.lines(path)[first - 1 : last])

    def owner(self, node: Node) -> Node:
        """Return what a symbol is declared in, or the type that a method is added to."""
        parent = self.nodes[node.parent or node.id]
        if parent.kind not in (Kind.MODULE, Kind.NAMESPACE) or node.kind not in METHODS:
            return parent
        name = node.qualified.rpartition(".")[0].rpartition(".")[2]
        types = self.types_named(name, node.language)
        return max(types, key=lambda other: _nearness(other.path, node.path), default=parent)

    def types_named(self, name: str, language: str) -> list[Node]:
        types = (node for node in self.named.get(name, ()) if node.kind in Kind.CLASSES)
        return [node for node in types if node.language in kin(language)]

    def twins(self, node: Node) -> list[Node]:
        """Return the symbol, and any overload, stub, part or variant at which its uses may end."""
        return self._twins[_identity(node)]

    def ancestors(self, node: Node) -> list[Node]:
        """Return the bases of a class, or the methods that a method overrides."""
        found = [node.id]
        for symbol in found:
            found += [base for base in self._bases.get(symbol, ()) if base not in found]
        return [self.nodes[symbol] for symbol in found[1:]]

    def files_with(self, word: str) -> list[str]:
        return self._files_by_word.get(word, [])

    def at(self, path: str, line: int) -> Node:
        """Return the innermost function around a line, else the innermost other symbol.

        Where two neighbours share the line, return what holds them both.
        """
        if path not in self._innermost:
            owners = [self.modules[path]] * (len(self.index.lines(path)) + 1)
            symbols = [node for node in self.in_file[path] if not node.is_module]
            for node in sorted(symbols, key=lambda n: (n.kind in CODE, n.start_line - n.end_line)):
                span = slice(node.start_line, node.end_line + 1)
                owners[span] = [node] * len(owners[span])
            ends = Counter((n.parent, at) for n in symbols for at in {n.start_line, n.end_line})
            for number, node in enumerate(owners):
                if ends[node.parent, number] > 1:
                    owners[number] = self.nodes[node.parent or node.id]
            self._innermost[path] = owners
        return self._innermost[path][line]

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.modules:
            text = self.source(path).text
            for word in {*WORD.findall(text), *INTERPOLATED.findall(text)}:
                files[word].append(path)
        return files


def is_extension(node: Node) -> bool:
    """Whether a member is used without its class."""
    return bool(re.search(loading_of(node.path).extension_mark or "(?!)", node.signature))


def _nearness(path: str, other: str) -> tuple[bool, int]:
    return dirname(path) == dirname(other), common_prefix_length(path, other)


def _identity(node: Node) -> tuple[str, str]:
    """Several files may declare one symbol: each platform's variant, or each part of a class."""
    row = loading_of(node.path)
    if row.is_packaged:
        return dirname(node.path), node.qualified
    is_local = node.is_module or is_test_code(node.path)
    if row.is_linked and not is_local and not node.signature.startswith("static "):
        return "", node.qualified
    if row.needs_import or row.is_native or is_local:
        return splitext(node.path)[0].removesuffix(".d"), node.qualified
    return node.language, node.full_name
