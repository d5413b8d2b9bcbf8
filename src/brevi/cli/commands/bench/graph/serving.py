from __future__ import annotations

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import results_option
from brevi.cli.printing import print_json, print_lines, warn


@click.command(short_help="Time each question as a command, over MCP and in Python.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--runs",
    type=click.IntRange(3),
    default=5,
    show_default=True,
    metavar="N",
    help="Repeat each question up to N times.",
)
@click.option("--symbol", help="Ask about this one too.")
@results_option
@json_option
@click.pass_context
def serving(
    context: click.Context,
    folders: tuple[str, ...],
    runs: int,
    symbol: str | None,
    stored: str | None,
    as_json: bool,
) -> None:
    """Time each question as a command, through the MCP SDK's client and through the library, in a
    scratch copy of each DIR. Also time a cold build, a second checkout's index, and the commands
    that need no index, such as `trim`.

    Exits with 0 whether or not the targets are met, and with 1 if a run fails or answers differ.

    \b
    Example:
      brevi bench graph serving --runs 3 .
    """
    require("psutil")
    import msgspec

    from brevi.bench.graph import startup
    from brevi.bench.graph.serving import Row, lines, measure
    from brevi.bench.processes import RunError
    from brevi.bench.report.recorder import Recording, given

    recording = Recording(context.obj / stored) if stored else None
    try:
        rows: list[Row] = [
            measure(context.obj / folder, runs=runs, symbol=symbol) for folder in folders
        ]
        rows += startup.measure(runs)
    except RunError as error:
        warn(str(error))
        context.exit(1)
    if recording:
        options = given(("--runs", str(runs)), ("--symbol", symbol))
        recording.save("serving", ["graph", "serving", *folders, *options], rows)
    if as_json:
        print_json(msgspec.to_builtins(rows))
    else:
        print_lines(lines(rows))
