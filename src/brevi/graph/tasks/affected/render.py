"""A selection in words, within a budget of tokens."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.cost import tokens
from brevi.graph.tasks.affected.records import SelectedFile, Selection

_DOUBTS = 10
_CLOSING_TOKENS = 30
"""Kept for the line that counts what is left out."""


def with_chains(selection: Selection, budget: int | None) -> Iterator[str]:
    """List every file, and under the nearest of them their chains, while those fit the budget."""
    spent = sum(tokens(test.file) + 1 for test in selection.tests) + _CLOSING_TOKENS
    omitted = 0
    for test in selection.tests:
        yield test.file
        chain = list(_chain(test))
        spent += sum(tokens(line) + 1 for line in chain)
        if budget is None or spent <= budget:
            yield from chain
        else:
            omitted += 1
    if omitted:
        yield f"... chains left out: {omitted:,} (a budget of 0 shows all)"


def command_line(selection: Selection) -> Iterator[str]:
    """Yield one line for a shell, which fails if any of the commands does."""
    if selection.commands:
        yield " && ".join(map(str, selection.commands))


def summary(selection: Selection, budget: int | None, *, why: bool = False) -> Iterator[str]:
    """All of the answer for a reader, not a runner: even the list of files is cut to fit."""
    lines = [*notes(selection), f"{len(selection.tests):,} of {selection.test_files:,} test files"]
    yield from lines
    if selection.commands:
        (line,) = command_line(selection)
        # A command that is cut would pass without running every test.
        fits = budget is None or sum(map(tokens, [*lines, line])) + _CLOSING_TOKENS <= budget
        yield line if fits else f"the command takes {tokens(line):,} tokens: raise `budget`"
        return
    spent = sum(tokens(line) + 1 for line in lines) + _CLOSING_TOKENS
    for shown, test in enumerate(selection.tests):
        lines = [test.file, *(_chain(test) if why else ())]
        spent += sum(tokens(line) + 1 for line in lines)
        if budget is not None and spent > budget:
            omitted = len(selection.tests) - shown
            yield f"... test files left out: {omitted:,} (`brevi affected` lists all)"
            return
        yield from lines


def notes(selection: Selection) -> Iterator[str]:
    """Say what is not known, and why an answer is empty."""
    if not selection.changed and not selection.doubts:
        yield "nothing has changed"
    elif not selection.test_files:
        yield "cannot know what to run: no test file was found"
    else:
        for doubt in selection.doubts[:_DOUBTS]:
            yield f"cannot follow {doubt.path}: {doubt.reason}"
        if omitted := len(selection.doubts[_DOUBTS:]):
            yield f"... and {omitted:,} more such doubts (--json lists all)"
        if others := selection.other_tests:
            yield f"test files that are another runner's: {len(others):,}, such as {others[0]}"
        if not selection.tests:
            yield "no test reaches the change"


def _chain(test: SelectedFile) -> Iterator[str]:
    if not test.chain:
        yield "  is not ruled out" if test.distance is None else "  has changed"
    for hop in test.chain:
        subject = "" if hop.symbol == hop.file else f"{hop.symbol} "
        yield f"  {hop.file}:{hop.line}  {subject}{hop.relation} {hop.target}"
