from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located
from brevi.graph.languages import LANGUAGES


@click.command(short_help="Add a checkout to a lock file.")
@click.argument("folder", metavar="DIR")
@click.option("--language", type=click.Choice(LANGUAGES), required=True)
@click.option("--kind", type=click.Choice(["library", "application", "framework"]), required=True)
@click.option("--remote", metavar="URL", help="Where others get it; by default its origin.")
@click.option("--lock", metavar="FILE", default="corpus.lock", show_default=True)
@json_option
def pin(
    folder: str, language: str, kind: str, remote: str | None, lock: str, as_json: bool
) -> None:
    """Record the remote, the full commit and the number of files of the clean checkout DIR.

    \b
    Example:
      brevi bench graph pin . --language python --kind application
    """
    require("psutil")
    import msgspec

    from brevi.bench.graph import corpus
    from brevi.bench.graph.bench import Repository

    Repository.at(located(folder), language)  # refuses a folder with no file of the language
    pinned = msgspec.to_builtins(corpus.pin(located(folder), language, kind, remote, located(lock)))
    tell(pinned, lambda row: [f"{row['name']} {row['commit']} ({row['files']:,} files)"], as_json)
