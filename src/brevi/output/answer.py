"""Selects the lines of a command's answer: all but noise and exact repetition.

    Compiling till v0.1.0      noise, dropped
    retrying                   kept, with "2 more like this line"
    retrying                   dropped
    retrying                   dropped
    web-1  RUNNING             kept
    web-2  RUNNING             kept, because it differs in a name

Only consecutive copies of a line, or of a short block, are repetition. Equal lines that are apart
belong to different things, such as the same attribute of two resources.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from brevi.output import noise, query
from brevi.output.evidence import indentation
from brevi.output.lines import Lines
from brevi.output.marks import Keep, Mark, Rank, Repeats, Request
from brevi.output.regexes import lazy
from brevi.output.shapes.search import searched_for

_MOST_BUDGETS: Final = 10
"""An answer that is this many times the budget is better summarised than shown in part."""
_MOST_LINES: Final = 200_000
_LONGEST_BLOCK: Final = 8
_LEAST_SAVING: Final = 200
"""The characters that folding a repetition must save, to be worth two markers."""

_BELOW_ALL: Final = -10_000
"""This is lower than any score that the general reducer gives."""
_LOG_RECORD: Final = lazy(r"\d\d:\d\d:\d\d.{0,80}?\b(?:(?i:info|debug|trace)\b|HTTP/\d)")


def select(lines: Lines, request: Request, shape: str) -> dict[int, str] | None:
    """Return the lines that are not noise, by index, or None if they are far over the budget."""
    limit = request.budget * _MOST_BUDGETS
    if limit and len(lines) > max(_MOST_LINES, request.budget):
        return None
    # The other shapes quote text, and a search's matches were chosen by the user.
    has_noise = shape == "log" and not searched_for(request)
    answer: dict[int, str] = {}
    distinct: set[str] = set()
    size = 0
    for line, text in noise.content(lines) if has_noise else enumerate(lines):
        answer[line] = text
        if limit and text not in distinct:
            distinct.add(text)
            if (size := size + len(text)) > limit:
                return None
    return answer


def whole(lines: Lines, answer: Mapping[int, str], request: Request) -> Iterator[Mark]:
    """Mark all of an answer, with its repetitions folded."""
    wanted = {mark.line for mark in query.marks(lines, request) if isinstance(mark, Keep)}
    places, texts = list(answer), list(answer.values())
    at = 0
    while at < len(texts):
        length, times = _repetition(texts, at)
        for line in places[at : at + length]:
            yield Keep(Rank.EVIDENCE, 0, line)
            if times > 1:
                yield Repeats(line, times)
        wanted.difference_update(places[at : at + length * times])
        at += length * times
    if lines and len(lines) - 1 not in answer and lines[len(lines) - 1].strip():
        # Even if it is progress, the last line says how far the command got.
        wanted.add(len(lines) - 1)
    yield from (Keep(Rank.EVIDENCE, 0, line) for line in sorted(wanted))


def outline(answer: Mapping[int, str]) -> Iterator[Keep]:
    """Mark an answer that does not fit, to fill what its evidence leaves of the budget.

    The least indented lines come first, so a plan names each resource before any attribute. A
    server's routine records are left to the general reducer, which counts them.
    """
    seen: set[str] = set()
    for line, text in answer.items():
        if text.strip() and text not in seen and not _LOG_RECORD.search(text, 0, 200):
            seen.add(text)
            # A table's right-aligned numbers are no nesting.
            depth = 0 if text.lstrip()[0].isdigit() else indentation(text)
            yield Keep(Rank.CONTEXT, _BELOW_ALL - depth, line)


def _repetition(texts: Sequence[str], at: int) -> tuple[int, int]:
    """Return the length of the block that starts at `at`, and how many times in a row it occurs."""
    for length in range(1, min(_LONGEST_BLOCK, len(texts) - at - 1) + 1):
        if texts[at] != texts[at + length]:
            continue
        block, times = texts[at : at + length], 1
        while texts[at + times * length : at + (times + 1) * length] == block:
            times += 1
        if times > 2 and (times - 1) * sum(len(text) + 1 for text in block) >= _LEAST_SAVING:
            return length, times
    return 1, 1
