from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.printing import warn


@click.command(short_help="Time a warm MCP answer against the command line.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--runs",
    type=click.IntRange(3),
    default=21,
    show_default=True,
    metavar="N",
    help="Time N turns after the warm-up.",
)
@click.option("--symbol", help="Ask about this one, not the most called.")
@json_option
@click.pass_context
def serving(
    context: click.Context, folder: str, runs: int, symbol: str | None, as_json: bool
) -> None:
    """Time `callers` through the SDK's client and as a process, in turns, in a scratch copy of DIR.

    Exits with 0 whether or not the target is met, and with 1 if a run fails or the answers differ.

    \b
    Example:
      brevi bench graph serving --runs 3 .
    """
    require("psutil")
    from brevi.bench.graph.serving import lines, measure
    from brevi.bench.processes import RunError

    try:
        tell(measure(context.obj / folder, runs=runs, symbol=symbol), lines, as_json)
    except RunError as error:
        warn(str(error))
        context.exit(1)
