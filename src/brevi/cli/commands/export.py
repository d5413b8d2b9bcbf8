from __future__ import annotations

from typing import Literal

import click

from brevi.cli.graph_options import open_graph
from brevi.cli.printing import print_json_lines, print_text


@click.command(short_help="Print every resolved call.")
@click.option(
    "--format",
    "notation",
    type=click.Choice(["jsonl", "dot", "mermaid"]),
    default="jsonl",
    show_default=True,
    help="A row for each call, or a diagram.",
)
@click.option("--references", is_flag=True, help="A row for each use of each symbol.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
def export(notation: Literal["jsonl", "dot", "mermaid"], references: bool, as_json: bool) -> None:
    """Print every written call whose target is known, sorted.

    \b
    Example:
      brevi export --format mermaid
    """
    if (as_json or references) and notation != "jsonl":
        option = "--json" if as_json else "--references"
        raise click.UsageError(f"{option} does not go with --format {notation}.")
    with open_graph(as_json=False) as graph:
        if notation == "jsonl":
            rows = graph.references() if references else graph.export()
        else:
            diagram = graph.diagram(notation)
    if notation == "jsonl":
        print_json_lines(rows)
    else:
        print_text(diagram)
