from __future__ import annotations

from pathlib import Path

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import results_option
from brevi.cli.printing import warn


@click.command(short_help="Measure `context` on a repository's own commits.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--tasks",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    metavar="N",
    help="Take the N newest commits that changed one to ten source files.",
)
@click.option("--no-peer", is_flag=True, help="Leave CodeGraph out.")
@results_option
@json_option
@click.pass_context
def context(
    invocation: click.Context,
    folders: tuple[str, ...],
    tasks: int,
    no_peer: bool,
    stored: str | None,
    as_json: bool,
) -> None:
    """Give `context` the subjects of commits, and count their files among its first ten. Plain
    BM25 and `codegraph explore` get the same tasks. Exits with 1 if CodeGraph fails.

    \b
    Example:
      brevi bench context --no-peer --tasks 20 .
    """
    require("psutil")
    from brevi.bench.graph import context_recall
    from brevi.bench.graph.arms.codegraph import find_codegraph
    from brevi.bench.processes import RunError
    from brevi.bench.report.context import subjects
    from brevi.bench.report.recorder import Recording

    start: Path = invocation.obj
    recording = Recording(start / stored) if stored else None
    try:
        peer = None if no_peer else find_codegraph(None)
        findings = tuple(context_recall.measure(start / folder, tasks, peer) for folder in folders)
    except RunError as error:
        warn(f"CodeGraph: {error}")
        invocation.exit(1)
    if recording:
        options = ["--tasks", str(tasks), *["--no-peer"] * no_peer]
        recording.save("context-subjects", ["context", *options, *folders], subjects(findings))
    tell(findings, context_recall.lines, as_json)
