"""Reports the range of accuracy within each language, and whether it supports a general claim."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, cast

import msgspec

from brevi.bench.figures import table
from brevi.bench.graph.accuracy import Accuracy
from brevi.bench.graph.results import Results

KINDS: Final = ("library", "application", "framework")


class End(msgspec.Struct, frozen=True, order=True):
    value: float
    repository: str


class Range(msgspec.Struct, frozen=True):
    low: End
    high: End


class Spread(msgspec.Struct, frozen=True):
    language: str
    arm: str
    repositories: list[str]
    lacking: list[str]
    """The kinds of repository that the arm has no figures for. A claim needs this to be empty."""
    precision: Range | None
    """None if none of the arm's edges was judged."""
    recall: Range | None


def measure(accuracy: Results[Accuracy]) -> Results[Spread]:
    """Derive the ranges from an accuracy run, keeping that run's provenance and gaps."""
    groups: defaultdict[tuple[str, str], list[Accuracy]] = defaultdict(list)
    for row in sorted(accuracy.rows, key=lambda row: row.language):
        groups[row.language, row.arm].append(row)
    rows = [_spread(*subject, group) for subject, group in groups.items()]
    return cast(Results[Spread], msgspec.structs.replace(accuracy, experiment="spread", rows=rows))


def lines(rows: Sequence[Spread]) -> Iterator[str]:
    yield from table(
        ["Language", "Arm", "Repositories", "Precision (distinct edges)", "Recall", "Claim"],
        (
            [
                *(row.language, row.arm, str(len(row.repositories))),
                *(_written(row.precision), _written(row.recall)),
                f"no claim: no {', no '.join(row.lacking)}" if row.lacking else "all three kinds",
            ]
            for row in rows
        ),
    )


def _spread(language: str, arm: str, rows: Sequence[Accuracy]) -> Spread:
    kinds = {row.kind for row in rows if row.precision[1] and row.recall[1]}
    return Spread(
        language,
        arm,
        sorted(row.repository for row in rows),
        [kind for kind in KINDS if kind not in kinds],
        _range((row.repository, *row.precision) for row in rows),
        _range((row.repository, *row.recall) for row in rows),
    )


def _range(figures: Iterable[tuple[str, int, int]]) -> Range | None:
    ends = [End(successes / trials, name) for name, successes, trials in figures if trials]
    return Range(min(ends), max(ends)) if ends else None


def _written(span: Range | None) -> str:
    if span is None:
        return "none"
    ends = dict.fromkeys((span.low, span.high))
    return " to ".join(f"{end.value:.3f} ({end.repository})" for end in ends)
