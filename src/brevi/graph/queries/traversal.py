"""Walks the graph, and adds dynamic dispatch to the static targets that the index stores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import Index, Link, Node

_RUNS: Final = (
    EdgeKind.CALLS,
    EdgeKind.INSTANTIATES,
    EdgeKind.BUILDS,
    EdgeKind.CALLS_VALUE,
    EdgeKind.CALLS_ARGUMENT,
)
_USES: Final = (*_RUNS, EdgeKind.REFERENCES, EdgeKind.HANDLES, EdgeKind.REQUESTS)
_CREATES: Final = (EdgeKind.INSTANTIATES, EdgeKind.BUILDS)
DERIVES: Final = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS, EdgeKind.OVERRIDES)

NEVER_DISPATCHED: Final = "super"
"""A call with this evidence runs the base method itself, never an override."""


def uses_of(index: Index, node: Node, bases: list[int] | None = None) -> list[Link]:
    """Return every edge through which `node` may run, the most certain first.

    It may run through `bases`, which by default are all the methods that it overrides.
    """
    if node.is_module:
        return _imports_from(index, node)
    links = []
    for target in (node, *index.constructors(node)):
        links += index.links_to(target.id, _USES)
    if node.is_constructor:
        indirect = _through_subclasses(index, node)
    else:
        indirect = _through_bases(index, node, overridden(index, node) if bases is None else bases)
    return sorted([*links, *indirect], key=certainty)


def uses_in(index: Index, node: Node) -> list[Link]:
    """Return the links written in `node`, and in the members and functions that it declares."""
    inside = [node] if node.is_module else [node, *index.members(node)]
    return sorted(index.links_from_any(inside, _USES))


def overridden(index: Index, method: Node) -> list[int]:
    """Return the methods that this one overrides or implements, transitively."""
    return closure(method.id, lambda at: [link.target for link in index.overridden_by(at)])


def overriding(index: Index, method: Node) -> list[int]:
    """Return the methods that override or implement this one, transitively."""
    kinds = [EdgeKind.OVERRIDES]
    return closure(method.id, lambda at: [link.source for link in index.links_to(at, kinds)])


def certainty(link: Link) -> tuple[bool, bool, str, int]:
    return link.kind not in _RUNS, link.via is not None, link.path, link.line


class Step(NamedTuple):
    """`link` leads to the symbol `reached`, and `previous` is the step before, if any."""

    link: Link
    reached: int
    depth: int
    previous: Step | None
    is_first_visit: bool

    def chain(self) -> Iterator[Step]:
        step: Step | None = self
        while step:
            yield step
            step = step.previous


def walk(
    index: Index,
    seeds: Iterable[Node],
    links_of: Callable[[Index, Node], list[Link]],
    *,
    forwards: bool,
    last_kind: int | None = None,
    deepest: int | None = None,
) -> Iterator[list[Step]]:
    """Yield the steps at each depth, breadth first. Each symbol is expanded only once.

    A link of the `last_kind` is a step, but the walk does not go on from it. One level below
    `deepest`, the walk ends as soon as it reaches a new symbol, which shows that there are more.
    """
    frontier: dict[int, Step | None] = dict.fromkeys(seed.id for seed in seeds)
    visited, expanded = set(frontier), set(frontier)
    taken: set[tuple[str, int, int, int]] = set()
    depth = 0
    while frontier:
        depth += 1
        steps = []
        for symbol, previous in frontier.items():
            for link in links_of(index, index.node(symbol)):
                # One line can reach a target both directly and through a base.
                if (key := (link.path, link.line, link.source, link.target)) in taken:
                    continue
                taken.add(key)
                reached = link.target if forwards else link.source
                steps.append(Step(link, reached, depth, previous, reached not in visited))
                if depth - 1 == deepest and reached not in visited:
                    yield steps
                    return
                visited.add(reached)
        if steps:
            yield steps
        frontier = {}
        for step in steps:
            if step.reached not in expanded and step.link.kind != last_kind:
                expanded.add(step.reached)
                frontier[step.reached] = step


def _imports_from(index: Index, module: Node) -> list[Link]:
    """Return the imports of a module, including those of any symbol in it."""
    return sorted(
        link._replace(target=module.id)
        for imported in (module, *index.members(module))
        for link in index.links_to(imported.id, [EdgeKind.IMPORTS])
    )


def _through_bases(index: Index, method: Node, bases: list[int]) -> Iterator[Link]:
    """Yield the calls of methods that this one overrides, since they may dispatch to it."""
    for base in bases:
        for link in index.links_to(base, _USES):
            if link.evidence != NEVER_DISPATCHED:
                yield link._replace(target=method.id, via=base)


def _through_subclasses(index: Index, constructor: Node) -> Iterator[Link]:
    """Yield the instantiations of subclasses that inherit this constructor."""
    owner = index.node(constructor.parent or constructor.id)
    if sum(other.name == constructor.name for other in index.constructors(owner)) > 1:
        return

    def inheriting(base: int) -> list[int]:
        subclasses = [link.source for link in index.links_to(base, [EdgeKind.EXTENDS])]
        return [subclass for subclass in subclasses if not index.constructors(index.node(subclass))]

    for subclass in closure(owner.id, inheriting):
        for link in index.links_to(subclass, _CREATES):
            yield link._replace(target=constructor.id, via=subclass)


def closure(start: int, neighbours: Callable[[int], list[int]]) -> list[int]:
    """Return everything reachable from `start`, nearest first."""
    found, seen = [start], {start}
    for symbol in found:
        for neighbour in neighbours(symbol):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found[1:]
