"""Finds the subtypes of a type, or the overrides of a method, at every depth."""

from __future__ import annotations

from brevi.graph.answers import Implementation, Implementations
from brevi.graph.queries.index import Index, Link, Node, symbols
from brevi.graph.queries.ordering import cut_by_file, is_in_test, total
from brevi.graph.queries.traversal import DERIVES, Step, walk


def implementations(index: Index, nodes: list[Node], limit: int | None) -> Implementations:
    def order(step: Step) -> tuple[object, ...]:
        node = index.node(step.reached)
        return is_in_test(node.path, node), node.position

    levels = walk(index, nodes, _derived, forwards=False)
    steps = sorted((step for level in levels for step in level if step.is_first_visit), key=order)
    shown, omitted = cut_by_file(steps, limit, lambda step: index.node(step.reached).path)
    found = tuple(
        Implementation(
            index.node(step.reached).symbol(), index.node(step.link.target).label, step.depth
        )
        for step in shown
    )
    return Implementations(symbols(nodes), found, total(omitted), omitted)


def _derived(index: Index, node: Node) -> list[Link]:
    return index.links_to(node.id, DERIVES)
