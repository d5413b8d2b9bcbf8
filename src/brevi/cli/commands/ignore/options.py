"""The options and output functions that the `ignore` commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, Final

import click

from brevi.cli.answers import json_option
from brevi.cli.printing import print_bytes, print_lines, warn
from brevi.errors import BreviError
from brevi.ignore.api import Gitignore
from brevi.ignore.core.block import encode_file
from brevi.ignore.core.path_list import parse_path_list
from brevi.ignore.core.patterns import lines_of

extra_option: Final = click.option(
    "--extra", "-e", metavar="PATTERN", multiple=True, help="Add this rule. May be repeated."
)
remove_extra_option: Final = click.option(
    "--remove-extra", metavar="PATTERN", multiple=True, help="Take this extra out of the block."
)
explain_option: Final = click.option(
    "--explain", is_flag=True, help="Put each rule's reason in a comment above it."
)
keep_option: Final = click.option(
    "--keep", metavar="PATTERN", multiple=True, help="Allow these paths in git. May be repeated."
)


def with_gitignore(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that choose the paths and the rules, and pass the `Gitignore` first."""

    @click.option(
        "--paths-from",
        metavar="FILE",
        help="The project's tracked paths, in place of a scan. - is standard input.",
    )
    @click.option("--templates", metavar="DIR", help="A checkout of github/gitignore to use.")
    @click.option("--rules-table", metavar="FILE", help="A table to use in place of the mined one.")
    @json_option
    @click.pass_obj
    @wraps(command)
    def run(
        folder: Path,
        /,
        paths_from: str | None,
        templates: str | None,
        rules_table: str | None,
        **others: Any,
    ) -> None:
        gitignore = Gitignore(
            folder,
            paths=None if paths_from is None else _read_paths(folder, paths_from),
            templates=folder / templates if templates else None,
            rules_table=folder / rules_table if rules_table else None,
        )
        command(gitignore, **others)

    return run


def print_file(text: str) -> None:
    """Write the exact bytes to a file or pipe. For a terminal, escape control characters."""
    if sys.stdout.isatty():
        print_lines(lines_of(text))
    else:
        print_bytes(encode_file(text))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        warn(note)


def _read_paths(folder: Path, name: str) -> list[str]:
    if name == "-":
        return parse_path_list(sys.stdin.buffer.read() if sys.stdin else b"", "standard input")
    try:
        return parse_path_list((folder / name).read_bytes(), name)
    except OSError as error:
        raise BreviError(f"{name}: {error.strerror}") from error
