from __future__ import annotations

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located
from brevi.cli.printing import print_json, print_lines, warn


@click.command(short_help="Measure what installed packages' types add and cost.")
@click.argument("folder", metavar="DIR")
@click.option("--language", help="By default that of most of the files.")
@json_option
def dependencies(folder: str, language: str | None, as_json: bool) -> None:
    """Index a copy of DIR without its installed packages' types, then with them on a cold and a
    warm cache. Grade each build against a compiler that sees the packages. Install them first, in
    DIR's node_modules or .venv. Exits with 1 if Brevi or the compiler fails.

    \b
    Example:
      brevi bench graph dependencies . --language python
    """
    require("psutil")
    from brevi.bench.graph import oracles
    from brevi.bench.graph.bench import Repository
    from brevi.bench.graph.dependencies import measure
    from brevi.bench.processes import RunError

    repository = Repository.at(located(folder), language)
    try:
        key = oracles.ask(repository.language, repository.root, installed=True)
        builds = list(measure(repository.root, repository.language, key))
    except RunError as error:
        warn(f"{folder}: {error}")
        click.get_current_context().exit(1)
    if as_json:
        print_json([build._asdict() for build in builds])
        return
    print_lines(
        f"{each.packages}: recall {each.recall:.3f}, precision {each.precision:.3f}, "
        f"{each.unresolved:,} unresolved calls, {each.cpu_seconds:.1f} s of CPU"
        for each in builds
    )
