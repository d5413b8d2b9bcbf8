"""The pure core: turns an output and a request into the shortened bytes.

There are two strategies. Unless the command is known to have failed, its output is an answer, and
loses only noise. A failure, or an answer that is still over the budget, is summarised by its shape.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Final

from brevi.output import answer, query
from brevi.output.layout import Shortened, lay_out
from brevi.output.lines import Lines
from brevi.output.marks import Mark, Request
from brevi.output.shapes import SHAPES, log

_ANSWERING_COMMANDS: Final = {
    1: r"(?:^|[|;&] *)(?:(?:git )?diff |(?:p?npm|yarn) (?:audit|outdated)\b|pip-audit\b)[^|;&]*$",
    2: r" -detailed-exitcode\b",
    3: r"\bsystemctl (?:--\S+ )*status\b[^|;&]*$",
}
"""For each status, the commands that use it to report a finding, such as a difference."""

_PIPED_TO_TAIL: Final = r"\|&? *g?tail\b[^|;&]*$"
_FAILED_VERDICT: Final = (
    r"^\W*(?:(?:Tests?|Test Files|Tests run|test result)\b.{0,80}?|(?:\d+ \w+, )*)"
    r"\b[1-9]\d* (?:failed|failing|failures?|errors?)\b"
    r"|^(?:FAILED \(|FAIL$|g?make(?:\[\d+\])?: \*\*\* |(?:\[\w+\] )?BUILD FAIL)"
    r"|^error: could not compile"
)
_VERDICT_LINES: Final = 12


def shape_of(lines: Lines, request: Request) -> str:
    return next(name for name, shape in SHAPES.items() if shape.fits(lines, request))


def marks_of(lines: Lines, request: Request, shape: str) -> Iterator[Mark]:
    return chain(SHAPES[shape].marks(lines, request), query.marks(lines, request))


def looks_failed(lines: Lines, request: Request, shape: str) -> bool:
    """Return whether the status is not 0 and the text reports a failure.

    Neither is enough alone: `npm outdated` answers with status 1, and a list of failed jobs is a
    successful answer.
    """
    answering = _ANSWERING_COMMANDS.get(request.exit_code or 0)
    if answering and re.search(answering, request.command):
        return False
    return request.exit_code != 0 and shape == "log" and log.reports_failure(lines)


def shorten(lines: Lines, request: Request, shape: str, archive_id: str) -> Shortened | None:
    """Return the shortened output, or None if it fits the budget and has nothing to lose."""
    has_failed = request.exit_code or _failed_behind_tail(lines, request)
    is_failure = has_failed and looks_failed(lines, request, shape)
    if is_failure or (selected := answer.select(lines, request, shape)) is None:
        return summarise(lines, request, shape, archive_id)

    marks = answer.whole(lines, selected, request)
    whole = lay_out(lines, marks, request._replace(budget=0), archive_id)
    if not request.budget or lines.original_size <= request.budget:
        return whole if len(whole.data) < lines.original_size else None
    if len(whole.data) <= request.budget:
        return whole

    marks = marks_of(lines, request, shape)
    if shape == "log" and not looks_failed(lines, request, shape):
        marks = chain(marks, answer.outline(selected))
    return lay_out(lines, marks, request, archive_id)


def _failed_behind_tail(lines: Lines, request: Request) -> bool:
    """`pytest | tail` has the status of `tail`, so only the verdict at the end tells a failure."""
    if not re.search(_PIPED_TO_TAIL, request.command):
        return False
    last = range(max(0, len(lines) - _VERDICT_LINES), len(lines))
    return any(re.search(_FAILED_VERDICT, lines[line][:200]) for line in last)


def summarise(lines: Lines, request: Request, shape: str, archive_id: str) -> Shortened:
    """Keep the evidence, and what the shape finds most telling."""
    return lay_out(lines, marks_of(lines, request, shape), request, archive_id)
