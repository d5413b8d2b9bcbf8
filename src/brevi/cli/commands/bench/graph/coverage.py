from __future__ import annotations

from typing import Any

import click

from brevi.cli.commands.bench.graph.options import experiment_options, open_bench, publish


@click.command(short_help="Reproduce CodeGraph's cross-file coverage for each tool.")
@experiment_options
def coverage(**options: Any) -> None:
    """Give the share of files with a symbol that have a resolved edge from another file, or in
    either direction. It is not scored, since a wrong edge raises it too.

    \b
    Example:
      brevi bench graph coverage --arm brevi .
    """
    bench = open_bench(options)
    from brevi.bench.graph.coverage import lines, measure

    publish(measure(bench), lines, options)
