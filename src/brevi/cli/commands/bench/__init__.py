from __future__ import annotations

import click

from brevi.cli.commands.bench.affected import affected
from brevi.cli.commands.bench.context import context
from brevi.cli.commands.bench.corpus import corpus
from brevi.cli.commands.bench.graph import graph
from brevi.cli.commands.bench.ignore import ignore
from brevi.cli.commands.bench.output import output
from brevi.cli.commands.bench.skills import skills


@click.group(
    commands=[affected, context, corpus, graph, ignore, output, skills],
    short_help="Measure Brevi on your own repositories.",
)
def bench() -> None:
    """Measure Brevi on your own repositories. All but `ignore` need the extra `bench`.

    \b
    Example:
      brevi bench graph cost --no-peer .
    """
