from __future__ import annotations

from collections.abc import Iterator

import click

from brevi.cli import wording
from brevi.cli.asking import json_option, open_graph, tell
from brevi.errors import NotFoundError
from brevi.graph.answers import Status
from brevi.graph.api import no_sources


@click.command(short_help="Build the index, or bring it up to date.")
@click.option("--full", is_flag=True, help="Start from nothing.")
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes, not every core."
)
@json_option
def index(full: bool, jobs: int | None, as_json: bool) -> None:
    """Build the index, or bring it up to date. Every query does this first.

    \b
    Example:
      brevi index --full --jobs 2
    """
    with open_graph(as_json, jobs) as graph:
        status = graph.index(full=full)
        if not status.files:
            hint = " (brevi status names what was skipped)" if status.skipped else ""
            raise NotFoundError(no_sources(status.root) + hint)
    tell(status, _in_words, as_json)


def _in_words(status: Status) -> Iterator[str]:
    work = ", ".join(f"{number:,} {deed}" for deed, number in status.synced.items() if number)
    yield f"{status.root}: {work or 'up to date'}"
    yield from wording.totals(status)
    if status.skipped or status.problems:
        problems = wording.counted(len(status.problems), "problem")
        yield f"{len(status.skipped):,} skipped, {problems} (brevi status names them)"
