from __future__ import annotations

import click

from brevi.cli.answers import json_option
from brevi.cli.printing import print_json, print_lines
from brevi.output import api


@click.command(short_help="Delete all archived command output.")
@json_option
def purge(as_json: bool) -> None:
    """Delete the original of every shortened output, in all projects. The archive holds whatever
    commands printed, including secrets. `brevi recall` finds none of them afterwards.

    \b
    Example:
      brevi purge
    """
    count = api.purge()
    if as_json:
        print_json({"deleted": count})
    else:
        print_lines([f"Deleted {count:,} archived output{'' if count == 1 else 's'}."])
