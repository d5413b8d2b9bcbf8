"""Finds the symbols that must be renamed together."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import Final, NamedTuple, TypeAlias

from brevi.graph.answers import RenameError
from brevi.graph.conventions.renaming import renaming_of
from brevi.graph.queries import relatives
from brevi.graph.queries.account import words_of
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import closure
from brevi.graph.tasks.rename.shorthands import Shorthands
from brevi.graph.uses import Role

CALLABLES: Final = ("function", "method", "constructor", "prototype")
TYPES: Final = ("class", "interface", "enum", "alias")
MEMBERS: Final = ("method", "property", "field")


_Place: TypeAlias = tuple[str, int, int]


class Group(NamedTuple):
    nodes: list[Node]
    """The symbol that was asked for comes first."""
    old: str
    new: str
    """Neither name has a sigil."""
    shorthands: Shorthands


def group_of(index: Index, references: References, nodes: list[Node], name: str) -> Group:
    first = nodes[0]
    if first.is_module:
        raise RenameError("this is a file or a line that declares nothing", first.path, first.line)
    if not words_of(index, first):
        raise RenameError(
            f"`{first.name}` is not a name that can be changed", first.path, first.line
        )
    if first.is_constructor and first.parent and index.node(first.parent).name == first.name:
        first = index.node(first.parent)
        nodes = [first]
    old = _word(index, first)
    sigil = first.name[: first.name.find(old)]
    shorthands = Shorthands(index)
    ties = _Ties(index, references, shorthands, old)
    ids = dict.fromkeys(node.id for node in nodes)
    ids |= dict.fromkeys(closure(0, lambda at: ties.of(at) if at else list(ids)))
    return Group(list(map(index.node, ids)), old, name.removeprefix(sigil), shorthands)


def can_clash(one: Node, other: Node) -> bool:
    """Whether two symbols in one scope would be the same thing if they had the same name."""
    is_apart = (one.kind in CALLABLES) != (other.kind in CALLABLES)
    return not (is_apart and renaming_of(one.language).separates_methods)


def _word(index: Index, node: Node) -> str:
    return words_of(index, node)[0].lstrip(renaming_of(node.language).sigils)


class _Ties:
    def __init__(
        self, index: Index, references: References, shorthands: Shorthands, word: str
    ) -> None:
        self._index = index
        self._references = references
        self._shorthands = shorthands
        self._word = word
        self._namesakes = {
            node.id: node
            for node in index.nodes("instr(name, ?) AND parent IS NOT NULL", word)
            if re.fullmatch(rf"[~#$@]*{re.escape(word)}=?", node.name)
        }
        self._places = {key: set(self._places_of(node)) for key, node in self._namesakes.items()}
        self._by_parent: defaultdict[int | None, list[Node]] = defaultdict(list)
        self._by_place: defaultdict[_Place, list[Node]] = defaultdict(list)
        for node in self._namesakes.values():
            self._by_parent[node.parent].append(node)
            for place in self._places[node.id]:
                self._by_place[place].append(node)
        self._in_a_family: set[Node] = set()

    def of(self, symbol: int) -> list[int]:
        """Return the symbols that are tied to this one directly. A family is returned only once."""
        index, node = self._index, self._index.node(symbol)
        family = [] if node in self._in_a_family else relatives.family(index, [node])
        self._in_a_family.update(family)
        redeclared = [each for each in self._by_parent[node.parent] if _is_redeclared(node, each)]
        twins = relatives.twins(index, [node])
        tied = [
            *family,
            *relatives.parts(index, redeclared),
            # A stub or a variant for another platform. One in another folder stays unsettled.
            *(twin for twin in twins if _is_beside(node, twin, twins)),
            *sorted(self._sharing_a_word(node), key=lambda each: each.position),
        ]
        return [each.id for each in tied if each.id in self._namesakes]

    def _sharing_a_word(self, node: Node) -> set[Node]:
        """Return those that one written word also means, as `total` does on a `Cart | Quote`."""
        members = self._by_parent[node.id]
        found = {each for each in members if each.is_constructor or each.name.startswith("~")}
        for place in self._places.get(node.id, ()):
            if len(self._by_place[place]) > 1 and not self._shorthands.at(*place):
                found.update(self._by_place[place])
        return found

    def _places_of(self, node: Node) -> Iterator[_Place]:
        yield node.path, *self._references.declared_at(node)
        for use in self._references.to([node.id]):
            if use.role != Role.IMPLICIT and self._word in use.name:
                yield use[:3]


def _is_redeclared(node: Node, other: Node) -> bool:
    """Whether a sibling is an overload, the other accessor or another definition of `node`."""
    # A method that is declared outside its type, as in Go, has the file for a parent.
    has_one_name = node.qualified.rstrip("=") == other.qualified.rstrip("=")
    return has_one_name and can_clash(node, other)


def _is_beside(node: Node, twin: Node, twins: list[Node]) -> bool:
    if node.kind == "prototype":
        return len({each.file for each in twins if each.kind != "prototype"}) == 1
    return twin.kind != "prototype" and dirname(twin.path) == dirname(node.path)
