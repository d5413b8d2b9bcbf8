"""Gates: thresholds that a benchmark's figures must meet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from brevi.bench.figures import table

_ROUNDING: Final = 1e-9


class Verdict(NamedTuple):
    gate: str
    bound: float
    is_ceiling: bool
    measured: float
    is_met: bool
    is_applied: bool

    @classmethod
    def of(
        cls, gate: str, bound: float, is_ceiling: bool, measured: float, is_applied: bool = True
    ) -> Verdict:
        margin = bound - measured if is_ceiling else measured - bound
        return cls(gate, bound, is_ceiling, measured, margin > -_ROUNDING, is_applied)


def gate_lines(verdicts: Sequence[Verdict]) -> Iterator[str]:
    if verdicts:
        yield from table(["Gate", "Bound", "Measured", "Verdict"], map(_row, verdicts))


def _row(verdict: Verdict) -> Sequence[str]:
    word = "met" if verdict.is_met else "MISSED"
    return [
        verdict.gate,
        f"at {'most' if verdict.is_ceiling else 'least'} {verdict.bound:,g}",
        f"{verdict.measured:,.{4 if verdict.measured <= 1 else 1}f}",
        word if verdict.is_applied else "not applied: too few cases",
    ]
