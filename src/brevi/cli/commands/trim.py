from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import click

from brevi.cli.answers import json_option
from brevi.cli.trim_io import trim_standard_input
from brevi.output.marks import DEFAULT_BUDGET
from brevi.output.settings import MODES

F = TypeVar("F", bound=Callable[..., None])

_OPTIONS: Final = (
    click.option("--query", metavar="TEXT", default="", help="Lift the lines that bear on TEXT."),
    click.option(
        "--budget",
        metavar="BYTES",
        type=int,
        help=f"Print at most BYTES; 0 is no cap.  [default: {DEFAULT_BUDGET}]",
    ),
    click.option(
        "--mode",
        metavar="|".join(MODES),
        help="Pass through, choose by rules, or ask a model.  [default: smart]",
    ),
    click.option(
        "--keep", metavar="REGEX", multiple=True, help="Protect the lines that match. Repeatable."
    ),
    click.option("--endpoint", metavar="URL", help="The OpenAI-compatible server for extract."),
    click.option("--model", metavar="NAME", help="The model for extract."),
    json_option,
)


def shortening_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command(short_help="Shorten standard input, and keep the evidence.")
@click.option("--command", metavar="TEXT", default="", help="What wrote it: a hint of its shape.")
@click.option("--exit-code", metavar="N", type=int, help="Its exit status. None counts as success.")
@shortening_options
@click.pass_obj
def trim(folder: Path, /, **options: Any) -> None:
    """Shorten the command output on standard input. Of a failure, the errors and summaries are kept
    word for word. Other output that fits the budget loses only progress, repetition and passing
    tests. Each gap is marked, and `brevi recall` returns the rest.

    \b
    Example:
      seq 9999 | brevi trim --keep '^42$'
    """
    trim_standard_input(folder, **options)
