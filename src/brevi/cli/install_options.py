"""The options and the text output that `install` and `uninstall` share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Final

import click

from brevi.agents.hooks.events import AGENTS
from brevi.cli.answers import json_option

if TYPE_CHECKING:
    from brevi.agents.installation.api import Installation

_DONE: Final = {"create": "Created", "update": "Updated", "delete": "Deleted"}
_MOST_LINES: Final = 12


def installation_options(command: Callable[..., None]) -> Callable[..., None]:
    for decorate in (
        click.pass_obj,
        json_option,
        click.option("--dry-run", is_flag=True, help="Show the changes, and make none."),
        click.option("--project", is_flag=True, help="Use this project's files, not the user's."),
        click.argument("agent", type=click.Choice(AGENTS), metavar="AGENT"),
    ):
        command = decorate(command)
    return command


def in_words(installation: Installation, *, unchanged: str) -> Iterator[str]:
    for path, action, diff in installation.changes:
        yield f"Would {action} {path}" if installation.dry_run else f"{_DONE[action]} {path}"
        shown = diff if installation.dry_run else diff[:_MOST_LINES]
        yield from (f"  {line}" for line in shown)
        if omitted := len(diff) - len(shown):
            yield f"  ... and {omitted:,} more lines"
    if not installation.changes:
        yield unchanged
    for note in installation.notes:
        yield from ("", *note.split("\n"))
