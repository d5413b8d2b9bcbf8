from __future__ import annotations

import click

from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located
from brevi.cli.printing import print_bytes, warn
from brevi.errors import BreviError


@click.command(short_help="Print a compiler's answer for each call.")
@click.argument("folder", metavar="DIR")
@click.option("--language", help="By default that of most of the files.")
@click.option("--json", is_flag=True, expose_value=False, help="It always answers in JSON Lines.")
def oracle(folder: str, language: str | None) -> None:
    """Print a row for each call in DIR, with where the language's compiler says that it goes.
    The compiler must be on PATH. Exits with 1 if it is not, or fails.

    \b
    Example:
      brevi bench graph oracle . --language python
    """
    require("psutil")
    from brevi.bench.graph import keys, oracles
    from brevi.bench.graph.bench import Repository
    from brevi.bench.processes import RunError

    repository = Repository.at(located(folder), language)
    if repository.language not in (known := oracles.languages()):
        raise BreviError(f"no oracle for {repository.language}; there are {', '.join(known)}")
    try:
        print_bytes(keys.encode(oracles.ask(repository.language, repository.root)))
    except RunError as error:
        warn(f"{folder}: {error}")
        click.get_current_context().exit(1)
