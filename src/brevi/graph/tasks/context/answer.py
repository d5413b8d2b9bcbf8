"""The records that `context` returns, and their text. The budget is measured on that text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brevi.graph.answers import Call, Symbol
from brevi.graph.render import counted


class Excerpt(NamedTuple):
    """A relevant symbol, with the part of its source that matches the task."""

    symbol: Symbol
    source: tuple[tuple[int, str], ...]
    """Each line with its number. It is empty if earlier excerpts have shown them all."""
    omitted_lines: int
    callers: tuple[Call, ...]
    omitted_callers: int
    tests: tuple[Call, ...]
    """The nearest uses in tests: of the symbol, or else of one of its callers."""
    omitted_tests: int


class Context(NamedTuple):
    files: tuple[str, ...]
    """Source files, the most likely first. Tests are excluded."""
    omitted_files: int
    """The number of other source files that hold a word of the task."""
    symbols: tuple[Excerpt, ...]
    omitted: int
    """The number of other matching symbols in `files`."""


def lines(answer: Context) -> Iterator[str]:
    yield from map(file_line, range(1, len(answer.files) + 1), answer.files)
    for excerpt in answer.symbols:
        yield from excerpt_lines(excerpt)
    yield from closing(answer.omitted_files, answer.omitted)


def file_line(rank: int, path: str) -> str:
    return f"{rank}. {path}"


def excerpt_lines(excerpt: Excerpt) -> Iterator[str]:
    symbol = excerpt.symbol
    yield ""
    yield f"{symbol.file}:{symbol.line}  {symbol.kind} {symbol.name}"
    expected = symbol.line if not excerpt.source else min(symbol.line, excerpt.source[0][0])
    for number, text in excerpt.source:
        if number != expected:
            yield f"[... lines {expected}-{number - 1}]"
        yield text
        expected = number + 1
    if not (excerpt.source or excerpt.omitted_lines):
        yield "[shown above]"
    elif expected <= symbol.end_line:
        yield f"[... lines {expected}-{symbol.end_line}]"
    yield from _uses("Callers", excerpt.callers, excerpt.omitted_callers)
    yield from _uses("Tests", excerpt.tests, excerpt.omitted_tests)


def closing(files: int, symbols: int) -> Iterator[str]:
    counts = [counted(n, noun) for n, noun in ((files, "file"), (symbols, "symbol")) if n]
    if counts:
        yield ""
        yield f"Left out: {' and '.join(counts)} of less weight (search and show give them)."


def _uses(title: str, calls: Sequence[Call], omitted: int) -> Iterator[str]:
    if calls:
        listed = ", ".join(f"{call.caller} ({call.file}:{call.line})" for call in calls)
        yield f"{title}: {listed}" + (f" and {omitted:,} more" if omitted else "")
