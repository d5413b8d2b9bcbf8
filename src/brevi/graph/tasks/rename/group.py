"""Finds the symbols that must be renamed together."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import Final, NamedTuple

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
        self._namesakes = [
            node
            for node in index.nodes("instr(name, ?) AND parent IS NOT NULL", word)
            if re.fullmatch(rf"[~#$@]*{re.escape(word)}=?", node.name)
        ]
        self._places = {node.id: set(self._places_of(node)) for node in self._namesakes}

    def of(self, symbol: int) -> list[int]:
        """Return the symbols that are tied to this one directly."""
        node = self._index.node(symbol)
        twins = relatives.twins(self._index, [node])
        tied = [
            *relatives.family(self._index, [node]),
            *relatives.parts(self._index, [n for n in self._namesakes if _is_redeclared(node, n)]),
            # A stub or a variant for another platform. One in another folder stays unsettled.
            *(twin for twin in twins if _is_beside(node, twin, twins)),
            *(other for other in self._namesakes if self._shares_a_word(node, other)),
        ]
        own = {each.id for each in self._namesakes}
        return [each.id for each in tied if each.id in own]

    def _shares_a_word(self, node: Node, other: Node) -> bool:
        """Whether one written word means both, as `total` does on a `Cart | Quote`."""
        if other.parent == node.id and (other.is_constructor or other.name.startswith("~")):
            return True
        shared = self._places.get(node.id, set()) & self._places[other.id]
        return other != node and any(not self._shorthands.at(*place) for place in shared)

    def _places_of(self, node: Node) -> Iterator[tuple[str, int, int]]:
        yield node.path, *self._references.declared_at(node)
        for use in self._references.to([node.id]):
            if use.role != Role.IMPLICIT and self._word in use.name:
                yield use[:3]


def _is_redeclared(node: Node, other: Node) -> bool:
    """Whether `other` is an overload, the other accessor or another definition of `node`."""
    # A method that is declared outside its type, as in Go, has the file for a parent.
    has_one_name = node.qualified.rstrip("=") == other.qualified.rstrip("=")
    return other.parent == node.parent and has_one_name and can_clash(node, other)


def _is_beside(node: Node, twin: Node, twins: list[Node]) -> bool:
    if node.kind == "prototype":
        return len({each.file for each in twins if each.kind != "prototype"}) == 1
    return twin.kind != "prototype" and dirname(twin.path) == dirname(node.path)
