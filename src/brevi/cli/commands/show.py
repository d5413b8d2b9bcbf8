from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import limit_option, open_graph
from brevi.graph import render


@click.command(short_help="Print a symbol's source.")
@click.argument("symbol")
@limit_option(120, "lines")
@json_option
def show(symbol: str, limit: int | None, as_json: bool) -> None:
    """Print the source of SYMBOL, with its bases and what derives from it.

    \b
    Example:
      brevi show main
    """
    with open_graph(as_json) as graph:
        definitions = graph.show(symbol, limit=limit)
    tell(definitions, render.definitions, as_json)
