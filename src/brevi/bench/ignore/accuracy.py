"""Precision, recall and F1 of the generated patterns against the expected ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from brevi.bench.ignore.normalize import rule_lines, spellings


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, matched: int, missing: int, extra: int) -> Scores:
        return cls(
            _share(matched, extra), _share(matched, missing), _share(2 * matched, missing + extra)
        )


class CaseScore(NamedTuple):
    name: str
    shares: Scores
    matched: int
    missing: tuple[str, ...]
    extra: tuple[str, ...]


class Accuracy(NamedTuple):
    cases: tuple[CaseScore, ...]
    macro: Scores
    """Each score is the mean over the cases."""
    micro: Scores
    """The scores of all cases' patterns taken together."""

    @classmethod
    def of(cls, cases: Sequence[CaseScore]) -> Accuracy:
        macro = Scores(*map(fmean, zip(*(case.shares for case in cases), strict=True)))
        micro = Scores.of(
            sum(case.matched for case in cases),
            sum(len(case.missing) for case in cases),
            sum(len(case.extra) for case in cases),
        )
        return cls(tuple(cases), macro, micro)


def score_case(name: str, expected: Iterable[str], text: str) -> CaseScore:
    wanted, given = spellings(expected), spellings(rule_lines(text))
    matched, missing, extra = len(wanted & given), sorted(wanted - given), sorted(given - wanted)
    shares = Scores.of(matched, len(missing), len(extra))
    return CaseScore(name, shares, matched, tuple(missing), tuple(extra))


def _share(right: int, wrong: int) -> float:
    return right / (right + wrong) if wrong else 1.0
