"""The interfaces through which a method may be called without an edge to show for it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from brevi.graph.answers import ANY_EXTERNAL
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.traversal import overridden, uses_of

_GO_INTERFACES: Final = {
    "Close": "io.Closer",
    "Error": "error",
    "Len": "sort.Interface",
    "Less": "sort.Interface",
    "MarshalJSON": "json.Marshaler",
    "MarshalText": "encoding.TextMarshaler",
    "Read": "io.Reader",
    "RoundTrip": "http.RoundTripper",
    "ServeHTTP": "http.Handler",
    "String": "fmt.Stringer",
    "Swap": "sort.Interface",
    "UnmarshalJSON": "json.Unmarshaler",
    "UnmarshalText": "encoding.TextUnmarshaler",
    "Write": "io.Writer",
}


def unfollowed(index: Index, nodes: Iterable[Node]) -> tuple[str, ...]:
    """Return the names of those interfaces and bases, for the methods among `nodes`."""
    names: set[str] = set()
    for node in nodes:
        names.update(index.outside_bases(node.id))
        if node.kind == "method" and node.language == "go":
            names.update(_satisfied_in_go(index, node))
        elif node.kind == "method" and node.language == "typescript":
            names.update(_with_a_namesake(index, node))
    return tuple(sorted(names))


def _satisfied_in_go(index: Index, method: Node) -> list[str]:
    """Any exported method may serve a dependency, which is worth saying if nothing else uses it."""
    if method.name in _GO_INTERFACES:
        return [_GO_INTERFACES[method.name]]
    return [ANY_EXTERNAL] if method.name[:1].isupper() and not uses_of(index, method) else []


def _with_a_namesake(index: Index, method: Node) -> list[str]:
    """A class need not name an interface to be passed for it, and then has no edge to it."""
    followed = {method.id, *overridden(index, method)}
    return [
        owner.qualified
        for other in index.nodes("name = ? AND language = ?", method.name, method.language)
        if other.parent and other.id not in followed
        if (owner := index.node(other.parent)).kind in ("interface", "alias")
        and uses_of(index, other)
    ]
