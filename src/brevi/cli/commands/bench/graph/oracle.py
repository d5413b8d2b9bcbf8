from __future__ import annotations

import click

from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located
from brevi.cli.printing import print_bytes, print_json, warn
from brevi.errors import BreviError


@click.command(short_help="Print a compiler's answer for each call.")
@click.argument("folder", metavar="DIR")
@click.option("--language", help="By default that of most of the files.")
@click.option("--against", metavar="KEY", help="Print only how far it agrees with this key.")
@click.option("--json", is_flag=True, expose_value=False, help="It always answers in JSON Lines.")
def oracle(folder: str, language: str | None, against: str | None) -> None:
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
    reference = keys.read_key(located(against)) if against else None
    if reference is not None and not any(site.status == "internal" for site in reference):
        raise BreviError(f"{against}: has no internal site to agree on")
    try:
        sites = oracles.ask(repository.language, repository.root)
    except RunError as error:
        warn(f"{folder}: {error}")
        click.get_current_context().exit(1)
    if reference is None:
        print_bytes(keys.encode(sites))
    else:
        agreed, internal = keys.agreement(reference, sites)
        print_json({"agreed": agreed, "internal": internal, "share": agreed / internal})
