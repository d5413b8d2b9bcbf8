from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import experiment_options, located, open_bench, publish


@click.command(short_help="Grade each tool against the calls that tests really made.")
@experiment_options
@click.option(
    "--traces", metavar="DIR", required=True, help="Read each trace from NAME.jsonl.gz there."
)
def runtime(**options: Any) -> None:
    """Give the share of the calls that ran which each tool finds, and the share of its targets
    that ran. Unlike a compiler's key, a trace covers untyped code.

    \b
    Example:
      brevi bench graph runtime --arm brevi --traces ../traces .
    """
    if options["cache"]:
        raise click.UsageError("This experiment builds every index anew; leave out --cache.")
    bench = open_bench(options)
    from brevi.bench.graph.runtime import lines, measure

    publish(measure(bench, located(options["traces"])), lines, options)
