"""The `context` query: finds the files and symbols that are relevant to a task.

task.py        reads the task by its parts, and places.py finds the files and lines that it names
search.py      scores every file from the index's counts of terms
leads.py       follows the task's names, frames and requests into the graph
candidates.py  chooses a few dozen files, and bodies.py reads their symbols
features.py    measures each of those files and symbols
ranking.py     orders them, with the fitted numbers in weights.py
excerpts.py    chooses the lines to show, within the budget
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from brevi.cost import cost_of_code
from brevi.errors import BreviError, NotFoundError
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context.answer import (
    Context,
    Excerpt,
    closing,
    excerpt_lines,
    file_line,
    lines,
)
from brevi.graph.tasks.context.excerpts import excerpt
from brevi.graph.tasks.context.features import Features
from brevi.graph.tasks.context.ranking import rank

__all__ = ["Context", "Excerpt", "context", "lines"]

_SMALLEST_BUDGET: Final = 100
_LEAST_SOURCE: Final = 70
_SHARES: Final = 4
_WANTED_SYMBOLS: Final = 12
_BRIEF_EXCERPT: Final = 60
"""The tokens that are kept back for each wanted symbol that is still to come."""
_WITH_USES: Final = 4
"""Only this many symbols list their callers and tests, which leaves room for more source."""


def context(index: Index, text: str, budget: int | None) -> Context:
    if not text.strip():
        raise BreviError("the task is empty; give a sentence, an error or a stack trace")
    if budget is not None and budget < _SMALLEST_BUDGET:
        raise BreviError(f"a context needs a budget of at least {_SMALLEST_BUDGET} tokens")
    features = Features(index, text)
    files, nodes = rank(features)
    if not files:
        raise NotFoundError(
            "no source file holds a telling word of the task; use the code's own words,"
            " such as a name or an error message"
        )
    room = None
    if budget is not None:
        room = budget - _cost(closing(len(features.matches.sources), len(nodes)))
        while files and _cost(file_line(len(files), path) for path in files) > room:
            files.pop()
        room -= _cost(file_line(len(files), path) for path in files)
    excerpts = _excerpts(index, nodes, features, room)
    others = len(features.matches.sources.keys() - files)
    return Context(tuple(files), others, tuple(excerpts), len(nodes) - len(excerpts))


def _excerpts(
    index: Index, nodes: Iterable[Node], features: Features, room: int | None
) -> list[Excerpt]:
    """Give each symbol a share of the remaining budget, so the best are shown most fully."""
    excerpts: list[Excerpt] = []
    shown: set[tuple[str, int]] = set()
    for node in nodes:
        reserved = _BRIEF_EXCERPT * max(_WANTED_SYMBOLS - len(excerpts), 0)
        share = None if room is None else max((room - reserved) // _SHARES, _LEAST_SOURCE)
        is_brief = room is not None and len(excerpts) >= _WITH_USES
        found = excerpt(index, node, features.interest(node), share, is_brief=is_brief)
        places = {(node.path, number) for number, _ in found.source}
        if places <= shown and not found.omitted_lines:
            found = found._replace(source=())
        if room is not None and (room := room - _cost(excerpt_lines(found))) < 0:
            break
        excerpts.append(found)
        shown |= places
    return excerpts


def _cost(text: Iterable[str]) -> int:
    return sum(map(cost_of_code, text))
