from __future__ import annotations

import sys

import click

from brevi.cli import answers, graph_options
from brevi.cli.printing import print_bytes, print_json, print_lines, warn
from brevi.graph import render


@click.command(short_help="Print a patch that renames a symbol everywhere.")
@click.argument("symbol")
@click.argument("name")
@graph_options.limit_option(100, "unsettled places")
@answers.json_option
def rename(symbol: str, name: str, limit: int | None, as_json: bool) -> None:
    """Print a patch for `git apply` that renames SYMBOL to NAME. No file is written.

    The places that may mean SYMBOL, and that the patch leaves alone, are listed on standard
    error. A NAME that is invalid, collides or would be captured is refused, with the place.

    \b
    Example:
      brevi rename main start
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.rename(symbol, name, limit=limit)
    if as_json:
        print_json(answer)
        return
    if sys.stdout.isatty():
        print_lines(answer.patch.replace("\r\n", "\n").removesuffix("\n").split("\n"))
    else:
        print_bytes(answer.patch.encode())
    summary, *details = render.renamed(answer)
    warn(summary, details)
