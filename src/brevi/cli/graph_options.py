"""The options that the graph's commands share, and `open_graph`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Final, TypeVar

import click

from brevi.cli.answers import nothing_found
from brevi.cli.printing import print_json, warn
from brevi.cli.progress import ProgressLine
from brevi.errors import NotFoundError
from brevi.graph import render
from brevi.graph.answers import AmbiguousSymbolError, UnknownSymbolError
from brevi.graph.api import DEFAULT_BUDGET, Graph

F = TypeVar("F", bound=Callable[..., None])

unresolved_option: Final = click.option(
    "--unresolved", is_flag=True, help="List the unresolved calls that may belong in the answer."
)


def limit_option(default: int, noun: str) -> Callable[[F], F]:
    return _bound("--limit", default, f"Show at most N {noun}; 0 shows all.")


def depth_option(default: int) -> Callable[[F], F]:
    return _bound("--depth", default, "Follow at most N calls in a row; 0 follows all.")


def budget_option(default: int = DEFAULT_BUDGET) -> Callable[[F], F]:
    return _bound("--budget", default, "Answer in about N tokens at most; 0 is no bound.")


def _bound(name: str, default: int, description: str) -> Callable[[F], F]:
    def no_bound_if_zero(_context: click.Context, _option: click.Parameter, n: int) -> int | None:
        if n < 0:
            raise click.BadParameter("it cannot be negative.")
        return n or None

    return click.option(
        name,
        metavar="N",
        default=default,
        show_default=True,
        callback=no_bound_if_zero,
        help=description,
    )


@contextmanager
def open_graph(as_json: bool, jobs: int | None = None) -> Iterator[Graph]:
    """Show progress while the block runs, and suggestions if a symbol is unknown or ambiguous."""
    try:
        with closing(ProgressLine(sys.stderr)) as progress:
            yield Graph(click.get_current_context().obj, jobs=jobs, progress=progress)
    except NotFoundError as error:
        _report(error, as_json)
        nothing_found()


def _report(error: NotFoundError, as_json: bool) -> None:
    candidates = error.candidates if isinstance(error, AmbiguousSymbolError) else ()
    suggestions = error.suggestions if isinstance(error, UnknownSymbolError) else ()
    if as_json:
        print_json({"error": str(error), "candidates": candidates, "suggestions": suggestions})
    else:
        message, *details = render.not_found(error)
        warn(message, details)
