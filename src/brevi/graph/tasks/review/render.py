"""A review in words, within a budget of tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from brevi.cost import cost_of_code
from brevi.graph.answers import Symbol
from brevi.graph.facts import Kind
from brevi.graph.render import clipped, counted
from brevi.graph.tasks.review.records import Breakage, ChangedSymbol, Review

_FIRST_ROWS: Final = 3
"""Each section gets this many rows before any but the broken places gets more."""
_PLACES: Final = {"signature": 6}
"""How many uses a changed symbol shows, by the kind of change. Any other shows `_FEW`."""
_FEW: Final = 2
_CLOSING_TOKENS: Final = 8


class _Section(NamedTuple):
    heading: str
    rows: list[str]
    """A row may have several lines."""
    omitted: int


def lines(review: Review, budget: int | None) -> Iterator[str]:
    if not review.files:
        yield "Nothing has changed."
        return
    sections = [each for each in _sections(review) if each.rows or not each.heading.endswith(":")]
    shown = _fitting(sections, budget)
    for section, count in zip(sections, shown, strict=True):
        yield section.heading
        yield from (line for row in section.rows[:count] for line in row.split("\n"))
        if more := len(section.rows) - count + section.omitted:
            yield f"... and {more:,} more"
    if any(count < len(each.rows) for each, count in zip(sections, shown, strict=True)):
        yield "A greater budget shows more."


def _fitting(sections: list[_Section], budget: int | None) -> list[int]:
    """Return how many rows of each section fit."""
    if budget is None:
        return [len(each.rows) for each in sections]
    left = budget - sum(cost_of_code(each.heading) + _CLOSING_TOKENS for each in sections)
    shown = [0] * len(sections)
    every = range(len(sections))
    # The broken places go first, then the first rows of each section, then the rest.
    turns = [(0, budget), *((n, _FIRST_ROWS) for n in every), *((n, budget) for n in every)]
    for number, most in turns:
        for row in sections[number].rows[shown[number] : most]:
            if cost_of_code(row) > left - _CLOSING_TOKENS:
                break
            left -= cost_of_code(row)
            shown[number] += 1
    return shown


def _sections(review: Review) -> Iterator[_Section]:
    def section(name: str, heading: str, rows: list[str]) -> _Section:
        return _Section(heading, rows, review.omitted.get(name, 0))

    def total(name: str) -> int:
        return len(getattr(review, name)) + review.omitted.get(name, 0)

    broken = f"Broken, {counted(total('broken'), 'place')}:"
    heading = broken if review.broken else "Nothing is known to be broken."
    yield section("broken", heading, _breakages(review.broken))
    yield section("doubtful", "May be broken:", _breakages(review.doubtful))
    changed = f"{counted(total('changed'), 'symbol')} changed in {counted(total('files'), 'file')}"
    heading = f"{changed}:" if review.changed else f"{changed}."
    yield section("changed", heading, list(map(_changed, review.changed)))
    tests = f"Tests to run, {total('tests'):,} of {review.test_files:,} files, nearest first:"
    none = "No test reaches the change." if review.test_files else "No test file was found."
    yield section("tests", tests if review.tests else none, list(review.tests))
    untested = list(map(_symbol, review.untested)) if review.test_files else []
    yield section("untested", "No test is known to reach:", untested)
    yield section("unused", "Left unused:", list(map(_symbol, review.unused)))


def _breakages(found: Sequence[Breakage]) -> list[str]:
    """A problem is stated once, for all its places."""
    rows = []
    for problem in dict.fromkeys(each.problem for each in found):
        for number, each in enumerate(each for each in found if each.problem == problem):
            lead = "" if number else f"{problem}\n"
            rows.append(f"{lead}  {each.file}:{each.line} {clipped(each.text)}")
    return rows


def _changed(each: ChangedSymbol) -> str:
    parts = [f"{_symbol(each.symbol)} [{each.change}]"]
    if each.uses:
        places = [f"{use.file}:{use.line}" for use in each.uses]
        total = counted(len(places) + each.uses_omitted, "other use")
        most = _PLACES.get(each.change, _FEW)
        parts.append(f"{total}: {_first(places, most, each.uses_omitted)}")
    if each.entry_points:
        names = list(dict.fromkeys(entry.name for entry in each.entry_points))
        parts.append(f"from {_first(names, _FEW, each.entry_points_omitted)}")
    return "; ".join(parts)


def _first(names: list[str], most: int, omitted: int) -> str:
    more = len(names[most:]) + omitted
    return ", ".join(names[:most]) + (f" +{more:,}" if more else "")


def _symbol(symbol: Symbol) -> str:
    is_file = symbol.kind == Kind.MODULE
    return symbol.file if is_file else f"{symbol.file}:{symbol.line} {symbol.name}"
