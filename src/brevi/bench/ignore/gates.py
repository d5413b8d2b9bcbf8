"""The thresholds that a run can be checked against, and the exit status for each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final

from brevi.bench.gates import Verdict
from brevi.errors import BreviError

_NOT_DETERMINISTIC: Final = 1
_STATUSES: Final = {
    "min-recall": 2,
    "min-f1": 3,
    "max-p99-ms": 4,
    "max-harmed": 5,
    "max-harmed-later": 6,
    "min-coverage": 7,
    "max-median-rules": 8,
}


def verdicts(bounds: Mapping[str, float], figures: Mapping[str, float | None]) -> list[Verdict]:
    """Refuse a gate that the corpus cannot measure. Passing it would hide a mistake in CI."""
    found = []
    for gate in filter(bounds.__contains__, _STATUSES):
        if (measured := figures.get(gate)) is None:
            raise BreviError(f"--{gate}: this corpus does not give that figure")
        found.append(Verdict.of(gate, bounds[gate], gate.startswith("max"), measured))
    return found


def exit_status(is_stable: bool, gates: Iterable[Verdict]) -> int:
    if not is_stable:
        return _NOT_DETERMINISTIC
    return min((_STATUSES[verdict.gate] for verdict in gates if not verdict.is_met), default=0)
