"""The stored rows of the skills benchmark. They hold totals, but no query or description."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from brevi.bench.figures import proportion, table

if TYPE_CHECKING:
    from brevi.bench.skills.comparison import Comparison


class Rendered(msgspec.Struct, frozen=True):
    catalog: str
    entries: int
    mode: str
    is_semantic: bool
    mean_tokens: float
    labels: int
    whole: int
    described: int
    costs: dict[str, tuple[float, float]]
    """For each number of tasks, the lowest and highest cost relative to `off`."""
    breaches: int


def rows(results: Comparison) -> list[Rendered]:
    """Return the rows to store. Synthetic catalogs are kept only if there is no real one."""
    from brevi.bench.skills.prompt_cache import WORKLOADS

    real = {name: g for name, g in results.groups.items() if not name.startswith("generated-")}
    found = []
    for name, group in (real or results.groups).items():
        for mode, trial in group.modes.items():
            shares: dict[str, list[float]] = {}
            for load in WORKLOADS:
                share = trial.costs[load.name] / group.modes["off"].costs[load.name]
                shares.setdefault(f"{load.tasks} tasks", []).append(share)
            costs = {tasks: (min(each), max(each)) for tasks, each in shares.items()}
            subject = name, group.entries, mode, results.is_semantic
            labels = trial.whole.total, trial.whole.hits, trial.described.hits
            found.append(Rendered(*subject, trial.mean_tokens, *labels, costs, len(trial.breaches)))
    return found


def lines(rows: Sequence[Rendered]) -> Iterator[str]:
    loads = list(dict.fromkeys(load for row in rows for load in row.costs))
    yield from table(
        [
            *("Catalog", "Mode", "Ranked by", "Mean tokens", "Whole", "Described"),
            *(f"Cost, {load}" for load in loads),
        ],
        ([*_cells(row, loads)] for row in sorted(_distinct(rows), key=lambda row: row.catalog)),
    )
    if breaches := sum(row.breaches for row in rows):
        yield from (f"**Brevi's invariants are broken {breaches} times.**", "")


def _ranks(row: Rendered) -> bool:
    return row.mode not in ("off", "compact")


def _distinct(rows: Sequence[Rendered]) -> list[Rendered]:
    """Drop duplicates: a mode that does not rank is the same with and without `--semantic`."""
    return list({(r.catalog, r.mode, _ranks(r) and r.is_semantic): r for r in rows}.values())


def _cells(row: Rendered, loads: Sequence[str]) -> Iterator[str]:
    yield from (f"{row.entries} {row.catalog}", f"`{row.mode}`")
    yield "" if not _ranks(row) else "Words and meaning" if row.is_semantic else "Words"
    yield from (f"{row.mean_tokens:,.0f}", proportion(row.whole, row.labels))
    yield f"{row.described} of {row.labels}"
    for load in loads:
        yield " to ".join(dict.fromkeys(f"{cost:.2f}" for cost in row.costs.get(load, ())))
