"""Defines the gates: the figures that Brevi's default mode must reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from brevi.bench.gates import Verdict
from brevi.bench.output.cases import Group
from brevi.bench.output.scores import Score, Summary, summarise


class Gate(NamedTuple):
    group: Group
    figure: Callable[[Summary], float]
    bound: float
    is_ceiling: bool = False
    kinds: tuple[str, ...] = ()
    """The kinds of case that count, if not all do."""
    fewest_cases: int = 1
    """With fewer cases than this, the gate is applied only if the user sets it."""


def _recall(summary: Summary) -> float:
    return summary.mean_recall


def _complete(summary: Summary) -> float:
    return summary.complete / summary.cases


def _bytes(summary: Summary) -> float:
    return summary.bytes_kept


GATES: Final = {
    "fixture.recall": Gate("fixture", _recall, 1),
    "fixture.bytes": Gate("fixture", _bytes, 0.02, is_ceiling=True),
    "ci.recall": Gate("ci", _recall, 0.93),
    "ci.complete": Gate("ci", _complete, 0.86),
    "captures.recall": Gate("captures", _recall, 0.96),
    "captures.complete": Gate("captures", _complete, 0.92),
    "captures.diagnostics": Gate("captures", _complete, 1, kinds=("test", "build", "lint", "log")),
    "answers.complete": Gate("answers", _complete, 1),
    # Lost evidence is a fault in a folder of any size. But a small output rightly passes through
    # whole, so the bytes kept of a few cases say more about the cases than about Brevi.
    "captures.bytes": Gate("captures", _bytes, 0.15, is_ceiling=True, fewest_cases=20),
}


def verdicts(scores: Sequence[Score], bounds: Mapping[str, float]) -> Iterator[Verdict]:
    """Judge each gate that has cases, at the user's bound if there is one."""
    for name, gate in GATES.items():
        its = [s for s in scores if s.group == gate.group and s.kind in (gate.kinds or [s.kind])]
        if its:
            measured, bound = gate.figure(summarise(its)), bounds.get(name, gate.bound)
            is_applied = name in bounds or len(its) >= gate.fewest_cases
            yield Verdict.of(name, bound, gate.is_ceiling, measured, is_applied)
