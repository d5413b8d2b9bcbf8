"""The stored rows of the output benchmark. They hold totals, but no case's text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final

import msgspec

from brevi.bench.figures import proportion, standing, table
from brevi.bench.graph.results import Gap

if TYPE_CHECKING:
    from brevi.bench.output.comparison import Comparison

_GROUPS: Final = {
    "ci": "CI logs",
    "captures": "Captures",
    "answers": "Answers",
    "fixture": "Generated log",
}
_ARMS: Final = {
    "raw": "None",
    "smart": "Brevi",
    "extract": "Brevi's extract",
    "tail": "`tail -200`",
}


class Shortened(msgspec.Struct, frozen=True):
    group: str
    arm: str
    cases: int
    bytes: int
    bytes_kept: float
    tokens: int
    mean_recall: float
    complete: int
    emptied: int
    """The cases with none of their evidence."""
    breached: int


def rows(results: Comparison) -> list[Shortened]:
    found = []
    for group in _GROUPS:
        for arm, trial in results.arms.items():
            for each in (summary for name, summary in trial.groups.items() if name == group):
                scores = [score for score in trial.scores if score.group == group]
                sizes = each.cases, each.bytes, each.bytes_kept, each.tokens
                faults = sum(not s.recall for s in scores), sum(bool(s.breaches) for s in scores)
                found.append(
                    Shortened(group, arm, *sizes, each.mean_recall, each.complete, *faults)
                )
    return found


def gaps(results: Comparison) -> list[Gap]:
    return [Gap(arm, "", trial.gap) for arm, trial in results.arms.items() if trial.gap]


def lines(rows: Sequence[Shortened]) -> Iterator[str]:
    ours = {row.group: row for row in rows if row.arm == "smart"}
    yield from table(
        [
            *("Cases", "Filter", "Bytes", "Bytes kept", "Tokens", "Mean recall", "All evidence"),
            *("As a share", "No evidence", "Brevi's standing"),
        ],
        (_cells(row, ours.get(row.group)) for row in rows),
    )
    if breached := sum(row.breached for row in ours.values()):
        yield from (f"**Brevi breaks its contract in {breached} of the cases.**", "")


def _cells(row: Shortened, ours: Shortened | None) -> list[str]:
    complete, verdict = (row.complete, row.cases), ""
    if ours and row.arm not in ("raw", "smart"):
        verdict = standing((ours.complete, ours.cases), complete)
    return [
        *(_GROUPS.get(row.group, row.group), _ARMS.get(row.arm, row.arm), f"{row.bytes:,}"),
        *(f"{row.bytes_kept:.1%}", f"{row.tokens:,}", f"{row.mean_recall:.3f}"),
        *(f"{row.complete} of {row.cases}", proportion(*complete), str(row.emptied), verdict),
    ]
