"""The queries about calls: callers, callees, impact and path."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from brevi.graph.answers import Affected, Call, Calls, Impact, Route
from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import Index, Link, Node, cut, symbols
from brevi.graph.queries.traversal import Step, certainty, dependents_of, uses_in, uses_of, walk
from brevi.graph.queries.unknowns import possible_callees, possible_callers, unknowns

_KIND_NAMES: Final = {kind.value: kind.name.lower().replace("_", "-") for kind in EdgeKind}


class Extent(NamedTuple):
    """How deep to search and how many results to return. None means no bound."""

    depth: int | None
    limit: int | None
    unresolved: bool

    @property
    def listed(self) -> int | None:
        return self.limit if self.unresolved else 0


def callers(index: Index, nodes: list[Node], extent: Extent) -> Calls:
    steps, deeper = _explore(walk(index, nodes, uses_of, forwards=False), extent.depth)
    steps.sort(key=lambda step: (step.depth, certainty(step.link)))
    sites = possible_callers(index, _expanded(index, nodes, steps, extent.depth))
    shown, omitted = cut(steps, extent.limit)
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper, called=nodes)
    return Calls(symbols(nodes), tuple(_call(index, step) for step in shown), omitted, missing)


def callees(index: Index, nodes: list[Node], extent: Extent) -> Calls:
    steps, deeper = _explore(walk(index, nodes, uses_in, forwards=True), extent.depth)
    sites = possible_callees(index, _expanded(index, nodes, steps, extent.depth))
    shown, omitted = cut(steps, extent.limit)
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper)
    return Calls(symbols(nodes), tuple(_call(index, step) for step in shown), omitted, missing)


def impact(index: Index, nodes: list[Node], extent: Extent) -> Impact:
    seeds = _with_members(index, nodes)
    steps, deeper = _explore(walk(index, seeds, dependents_of, forwards=False), extent.depth)
    arrivals = [step for step in steps if step.is_first_visit]
    arrivals.sort(key=lambda step: (step.depth, certainty(step.link)))
    shown, omitted = cut(arrivals, extent.limit)
    affected = tuple(
        Affected(index.node(step.reached).symbol(), _chain(index, step)) for step in shown
    )
    files = len({index.node(step.reached).file for step in arrivals})
    sites = possible_callers(index, _expanded(index, seeds, steps, extent.depth))
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper, called=nodes)
    return Impact(symbols(nodes), affected, omitted, files, missing)


def path(index: Index, start: list[Node], end: list[Node], extent: Extent) -> Route:
    """Find a shortest chain of calls. Search backwards, since dispatch is only known that way."""
    origins = {node.id for node in _with_members(index, start)}
    levels = walk(index, end, uses_of, forwards=False)
    steps: list[Step] = []
    for level in islice(levels, extent.depth):
        if arrival := next((step for step in level if step.reached in origins), None):
            missing = unknowns(index, set(), listed=0, deeper=False)
            return Route(symbols(start), symbols(end), _chain(index, arrival), missing)
        steps += level
    sites = possible_callers(index, _expanded(index, end, steps, extent.depth))
    deeper = next(levels, None) is not None
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper, called=end)
    return Route(symbols(start), symbols(end), (), missing)


def _explore(levels: Iterator[list[Step]], depth: int | None) -> tuple[list[Step], bool]:
    """Return the steps down to `depth`, and whether one more level would reach a new symbol.

    For a depth of 1, the extra level is skipped to save time.
    """
    steps = [step for level in islice(levels, depth) for step in level]
    return steps, depth != 1 and any(step.is_first_visit for step in next(levels, []))


def _expanded(index: Index, seeds: list[Node], steps: list[Step], depth: int | None) -> list[Node]:
    """Return the symbols whose edges the search followed."""
    return [*seeds, *(index.node(step.reached) for step in steps if step.depth != depth)]


def _with_members(index: Index, nodes: list[Node]) -> list[Node]:
    return [*nodes, *(member for node in nodes for member in index.members(node))]


def _chain(index: Index, last: Step) -> tuple[Call, ...]:
    return tuple(_call(index, step) for step in last.chain())


def _call(index: Index, step: Step) -> Call:
    return as_call(index, step.link, step.depth)


def as_call(index: Index, link: Link, depth: int) -> Call:
    caller, target = index.node(link.source), index.node(link.target)
    return Call(
        file=link.path,
        line=link.line,
        caller=caller.label,
        target=target.label,
        target_file=target.path,
        target_line=target.line,
        kind=_KIND_NAMES[link.kind],
        evidence=link.evidence,
        via=None if link.via is None else index.node(link.via).label,
        source=index.line(link.path, link.line),
        depth=depth,
    )
