from __future__ import annotations

import sys

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import budget_option, open_graph
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.tasks.context import lines


@click.command(short_help="Find the files and symbols that matter to a task.")
@click.argument("words", metavar="TASK", nargs=-1, required=True)
@budget_option()
@json_option
def context(words: tuple[str, ...], budget: int | None, as_json: bool) -> None:
    """Find what to read for TASK: a sentence, an error or a stack trace, or - for standard input.

    Gives up to ten source files, the likeliest first, and then the best symbols in them, each
    with its source, callers and tests.

    \b
    Example:
      brevi context "where does main start"
    """
    task = " ".join(words)
    if task == "-":
        task = (normalise("", sys.stdin.buffer.read()) or b"").decode()
    with open_graph(as_json) as graph:
        answer = graph.context(task, budget=budget)
    tell(answer, lines, as_json)
