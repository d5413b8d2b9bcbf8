from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="Find a type's subtypes or a method's overrides.")
@click.argument("symbol")
@graph_options.limit_option(100, "symbols")
@answers.json_option
def implementations(symbol: str, limit: int | None, as_json: bool) -> None:
    """Find what extends, implements or overrides SYMBOL, at every depth.

    \b
    Example:
      brevi implementations LazyGroup
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.implementations(symbol, limit=limit)
    answers.tell(answer, render.implementations, as_json)
