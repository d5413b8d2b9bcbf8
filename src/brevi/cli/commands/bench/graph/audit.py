from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import (
    experiment_options,
    located,
    open_bench,
    publish,
)
from brevi.cli.printing import print_text


@click.command(short_help="Draw a sample to read from source, or score its verdicts.")
@experiment_options
@click.option("--verdicts", metavar="FILE", multiple=True, help="Score this filled-in sample.")
@click.option("--seed", default=1, show_default=True, metavar="N")
@click.option("--edges", type=click.IntRange(0), default=150, show_default=True, metavar="N")
@click.option("--sites", type=click.IntRange(0), default=0, metavar="N", help="Calls, for recall.")
def audit(verdicts: tuple[str, ...], seed: int, edges: int, sites: int, **options: Any) -> None:
    """Print a seeded, stratified sample of Brevi's edges with their source, as a table with tabs.
    Fill in each row's verdict and reason from the source, and a site's target. With --verdicts,
    turn such a table into precision and recall with their intervals.

    \b
    Example:
      brevi bench graph audit --edges 10 .
    """
    if options["results"] and not verdicts:
        raise click.UsageError("--results stores a score, so it needs --verdicts.")
    bench = open_bench(options | {"arms": ("brevi",)})
    from brevi.bench.graph.audit import draw, lines, measure

    if verdicts:
        publish(measure(bench, list(map(located, verdicts))), lines, options)
    else:
        print_text("".join(f"{row}\n" for row in draw(bench, seed, edges, sites)))
