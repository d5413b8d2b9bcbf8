"""The stored rows of the ignore benchmark. They hold totals, but no repository's paths or rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from brevi.bench.figures import table

if TYPE_CHECKING:
    from brevi.bench.ignore.measurement import Measurement


class Fitted(msgspec.Struct, frozen=True, tag=True):
    corpus: str
    repositories: int
    harmed: int
    harmed_later: int | None
    coverage: float | None
    median_rules: int
    stability: float


class Matched(msgspec.Struct, frozen=True, tag=True):
    corpus: str
    cases: int
    precision: float
    recall: float
    f1: float
    stability: float


def rows(results: Measurement, corpus: str) -> Iterator[Fitted | Matched]:
    if fit := results.fit:
        figures = fit.harmed, fit.harmed_later, fit.coverage, fit.median_rules
        yield Fitted(corpus, len(fit.repositories), *figures, results.stability)
    if accuracy := results.accuracy:
        yield Matched(corpus, len(accuracy.cases), *accuracy.macro, results.stability)


def lines(rows: Sequence[Fitted | Matched]) -> Iterator[str]:
    if fitted := [row for row in rows if isinstance(row, Fitted)]:
        yield from table(
            [
                *("Corpus", "Repositories", "With a tracked file hidden"),
                *("With a later file hidden", "Coverage", "Median rules", "Stability"),
            ],
            (
                [
                    *(f"`{row.corpus}`", str(row.repositories), str(row.harmed)),
                    "not measured" if row.harmed_later is None else str(row.harmed_later),
                    "not measured" if row.coverage is None else f"{row.coverage:.3f}",
                    *(str(row.median_rules), f"{row.stability:g}"),
                ]
                for row in fitted
            ),
        )
    if matched := [row for row in rows if isinstance(row, Matched)]:
        yield from table(
            ["Corpus", "Cases", "Precision", "Recall", "F1", "Stability"],
            (
                [
                    *(f"`{row.corpus}`", str(row.cases)),
                    *(f"{share:.3f}" for share in (row.precision, row.recall, row.f1)),
                    f"{row.stability:g}",
                ]
                for row in matched
            ),
        )
