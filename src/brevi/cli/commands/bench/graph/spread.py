from __future__ import annotations

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located, publish


@click.command(short_help="Give each language's range of precision and recall.")
@click.argument("folder", metavar="RESULTS")
@json_option
def spread(folder: str, as_json: bool) -> None:
    """Read accuracy.json in the folder RESULTS, and write spread.json beside it. A claim about a
    language needs a library, an application and a framework.

    \b
    Example:
      brevi bench graph spread ../results
    """
    require("psutil")
    from brevi.bench.graph.accuracy import Accuracy
    from brevi.bench.graph.results import load
    from brevi.bench.graph.spread import lines, measure

    accuracy = load(located(folder) / "accuracy.json", Accuracy)
    publish(measure(accuracy), lines, {"results": folder, "as_json": as_json})
