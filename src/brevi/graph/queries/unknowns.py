"""Works out what an answer may be missing: unresolved calls, and files that were not fully read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

from brevi.graph.answers import Unknowns, UnresolvedCall
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.queries.status import problems, skipped
from brevi.graph.snapshot.skipping import LOSSES

_SITES: Final = "SELECT path, line, source, name FROM unresolved JOIN files ON id = file"


class Site(NamedTuple):
    path: str
    line: int
    source: int
    name: str


def possible_callers(index: Index, nodes: Iterable[Node]) -> set[Site]:
    """Return the unresolved calls that have the same name and language as one of `nodes`."""
    names = {(_called_as(index, node), node.language) for node in nodes if not node.is_module}
    query = f"{_SITES} WHERE name = ? AND language = ?"
    return {Site(*row) for name in names for row in index.connection.execute(query, name)}


def possible_callees(index: Index, nodes: Iterable[Node]) -> set[Site]:
    """Return the unresolved calls that are written in `nodes`."""
    inside = {
        (source.file, source.id)
        for node in nodes
        for source in ([node] if node.is_module else [node, *index.members(node)])
    }
    query = f"{_SITES} WHERE file = ? AND source = ?"
    return {Site(*row) for source in inside for row in index.connection.execute(query, source)}


def unknowns(
    index: Index, sites: set[Site], *, listed: int | None, deeper: bool, called: Iterable[Node] = ()
) -> Unknowns:
    """Count the sites, and list the first `listed` of them (None: all).

    `called` are the symbols whose callers were asked for.
    """
    calls = tuple(
        UnresolvedCall(path, line, index.node(source).label, name, index.line(path, line))
        for path, line, source, name in sorted(sites)[:listed]
    )
    names = tuple(sorted({site.name for site in sites}))
    interfaces = unfollowed(index, called)
    return Unknowns(len(sites), names, calls, _incomplete_files(index), deeper, interfaces)


def _called_as(index: Index, node: Node) -> str:
    return index.node(node.parent).name if node.is_constructor and node.parent else node.name


def _incomplete_files(index: Index) -> int:
    lost = {entry.path for entry in skipped(index) if entry.reason in LOSSES}
    return len(lost.union(problem.file for problem in problems(index)))
