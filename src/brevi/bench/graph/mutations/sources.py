"""Parses a repository's files with tree-sitter, and locates a key's calls in them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

import tree_sitter_go
import tree_sitter_java
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from brevi.bench.graph.bench import Repository
from brevi.bench.graph.keys import Site
from brevi.graph.snapshot.listing import list_project

_GRAMMARS: Final[dict[str, Callable[[], object]]] = {
    ".py": tree_sitter_python.language,
    ".pyi": tree_sitter_python.language,
    ".go": tree_sitter_go.language,
    ".java": tree_sitter_java.language,
    **dict.fromkeys((".ts", ".mts", ".cts"), tree_sitter_typescript.language_typescript),
    **dict.fromkeys((".tsx", ".js", ".jsx", ".mjs", ".cjs"), tree_sitter_typescript.language_tsx),
}
_FUNCTIONS: Final = frozenset(
    {"function_definition", "function_declaration", "method_definition", "method_declaration"}
)
_CALLS: Final = frozenset({"call", "call_expression"})
_MEMBERS: Final = frozenset({"attribute", "member_expression", "selector_expression"})


class Source(NamedTuple):
    path: str
    data: bytes
    tree: Node

    def named(self, name: str, within: Node | None = None) -> list[Node]:
        """The identifiers that are spelt `name`."""
        start, end = (within or self.tree).byte_range
        words = re.compile(re.escape(name.encode())).finditer(self.data, start, end)
        return [
            node
            for word in words
            if (node := self.tree.descendant_for_byte_range(*word.span()))
            and node.byte_range == word.span()
            and "identifier" in node.type
        ]

    def line_at(self, offset: int) -> int:
        return self.data.count(b"\n", 0, offset) + 1

    def named_on(self, name: str, line: int) -> list[Node]:
        return [node for node in self.named(name) if self.line_at(node.start_byte) == line]


class Call(NamedTuple):
    """A call of a function or a method, by the name that it is declared with."""

    site: Site
    source: Source
    node: Node
    name: Node
    receiver: Node | None
    home: Source
    """The file of the declaration."""
    declaration: Node
    declared_name: Node

    @property
    def is_method(self) -> bool:
        if self.declaration.type == "function_definition":
            scope = enclosing(self.declaration, "function_definition", "class_definition")
            return scope is not None and scope.type == "class_definition"
        return self.declaration.type.startswith("method")


class Sources:
    def __init__(self, repository: Repository) -> None:
        root = repository.root.resolve()
        self._data = {
            path: file.read_bytes()
            for path in sorted(list_project(root).files)
            if repository.holds(path) and (file := root / path).suffix in _GRAMMARS
            # A copy has no links.
            if file.is_file() and file.resolve() == file
        }
        self._parsed: dict[str, Source] = {}

    def mentioning(self, name: str) -> Iterator[Source]:
        return (self._source(path) for path, data in self._data.items() if name.encode() in data)

    def call(self, site: Site) -> Call | None:
        """Locate a site. Return None unless the call and its declaration are both unambiguous."""
        places = {(target.file, target.line) for target in site.targets}
        if len(places) != 1 or site.name not in {target.name for target in site.targets}:
            return None
        ((file, line),) = places
        if not {site.file, file} <= self._data.keys():
            return None
        source, home = self._source(site.file), self._source(file)
        names, declared = source.named_on(site.name, site.line), home.named_on(site.name, line)
        if source.tree.has_error or home.tree.has_error or not len(names) == len(declared) == 1:
            return None
        called, declaration = _called(names[0]), _declaration(declared[0])
        if not (called and declaration):
            return None
        return Call(site, source, called[0], names[0], called[1], home, declaration, declared[0])

    def _source(self, path: str) -> Source:
        if path not in self._parsed:
            data = self._data[path]
            self._parsed[path] = Source(path, data, parse(path, data))
        return self._parsed[path]


def parse(path: str, data: bytes) -> Node:
    return Parser(Language(_GRAMMARS[Path(path).suffix]())).parse(data).root_node


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def enclosing(node: Node, *types: str) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def text(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")


def _called(name: Node) -> tuple[Node, Node | None] | None:
    """The call whose callee ends in the name, and its receiver."""
    callee, receiver, call = name, None, name.parent
    if call and call.type == "method_invocation" and call.child_by_field_name("name") == name:
        return call, call.child_by_field_name("object")
    if call and call.type in _MEMBERS and call.children[-1] == name:
        callee, receiver, call = call, call.children[0], call.parent
    if call and call.type in _CALLS and call.child_by_field_name("function") == callee:
        return call, receiver
    return None


def _declaration(name: Node) -> Node | None:
    node = name.parent
    if not node or node.child_by_field_name("name") != name or text(name).startswith("#"):
        return None
    value = node.child_by_field_name("value")
    is_arrow = node.type == "variable_declarator" and value and value.type == "arrow_function"
    return node if is_arrow or node.type in _FUNCTIONS else None
