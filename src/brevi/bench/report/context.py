"""The stored rows of the benchmarks of `context`. They hold means, but no task's text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

import msgspec

from brevi.bench.figures import table

if TYPE_CHECKING:
    from brevi.bench.graph.context_recall import Recalls


class Scored(msgspec.Struct, frozen=True):
    name: str
    """A set of tasks, or a tool."""
    tasks: int
    figures: dict[str, float]


def scored(name: str, tasks: Iterable[Mapping[str, float]]) -> Scored:
    """Average each figure over the tasks that have it."""
    tasks = list(tasks)
    columns = dict.fromkeys(column for task in tasks for column in task)
    means = {c: round(fmean(task[c] for task in tasks if c in task), 3) for c in columns}
    return Scored(name, len(tasks), means)


def subjects(results: Sequence[Recalls]) -> list[Scored]:
    """Return the rows of `brevi bench context`: one for each repository, and one for them all."""
    tasks = [
        (found.repository, dict(zip(found.recalls, recalls, strict=True)))
        for found in results
        for recalls in zip(*found.recalls.values(), strict=True)
    ]
    names = dict.fromkeys(name for name, _ in tasks)
    rows = [scored(name, (task for source, task in tasks if source == name)) for name in names]
    return [*rows, scored("All", (task for _, task in tasks))]


def lines(rows: Sequence[Scored]) -> Iterator[str]:
    columns = list(dict.fromkeys(column for row in rows for column in row.figures))
    cells = ([r.name, f"{r.tasks:,}", *(_written(r.figures.get(c)) for c in columns)] for r in rows)
    return table(["", "Tasks", *columns], cells)


def _written(figure: float | None) -> str:
    """A figure above 1 is a count, and any other is a share."""
    if figure is None:
        return ""
    return f"{figure:,.0f}" if figure > 1 else f"{figure:.3f}"
