from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="Find what a symbol calls.")
@click.argument("symbol")
@graph_options.depth_option(1)
@graph_options.limit_option(50, "calls")
@graph_options.unresolved_option
@answers.json_option
def callees(
    symbol: str, depth: int | None, limit: int | None, unresolved: bool, as_json: bool
) -> None:
    """Find what SYMBOL calls or refers to in the project. Calls into libraries are left out.

    \b
    Example:
      brevi callees main --depth 2
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.callees(symbol, depth=depth, limit=limit, unresolved=unresolved)
    answers.tell(answer, render.callees, as_json)
