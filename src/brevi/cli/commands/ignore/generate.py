from __future__ import annotations

import click

from brevi.cli.commands.ignore.options import (
    explain_option,
    extra_option,
    print_file,
    print_notes,
    with_gitignore,
)
from brevi.cli.printing import print_json
from brevi.ignore.api import Gitignore


@click.command(short_help="Print a .gitignore for the project.")
@extra_option
@explain_option
@with_gitignore
def generate(gitignore: Gitignore, extra: tuple[str, ...], explain: bool, as_json: bool) -> None:
    """Print a .gitignore for the project. A note on standard error names each rule that was
    narrowed so as not to hide the project's files.

    \b
    Example:
      brevi ignore generate --explain --extra /scratch/
    """
    generated = gitignore.generate(extra=extra, explain=explain)
    if as_json:
        print_json(generated)
    else:
        print_file(generated.text)
        print_notes(generated.notes)
