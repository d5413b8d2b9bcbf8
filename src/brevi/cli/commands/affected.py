from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import click

from brevi.cli import answers, graph_options
from brevi.cli.printing import print_json, print_lines, warn
from brevi.graph.conventions.commands import RUNNERS, Format
from brevi.graph.tasks.affected import render

_FAILED: Final = "--brevi-affected-failed"


class _FailsItsReader(click.Command):
    """On a failure, this prints an option that no test runner accepts.

    A shell ignores the status of `brevi affected | xargs -r pytest`'s first command, so with no
    output that pipe would pass, having run nothing.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _marking_failure(as_json="--json" in args):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _marking_failure(as_json=ctx.params["as_json"]):
            return super().invoke(ctx)


@contextmanager
def _marking_failure(*, as_json: bool) -> Iterator[None]:
    try:
        yield
    except (click.exceptions.Exit, BrokenPipeError):
        raise
    except BaseException:
        if not as_json and not sys.stdout.isatty():
            print_lines([_FAILED])
        raise


@click.command(cls=_FailsItsReader, short_help="List the test files that a change can reach.")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "--since", metavar="REF", help="Take all that differs from this commit, or a range: A...B."
)
@click.option(
    "--format",
    "runner",
    type=click.Choice(list(RUNNERS)),
    help="Print a shell command that runs the tests with this runner.",
)
@click.option("--why", is_flag=True, help="Show the chain from each test file to the change.")
@graph_options.budget_option()
@answers.json_option
def affected(
    files: tuple[str, ...],
    since: str | None,
    runner: Format | None,
    why: bool,
    budget: int | None,
    as_json: bool,
) -> None:
    """List the test files that a change can reach, one a line, nearest first.

    The change is all of each FILE. With none, it is the functions in which the working tree differs
    from HEAD. Standard error says what could not be followed. The budget cuts only the chains of
    --why, never the list.

    \b
    Example:
      brevi affected . --why
    """
    if runner and why:
        raise click.UsageError("--format and --why cannot be used together.")
    with graph_options.open_graph(as_json) as graph:
        selection = graph.affected(files, since=since, format=runner)
    for note in render.notes(selection):
        warn(note)
    if as_json:
        print_json(selection)
    elif runner:
        print_lines(render.command_line(selection))
    elif why:
        print_lines(render.with_chains(selection, budget))
    else:
        print_lines(test.file for test in selection.tests)
    if not (selection.commands if runner else selection.tests):
        answers.nothing_found()
