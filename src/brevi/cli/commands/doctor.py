from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from brevi.cli.answers import json_option, tell

if TYPE_CHECKING:
    from brevi.agents.doctor import Checkup


@click.command(short_help="Check the installation, the agents' hooks and the index.")
@json_option
@click.pass_obj
def doctor(folder: Path, as_json: bool) -> None:
    """Check the installation, each agent's hooks and server, and the index, and say how to fix
    each fault. Exits with 1 if there is one.

    \b
    Example:
      brevi doctor
    """
    from brevi.agents.doctor import doctor as check_up

    checkup = check_up(folder)
    tell(checkup, _in_words, as_json)
    if checkup.faults:
        raise click.exceptions.Exit(1)


def _in_words(checkup: Checkup) -> Iterator[str]:
    for subject, status, detail, fix in checkup.checks:
        yield f"{status.upper() if status == 'fault' else status:5} {subject}: {detail}"
        yield from (f"      {line}" for line in fix.splitlines())
    yield {0: "No faults.", 1: "1 fault."}.get(checkup.faults, f"{checkup.faults} faults.")
