from __future__ import annotations

from collections.abc import Iterator

import click

from brevi.cli.answers import nothing_found, tell
from brevi.cli.commands.ignore.options import with_gitignore
from brevi.ignore.api import Explained, Gitignore, Verdict


@click.command(short_help="Say which rule ignores a path, and why.")
@click.argument("path")
@with_gitignore
def explain(gitignore: Gitignore, path: str, as_json: bool) -> None:
    """Say which rule decides PATH and why, in the project's ignore files and in the generated
    rules. PATH need not exist; end a folder with a slash. Exits with 1 if no rule matches.

    \b
    Example:
      brevi ignore explain .env
    """
    explained = gitignore.explain(path)
    tell(explained, _in_words, as_json)
    if not explained.present and not explained.generated:
        nothing_found()


def _in_words(explained: Explained) -> Iterator[str]:
    yield explained.path + (" is tracked, so no rule affects it in git" * explained.tracked)
    yield f"  present:    {_verdict(explained.present)}"
    yield f"  generated:  {_verdict(explained.generated)}"


def _verdict(verdict: Verdict | None) -> str:
    if verdict is None:
        return "no rule matches"
    place = f"{verdict.file}:{verdict.line}" if verdict.file else f"line {verdict.line}"
    reason = f" ({verdict.reason})" if verdict.reason else ""
    return f"{'ignored' if verdict.ignored else 'kept'} by {verdict.pattern} at {place}{reason}"
