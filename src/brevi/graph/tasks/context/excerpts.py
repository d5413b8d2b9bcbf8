"""Builds one symbol's excerpt: the lines that match the task, its callers and its tests."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Final

from brevi.cost import cost_of_code
from brevi.graph.answers import Call
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.queries.calls import as_call
from brevi.graph.queries.index import Index, Link, Node, cut
from brevi.graph.queries.traversal import uses_of, walk
from brevi.graph.tasks.context.answer import Excerpt

_USES_SHOWN: Final = 3
_HOPS_TO_A_TEST: Final = 3
_REACH: Final = 12
"""A matching line raises the weight of this many lines on each side."""
_GAP_COST: Final = 9
_SHORTEST_GAP: Final = 3
"""A shorter gap is filled, since its lines cost about as much as the marker for them."""


def excerpt(
    index: Index, node: Node, interest: Mapping[int, float], room: int | None, *, is_brief: bool
) -> Excerpt:
    """`interest` weighs the lines of the symbol's file. `room` is the budget for its source.

    A brief excerpt only counts its callers, and the tests that use it directly.
    """
    text = index.lines(node.path)
    first, last = max(node.start_line, 1), min(node.end_line or len(text), len(text))
    span = range(first, last + 1)
    chosen = span if room is None else _choose(text, span, max(node.line, 1), interest, room)
    # A file's importers, and their tests, say little about its top level.
    uses = [] if node.is_module else uses_of(index, node)
    callers = [link for link in uses if not is_test_code(link.path)]
    tests = [link for link in uses if is_test_code(link.path)]
    if callers and not (tests or is_brief):
        tests = _nearest_tests(index, node)
    return Excerpt(
        node.symbol(),
        tuple((number, text[number - 1].rstrip()) for number in sorted(chosen)),
        len(span) - len(chosen),
        *_some(index, callers, 0 if is_brief else _USES_SHOWN),
        *_some(index, tests, 0 if is_brief else _USES_SHOWN),
    )


def _choose(
    text: list[str], span: range, heading: int, interest: Mapping[int, float], room: int
) -> set[int]:
    """Choose the declaration's line, then the best lines with their neighbours, then the top."""
    worth = {number: 1 / (1000 + abs(number - heading)) for number in span}
    for centre in filter(span.__contains__, interest):
        for number in range(centre - _REACH, centre + _REACH + 1):
            if number in span:
                share = interest[centre] / (1 + abs(number - centre)) ** 2
                worth[number] = max(worth[number], share)
    chosen: set[int] = set()
    for number in sorted(span, key=lambda n: (n != heading, -worth[n])):
        if number in chosen:
            continue
        passages = [] if number == heading else [_passage(number, span, chosen)]
        # The heading, and the line that matters most, are worth showing even alone.
        if chosen <= {heading}:
            passages.append(range(number, number + 1))
        for passage in passages:
            joins = (passage[0] - 1 in chosen) + (passage[-1] + 1 in chosen)
            cost = sum(cost_of_code(text[n - 1][: 20 * room]) for n in passage)
            cost += _GAP_COST * (1 - joins)
            if cost <= room:
                chosen.update(passage)
                room -= cost
                break
        else:
            if room < 4 * _GAP_COST:
                break
    return chosen


def _passage(number: int, span: range, chosen: Set[int]) -> range:
    """Return a line with one neighbour on each side, extended to close any short gap."""

    def edge(step: int) -> int:
        ahead = (number + step * distance for distance in range(1, _SHORTEST_GAP + 2))
        stop = next((n for n in ahead if n in chosen or n not in span), number + 2 * step)
        return stop - step

    return range(edge(-1), edge(1) + 1)


def _nearest_tests(index: Index, node: Node) -> list[Link]:
    for steps in walk(index, [node], uses_of, forwards=False):
        tests = [step.link for step in steps if is_test_code(step.link.path)]
        if tests or steps[0].depth == _HOPS_TO_A_TEST:
            return tests
    return []


def _some(index: Index, links: Iterable[Link], most: int) -> tuple[tuple[Call, ...], int]:
    by_caller: dict[int, Link] = {}
    for link in links:
        by_caller.setdefault(link.source, link)
    shown, omitted = cut(list(by_caller.values()), most)
    return tuple(as_call(index, link, 1) for link in shown), omitted
