from __future__ import annotations

import click

from brevi.cli import answers, graph_options
from brevi.graph.tasks.unused import render


@click.command(short_help="List the code that nothing can reach.")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@graph_options.limit_option(100, "entries of each list")
@answers.json_option
def unused(paths: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """List what nothing reaches from an entry point, a test or a library's public surface.

    The whole project is read, and only what is in PATH is listed. Whatever may be used in a way
    that Brevi cannot follow is left out. Code that only tests use is shown apart.

    \b
    Example:
      brevi unused
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.unused(paths, limit=limit)
    answers.tell(answer, render.lines, as_json)
