from __future__ import annotations

import click

from brevi.cli import answering, asking
from brevi.cli.printing import print_json, print_lines, warn
from brevi.graph.tasks.affected import wording


@click.command(short_help="List the test files that a change can reach.")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--since", metavar="REF", help="Take all that differs from this commit.")
@click.option("--why", is_flag=True, help="Show the chain from each test file to the change.")
@asking.budget_option()
@answering.json_option
def affected(
    files: tuple[str, ...], since: str | None, why: bool, budget: int | None, as_json: bool
) -> None:
    """List the test files that a change can reach, one a line, nearest first.

    The change is all of each FILE. With none, it is the functions in which the working tree differs
    from HEAD. What cannot be known is said on standard error, and selects every test that it could
    concern. The budget cuts only the chains of --why, never the list.

    \b
    Example:
      brevi affected . --why
    """
    with asking.open_graph(as_json) as graph:
        selection = graph.affected(files, since=since)
    for note in wording.notes(selection):
        warn(note)
    if as_json:
        print_json(selection)
    elif why:
        print_lines(wording.with_chains(selection, budget))
    else:
        print_lines(test.file for test in selection.tests)
    if not selection.tests:
        answering.nothing_found()
