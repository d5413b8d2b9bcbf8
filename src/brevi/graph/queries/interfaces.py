"""Finds the interfaces through which a method may be called although the graph has no such edge."""

from __future__ import annotations

from collections.abc import Iterable

from brevi.graph.answers import ANY_EXTERNAL
from brevi.graph.conventions.naming import naming_of
from brevi.graph.edges import UNNAMED_BASE
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.traversal import overridden, uses_of


def unfollowed(index: Index, nodes: Iterable[Node]) -> tuple[str, ...]:
    """Return the names of those interfaces and bases, for the methods among `nodes`."""
    names: set[str] = set()
    for node in nodes:
        names.update(index.outside_bases(node.id))
        if node.kind == "method":
            names.update(_satisfied_outside(index, node))
            if naming_of(node.language).is_structural:
                names.update(_with_a_namesake(index, node))
    return tuple(sorted(names - {UNNAMED_BASE}))


def _satisfied_outside(index: Index, method: Node) -> list[str]:
    """Return the external interfaces that the method may satisfy, in a language such as Go.

    Any public method might satisfy some interface, so that is reported only if it has no callers.
    """
    naming = naming_of(method.language)
    if naming.standard_interfaces is None:
        return []
    if method.name in naming.standard_interfaces:
        return [naming.standard_interfaces[method.name]]
    is_private = naming.is_private(method.name, method.signature)
    return [] if is_private or uses_of(index, method) else [ANY_EXTERNAL]


def _with_a_namesake(index: Index, method: Node) -> list[str]:
    """Return the project's interfaces that have a used method of the same name.

    With structural typing, a class can be passed as an interface that it has no edge to.
    """
    followed = {method.id, *overridden(index, method)}
    return [
        owner.qualified
        for other in index.nodes("name = ? AND language = ?", method.name, method.language)
        if other.parent and other.id not in followed
        if (owner := index.node(other.parent)).kind in ("interface", "alias")
        and uses_of(index, other)
    ]
