"""The whole graph in memory, indexed by target, since a change may reach most of it.

It leaves out the files of `languages/formats`. A framework or a shell runs a component, a view or a
script in ways that no edge shows, so they count as unread code, whose effect is not known.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property
from posixpath import dirname, splitext
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import BINARY, Loading, loading_of
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import FLOWS, UNNAMED_BASE, EdgeKind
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

_TYPE_ARGUMENTS: Final = re.compile(r"\[[^()]*\]|<[^()]*>|\w+ ?= ?[\w.]+")
_BASE: Final = re.compile(r"[\w$.]+")
_NO_BASES: Final = frozenset({"extends", "implements", "object", "Generic", "Protocol", "ABC"})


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
            if node.is_route:
                continue
            self.in_file[node.path].append(node)
            self.named[node.name].append(node)
            self.children[node.parent].append(node)
            self._twins[_identity(node)].append(node)

        self.entry_points: dict[int, str] = {}
        """The kind of each, by its symbol's id."""
        self.in_templates: set[int] = set()
        self.links_to: dict[int, list[Link]] = defaultdict(list)
        self.flows_to: dict[int, list[Link]] = defaultdict(list)
        """The edges that flow found, which `links_to` leaves out."""
        self.links_in: dict[str, list[Link]] = defaultdict(list)
        self.overrides_outside: set[int] = set()
        self._bases: dict[int, list[int]] = defaultdict(list)
        query = """
            SELECT path, line, kind, source, target, evidence FROM edges JOIN files ON id = file
            ORDER BY 1, 2, 3, 4, 5, 6
        """
        for link in (Link(*row) for row in index.connection.execute(query)):
            if link.kind == EdgeKind.ENTERS:
                self.entry_points[link.target] = link.evidence
            elif link.source not in self.nodes:
                self.in_templates.add(link.target)
            elif link.target in self.nodes:
                self._add(link)

        self.broken = {each.file for each in problems(index) if not self._is_left_out(each.file)}
        self.skipped = {e.path: e.reason for e in skipped(index) if not format_of(e.path)}
        self.is_used = cache(self._find_used)
        """Whether an edge that is no import or override ends at a symbol."""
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
        (self.flows_to if link.evidence in FLOWS else self.links_to)[link.target].append(link)
        self.links_in[link.path].append(link)

    @cached_property
    def others(self) -> OtherFiles:
        rows = self.index.connection.execute("SELECT path FROM files WHERE language NOT NULL")
        return OtherFiles(self.index.snapshot, self.modules, {path for (path,) in rows})

    def text(self, path: str) -> str:
        """Return a file as it is. A link, or a file that is binary or too large, is empty."""
        return "" if matches(BINARY, path) else "\n".join(self.index.lines(path))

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

    def links_to_or_creating(self, node: Node) -> list[Link]:
        """Return the edges that end at a symbol, or at one of its constructors."""
        inside = self.children.get(node.id, ()) if node.kind not in CODE else ()
        ends = (node, *(each for each in inside if each.is_constructor))
        return [link for each in ends for link in self.links_to.get(each.id, ())]

    def _find_used(self, node: Node) -> bool:
        kinds = (link.kind for link in self.links_to_or_creating(node))
        return any(kind not in (EdgeKind.IMPORTS, EdgeKind.OVERRIDES) for kind in kinds)

    def descendants(self, cls: Node) -> list[Node]:
        """Return a class and all that extend it."""
        found = {cls.id: cls}
        for each in (pending := [cls]):
            links = (x for x in self.links_to.get(each.id, ()) if x.kind == EdgeKind.EXTENDS)
            new = {x.source: self.nodes[x.source] for x in links if x.source not in found}
            found |= new
            pending += new.values()
        return list(found.values())

    def outside_bases(self, cls: Node) -> list[str]:
        """Return the bases that a class's signature names and the project does not declare."""
        if cls.kind not in Kind.CLASSES:
            return []
        own = {self.nodes[base].name for base in self._bases.get(cls.id, ())}
        written = _BASE.findall(_TYPE_ARGUMENTS.sub("", cls.signature).partition(cls.name)[2])
        return [name for name in written if name.rpartition(".")[2] not in own | _NO_BASES]

    def framework_lines(self, node: Node) -> Container[int]:
        """Return the lines of a symbol's decorators whose effect the graph has as edges."""
        if node.id in self.in_templates:
            return range(node.start_line, node.line)
        links = (x for x in self.links_to.get(node.id, ()) if x.kind == EdgeKind.HANDLES)
        return {x.line for x in links if x.evidence == "route" and x.path == node.path}

    @cached_property
    def languages_that_list_subclasses(self) -> set[str]:
        return {self.modules[path].language for path in self.files_with("__subclasses__")}

    def search(self, mark_of: Callable[[Loading], str]) -> Iterator[tuple[str, int, re.Match[str]]]:
        """Yield the path, the line and the match of a mark in every file."""
        for path in self.modules:
            source = self.source(path)
            for found in source.search(mark_of(loading_of(path))):
                yield path, source.line_at(found.start()), found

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


def is_container(node: Node) -> bool:
    """Whether a symbol only groups others. A TypeScript namespace does not: it is an object."""
    is_namespace = node.kind == Kind.NAMESPACE and not loading_of(node.path).needs_import
    return node.is_module or is_namespace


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
