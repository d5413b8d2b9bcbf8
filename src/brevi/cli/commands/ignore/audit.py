from __future__ import annotations

from collections.abc import Iterator

import click

from brevi.cli.answers import tell
from brevi.cli.commands.ignore.options import keep_option, with_gitignore
from brevi.ignore.api import Audited, Gitignore
from brevi.ignore.messages import hiding_lines, waived_lines


@click.command(short_help="Find tracked secrets and build output, and rules that hide files.")
@keep_option
@with_gitignore
def audit(gitignore: Gitignore, keep: tuple[str, ...], as_json: bool) -> None:
    """Find tracked files that look like secrets or build output, and rules of the project's
    ignore files that hide tracked files. Exits with 1 if there are any.

    \b
    Example:
      brevi ignore audit
    """
    audited = gitignore.audit(keep=keep)
    tell(audited, _in_words, as_json)
    if not audited.passed:
        raise click.exceptions.Exit(1)


def _in_words(audited: Audited) -> Iterator[str]:
    for suspect in audited.suspects:
        count = f" ({suspect.files:,} files)" if suspect.files > 1 else ""
        yield f"{suspect.kind}  {suspect.path}{count} is tracked: {suspect.reason}"
    yield from hiding_lines(audited.hiding)
    yield from waived_lines(audited.waived)
    if audited.passed:
        other = "other " if audited.waived else ""
        yield f"No {other}tracked file looks like a secret or build output, and none is hidden."
