from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import open_graph
from brevi.cli.printing import warn
from brevi.cli.progress import ProgressLine
from brevi.errors import BreviError, NotFoundError
from brevi.graph import render
from brevi.graph.answers import Status
from brevi.graph.api import Graph, no_sources


@click.command(short_help="Build the index, or bring it up to date.")
@click.option("--full", is_flag=True, help="Start from nothing.")
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes, not every core."
)
@click.option("--watch", is_flag=True, help="Keep running, and sync whenever a file changes.")
@click.option("--scheduler", metavar="ADDRESS", help="Build on the Dask cluster at ADDRESS.")
@click.option("--insecure", is_flag=True, help="Allow a scheduler off loopback without TLS.")
@json_option
def index(
    full: bool, jobs: int | None, watch: bool, scheduler: str | None, insecure: bool, as_json: bool
) -> None:
    """Build the index, or bring it up to date. Every query does this first.

    \b
    Example:
      brevi index --full --jobs 2
    """
    if insecure and scheduler is None:
        raise click.UsageError("--insecure needs --scheduler.")
    with _until_stopped() if watch else nullcontext():
        if full or scheduler is not None or not watch:
            _build(full, jobs, scheduler, insecure, as_json, may_be_empty=watch)
        if watch:
            _watch(jobs, as_json)


def _build(
    full: bool,
    jobs: int | None,
    scheduler: str | None,
    insecure: bool,
    as_json: bool,
    *,
    may_be_empty: bool,
) -> None:
    with open_graph(as_json, jobs) as graph, _dask_silenced() if scheduler else nullcontext():
        status = graph.index(full=full, scheduler=scheduler, insecure=insecure)
        if not (status.files or may_be_empty):
            hint = " (brevi status names what was skipped)" if status.skipped else ""
            raise NotFoundError(no_sources(status.root) + hint)
    tell(status, _in_words, as_json)


def _watch(jobs: int | None, as_json: bool) -> None:
    with closing(ProgressLine(sys.stderr)) as progress:
        graph = Graph(click.get_current_context().obj, jobs=jobs, progress=progress)
        for outcome in graph.watch():
            progress.close()
            if isinstance(outcome, BreviError):
                warn(f"{outcome}; still watching")
            else:
                tell(outcome, lambda status: [_headline(status)], as_json)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Treat Ctrl-C and SIGTERM as the normal end of watching, and exit with 0."""
    import signal

    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Silence Dask's tracebacks. Brevi recovers from those failures or reports them itself."""
    import logging
    import warnings

    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _headline(status: Status) -> str:
    work = ", ".join(f"{number:,} {deed}" for deed, number in status.synced.items() if number)
    return f"{status.root}: {work or 'up to date'}"


def _in_words(status: Status) -> Iterator[str]:
    yield _headline(status)
    yield from render.totals(status)
    if status.skipped or status.problems:
        problems = render.counted(len(status.problems), "problem")
        yield f"{len(status.skipped):,} skipped, {problems} (brevi status names them)"
