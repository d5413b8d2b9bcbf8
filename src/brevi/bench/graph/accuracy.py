"""The accuracy experiment: grades each arm's calls against the compiler's."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

import msgspec

from brevi.bench.figures import proportion, standing, table
from brevi.bench.graph.bench import Bench
from brevi.bench.graph.grader import Grade, Grader
from brevi.bench.graph.results import Results

OURS: Final = "Brevi"


class Accuracy(msgspec.Struct, frozen=True):
    repository: str
    language: str
    kind: str
    arm: str
    raw: int
    """The number of the arm's calls from files of the language, including duplicates."""
    grade: Grade

    @property
    def precision(self) -> tuple[int, int]:
        return self.grade.correct, self.grade.correct + self.grade.wrong

    @property
    def recall(self) -> tuple[int, int]:
        return self.grade.found, self.grade.internal


def measure(bench: Bench) -> Results[Accuracy]:
    rows = []
    for repository in bench.repositories:
        if (sites := bench.key(repository)) is None:
            continue
        grader = Grader([site for site in sites if repository.holds(site.file)])
        for arm in bench.releases:
            if tool_graph := bench.tool_graph(arm, repository):
                calls = [edge for edge in tool_graph.calls if repository.holds(edge.file)]
                subject = repository.name, repository.language, repository.kind
                rows.append(Accuracy(*subject, arm, len(calls), grader.grade(calls)))
    return bench.results("accuracy", rows)


def lines(rows: Sequence[Accuracy]) -> Iterator[str]:
    ours = {row.repository: row for row in rows if row.arm == OURS}
    yield from table(
        [
            *("Repository", "Arm", "Precision", "Recall", "Of all sites", "Of pairs"),
            "Raw rows",
            *("Correct", "Wrong", "Dispatch", "Unjudged", "Brevi's standing"),
        ],
        (_cells(row, ours.get(row.repository)) for row in rows),
    )
    yield from miss_lines(rows)


def miss_lines(rows: Sequence[Accuracy]) -> Iterator[str]:
    misses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        misses[row.arm].update(row.grade.misses)
    causes = sorted({cause for counts in misses.values() for cause in counts})
    yield from table(
        ["Missed sites, by cause", *misses],
        ([cause, *(f"{counts[cause]:,}" for counts in misses.values())] for cause in causes),
    )


def shortfalls(rows: Iterable[Accuracy], precision: float, recall: float) -> Iterator[str]:
    """Report each figure of Brevi's that is under its minimum. No edges at all counts as 0."""
    for row in (row for row in rows if row.arm == OURS):
        figures = ("precision", row.precision, precision), ("recall", row.recall, recall)
        for name, (successes, trials), floor in figures:
            if (value := successes / (trials or 1)) < floor:
                yield f"{row.repository}: {name} is {value:.4f}, under {floor:g}"


def oversights(rows: Iterable[Accuracy]) -> Iterator[str]:
    """Warn of Brevi's edges in files that the compiler did not judge."""
    for row in rows:
        if row.arm == OURS and row.grade.uncovered:
            yield (
                f"{row.repository}: the compiler gave no call in the files of "
                f"{row.grade.uncovered:,} of Brevi's edges, so these are not graded"
            )


def _cells(row: Accuracy, ours: Accuracy | None) -> list[str]:
    grade = row.grade
    counts = (row.raw, grade.correct, grade.wrong, grade.dispatch, grade.unjudged)
    verdict = ""
    if ours and ours is not row:
        verdict = f"{standing(ours.precision, row.precision)}, {standing(ours.recall, row.recall)}"
    return [
        *(row.repository, row.arm, proportion(*row.precision), proportion(*row.recall)),
        f"{grade.found / (grade.sites or 1):.2f}",
        f"{grade.pairs_found / (grade.pairs or 1):.3f}",
        *(f"{count:,}" for count in counts),
        verdict,
    ]
