from __future__ import annotations

from typing import Any

import click

from brevi.cli.answers import tell
from brevi.cli.commands.ignore.options import (
    explain_option,
    extra_option,
    print_notes,
    remove_extra_option,
    with_gitignore,
)
from brevi.ignore.api import Gitignore, Revision


@click.command(short_help="Write the rules into the project's .gitignore.")
@extra_option
@remove_extra_option
@explain_option
@with_gitignore
def apply(gitignore: Gitignore, as_json: bool, **options: Any) -> None:
    """Write the rules into one block at the top of the project's .gitignore. Your own lines stay
    below it and override it. The block remembers each extra rule.

    \b
    Example:
      brevi ignore apply --extra /scratch/
    """
    revision = gitignore.apply(**options)
    tell(revision, _in_words, as_json)
    if not as_json:
        print_notes(revision.notes)


def _in_words(revision: Revision) -> list[str]:
    return ["Wrote .gitignore." if revision.changed else ".gitignore is up to date."]
