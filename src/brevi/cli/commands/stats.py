from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Final

import click

from brevi.agents import savings
from brevi.cli import answers

_COLUMNS: Final = ("shortened", "bytes before", "after", "recalled", "bytes saved", "~tokens")


@click.command(short_help="Show what Brevi has saved.")
@click.option("--days", metavar="N", type=click.IntRange(1), help="Only the last N days.")
@answers.json_option
def stats(days: int | None, as_json: bool) -> None:
    """Show the bytes and tokens saved in all projects, by source and by day, and how often
    `recall` was needed.

    \b
    Example:
      brevi stats --days 7
    """
    answers.tell(savings.stats(days=days), partial(_in_words, days=days), as_json)


def _in_words(answer: savings.Savings, days: int | None) -> Iterator[str]:
    if not answer.total.shortened:
        yield (
            f"Nothing has been shortened {'today' if days == 1 else f'in the last {days} days'}."
            if days
            else "Nothing has been shortened. `brevi install AGENT` sets up an agent."
        )
        return
    yield from _table("source", answer.by_source | {"total": answer.total})
    yield ""
    yield from _table("day", answer.by_day)
    yield ""
    yield (
        "Bytes are measured, and those that were recalled are taken off the saving. "
        f"Tokens are estimated, at {savings.BYTES_PER_TOKEN} bytes each."
    )


def _table(title: str, sums: Mapping[str, savings.Saving]) -> Iterator[str]:
    rows = [(title, *_COLUMNS), *((name, *_cells(saving)) for name, saving in sums.items())]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])


def _cells(saving: savings.Saving) -> tuple[str, ...]:
    return (
        *(f"{number:,}" for number in (saving.shortened, saving.bytes_before, saving.bytes_after)),
        f"{saving.recalled:,} ({saving.recalled / saving.shortened:.0%})",
        *(f"{number:,}" for number in (saving.bytes_saved, saving.tokens_saved)),
    )
