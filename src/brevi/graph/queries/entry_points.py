"""Finds where the outside world enters the project: its routes, commands, jobs and listeners."""

from __future__ import annotations

from collections import Counter
from posixpath import basename
from typing import Final

from brevi.graph.answers import EntryPoint
from brevi.graph.edges import EdgeKind
from brevi.graph.languages.formats import is_jinja
from brevi.graph.queries.index import Index, Link, Node
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import walk
from brevi.graph.queries.usage import Usage

_ENTRY_POINTS: Final = f"""
    SELECT id, 'route' FROM routes WHERE NOT is_test UNION
    SELECT target, min(evidence) FROM edges WHERE kind = {EdgeKind.ENTERS:d} GROUP BY target
"""


def entry_points(index: Index) -> dict[int, EntryPoint]:
    """Return those outside tests, by their symbols' ids. Routes come first."""
    if index.decoded.entry_points is None:
        index.decoded.entry_points = _read(index)
    return index.decoded.entry_points


def _read(index: Index) -> dict[int, EntryPoint]:
    found = {}
    for symbol, kind in index.connection.execute(_ENTRY_POINTS):
        node = index.node(symbol)
        if not is_in_test(node.path, node):
            name = node.path if node.is_module else node.label
            found[symbol] = EntryPoint(kind, name, node.path, node.line)
    counts = Counter(each.name for each in found.values() if each.kind != "route")
    for symbol, each in found.items():
        if counts[each.name] > 1:  # as each of Django's commands is a `Command.handle`
            found[symbol] = each._replace(name=f"{basename(each.file)}:{each.name}")
    return dict(sorted(found.items(), key=lambda item: (item[1].kind != "route", _order(item[1]))))


def entry_points_reaching(
    index: Index, references: References, seeds: list[Node]
) -> list[EntryPoint]:
    """Return the entry points that lead to any of these symbols, nearest first."""
    entries = entry_points(index)
    if not entries:
        return []
    usage, known = Usage(references, tests=False), index.decoded.dependents

    def dependents(index: Index, node: Node) -> list[Link]:
        # Importing a file does not run what it registers, and a link does not run its route.
        if node.is_route or (node.is_module and node not in seeds and not is_jinja(node.path)):
            return []
        if node.id not in known:
            known[node.id] = usage.dependents(index, node)
        return known[node.id]

    levels = walk(index, seeds, dependents, forwards=False, last_kind=EdgeKind.CALLS_ARGUMENT)
    reached = [node.id for node in seeds] + [step.reached for level in levels for step in level]
    return [entries[symbol] for symbol in dict.fromkeys(reached) if symbol in entries]


def _order(entry: EntryPoint) -> tuple[object, ...]:
    return entry.kind, entry.name.split(" ")[::-1], entry.file, entry.line
