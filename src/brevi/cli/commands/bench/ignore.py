from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import conclude_with, results_option
from brevi.cli.printing import warn
from brevi.errors import BreviError

F = TypeVar("F", bound=Callable[..., object])

_BAD_USAGE: Final = 64
"""EX_USAGE of sysexits.h, since 2 means a missed gate here."""


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _refusing(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _refusing(ctx):
            return super().invoke(ctx)


@contextmanager
def _refusing(context: click.Context) -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        warn(f"{error.format_message()} See `{context.command_path} --help`.")
        raise click.exceptions.Exit(_BAD_USAGE) from None
    except BrokenPipeError:
        raise
    except (BreviError, OSError) as error:
        warn(str(error))
        raise click.exceptions.Exit(_BAD_USAGE) from None


def _gate(name: str, metavar: str, meaning: str) -> Callable[[F], F]:
    bounds = click.FloatRange(0, 1 if metavar == "SHARE" else None)
    return click.option(name, type=bounds, metavar=metavar, callback=_finite, help=meaning)


def _finite(_context: click.Context, _option: click.Parameter, bound: float | None) -> float | None:
    if bound is not None and not math.isfinite(bound):
        raise click.BadParameter(f"{bound} is not a finite number.")
    return bound


@click.command(cls=_Command, short_help="Measure how well generated ignore files fit.")
@click.argument("corpus")
@click.option(
    "--repeats",
    type=click.IntRange(1, 100_000),
    default=20,
    show_default=True,
    metavar="N",
    help="Time each tree N times, shuffled anew for each.",
)
@click.option("--diff", is_flag=True, help="List the missing and the extra patterns.")
@click.option("--templates", metavar="DIR", help="Generate from a checkout of github/gitignore.")
@click.option("--rules-table", metavar="FILE", help="Generate with this mined table.")
@click.option(
    "--generic-from",
    metavar="DIR",
    help="The checkout of github/gitignore whose patterns count for coverage."
    " By default, the folder `templates` beside CORPUS.",
)
@click.option(
    "--peer-python",
    metavar="PATH",
    help="Also time occam-gitignore, which is installed for this Python interpreter.",
)
@_gate("--min-recall", "SHARE", "Exit with 2 if macro recall is lower.")
@_gate("--min-f1", "SHARE", "Exit with 3 if macro F1 is lower.")
@_gate("--max-p99-ms", "MS", "Exit with 4 if the p99 is higher.")
@_gate("--max-harmed", "N", "Exit with 5 if more repositories have a tracked file hidden.")
@_gate("--max-harmed-later", "N", "Exit with 6 if more have a later file hidden.")
@_gate("--min-coverage", "SHARE", "Exit with 7 if mean coverage is lower.")
@_gate("--max-median-rules", "N", "Exit with 8 if the median file has more rules.")
@results_option
@json_option
@click.pass_obj
def ignore(
    start: Path,
    /,
    corpus: str,
    repeats: int,
    diff: bool,
    templates: str | None,
    rules_table: str | None,
    generic_from: str | None,
    peer_python: str | None,
    stored: str | None,
    as_json: bool,
    **gates: float | None,
) -> None:
    """Score generated ignore files, and time detection plus generation. Needs no extra.

    CORPUS is a folder of *.json files, one JSON file, or JSON Lines, of cases with "name", "tree"
    and "expected". Patterns are compared as sets: build, /build, build/ and **/build/ are one,
    *.py[co] is two, and a broader pattern earns nothing for a narrower one.

    JSON Lines of real repositories, with "gitignore" and "earlier_tree" in place of "expected",
    are judged by git for hidden files and coverage. A file may be gzipped.

    Exits with 1 if a result is not deterministic, else with the lowest code of the gates missed.
    Bad usage or bad input is 64.

    \b
    Example:
      brevi bench ignore benchmarks/ignore --min-recall 0.85 --min-f1 0.5
    """
    from brevi.bench.ignore.measurement import measure
    from brevi.bench.ignore.report import report_lines
    from brevi.ignore.rule_files import load_rules

    def located(path: str | None) -> Path | None:
        return None if path is None else start / path

    recording = None
    if stored:
        require("psutil")
        from brevi.bench.report.ignore import rows
        from brevi.bench.report.recorder import Recording, given

        recording = Recording(start / stored)
    results = measure(
        start / corpus,
        load_rules(located(templates), located(rules_table)),
        repeats=repeats,
        bounds={name.replace("_", "-"): n for name, n in gates.items() if n is not None},
        generic_from=located(generic_from),
        peer_python=located(peer_python),
    )
    if recording:
        rules = given(("--templates", templates), ("--rules-table", rules_table))
        words = [(start / corpus).resolve().name.partition(".")[0], *rules[::2]]
        name = "-".join(dict.fromkeys(["ignore", *(word.lstrip("-") for word in words)]))
        arguments = ["ignore", corpus, *rules, *given(("--generic-from", generic_from))]
        recording.save(name, arguments, list(rows(results, " ".join(words))))
    conclude_with(results.status, results, partial(report_lines, with_diff=diff), as_json)
