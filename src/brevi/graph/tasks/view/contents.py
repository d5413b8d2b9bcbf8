"""Builds the tables that the page draws. `project.js` reads them, and refers to rows by index."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from posixpath import dirname
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.traversal import overridden, uses_of
from brevi.graph.queries.unknowns import unknowns
from brevi.graph.queries.usage import KIND_NAMES
from brevi.graph.tasks.centrality import centrality, is_auxiliary

_SOURCE_WIDTH: Final = 200

_LINKS: Final = f"""
    SELECT path, line, kind, source, target, evidence FROM edges JOIN files ON id = file
    WHERE kind != {EdgeKind.OVERRIDES:d} OR source != target
"""
_UNRESOLVED: Final = "SELECT source, name, language FROM unresolved JOIN files ON id = file"


class _Numbered(dict[str, int]):
    """A string table: it numbers each text on first use, so the page stores it once."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


def contents(index: Index, start: Node | None) -> dict[str, object]:
    nodes = {node.id: node for node in index.nodes("1")}
    row = {key: number for number, key in enumerate(nodes)}
    files, texts = _Numbered(), _Numbered()
    scores = centrality(index, nodes)
    ranks = {key: rank for rank, key in enumerate(sorted(nodes, key=lambda key: -scores[key]))}
    owners = _owners(nodes)
    unresolved = index.connection.execute(_UNRESOLVED).fetchall()
    written_in = Counter(source for source, _, _ in unresolved)
    named = Counter((name, language) for _, name, language in unresolved)

    def symbol(node: Node) -> tuple[str | int, ...]:
        owner = owners.get(node.id)
        called_as = nodes[owner].name if node.is_constructor and owner else node.name
        return (
            *(node.label, texts[node.kind], files[node.path], node.line),
            *(-1 if owner is None else row[owner], ranks[node.id]),
            *(texts[node.signature], texts[node.doc]),
            *(0 if node.is_module else named[called_as, node.language], written_in[node.id]),
        )

    symbols = [symbol(node) for node in nodes.values()]
    rows = sorted(
        (path, line, kind, row[source], row[target], evidence)
        for path, line, kind, source, target, evidence in index.connection.execute(_LINKS)
    )
    links = [
        (
            source,
            target,
            kind,
            files[path],
            line,
            texts[evidence],
            texts[_quoted(index, path, line)],
        )
        for path, line, kind, source, target, evidence in rows
    ]
    return {
        "name": index.snapshot.root.name,
        "start": row[start.id] if start else None,
        "incompleteFiles": unknowns(index, set(), listed=0, deeper=False).incomplete_files,
        "linkKinds": [KIND_NAMES[kind] for kind in EdgeKind],
        "files": [(path, is_auxiliary(path)) for path in files],
        "texts": list(texts),
        "symbols": symbols,
        "links": links,
        "reachedVia": [
            (row[key], sorted(row[other] for other in via))
            for key, via in _reached_via(index, nodes).items()
            if via
        ],
    }


def _owners(nodes: Mapping[int, Node]) -> dict[int, int]:
    """Map each symbol to its owner. A Go method belongs to its type, wherever it is declared."""
    types = {
        (dirname(node.path), node.module, node.qualified): node.id
        for node in nodes.values()
        if node.kind in (Kind.STRUCT, Kind.TYPE)
    }
    return {
        node.id: types.get(
            (dirname(node.path), node.module, node.qualified.rpartition(".")[0]), node.parent
        )
        for node in nodes.values()
        if node.parent is not None
    }


def _reached_via(index: Index, nodes: Mapping[int, Node]) -> dict[int, set[int]]:
    """For each symbol, find the base methods and subclasses whose uses may also run it."""
    query = f"SELECT source FROM edges WHERE kind = {EdgeKind.OVERRIDES:d}"
    overriding = {source for (source,) in index.connection.execute(query)}
    found = {}
    for key, node in nodes.items():
        if node.is_constructor:
            found[key] = {link.via for link in uses_of(index, node) if link.via is not None}
        elif key in overriding:
            found[key] = set(overridden(index, node))
    return found


def _quoted(index: Index, path: str, line: int) -> str:
    source = index.line(path, line)
    return source if len(source) <= _SOURCE_WIDTH else source[: _SOURCE_WIDTH - 1] + "…"
