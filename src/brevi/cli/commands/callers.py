from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="Find what calls a symbol.")
@click.argument("symbol")
@graph_options.depth_option(1)
@graph_options.limit_option(50, "calls")
@graph_options.unresolved_option
@answers.json_option
def callers(
    symbol: str, depth: int | None, limit: int | None, unresolved: bool, as_json: bool
) -> None:
    """Find what calls SYMBOL or refers to it, also through an interface or a base method.

    SYMBOL is a name, a qualified name such as Cart.add, or path:line.

    \b
    Example:
      brevi callers main
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.callers(symbol, depth=depth, limit=limit, unresolved=unresolved)
    answers.tell(answer, render.callers, as_json)
