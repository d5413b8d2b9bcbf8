"""What a switch or a change did to Brevi's edges, beside what was predicted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import msgspec

from brevi.bench.figures import table


class Tally(msgspec.Struct, frozen=True):
    """Distinct edges, or a change in them."""

    correct: int
    wrong: int

    def __sub__(self, other: Tally) -> Tally:
        return Tally(self.correct - other.correct, self.wrong - other.wrong)


class Change(msgspec.Struct, frozen=True):
    subject: str
    """The name of the switch or of the change."""
    language: str
    """Of the calling files."""
    repositories: list[str]
    before: Tally
    after: Tally
    predicted: Tally
    instrument: str
    predicted_at: str

    @property
    def measured(self) -> Tally:
        return self.after - self.before

    @property
    def miss(self) -> Tally:
        return self.measured - self.predicted


def lines(rows: Sequence[Change]) -> Iterator[str]:
    yield from table(
        [
            *("Change", "Calling language", "Repositories"),
            *("Correct before (distinct)", "Change", "Predicted", "Miss"),
            *("Wrong before (distinct)", "Change", "Predicted", "Miss"),
        ],
        map(_cells, rows),
    )
    for subject, date, instrument in dict.fromkeys(
        (row.subject, row.predicted_at, row.instrument) for row in rows
    ):
        yield from (f"The prediction for `{subject}`, recorded at {date}: {instrument}", "")


def _cells(row: Change) -> list[str]:
    changes = row.measured, row.predicted, row.miss
    return [
        *(row.subject, row.language, ", ".join(row.repositories)),
        *(f"{row.before.correct:,}", *(f"{each.correct:+,}" for each in changes)),
        *(f"{row.before.wrong:,}", *(f"{each.wrong:+,}" for each in changes)),
    ]
