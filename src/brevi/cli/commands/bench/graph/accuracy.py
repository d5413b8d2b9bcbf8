from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import (
    experiment_options,
    keys_option,
    open_bench,
    publish,
)
from brevi.cli.printing import warn


@click.command(short_help="Grade each tool's calls against a compiler's.")
@experiment_options
@keys_option
@click.option("--min-precision", type=click.FloatRange(0, 1), default=0, help="A gate for Brevi.")
@click.option("--min-recall", type=click.FloatRange(0, 1), default=0, help="A gate for Brevi.")
def accuracy(min_precision: float, min_recall: float, **options: Any) -> None:
    """Build each repository's graph with each tool, in a copy, and grade its calls against the
    compiler's. Exits with 1 if a gate is missed, or if Brevi or the compiler fails.

    \b
    Example:
      brevi bench graph accuracy --arm brevi .
    """
    bench = open_bench(options)
    from brevi.bench.graph.accuracy import OURS, lines, measure, oversights, shortfalls

    results = measure(bench)
    publish(results, lines, options)
    faults = [
        *shortfalls(results.rows, min_precision, min_recall),
        *(str(gap) for gap in results.gaps if gap.arm in (OURS, "oracle")),
    ]
    for remark in (*oversights(results.rows), *faults):
        warn(remark)
    click.get_current_context().exit(bool(faults))
