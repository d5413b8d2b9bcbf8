from __future__ import annotations

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located, lock_option


@click.command(short_help="Make checkouts of the pinned repositories.")
@click.argument("what", metavar="[WHAT]...", nargs=-1)
@click.option("--corpus", "folder", metavar="DIR", required=True, help="Outside any project.")
@click.option(
    "--mirrors",
    metavar="DIR",
    help="Fetch from OWNER/NAME, OWNER+NAME or NAME there, not from the remotes.",
)
@lock_option
@json_option
def fetch(
    what: tuple[str, ...], folder: str, mirrors: str | None, lock: str | None, as_json: bool
) -> None:
    """Check out each pin whose name, language or kind is among WHAT, by default all. A folder that
    is there already must be clean and at its pin: it is refused otherwise, and never changed.

    \b
    Example:
      brevi bench graph fetch cobra --corpus ../corpus
    """
    require("psutil")
    from brevi.bench.graph import corpus

    pins = corpus.select(corpus.read_lock(located(lock) if lock else corpus.LOCK), what)
    source = located(mirrors) if mirrors else None
    made = tuple(str(corpus.fetch(pin, located(folder), source)) for pin in pins)
    tell(made, iter, as_json)
