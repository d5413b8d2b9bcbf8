"""Scores one arm's result on one case, and sums the scores of a group of cases."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from brevi.bench.figures import wilson
from brevi.bench.output.cases import Case, Group
from brevi.bench.output.contract import visible
from brevi.bench.output.judge import Judge
from brevi.bench.tokens import count_tokens


class Result(NamedTuple):
    data: bytes
    breaches: tuple[str, ...] = ()
    fallback: str = ""
    """Why Brevi did not use the mode that was asked for."""


class Score(NamedTuple):
    case: str
    group: Group
    kind: str
    original_bytes: int
    bytes: int
    tokens: int
    recall: float
    """The share of the case's evidence that is there literally."""
    judged_recall: float | None
    """The share that is there literally or, in the judge's opinion, in meaning."""
    missing: tuple[str, ...]
    breaches: tuple[str, ...]
    fallback: str


class Summary(NamedTuple):
    cases: int
    bytes: int
    tokens: int
    bytes_kept: float
    """The share of the group's total bytes that was kept, so a large output counts for more."""
    mean_recall: float
    complete: int
    """The cases with all their evidence."""
    complete_interval: tuple[float, float]
    judged_recall: float | None
    """A case without a verdict counts at its literal recall."""
    judged: int


def score(case: Case, result: Result, judge: Judge | None) -> Score:
    text, evidence = visible(result.data), case.labels.evidence
    missing = tuple(fact for fact in evidence if fact not in text)
    found = len(evidence) - len(missing)
    conveyed = judge.finds(missing, text) if judge else None
    return Score(
        case=case.name,
        group=case.group,
        kind=case.labels.kind,
        original_bytes=len(case.output),
        bytes=len(result.data),
        tokens=count_tokens(result.data.decode(errors="replace")),
        recall=found / len(evidence),
        judged_recall=None if conveyed is None else (found + conveyed) / len(evidence),
        missing=missing,
        breaches=result.breaches,
        fallback=result.fallback,
    )


def summarise(scores: Sequence[Score]) -> Summary:
    kept, original = sum(s.bytes for s in scores), sum(s.original_bytes for s in scores)
    complete = sum(not s.missing for s in scores)
    judged = sum(s.judged_recall is not None for s in scores)
    return Summary(
        cases=len(scores),
        bytes=kept,
        tokens=sum(s.tokens for s in scores),
        bytes_kept=kept / original if original else 1.0,
        mean_recall=fmean(s.recall for s in scores),
        complete=complete,
        complete_interval=wilson(complete, len(scores)),
        judged_recall=fmean(s.judged_recall or s.recall for s in scores) if judged else None,
        judged=judged,
    )
