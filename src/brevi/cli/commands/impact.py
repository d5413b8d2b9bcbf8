from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="Find what a change to a symbol can affect.")
@click.argument("symbol")
@graph_options.depth_option(3)
@graph_options.limit_option(50, "symbols")
@graph_options.unresolved_option
@answers.json_option
def impact(
    symbol: str, depth: int | None, limit: int | None, unresolved: bool, as_json: bool
) -> None:
    """Find what a change to SYMBOL can affect, nearest first, each with the chain to it.

    \b
    Example:
      brevi impact main
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.impact(symbol, depth=depth, limit=limit, unresolved=unresolved)
    answers.tell(answer, render.impact, as_json)
