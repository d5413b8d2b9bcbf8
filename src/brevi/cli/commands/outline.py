from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import limit_option, open_graph
from brevi.graph import render


@click.command(short_help="List what a file declares.")
@click.argument("path")
@limit_option(200, "symbols")
@json_option
def outline(path: str, limit: int | None, as_json: bool) -> None:
    """List what the file PATH declares, with lines, signatures and doc lines.

    PATH starts at the project's root or at the working folder, or is the end of only one path.

    \b
    Example:
      brevi outline cli/app.py
    """
    with open_graph(as_json) as graph:
        answer = graph.outline(path, limit=limit)
    tell(answer, render.outline, as_json)
