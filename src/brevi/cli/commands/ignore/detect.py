from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

import click

from brevi.cli.answers import nothing_found, tell
from brevi.cli.commands.ignore.options import with_gitignore
from brevi.ignore.api import Detected, Gitignore

_MOST_SHOWN: Final = 5


@click.command(short_help="List the project's languages and tools.")
@with_gitignore
def detect(gitignore: Gitignore, as_json: bool) -> None:
    """List the project's languages and tools, with their folders and the paths that show them.

    \b
    Example:
      brevi ignore detect
    """
    detected = gitignore.detect()
    tell(detected, _in_words, as_json)
    if not detected.findings:
        nothing_found()


def _in_words(detected: Detected) -> Iterator[str]:
    for finding in detected.findings:
        folders = _some([f"{folder or '.'}/" for folder in finding.folders])
        yield f"{finding.feature}{folders and ' in '}{folders}: {_some(finding.evidence)}"
    if not detected.findings:
        yield "Nothing is detected. The rules for secrets, editors and systems still apply."


def _some(paths: Sequence[str]) -> str:
    more = len(paths) - _MOST_SHOWN
    return ", ".join(paths[:_MOST_SHOWN]) + (f" and {more:,} more (--json)" if more > 0 else "")
