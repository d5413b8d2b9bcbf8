from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import (
    experiment_options,
    keys_option,
    open_bench,
    publish,
)


@click.command(short_help="Run accuracy, spread and coverage on one set of builds.")
@experiment_options
@keys_option
@click.option(
    "--jobs",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="Build N indexes at a time.",
)
def run(jobs: int, **options: Any) -> None:
    """Build each repository once with each tool, for the experiments that only read the index.

    \b
    Example:
      brevi bench graph run --arm brevi .
    """
    bench = open_bench(options)
    from brevi.bench.graph import accuracy, coverage, spread

    bench.prepare(jobs)
    graded = accuracy.measure(bench)
    publish(graded, accuracy.lines, options)
    publish(spread.measure(graded), spread.lines, options)
    publish(coverage.measure(bench), coverage.lines, options)
