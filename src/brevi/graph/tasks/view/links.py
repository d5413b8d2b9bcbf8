"""Joins a file's uses and its edges, so that the page has one row for each place and target."""

from __future__ import annotations

from typing import Final, TypeAlias

from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import Index
from brevi.graph.queries.usage import KIND_NAMES
from brevi.graph.uses import ROLE_NAMES, Role, UseRow

Manner: TypeAlias = tuple[str, str, str]
"""The role, the kind of edge or "" if the use has none, and the evidence."""

PageLink: TypeAlias = tuple[int, int, int, int, Manner]
"""The line, the column in bytes or -1 if no name is written, the source, the target, the manner."""

_EDGES: Final = f"""
    SELECT line, source, target, kind, evidence FROM edges JOIN files ON id = file
    WHERE path = ? AND kind != {EdgeKind.ENTERS:d}
    AND (kind != {EdgeKind.OVERRIDES:d} OR source != target)
    ORDER BY kind DESC, evidence DESC
"""
_ROLES: Final = {
    EdgeKind.IMPORTS: Role.IMPORT,
    EdgeKind.EXTENDS: Role.INHERIT,
    EdgeKind.IMPLEMENTS: Role.INHERIT,
    EdgeKind.OVERRIDES: Role.OVERRIDE,
    EdgeKind.REQUESTS: Role.STRING,
}
"""The role of an edge that has no use. Any other such edge is implicit."""


def links_in(index: Index, path: str, uses: list[UseRow]) -> list[PageLink]:
    """Return the links in order of position."""
    # A line may have several edges to one target. The last is kept, which is a call if any is.
    edges = {row[:3]: row[3:] for row in index.connection.execute(_EDGES, (path,))}
    called = {use[:2] for use in uses if use[2] == Role.CALL}
    links: set[PageLink] = set()
    unwritten = dict(edges)
    for line, column, role, source, target, evidence in uses:
        # Creating an instance both calls the constructor and reads the class. The call is kept.
        if role == Role.READ and (line, column) in called:
            continue
        edge = edges.get((line, source, target))
        unwritten.pop((line, source, target), None)
        manner = ROLE_NAMES[role], KIND_NAMES[edge[0]] if edge else "", evidence
        links.add((line, column, source, target, manner))
    for (line, source, target), (kind, evidence) in unwritten.items():
        manner = ROLE_NAMES[_ROLES.get(kind, Role.IMPLICIT)], KIND_NAMES[kind], evidence
        links.add((line, -1, source, target, manner))
    return sorted(links)
