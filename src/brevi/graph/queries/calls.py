"""The queries about calls: callers, callees, impact and path."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from brevi.graph.answers import Affected, Call, Calls, Impact, Route, Unknowns
from brevi.graph.edges import MIDDLEWARE, EdgeKind
from brevi.graph.queries.account import account
from brevi.graph.queries.entry_points import entry_points_reaching
from brevi.graph.queries.index import Index, Link, Node, cut, symbols
from brevi.graph.queries.ordering import cut_by_file, is_in_test, total
from brevi.graph.queries.references import References
from brevi.graph.queries.refs import Ending, ending
from brevi.graph.queries.traversal import Step, certainty, uses_in, walk
from brevi.graph.queries.unknowns import (
    likely_callers,
    possible_callees,
    possible_callers,
    unknowns,
    unread_callees,
    unread_callers,
)
from brevi.graph.queries.usage import KIND_NAMES, Usage


class Extent(NamedTuple):
    """How deep to search and how many results to return. None means no bound."""

    depth: int | None
    limit: int | None
    unresolved: bool

    @property
    def listed(self) -> int | None:
        return self.limit if self.unresolved else 0


def callers(index: Index, nodes: list[Node], extent: Extent) -> Calls:
    references = References(index)
    levels = walk(index, nodes, Usage(references).users, forwards=False, deepest=extent.depth)
    steps, deeper = _explore(levels, extent.depth)
    shown, omitted = cut_by_file(_ordered(index, steps), extent.limit, lambda step: step.link.path)
    followed = _expanded(index, nodes, steps, extent.depth)
    missing, end = _missing(index, references, nodes, followed, extent, deeper=deeper)
    found = tuple(_call(index, step) for step in shown)
    return Calls(symbols(nodes), found, total(omitted), missing, omitted, *end)


def callees(index: Index, nodes: list[Node], extent: Extent) -> Calls:
    from brevi.graph.queries.library_calls import library_calls

    steps, deeper = _explore(walk(index, nodes, _uses_but_middleware, forwards=True), extent.depth)
    followed = _expanded(index, nodes, steps, extent.depth)
    steps += [Step(link, link.target, 1, None, True) for link in _middleware(index, nodes)]
    sites, unread = possible_callees(index, followed), unread_callees(index, followed)
    shown, omitted = cut(steps, extent.limit)
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper, unread=unread)
    answer = Calls(symbols(nodes), tuple(_call(index, step) for step in shown), omitted, missing)
    leaving, more = cut(library_calls(index, followed), extent.limit)
    return answer._replace(library_calls=tuple(leaving), library_calls_omitted=more)


def _uses_but_middleware(index: Index, node: Node) -> list[Link]:
    """Every route has much the same middleware, whose calls would crowd out its handler's."""
    return [
        link for link in uses_in(index, node) if not (node.is_route and link.evidence == MIDDLEWARE)
    ]


def _middleware(index: Index, nodes: list[Node]) -> list[Link]:
    """A class stands for its methods."""
    found = (link for node in nodes if node.is_route for link in uses_in(index, node))
    links = {link.target: link for link in found if link.evidence == MIDDLEWARE}
    outermost = (node for node in map(index.node, links) if node.parent not in links)
    return [links[node.id] for node in sorted(outermost, key=lambda node: node.position)]


def impact(index: Index, nodes: list[Node], extent: Extent) -> Impact:
    references, seeds = References(index), _with_members(index, nodes)
    levels = walk(
        index,
        seeds,
        Usage(references, once=True).dependents,
        forwards=False,
        last_kind=EdgeKind.CALLS_ARGUMENT,
        deepest=extent.depth,
    )
    steps, deeper = _explore(levels, extent.depth)
    arrivals = _ordered(index, [step for step in steps if step.is_first_visit])
    shown, omitted = cut_by_file(arrivals, extent.limit, lambda step: step.link.path)
    affected = tuple(
        Affected(index.node(step.reached).symbol(), _chain(index, step)) for step in shown
    )
    files = len({index.node(step.reached).file for step in arrivals})
    followed = _expanded(index, seeds, steps, extent.depth)
    missing, end = _missing(index, references, nodes, followed, extent, deeper=deeper)
    entries, more = cut(entry_points_reaching(index, references, seeds), extent.limit)
    answer = Impact(symbols(nodes), affected, total(omitted), files, missing, omitted, *end)
    return answer._replace(entry_points=tuple(entries), entry_points_omitted=more)


def path(index: Index, start: list[Node], end: list[Node], extent: Extent) -> Route:
    """Find a shortest chain of calls. Search backwards, since dispatch is only known that way."""
    origins = {node.id for node in _with_members(index, start)}
    levels = walk(index, end, Usage(References(index), once=True).runners, forwards=False)
    steps: list[Step] = []
    for level in islice(levels, extent.depth):
        if arrival := next((step for step in level if step.reached in origins), None):
            missing = unknowns(index, set(), listed=0, deeper=False)
            return Route(symbols(start), symbols(end), _chain(index, arrival), missing)
        steps += level
    followed = _expanded(index, end, steps, extent.depth)
    sites, unread = likely_callers(index, followed), unread_callers(index, followed)
    deeper = next(levels, None) is not None
    missing = unknowns(index, sites, listed=extent.listed, deeper=deeper, called=end, unread=unread)
    return Route(symbols(start), symbols(end), (), missing)


def _ordered(index: Index, steps: list[Step]) -> list[Step]:
    def order(step: Step) -> tuple[object, ...]:
        link = step.link
        return is_in_test(link.path, index.node(link.source)), step.depth, certainty(link)

    return sorted(steps, key=order)


def _missing(
    index: Index,
    references: References,
    asked: list[Node],
    followed: list[Node],
    extent: Extent,
    *,
    deeper: bool,
) -> tuple[Unknowns, Ending]:
    """The account covers the symbols that were asked about. The others get a rougher count."""
    found = account(index, asked, references)
    further = list({node.id: node for node in followed if node not in asked}.values())
    lines = {(each.path, each.line) for each in found.unsettled}
    sites = {site for site in possible_callers(index, asked) if site[:2] in lines}
    beyond = likely_callers(index, further) - sites
    unread = unread_callers(index, further)
    missing = unknowns(
        index, sites | beyond, listed=extent.listed, deeper=deeper, called=asked, unread=unread
    )
    return missing._replace(unsettled=len(sites)), ending(
        found, extent.limit, brief=not extent.unresolved
    )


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
        kind=KIND_NAMES[link.kind],
        evidence=link.evidence,
        via=None if link.via is None else index.node(link.via).label,
        source=index.line(link.path, link.line),
        depth=depth,
    )
