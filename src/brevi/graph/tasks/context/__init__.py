"""The `context` query: finds the files and symbols that are relevant to a task.

task.py         parses the task into words, identifiers and source locations
term_search.py  finds those words in the source
signals.py      scores each file by its text and by its neighbours in the graph
ranking.py      combines the scores to order the files and symbols
excerpts.py     chooses the lines to show, within the budget
"""

from __future__ import annotations

from collections import defaultdict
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
from brevi.graph.tasks.context.ranking import rank_files, rank_symbols, relocated
from brevi.graph.tasks.context.signals import Signals
from brevi.graph.tasks.context.task import Task, read_task
from brevi.graph.tasks.context.term_search import Matches

__all__ = ["Context", "Excerpt", "context", "lines"]

_FILES: Final = 10
_SMALLEST_BUDGET: Final = 100
_LEAST_SOURCE: Final = 120
_FRAME_INTEREST: Final = 1000


def context(index: Index, text: str, budget: int | None) -> Context:
    if not text.strip():
        raise BreviError("the task is empty; give a sentence, an error or a stack trace")
    if budget is not None and budget < _SMALLEST_BUDGET:
        raise BreviError(f"a context needs a budget of at least {_SMALLEST_BUDGET} tokens")
    query = "SELECT id, path FROM files WHERE language IS NOT NULL ORDER BY path"
    paths = dict(index.connection.execute(query))
    task = read_task(text, paths.values())
    task = task._replace(places=tuple(relocated(index, place) for place in task.places))
    signals = Signals(index, task, paths)
    ranked = rank_files(signals, task.places)
    if not ranked:
        raise NotFoundError("no source file holds a telling word of the task")
    files = ranked[:_FILES]
    nodes = rank_symbols(index, signals, task.places, files)

    room = None
    if budget is not None:
        room = budget - _cost(closing(len(paths), len(nodes)))
        while files and _cost(file_line(_FILES, path) for path in files) > room:
            files.pop()
        room -= _cost(file_line(_FILES, path) for path in files)
    excerpts = _excerpts(index, nodes, task, signals.matches, room)
    others = len(signals.nodes.keys() - files)
    return Context(tuple(files), others, tuple(excerpts), len(nodes) - len(excerpts))


def _excerpts(
    index: Index, nodes: Iterable[Node], task: Task, matches: Matches, room: int | None
) -> list[Excerpt]:
    """Give each symbol a fifth of the remaining budget, so the best are shown most fully."""
    excerpts: list[Excerpt] = []
    shown: set[tuple[str, int]] = set()
    for node in nodes:
        share = None if room is None else max(room // 5, _LEAST_SOURCE)
        found = excerpt(index, node, _interest(node.path, task, matches), share)
        if (node.path, node.line) in shown:
            continue
        if room is not None and (room := room - _cost(excerpt_lines(found))) < 0:
            break
        excerpts.append(found)
        shown.update((node.path, number) for number, _ in found.source)
    return excerpts


def _interest(path: str, task: Task, matches: Matches) -> dict[int, float]:
    interest = defaultdict(float, matches.by_line(path))
    for place in task.places:
        if place.path == path:
            interest[place.line] += _FRAME_INTEREST
    return interest


def _cost(text: Iterable[str]) -> int:
    return sum(map(cost_of_code, text))
