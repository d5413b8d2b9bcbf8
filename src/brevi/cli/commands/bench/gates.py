"""Shared by the benchmarks that have gates: overriding a bound, and the exit status."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Final, NoReturn, TypeVar

import click

from brevi.cli.answers import tell
from brevi.cli.printing import stop_writing

T = TypeVar("T")

results_option: Final = click.option(
    "--results", "stored", metavar="DIR", help="Also write the totals there, for `graph report`."
)


def read_bounds(gates: Iterable[str], highest: Mapping[str, float]) -> dict[str, float]:
    """Read each NAME=BOUND. `highest` has every gate, with 1 for those that bound a share."""
    bounds = {}
    for gate in gates:
        name, _, bound = gate.partition("=")
        if name not in highest:
            raise click.UsageError(f"{name!r} is not a gate; there are {', '.join(highest)}.")
        bounds[name] = -1.0
        with suppress(ValueError):
            bounds[name] = float(bound)
        if not (math.isfinite(bounds[name]) and 0 <= bounds[name] <= highest[name]):
            kind = "a share from 0 to 1" if highest[name] == 1 else "a number from 0 up"
            raise click.UsageError(f"The gate {name} needs {kind}, not {bound!r}.")
    return bounds


def conclude(
    results: T, in_words: Callable[[T], Iterable[str]], as_json: bool, passed: bool
) -> NoReturn:
    conclude_with(0 if passed else 1, results, in_words, as_json)


def conclude_with(
    status: int, results: T, in_words: Callable[[T], Iterable[str]], as_json: bool
) -> NoReturn:
    try:
        tell(results, in_words, as_json)
    except BrokenPipeError:
        # A closed pipe, as with `| head`, must not turn a failure into a success.
        stop_writing()
    raise click.exceptions.Exit(status)
