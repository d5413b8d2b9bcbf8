from __future__ import annotations

from pathlib import Path

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import results_option
from brevi.cli.printing import warn


@click.command(short_help="Time the MCP server from a saved edit to a fresh answer.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--runs",
    type=click.IntRange(3),
    default=11,
    show_default=True,
    metavar="N",
    help="Time N edits of each kind.",
)
@click.option(
    "--edits",
    type=click.IntRange(2),
    default=1000,
    show_default=True,
    metavar="N",
    help="Follow the server's memory over N edits.",
)
@click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="PYTHON",
    help="Compare with the Brevi that this interpreter has.",
)
@click.option("--no-peer", is_flag=True, help="Do not install or run CodeGraph.")
@click.option("--ask-first", is_flag=True, help="Ask for callers 5 s before editing a signature.")
@results_option
@json_option
@click.pass_context
def editing(
    context: click.Context,
    folder: str,
    runs: int,
    edits: int,
    baseline: Path | None,
    no_peer: bool,
    ask_first: bool,
    stored: str | None,
    as_json: bool,
) -> None:
    """Edit Python functions in a scratch copy of DIR, and time `callers` over MCP after each save.

    Exits with 0 whether or not the targets are met, and 1 if a run fails or an answer is stale.

    \b
    Example:
      brevi bench graph editing --runs 3 --edits 10 --no-peer .
    """
    require("psutil")
    from brevi.bench.graph.editing import lines, measure
    from brevi.bench.processes import RunError
    from brevi.bench.report.recorder import Recording, given

    recording = Recording(context.obj / stored) if stored else None
    source, python = context.obj / folder, baseline and context.obj / baseline
    try:
        result = measure(
            source, runs=runs, edits=edits, baseline=python, peer=not no_peer, asks_first=ask_first
        )
    except RunError as error:
        warn(str(error))
        context.exit(1)
    if recording:
        options = given(("--runs", str(runs)), ("--edits", str(edits)))
        options += given(("--baseline", str(baseline or "")))
        options += ["--no-peer"] * no_peer + ["--ask-first"] * ask_first
        recording.save("editing", ["graph", "editing", folder, *options], [result])
    tell(result, lines, as_json)
