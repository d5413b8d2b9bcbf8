from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from brevi.atomic import write_output
from brevi.cli.answers import json_option
from brevi.cli.commands.ignore.options import print_file
from brevi.cli.printing import print_json, warn
from brevi.errors import BreviError
from brevi.ignore.core.mining import Thresholds
from brevi.ignore.corpus import Repository, read_corpus, read_stream
from brevi.ignore.mining import DEFAULTS, mined

F = TypeVar("F", bound=Callable[..., None])


def _threshold(name: str, metavar: str, meaning: str) -> Callable[[F], F]:
    default = getattr(DEFAULTS, name.replace("-", "_"))
    return click.option(
        f"--{name}", metavar=metavar, default=default, show_default=True, help=meaning
    )


@click.command(short_help="Learn a rules table from real repositories.")
@click.argument("corpus")
@_threshold("min-support", "SHARE", "Of the repositories with a feature, those that have the rule.")
@_threshold("min-repos", "N", "The same, as a number.")
@_threshold("min-lift", "RATIO", "A pair of features' support, over that of either alone.")
@_threshold("max-harm", "SHARE", "Those in which the rule may hide a tracked file.")
@_threshold("max-rules", "N", "For one feature, or one pair.")
@click.option("--templates", metavar="DIR", help="Leave out what this github/gitignore covers.")
@click.option("--output", "-o", metavar="FILE", help="Write the table here.")
@json_option
@click.pass_obj
def mine(
    folder: Path,
    /,
    corpus: str,
    templates: str | None,
    output: str | None,
    as_json: bool,
    **thresholds: Any,
) -> None:
    """Learn a table for --rules-table from what real repositories ignore and the templates do not.

    CORPUS is JSON Lines, gzipped or not; - is standard input. Each line has a repository's tracked
    paths, the lines of its .gitignore, and if you like its "name" and "commit".

    \b
    Example:
      echo '{"tree": ["go.mod"], "gitignore": ["*.trace"]}' | brevi ignore mine - --min-repos 1
    """
    checkout = folder / templates if templates else None
    table = mined(_read(folder, corpus), checkout, Thresholds(**thresholds))
    if output:
        _write(folder / output, table.text, folder / corpus)
    if as_json:
        print_json(table)
    elif not output:
        print_file(table.text)
    if not table.rules:
        warn("no rule clears the thresholds, so the table is empty")


def _read(folder: Path, corpus: str) -> Iterator[Repository]:
    if corpus != "-":
        return read_corpus(folder / corpus)
    stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
    return read_stream(io.BufferedReader(cast(io.RawIOBase, stream)), "standard input")


def _write(path: Path, text: str, corpus: Path) -> None:
    if os.path.exists(path) and os.path.exists(corpus) and path.samefile(corpus):
        raise BreviError(f"{path}: that is the corpus, which the table would replace")
    write_output(path, text.encode())
