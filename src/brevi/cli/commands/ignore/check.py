from __future__ import annotations

import click

from brevi.cli.answers import tell
from brevi.cli.commands.ignore.options import keep_option, print_notes, with_gitignore
from brevi.ignore import messages
from brevi.ignore.api import Gitignore


@click.command(short_help="Check that the ignore files do what the generated rules do.")
@keep_option
@with_gitignore
def check(gitignore: Gitignore, keep: tuple[str, ...], as_json: bool) -> None:
    """Check that the project's ignore files ignore all that the generated rules do, in any
    spelling, and that the block exposes no file and hides no source. Exits with 1 if not.

    \b
    Example:
      brevi ignore check --keep .env
    """
    checked = gitignore.check(keep=keep)
    tell(checked, messages.check_lines, as_json)
    if not as_json:
        print_notes(checked.notes)
    if not checked.passed:
        raise click.exceptions.Exit(1)
