"""The whole graph in memory, backwards, since a change may reach most of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import commonprefix, dirname, splitext
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Index, Link, Node
from brevi.graph.queries.status import problems, skipped
from brevi.graph.snapshot.skipping import LOSSES
from brevi.graph.tasks.conventions import (
    conventions_of,
    is_test,
    is_test_code,
    is_test_file,
    may_hold_tests,
)

CODE: Final = Kind.FUNCTIONS | {Kind.PROPERTY}
DATA: Final = frozenset({Kind.FIELD, Kind.VARIABLE})

_MEMBERS: Final = CODE - {Kind.FUNCTION}
_WORD: Final = re.compile(r"[\w$]+")
_COMMENT_STARTS: Final = ("# ", "#:", "// ", "///", "//!", "/*", "* ")


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.nodes = {node.id: node for node in index.nodes("1")}
        self.modules = {node.path: node for node in self.nodes.values() if node.is_module}
        self.in_file: dict[str, list[Node]] = defaultdict(list)
        self.named: dict[str, list[Node]] = defaultdict(list)
        self._twins: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for node in self.nodes.values():
            self.in_file[node.path].append(node)
            self.named[node.name].append(node)
            self._twins[_identity(node)].append(node)

        self.links_to: dict[int, list[Link]] = defaultdict(list)
        self.bases: dict[int, list[int]] = defaultdict(list)
        self.overrides_outside: set[int] = set()
        self._import_lines: set[tuple[str, int]] = set()
        self._links_in: dict[str, list[Link]] = defaultdict(list)
        query = """
            SELECT path, line, kind, source, target, evidence FROM edges JOIN files ON id = file
            ORDER BY 1, 2, 3, 4, 5, 6
        """
        for row in index.connection.execute(query):
            self._add(Link(*row))

        self.broken = {problem.file for problem in problems(index)}
        self.unread = {entry.path: entry.reason for entry in skipped(index)}
        self._owners: dict[str, list[Node]] = {}
        self._lines_with: dict[str, dict[str, list[int]]] = {}
        self._settled: dict[str, set[tuple[int, str]]] = {}

    def _add(self, link: Link) -> None:
        if link.kind == EdgeKind.OVERRIDES and link.source == link.target:
            self.overrides_outside.add(link.source)
            return
        if link.kind in (EdgeKind.OVERRIDES, EdgeKind.EXTENDS):
            self.bases[link.source].append(link.target)
        if link.kind == EdgeKind.IMPORTS:
            self._import_lines.add((link.path, link.line))
        self.links_to[link.target].append(link)
        self._links_in[link.path].append(link)

    @cached_property
    def test_files(self) -> set[str]:
        lost = [path for path, reason in self.unread.items() if reason in LOSSES]
        return {path for path in self.modules if self._has_tests(path)} | set(
            filter(is_test_file, lost)
        )

    def _has_tests(self, path: str) -> bool:
        if conventions_of(path).has_inline_tests:
            # A macro may write the tests of a file that is there for nothing else.
            return is_test_file(path) or any(map(self.is_test, self.in_file[path]))
        if conventions_of(path).test_mark and is_test_code(path):
            # Its name is no proof either way.
            nodes = self.in_file[path]
            if path in self.broken or any(map(self.is_test, nodes)):
                return True
            block = conventions_of(path).block_mark
            if block and re.search(block, "\n".join(self.index.lines(path)), re.MULTILINE):
                return True
            return any(self._inherits_tests(node) for node in nodes if node.kind in Kind.CLASSES)
        return is_test_file(path)

    def _inherits_tests(self, cls: Node) -> bool:
        if is_test_file(cls.path) and " extends " in cls.signature:
            return True  # perhaps from a base outside the project
        inherited = (node for base in self.ancestors(cls) for node in self.index.members(base))
        return any(map(self.is_test, inherited))

    def is_test(self, node: Node) -> bool:
        if node.kind not in CODE or not may_hold_tests(node.path):
            return False
        return self.owner(node).kind not in CODE and is_test(node, self.heading(node))

    def runs_in_test(self, node: Node) -> bool:
        """Whether to reach a symbol is to reach a test of its file."""
        if node.path not in self.test_files:
            return False
        is_mixed = conventions_of(node.path).has_inline_tests and not is_test_code(node.path)
        return not is_mixed or node.kind in (Kind.MODULE, Kind.NAMESPACE) or self.is_test(node)

    def owner(self, node: Node) -> Node:
        """Return what a symbol is declared in, or the type that a method is added to."""
        parent = self.nodes[node.parent or node.id]
        if parent.kind not in (Kind.MODULE, Kind.NAMESPACE) or node.kind not in _MEMBERS:
            return parent
        name = node.qualified.rpartition(".")[0].rpartition(".")[2]
        types = [
            other
            for other in self.named.get(name, ())
            if other.kind in Kind.CLASSES and other.language in kin(node.language)
        ]
        return max(types, key=lambda other: _nearness(other.path, node.path), default=parent)

    def twins(self, node: Node) -> list[Node]:
        """Return the symbol, and any overload, getter or stub at which its uses may end."""
        return [node] if node.language == "java" else self._twins[_identity(node)]

    def ancestors(self, node: Node) -> list[Node]:
        """Return the bases of a class, or the methods that a method overrides."""
        found = [node.id]
        for symbol in found:
            found += [base for base in self.bases.get(symbol, ()) if base not in found]
        return [self.nodes[symbol] for symbol in found[1:]]

    def heading(self, node: Node) -> str:
        """Return the source down to the name: decorators and annotations."""
        return "\n".join(self.index.lines(node.path)[node.start_line - 1 : node.line])

    def source(self, node: Node) -> str:
        return "\n".join(self.index.lines(node.path)[node.start_line - 1 : node.end_line])

    def imports_in(self, path: str) -> list[Link]:
        return [link for link in self._links_in[path] if link.kind == EdgeKind.IMPORTS]

    def is_import(self, path: str, line: int) -> bool:
        return (path, line) in self._import_lines

    def is_settled(self, path: str, line: int, name: str) -> bool:
        """Whether the graph already knows what this name means on this line."""
        if path not in self._settled:
            links = self._links_in[path]
            self._settled[path] = {(link.line, self.nodes[link.target].name) for link in links}
        return (line, name) in self._settled[path]

    def files_with(self, word: str) -> list[str]:
        return self._files_by_word.get(word, [])

    def mentions(self, word: str, path: str) -> Iterator[tuple[int, str]]:
        """Yield each line of a file that has the word and is not a comment."""
        lines = self.index.lines(path)
        if path not in self._lines_with:
            numbers = self._lines_with[path] = defaultdict(list)
            for number, line in enumerate(lines, 1):
                if not line.lstrip().startswith(_COMMENT_STARTS):
                    for each in set(_WORD.findall(line)):
                        numbers[each].append(number)
        return ((number, lines[number - 1]) for number in self._lines_with[path].get(word, ()))

    def at(self, path: str, line: int) -> Node:
        """Return the innermost function around a line, else the innermost symbol."""
        if path not in self._owners:
            owners = [self.modules[path]] * (len(self.index.lines(path)) + 1)
            members = (node for node in self.in_file[path] if not node.is_module)
            for node in sorted(members, key=lambda n: (n.kind in CODE, n.start_line - n.end_line)):
                span = slice(node.start_line, node.end_line + 1)
                owners[span] = [node] * len(owners[span])
            self._owners[path] = owners
        return self._owners[path][line]

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.modules:
            for word in set(_WORD.findall("\n".join(self.index.lines(path)))):
                files[word].append(path)
        return files


def _nearness(path: str, other: str) -> tuple[bool, int]:
    return dirname(path) == dirname(other), len(commonprefix([path, other]))


def _identity(node: Node) -> tuple[str, str]:
    """In Go, each platform's file may declare the package's function anew."""
    is_shared = node.language == "go" and node.name != "init"
    place = dirname(node.path) if is_shared else splitext(node.path)[0].removesuffix(".d")
    return place, node.qualified
