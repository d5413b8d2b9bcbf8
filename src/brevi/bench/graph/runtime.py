"""The run-time experiment: grades each arm against the calls that a project's tests really made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Final

import msgspec

from brevi.bench.figures import table
from brevi.bench.graph.bench import Bench
from brevi.bench.graph.results import Results
from brevi.bench.graph.traces import Grade, Grader, Share, read_trace
from brevi.bench.processes import RunError
from brevi.errors import BreviError

_FIGURES: Final = {
    "recall": "Recall",
    "site_recall": "Of sites",
    "recall_with_tests": "With tests",
    "implicit_recall": "Implicit",
    "targets_hit": "Targets hit",
    "targets_per_site": "Targets per site",
}


class Traced(msgspec.Struct, frozen=True):
    repository: str
    language: str
    arm: str
    grade: Grade


def measure(bench: Bench, folder: Path) -> Results[Traced]:
    """Grade each repository against its trace, NAME.jsonl.gz in the folder."""
    rows = []
    for repository in bench.repositories:
        file = folder / f"{repository.name}.jsonl.gz"
        trace = read_trace(file)
        if not any(
            call.is_between_sources and (repository.root / call.file).is_file() for call in trace
        ):
            raise BreviError(f"{file}: has no call between source files of {repository.root}")
        bench.note_key(repository, msgspec.json.encode(trace))
        for arm in bench.releases:
            bench.progress(f"{repository.name}: building with {arm}")
            try:
                with bench.tool(arm, repository) as tool:
                    tool.build()
                    grade = Grader(trace, tool.uses()).grade()
                rows.append(Traced(repository.name, repository.language, arm, grade))
            except RunError as error:
                bench.note_gap(arm, repository, str(error))
    return bench.results("runtime", rows)


def mean(rows: Sequence[Traced], figure: str) -> float | None:
    """Return the mean of a figure over the repositories that have it."""
    shares: list[Share] = [getattr(row.grade, figure) for row in rows]
    values = [count / total for count, total in shares if total]
    return fmean(values) if values else None


def lines(rows: Sequence[Traced]) -> Iterator[str]:
    groups = [(row.repository, [row]) for row in rows]
    for arm in dict.fromkeys(row.arm for row in rows):
        if len(own := [row for row in rows if row.arm == arm]) > 1:
            groups.append((f"Mean of {len(own)}", own))
    yield from table(
        ["Repository", "Arm", "Calls (distinct)", *_FIGURES.values()],
        ([title, group[0].arm, *_cells(group)] for title, group in groups),
    )


def _cells(rows: Sequence[Traced]) -> Iterator[str]:
    yield f"{sum(row.grade.recall[1] for row in rows):,}"
    for figure in _FIGURES:
        value = mean(rows, figure)
        yield "none" if value is None else f"{value:.3f}"
