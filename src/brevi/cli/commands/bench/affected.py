from __future__ import annotations

import os
import shutil
import sys

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import conclude
from brevi.cli.printing import warn


@click.command(short_help="Break functions, and see whether the failing tests are selected.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--functions",
    type=click.IntRange(1),
    default=30,
    show_default=True,
    metavar="N",
    help="Break N functions.",
)
@click.option("--seed", default=1, show_default=True, metavar="N", help="Choose them by this seed.")
@click.option("--python", metavar="PATH", help="Run pytest with this Python, not Brevi's own.")
@json_option
@click.pass_context
def affected(
    context: click.Context,
    folder: str,
    functions: int,
    seed: int,
    python: str | None,
    as_json: bool,
) -> None:
    """Break one function at a time in a scratch copy of DIR, and run all its tests.

    This runs DIR's code: with `go test` if it has a go.mod, else with pytest. Exits with 1 unless
    `brevi affected` selects at least 98% of the test files that fail.

    \b
    Example:
      brevi bench affected --functions 3 .
    """
    require("psutil")
    from brevi.bench.graph.affected_tests import measure, report

    # Do not resolve links: a virtual environment's Python is a link to the base interpreter.
    program = os.path.abspath(shutil.which(python) or python) if python else sys.executable
    source = context.obj / folder
    results = measure(source, functions=functions, seed=seed, python=program, progress=warn)
    conclude(results, report, as_json, results.verdict.is_met)
