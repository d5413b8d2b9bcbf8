from __future__ import annotations

from pathlib import Path

import click

from brevi.cli.answering import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.printing import warn


@click.command(short_help="Time builds, syncs and queries beside CodeGraph.")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True)
@click.option(
    "--runs",
    type=click.IntRange(3),
    default=3,
    show_default=True,
    metavar="N",
    help="Time N runs after the warm-up.",
)
@click.option("--codegraph", metavar="PATH", help="Run this CodeGraph, and install none.")
@click.option("--no-peer", is_flag=True, help="Leave CodeGraph out.")
@click.option(
    "--copies",
    type=click.IntRange(2),
    metavar="N",
    help="Instead, compare Brevi on a tree of N copies with Brevi on one.",
)
@json_option
@click.pass_context
def cost(
    context: click.Context,
    folders: tuple[str, ...],
    runs: int,
    codegraph: str | None,
    no_peer: bool,
    copies: int | None,
    as_json: bool,
) -> None:
    """Time a cold build, a sync after one edit and a query, in a scratch copy of each DIR.

    Brevi takes turns with CodeGraph, which npm installs into Brevi's cache on first use. Exits
    with 0 whether or not the targets are met, and with 1 if a run of Brevi fails.

    \b
    Example:
      brevi bench graph cost --no-peer .
    """
    if codegraph and (no_peer or copies):
        raise click.UsageError("--codegraph cannot be used with --no-peer or --copies.")
    require("psutil")
    from brevi.bench.graph import cost_report
    from brevi.bench.graph.cost import compare, scale
    from brevi.bench.processes import RunError

    start: Path = context.obj
    sources = [start / folder for folder in folders]
    try:
        if copies:
            scaling = scale(sources, runs=runs, copies=copies, progress=warn)
            tell(scaling, cost_report.scaling_lines, as_json)
        else:
            peer = start / codegraph if codegraph else None
            costs = compare(
                sources, runs=runs, with_peer=not no_peer, codegraph=peer, progress=warn
            )
            tell(costs, cost_report.comparison_lines, as_json)
    except RunError as error:
        warn(str(error))
        context.exit(1)
