from __future__ import annotations

from typing import Any

import click

from brevi.cli.answers import json_option, nothing_found
from brevi.cli.printing import print_bytes, print_json, warn
from brevi.cli.trim_io import in_json
from brevi.output import api


@click.command(short_help="Print the original of a shortened output, or part of it.")
@click.argument("archive_id", metavar="ID")
@click.option("--lines", metavar="A-B", help="Only lines A to B. Also A, or A- to the end.")
@click.option("--grep", metavar="REGEX", help="Only the lines that match.")
@click.option("--chars", metavar="A-B", help="Only characters A to B of each line. Also A or A-.")
@click.option("--around", metavar="N", type=int, help="Only N characters on each side of a match.")
@click.option("-n", "--line-number", "numbered", is_flag=True, help="Number each line.")
@json_option
def recall(archive_id: str, as_json: bool, **options: Any) -> None:
    """Print, byte for byte, the output that `brevi trim` or `brevi run` shortened and named ID.

    For part of a long line, add --chars to --lines, or --around to --grep.
    Exits with 1 if ID is unknown or has expired, or if no line matches.

    \b
    Example:
      seq 9999 | brevi trim
      brevi recall 856e6cd2d82d --lines 40-42
    """
    data = api.recall(archive_id, **options)
    if as_json:
        print_json({"id": archive_id} | in_json(data))
    else:
        print_bytes(data)
    if options["grep"] is not None and not data:
        warn(f"no line matches {options['grep']}")
        nothing_found()
