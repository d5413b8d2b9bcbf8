"""Prints a command's answer as text, or as JSON with `--json`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Final, NoReturn, TypeVar

import click

from brevi.cli.printing import print_json, print_lines

T = TypeVar("T")

json_option: Final = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")


def tell(answer: T, in_words: Callable[[T], Iterable[str]], as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        print_lines(in_words(answer))


def nothing_found() -> NoReturn:
    raise click.exceptions.Exit(1)
