from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph import render


@click.command(short_help="Find how one symbol comes to call another.")
@click.argument("start", metavar="FROM")
@click.argument("end", metavar="TO")
@graph_options.depth_option(0)
@graph_options.unresolved_option
@answers.json_option
def path(start: str, end: str, depth: int | None, unresolved: bool, as_json: bool) -> None:
    """Find a shortest chain of calls from the symbol FROM to the symbol TO.

    \b
    Example:
      brevi path main warn
    """
    with graph_options.open_graph(as_json) as graph:
        route = graph.path(start, end, depth=depth, unresolved=unresolved)
    answers.tell(route, render.route, as_json)
    if not route.calls:
        answers.nothing_found()
