"""Finds the symbols that are tied to one: its other declarations, its overrides and its bases."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from posixpath import dirname

from brevi.graph.conventions.naming import naming_of
from brevi.graph.languages import kin
from brevi.graph.queries.index import Index, Node, per_revision
from brevi.graph.queries.traversal import closure, overridden, overriding

TAGGED = ("struct", "enum")
"""The kinds whose prototype is a typedef of the same name, and has uses of its own."""


def parts(index: Index, nodes: list[Node]) -> list[Node]:
    """Return the symbols, with their constructors and the prototypes that can only be theirs."""
    found = {node.id: node for node in nodes}
    for node in nodes:
        found |= {each.id: each for each in index.constructors(node)}
        alike = _alike(index, node)
        if all(each.id in found or each.kind == "prototype" for each in alike):
            found |= {each.id: each for each in alike}
        elif node.kind in TAGGED:
            nearby = [each for each in alike if each.file == node.file]
            found |= {each.id: each for each in nearby if each.kind == "prototype"}
    return list(found.values())


def twins(index: Index, nodes: list[Node]) -> list[Node]:
    """Return the declarations in other files that may be the same symbol.

    They are stubs, prototypes, parts of a partial class, and variants for other platforms.
    """
    own = {node.id for node in nodes}
    found = {
        each.id: each
        for node in nodes
        for each in _alike(index, node)
        if each.id not in own and each.file != node.file
        if each.full_name == node.full_name or "prototype" in (each.kind, node.kind)
    }
    return list(found.values())


def bases(index: Index, nodes: list[Node]) -> list[Node]:
    """Return the methods that these override or implement, at every depth."""
    return _related(index, nodes, lambda node: overridden(index, node))


def overrides(index: Index, nodes: list[Node]) -> list[Node]:
    """Return the methods that override or implement these, at every depth."""
    return _related(index, nodes, lambda node: overriding(index, node))


def family(index: Index, nodes: list[Node]) -> list[Node]:
    """Return the symbols, and every method that must keep the same name as one of them."""

    def neighbours(symbol: int) -> list[int]:
        node = index.node(symbol)
        return [*overridden(index, node), *overriding(index, node)]

    return [*nodes, *_related(index, nodes, lambda node: closure(node.id, neighbours))]


def _related(index: Index, nodes: list[Node], of: Callable[[Node], Iterable[int]]) -> list[Node]:
    ids = {each for node in nodes for each in of(node)} - {node.id for node in nodes}
    return sorted(map(index.node, ids), key=lambda node: node.position)


def _alike(index: Index, node: Node) -> list[Node]:
    """Return the symbols with the same qualified name that one program could hold."""
    return [
        each
        for each in _namesakes(index, node.name).get(node.qualified, ())
        if each.language in kin(node.language)
        if not naming_of(each.language).has_folder_packages
        or dirname(each.path) == dirname(node.path)
    ]


@per_revision
def _namesakes(index: Index, name: str) -> dict[str, list[Node]]:
    by_qualified: dict[str, list[Node]] = {}
    for each in index.nodes("name = ? AND parent IS NOT NULL", name):
        by_qualified.setdefault(each.qualified, []).append(each)
    return by_qualified
