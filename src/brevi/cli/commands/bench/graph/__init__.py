from __future__ import annotations

from typing import Final

import click

from brevi.cli.lazy import LazyGroup

_COMMANDS: Final = (
    *("pin", "fetch"),
    *("oracle", "accuracy", "dependencies", "names", "runtime", "audit", "coverage", "mutations"),
    *("cost", "serving", "editing", "spread", "compare", "run", "report"),
)


@click.group(cls=LazyGroup, package=__name__, names=_COMMANDS, short_help="Measure the call graph.")
def graph() -> None:
    """Measure the call graph against compilers and other tools.

    \b
    Example:
      brevi bench graph cost --no-peer .
    """
