"""The project's symbols as a tree, with the text of each declaration."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from posixpath import dirname
from typing import Final

from brevi.graph.conventions.reachability import Reachability, reachability_of
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.traversal import closure

_MEMBERS: Final = (Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY, Kind.FIELD)
_COMMENT: Final = re.compile(r"\s*(//|/\*|\*|#(?![\[\w]))")
_IN_WORD: Final = re.compile(r"(?<=\w)\w")
_LONGEST_HEAD: Final = 40
_LONGEST_LINE: Final = 500

pattern: Final = cache(re.compile)


def scan(patterns: str, text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of each of the patterns, unless one starts in the middle of a word."""
    for each in _compiled(patterns):
        for found in each.finditer(text):
            if not _IN_WORD.match(text, found.start()):
                yield found


@cache
def _compiled(patterns: str) -> list[re.Pattern[str]]:
    return list(map(re.compile, patterns.split()))


def lines_of(found: Iterable[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield matches in one text in order, each with the number of its line."""
    line, offset = 1, 0
    for each in sorted(found, key=re.Match.start):
        line, offset = line + each.string.count("\n", offset, each.start()), each.start()
        yield line, each


def spread(seeds: Iterable[int], links: Mapping[int, list[int]]) -> set[int]:
    """Return the seeds, and all that a chain of links leads to from one."""
    found = list(seeds)
    seen = set(found)
    for symbol in found:
        found += (more := set(links.get(symbol, ())) - seen)
        seen |= more
    return seen


class File:
    def __init__(self, index: Index, module: Node) -> None:
        self._index = index
        self.module = module
        self.path = module.path
        self.folder = dirname(module.path)
        self.rules: Reachability = reachability_of(module.language)
        self.is_test = is_test_code(module.path)
        self.nodes: list[Node] = []

    @cached_property
    def lines(self) -> list[str]:
        return self._index.lines(self.path)

    @cached_property
    def text(self) -> str:
        return self._index.text(self.path)

    def line(self, number: int) -> str:
        """A long line is cut, so that a minified file costs no more than another."""
        return self.lines[number - 1][:_LONGEST_LINE] if 0 < number <= len(self.lines) else ""

    def has(self, mark: str) -> bool:
        return pattern(mark).search(self.text) is not None

    def finds(self, patterns: str) -> bool:
        return any(scan(patterns, self.text))

    def before_name(self, node: Node) -> str:
        return self.line(node.line).encode()[: node.name_column].decode(errors="ignore")

    def head(self, node: Node) -> str:
        """Return a declaration from its decorators to the end of its name."""
        above = map(self.line, range(node.start_line, node.line))
        code = [line for line in above if not _COMMENT.match(line)]
        return "\n".join([*code, self.before_name(node) + node.name])

    def comments(self, node: Node) -> str:
        """Return the comments above a declaration, and the line of its name."""
        first = node.start_line
        while _COMMENT.match(self.line(first - 1)) and node.start_line - first < _LONGEST_HEAD:
            first -= 1
        return "\n".join(map(self.line, range(first, node.line + 1)))

    def code_above(self, node: Node) -> str:
        numbers = range(node.start_line - 1, max(node.start_line - _LONGEST_HEAD, 0), -1)
        lines = (line for line in map(self.line, numbers) if not _COMMENT.match(line))
        return next(filter(None, map(str.strip, lines)), "")

    def body(self, node: Node) -> str:
        return "\n".join(self.lines[node.line - 1 : node.end_line])

    def loose_lines(self) -> Iterator[str]:
        """Yield the lines that are outside every declaration."""
        number = 0
        for node in sorted(self.nodes, key=lambda node: node.start_line):
            if not node.is_route:
                yield from self.lines[number : node.start_line - 1]
                number = max(number, node.end_line)
        yield from self.lines[number:]


class Outline:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.nodes = index.all_nodes()
        modules = (node for node in self.nodes.values() if node.is_module)
        self.files = {module.path: File(index, module) for module in modules}
        self.production = [file for file in self.files.values() if not file.is_test]
        self.links = cache(lambda *kinds: index.links(kinds))
        self.owner: dict[int, Node] = {}
        """What each symbol belongs to. That of a method outside its type's text is the type."""
        self.members: defaultdict[int, list[Node]] = defaultdict(list)
        self._adopt()
        self.bases: defaultdict[int, list[int]] = defaultdict(list)
        self.subtypes: defaultdict[int, list[int]] = defaultdict(list)
        for link in self.links(EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS):
            self.bases[link.source].append(link.target)
            self.subtypes[link.target].append(link.source)
        self.family = cache(self._family)

    def ancestors(self, symbol: int) -> list[int]:
        return closure(symbol, self.bases.__getitem__)

    def _family(self, node: Node) -> set[Node]:
        """Return a type, its subtypes and all their ancestors: those that may share an object."""
        subtypes = spread([node.id], self.subtypes)
        return {self.nodes[each] for each in spread(subtypes, self.bases)}

    def is_member(self, node: Node) -> bool:
        return node.kind in _MEMBERS or self.owner.get(node.id, node).kind in Kind.CLASSES

    def enclosing(self, symbol: int) -> Iterator[Node]:
        """Yield a symbol, and each that it belongs to."""
        node: Node | None = self.nodes[symbol]
        while node:
            yield node
            node = self.owner.get(node.id)

    def _adopt(self) -> None:
        types: dict[tuple[object, ...], Node] = {}
        for node in self.nodes.values():
            if node.kind in Kind.CLASSES or node.kind == Kind.ALIAS:
                for place in _places(node):
                    types.setdefault((place, node.qualified), node)
        for node in self.nodes.values():
            if node.parent is None:
                continue
            owner = self.nodes[node.parent]
            if owner.kind in (Kind.MODULE, Kind.NAMESPACE) and node.kind in _MEMBERS:
                name = node.qualified.rpartition(".")[0]
                found = (types.get((place, name)) for place in _places(node))
                owner = next(filter(None, found), owner)
            self.owner[node.id] = owner
            self.members[owner.id].append(node)
            self.files[node.path].nodes.append(node)


def _places(node: Node) -> tuple[object, ...]:
    """Return where a method's type is looked for, nearest first."""
    languages = kin(node.language)
    return node.path, (dirname(node.path), languages), languages
