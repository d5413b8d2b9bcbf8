from __future__ import annotations

from functools import partial

import click

from brevi.cli import answers, graph_options
from brevi.graph import render
from brevi.graph.uses import ROLE_NAMES


@click.command(short_help="Find every use of a symbol, and every place that may be one.")
@click.argument("symbol")
@click.option("--role", type=click.Choice(ROLE_NAMES[1:]), help="List only these uses.")
@click.option("--no-tests", is_flag=True, help="Leave out test code.")
@graph_options.limit_option(100, "uses, and N unsettled places")
@answers.json_option
def refs(symbol: str, role: str | None, no_tests: bool, limit: int | None, as_json: bool) -> None:
    """Find every use of SYMBOL, and every other place in a text file where its name may mean it.

    Comments, documents and other things of the same name are only counted. If nothing declares
    the name any more, it lists the places that still use it.

    \b
    Example:
      brevi refs main
    """
    with graph_options.open_graph(as_json) as graph:
        answer = graph.refs(symbol, role=role, tests=not no_tests, limit=limit)
    answers.tell(answer, partial(render.uses, asked=symbol), as_json)
    if not (answer.symbols or answer.unsettled):
        answers.nothing_found()
