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
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
def export(notation: Literal["jsonl", "dot", "mermaid"], as_json: bool) -> None:
    """Print every written call whose target is known, sorted.

    \b
    Example:
      brevi export --format mermaid
    """
    if as_json and notation != "jsonl":
        raise click.UsageError(f"--json does not go with --format {notation}.")
    with open_graph(as_json=False) as graph:
        answer = graph.export() if notation == "jsonl" else graph.diagram(notation)
    if isinstance(answer, str):
        print_text(answer)
    else:
        print_json_lines(answer)
