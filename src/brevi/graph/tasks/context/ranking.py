"""Combines the signals to order the files, and the symbols in them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Final

from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context.signals import Signals
from brevi.graph.tasks.context.task import Place

WEIGHTS: Final = {
    "file name": 1.3,
    "used by tests": 1.1,
    "coverage": 0.8,
    "path": 0.8,
    "entry": 0.8,
    "text": 0.7,
    "name": 0.7,
    "body": 0.7,
    "declares": 0.5,
    "uses matches": 0.5,
    "links": 0.5,
    "used by matches": 0.4,
    "line": 0.3,
    "size": 0.3,
    "periphery": -0.4,
}
"""Fitted on commit subjects, as docs/benchmarks/tasks.md describes."""

_CALLABLE: Final = frozenset({"constructor", "function", "method"})
_NAMESAKE: Final = 1.5
"""The bonus for a file whose name matches a path in the task."""
_LEAST_SHARE: Final = 0.3
"""A symbol is dropped if it scores less than this share of the best one."""


def rank_files(signals: Signals, places: Sequence[Place]) -> list[str]:
    """Rank the files, with any that the task names first. Return none if nothing matches."""
    values = signals.all()
    scores = {
        path: math.fsum(weight * values[name][path] for name, weight in WEIGHTS.items())
        for path in signals.sources
    }
    for path in {place.path for place in places} & scores.keys():
        scores[path] += _NAMESAKE
    named = [place.path for place in places if place.is_certain and place.path in scores]
    reasons = ("text", "path", "used by tests")
    if not (places or any(any(values[name].values()) for name in reasons)):
        return []
    return list(dict.fromkeys([*named, *sorted(scores, key=lambda path: (-scores[path], path))]))


def rank_symbols(
    index: Index, signals: Signals, places: Sequence[Place], files: Sequence[str]
) -> list[Node]:
    """Rank the symbols, with a stack trace's frames first. Keep one overload of each name."""
    best_name = max(signals.names.values(), default=0) or 1
    best_body = max(signals.bodies.values(), default=0) or 1
    scores = {
        node: (signals.names[node] / best_name + signals.bodies[node] / best_body)
        * (1 if node.kind in _CALLABLE else 0.6)
        / (8 + rank)
        for rank, path in enumerate(files)
        for node in signals.nodes.get(path, ())
    }
    least = _LEAST_SHARE * max(scores.values(), default=0)
    matching = sorted((n for n in scores if scores[n] > least), key=lambda n: -scores[n])
    distinct: dict[tuple[str, str], Node] = {}
    for node in (*_frames(index, places), *matching):
        distinct.setdefault((node.path, node.qualified), node)
    return list(distinct.values())


def relocated(index: Index, place: Place) -> Place:
    """Move a frame to the function that it names, if its line is outside that function.

    The trace may come from another version of the code.
    """
    named = (
        index.nodes("path = ? AND name = ?", place.path, place.function) if place.function else []
    )
    named = [node for node in named if node.kind in _CALLABLE]
    if not named or any(node.start_line <= place.line <= node.end_line for node in named):
        return place
    return place._replace(line=min((n.line for n in named), key=lambda at: abs(at - place.line)))


def _frames(index: Index, places: Sequence[Place]) -> Iterator[Node]:
    for path, line, is_certain, _ in places:
        if is_certain and 0 < line <= len(index.lines(path)):
            holds = "path = ? AND (parent IS NULL OR ? BETWEEN start_line AND end_line)"
            around = index.nodes(holds, path, line)
            yield max(around, key=lambda node: (not node.is_module, node.start_line))
