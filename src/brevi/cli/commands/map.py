from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import budget_option, open_graph


@click.command(short_help="List the project's main symbols.")
@budget_option()
@json_option
def map(budget: int | None, as_json: bool) -> None:  # noqa: A001
    """List the project's most central symbols, by file, each with its line and signature.

    The most central file comes first, and (+N) counts the symbols of a file that are left out.
    Tests and examples come last.

    \b
    Example:
      brevi map --budget 1000
    """
    from brevi.graph.tasks.project_map import lines

    with open_graph(as_json) as graph:
        answer = graph.map(budget=budget)
    tell(answer, lines, as_json)
