"""Finds where the outside world enters the project: its routes, commands, jobs and listeners."""

from __future__ import annotations

from collections import Counter
from posixpath import basename
from typing import Final

from brevi.graph.answers import EntryPoint
from brevi.graph.edges import EdgeKind
from brevi.graph.languages.formats import is_jinja
from brevi.graph.queries.index import Index, Node, per_revision
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import overridden
from brevi.graph.queries.usage import Usage

_DEPENDENTS: Final = "dependents outside tests"
_WORTH_STORING: Final = 200
"""Reading the dependents of fewer symbols again is quicker than a write to the index."""

_ENTRY_POINTS: Final = f"""
    SELECT id, 'route' FROM routes WHERE NOT is_test UNION
    SELECT target, min(evidence) FROM edges WHERE kind = {EdgeKind.ENTERS:d} GROUP BY target
"""


@per_revision
def entry_points(index: Index) -> dict[int, EntryPoint]:
    """Return those outside tests, by their symbols' ids. Routes come first."""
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
    usage, starts = Usage(references, tests=False), {node.id for node in seeds}
    # Most long walks cross the same core of the project, so what one has read is stored.
    known: dict[str, list[list[int]]] = index.derived(_DEPENDENTS, dict)
    known_before = len(known)
    given: set[int] = set()

    def dependents(symbol: int, bases: list[int]) -> list[list[int]]:
        if symbol in starts and index.node(symbol).is_module:
            return _dependents(index, usage, index.node(symbol), bases)
        if (key := f"{symbol} {bases}" if bases else str(symbol)) not in known:
            node = index.node(symbol)
            # Importing a file does not run what it registers, and a link does not run its route.
            is_end = node.is_route or (node.is_module and not is_jinja(node.path))
            known[key] = [[], [], []] if is_end else _dependents(index, usage, node, bases)
        return known[key]

    queue = list(dict.fromkeys(node.id for node in seeds))
    reached, queued = dict.fromkeys(queue), set(queue)
    for symbol in queue:
        every, followed, bases = dependents(symbol, [])
        # A base method's users are the same for all its overrides, so only the first gets them.
        if bases := [base for base in bases if base not in given]:
            given.update(bases)
            every, followed, _ = dependents(symbol, bases)
        reached |= dict.fromkeys(every)
        queue += [each for each in followed if each not in queued]
        queued.update(followed)
    if len(known) > known_before * 1.1 + _WORTH_STORING:
        index.store_derived(_DEPENDENTS, known)
    return [entries[symbol] for symbol in reached if symbol in entries]


def _dependents(index: Index, usage: Usage, node: Node, bases: list[int]) -> list[list[int]]:
    """Return the ids of a symbol's dependents, of those that a walk goes on from, and its bases.

    Of the methods that it overrides, only those in `bases` add their dependents.
    """
    # Of several links on one line, the first counts, as in `traversal.walk`.
    kinds: dict[tuple[int, str, int, int], int] = {}
    for link in usage.dependents_through(index, node, bases):
        kinds.setdefault((link.source, link.path, link.line, link.target), link.kind)
    every = {key[0]: None for key in kinds}
    followed = {key[0]: None for key, kind in kinds.items() if kind != EdgeKind.CALLS_ARGUMENT}
    return [list(every), list(followed), overridden(index, node)]


def _order(entry: EntryPoint) -> tuple[object, ...]:
    return entry.kind, entry.name.split(" ")[::-1], entry.file, entry.line
