"""Exports every resolved call, as rows or as a diagram."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Final, Literal, NamedTuple

from brevi.graph.answers import ExportedCall, Reference
from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import TOP_LEVEL, Index
from brevi.graph.queries.references import References

_CALLS: Final = f"""
    FROM edges
    JOIN files ON files.id = edges.file
    JOIN symbols AS caller ON caller.id = source
    JOIN symbols AS callee ON callee.id = target
    JOIN files AS callee_file ON callee_file.id = callee.file
    WHERE edges.kind IN ({EdgeKind.CALLS:d}, {EdgeKind.CALLS_ARGUMENT:d}, {EdgeKind.INSTANTIATES:d})
"""
_CALLER: Final = f"CASE WHEN caller.parent IS NULL THEN '{TOP_LEVEL}' ELSE caller.qualified END"


class _Vertex(NamedTuple):
    file: str
    name: str


def export(index: Index) -> list[ExportedCall]:
    rows = index.connection.execute(f"""
        SELECT files.path, edges.line, callee_file.path, callee.line, callee.name,
               {_CALLER}, evidence
        {_CALLS} ORDER BY 1, 2, 3, 4, 5, 6, 7
    """)
    # A line that calls one target twice, or from two symbols, gives one row.
    distinct = (next(same) for _, same in groupby(rows, key=lambda row: row[:5]))
    return [
        ExportedCall(file, line, caller, target_file, target_line, target_name, evidence)
        for file, line, target_file, target_line, target_name, caller, evidence in distinct
    ]


def references(index: Index) -> list[Reference]:
    found = References(index)
    paths = [path for (path,) in index.connection.execute("SELECT path FROM files ORDER BY path")]
    return [row for path in paths for row in sorted(map(found.row, found.in_file(path)))]


def diagram(index: Index, notation: Literal["dot", "mermaid"]) -> str:
    rows = index.connection.execute(f"""
        SELECT DISTINCT files.path, {_CALLER}, callee_file.path, callee.qualified
        {_CALLS} ORDER BY 1, 2, 3, 4
    """)
    pairs = [(_Vertex(*row[:2]), _Vertex(*row[2:])) for row in rows]
    vertices = sorted({vertex for pair in pairs for vertex in pair})
    ids = {vertex: f"n{number}" for number, vertex in enumerate(vertices)}
    arrows = [(ids[caller], ids[callee]) for caller, callee in pairs]
    draw = {"dot": _dot, "mermaid": _mermaid}[notation]
    return "".join(line + "\n" for line in draw(ids, arrows))


def _dot(ids: dict[_Vertex, str], arrows: list[tuple[str, str]]) -> Iterator[str]:
    yield from ("digraph calls {", "  rankdir=LR;", "  node [shape=box];")
    for (file, name), vertex in ids.items():
        yield f'  {vertex} [label="{_dot_text(name)}\\n{_dot_text(file)}"];'
    yield from (f"  {caller} -> {callee};" for caller, callee in arrows)
    yield "}"


def _mermaid(ids: dict[_Vertex, str], arrows: list[tuple[str, str]]) -> Iterator[str]:
    yield "flowchart LR"
    for (file, name), vertex in ids.items():
        yield f'  {vertex}["{_mermaid_text(name)}<br>{_mermaid_text(file)}"]'
    yield from (f"  {caller} --> {callee}" for caller, callee in arrows)


def _dot_text(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return "".join(c if c.isprintable() else f"\\\\x{ord(c):02x}" for c in escaped)


def _mermaid_text(text: str) -> str:
    """Escape all but plain characters, because Mermaid reads HTML and Markdown in a label."""
    return "".join(c if c.isalnum() or c in " ./-_" else f"#{ord(c)};" for c in text)
