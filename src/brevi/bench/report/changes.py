"""The rows that `scripts/measure_*.py` store for `affected`, `review` and `unused`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

import msgspec

from brevi.bench.figures import table


class Selected(msgspec.Struct, frozen=True):
    repository: str
    functions: int
    complete: int
    first_three: int
    share_selected: float
    share_ran: float


class Reviewed(msgspec.Struct, frozen=True):
    repository: str
    accepted: int
    falsely_broken: int
    undone: int
    broken: int
    doubtful: int
    other_use: int
    most_tokens: int


class Counted(msgspec.Struct, frozen=True):
    """How many of some cases each tool reported."""

    repository: str
    peer: str
    cases: int
    ours: int
    theirs: int


class Traced(msgspec.Struct, frozen=True):
    repository: str
    peer: str
    ours: int
    ours_ran: int
    theirs: int
    theirs_ran: int


class Deleted(msgspec.Struct, frozen=True):
    repository: str
    deleted: int
    status_before: int
    status_after: int


def selected(rows: Sequence[Selected]) -> Iterator[str]:
    return table(
        [
            *("Project", "Complete", "A file that ran it is in the first three"),
            *("Share of test files selected", "Share that ran it"),
        ],
        (
            [
                *(row.repository, f"{row.complete} of {row.functions}", str(row.first_three)),
                *(f"{row.share_selected:.2f}", f"{row.share_ran:.2f}"),
            ]
            for row in rows
        ),
    )


def reviewed(rows: Sequence[Reviewed]) -> Iterator[str]:
    return table(
        [
            *("Repository", 'Accepted commits with a false "broken"', "Undone calls", "Broken"),
            *("Doubtful", "Only among the other uses", "Not named", "Most tokens"),
        ],
        (
            [
                *(row.repository, f"{row.falsely_broken} of {row.accepted}"),
                *map(str, (row.undone, row.broken, row.doubtful, row.other_use)),
                str(row.undone - row.broken - row.doubtful - row.other_use),
                f"{row.most_tokens:,}",
            ]
            for row in rows
        ),
    )


def counted(rows: Sequence[Counted]) -> Iterator[str]:
    return table(
        ["Repository", "Dead", "Brevi finds", "The peer finds"],
        ([r.repository, str(r.cases), str(r.ours), f"{r.peer} {r.theirs}"] for r in rows),
    )


def traced(rows: Sequence[Traced]) -> Iterator[str]:
    return table(
        ["Repository", "Brevi's reports that ran", "The peer's reports that ran"],
        (
            [r.repository, f"{r.ours_ran} of {r.ours}", f"{r.peer} {r.theirs_ran} of {r.theirs}"]
            for r in rows
        ),
    )


def deleted(rows: Sequence[Deleted]) -> Iterator[str]:
    def outcome(status: int) -> str:
        return "fails" if status else "passes"

    return table(
        ["Repository", "Deleted", "The check before", "The check after"],
        (
            [r.repository, str(r.deleted), outcome(r.status_before), outcome(r.status_after)]
            for r in rows
        ),
    )


UNUSED: Final[tuple[tuple[str, str, type, Callable[[Any], Iterator[str]]], ...]] = (
    ("unused-traced", "Unused code that ran", Traced, traced),
    ("unused-delete", "Deleting the unused code", Deleted, deleted),
    ("unused-planted", "Planted dead code", Counted, counted),
    ("unused-history", "Dead code from history", Counted, counted),
)
"""Each experiment's name, title, row and table."""
