from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.printing import warn
from brevi.errors import NotFoundError
from brevi.folders import find_root, user_state

if TYPE_CHECKING:
    from brevi.catalog.entries import Skill


@click.command(short_help="Build a private corpus from your agents' history.")
@click.argument("histories", metavar="[HISTORY]...", nargs=-1)
@click.option(
    "--out",
    metavar="DIR",
    help="A new folder, or an earlier corpus to replace. By default it is with Brevi's state.",
)
@click.option("--catalog", metavar="PATH", help="The skills, if not those that are installed.")
@click.option("--dry-run", is_flag=True, help="Only count, and write nothing.")
@json_option
@click.pass_obj
def corpus(
    start: Path,
    histories: tuple[str, ...],
    out: str | None,
    catalog: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Turn sessions of pi or Claude Code into cases for `bench skills` and `bench output`.

    HISTORY is a session file or a folder of them; by default, both agents' own folders. A query's
    labels are the skills that were loaded for it. An output's evidence is what the agent quoted
    from it next. Paths, addresses and secrets are replaced, which is not proof of anonymity. Only
    you can read the corpus, git ignores it, and nothing is sent anywhere.

    \b
    Example:
      brevi bench corpus --dry-run .
    """
    from brevi.bench.corpus.builder import CAUTION, Corpus
    from brevi.bench.corpus.redaction import load_salt
    from brevi.bench.corpus.sessions import usual_folders
    from brevi.catalog.loaders import installed_skills, read_skills

    def skills() -> tuple[Skill, ...]:
        if catalog:
            return read_skills(start / catalog, warn)
        return installed_skills(start, find_root(start), warn)

    sources = [start / history for history in histories] or usual_folders()
    if not sources:
        raise NotFoundError("found no history of pi or Claude Code; name its folder")
    built = Corpus(os.urandom(32) if dry_run else load_salt(user_state() / "bench-salt"), skills)
    for source in sources:
        built.add(source)
    counts, folder = built.counts, None
    is_empty = not (counts.queries or counts.outputs)
    if not (dry_run or is_empty):
        built.write(folder := start / out if out else user_state() / "bench-corpus")
        warn(CAUTION)
    tell({**counts._asdict(), "folder": folder and str(folder)}, _lines, as_json)
    if is_empty and not dry_run:
        raise NotFoundError("no skill was used and no output quoted, so nothing was written")


def _lines(summary: dict[str, object]) -> Iterator[str]:
    for name, value in summary.items():
        if value is not None:
            yield f"{name.replace('_', ' ')}: {value}"
