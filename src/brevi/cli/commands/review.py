from __future__ import annotations

from functools import partial

import click

from brevi.cli import answers, graph_options
from brevi.graph.api import REVIEW_BUDGET
from brevi.graph.tasks.review import render


@click.command(short_help="Say what a change breaks, touches and needs tested.")
@click.option("--since", metavar="REF", help="Review the branch, from its merge base with REF.")
@graph_options.limit_option(100, "entries of each list")
@graph_options.budget_option(REVIEW_BUDGET)
@answers.json_option
def review(since: str | None, limit: int | None, budget: int | None, as_json: bool) -> None:
    """Compare the working tree with HEAD, and report the worst first.

    It lists what is now broken, the changed symbols with their other uses, the tests to run, and
    what the change left unused. It exits with 1 if something is broken.

    \b
    Example:
      brevi review
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.review(since=since, limit=limit)
    answers.tell(answer, partial(render.lines, budget=budget if limit else None), as_json)
    if answer.broken:
        raise click.exceptions.Exit(1)
