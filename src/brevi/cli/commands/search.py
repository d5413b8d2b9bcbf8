from __future__ import annotations

import click

from brevi.cli.answers import json_option, nothing_found, tell
from brevi.cli.graph_options import limit_option, open_graph
from brevi.graph import render


@click.command(short_help="Find symbols by name or by doc line.")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@limit_option(20, "symbols")
@json_option
def search(words: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Find the symbols that have each word of TEXT in their name or their doc line.

    \b
    Example:
      brevi search main
    """
    with open_graph(as_json) as graph:
        matches = graph.search(" ".join(words), limit=limit)
    tell(matches, render.matches, as_json)
    if not matches.symbols:
        nothing_found()
