from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import click

from brevi.cli.answers import json_option, tell
from brevi.cli.graph_options import limit_option, open_graph
from brevi.graph import render
from brevi.graph.answers import Status
from brevi.graph.api import no_sources
from brevi.graph.queries.index import cut


@click.command(short_help="Say what is indexed, and name what is not.")
@limit_option(20, "files for each reason (JSON always has all)")
@json_option
def status(limit: int | None, as_json: bool) -> None:
    """Say what is indexed, name each file that was skipped or only partly read, and count the
    files that are not source by kind.

    \b
    Example:
      brevi status
    """
    with open_graph(as_json) as graph:
        answer = graph.status()
    tell(answer, lambda status: _in_words(status, limit), as_json)


def _in_words(status: Status, limit: int | None) -> Iterator[str]:
    if status.files:
        yield f"project: {status.root}"
        yield f"index: {status.database}"
        yield from render.totals(status)
    else:
        yield no_sources(status.root)
    if status.environment:
        folders, omitted = cut(list(status.environment), limit)
        rest = [f"and {omitted:,} more"] if omitted else []
        yield f"dependencies' types: {', '.join([*folders, *rest])}"
    if status.hidden_files:
        yield f"sparse checkout: it hides {render.counted(status.hidden_files, 'file')}"
    if status.unparsed:
        kinds, omitted = cut([f"{n:,} {kind}" for kind, n in status.unparsed.items()], limit)
        rest = [f"and {render.counted(omitted, 'other kind')}"] if omitted else []
        yield f"not parsed as code: {', '.join([*kinds, *rest])}"
    sections = defaultdict(list)
    for entry in status.skipped:
        sections[f"skipped, {entry.reason}:"].append(entry.path)
    for problem in status.problems:
        sections["problems:"].append(render.problem_line(problem))
    for heading, lines in sorted(sections.items()):
        shown, omitted = cut(lines, limit)
        yield heading
        yield from (f"  {line}" for line in (*shown, *render.omission(omitted)))
