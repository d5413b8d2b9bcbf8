from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="List the HTTP routes, or find the one that answers a request.")
@click.argument("text", required=False)
@graph_options.limit_option(200, "routes")
@answers.json_option
def routes(text: str | None, limit: int | None, as_json: bool) -> None:
    """List each HTTP route's method, whole path and handler.

    TEXT is a request such as "POST /items/7", or words of a path, a handler or a route's name.
    Other commands take a route as a symbol.

    \b
    Example:
      brevi routes
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.routes(text, limit=limit)
    answers.tell(answer, render.routes, as_json)
    if text and not answer.routes:
        answers.nothing_found()
