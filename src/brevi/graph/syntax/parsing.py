"""Turns bytes into a tree, with repair and recovery if they are needed."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node, Parser

from brevi.graph.facts import Problem
from brevi.graph.syntax.bounded import Attempt, parse_bounded, unclosed_limit
from brevi.graph.syntax.conflicts import remove_markers
from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.errors import errors
from brevi.graph.syntax.lexicon import SPACES
from brevi.graph.syntax.recovery import recover

_MAX_ERRORS = 5000
"""A file with this many errors is left to tree-sitter's own recovery."""
_ERROR_ALLOWANCE = 1000
"""Lets the last parse get past the errors that recovery had no budget to fix."""


class Parsed(NamedTuple):
    """A tree, the text of its nodes, and what could not be read.

    `source` has the length and the newlines of the input. Read names from it, not from the
    input: on a line with a syntax error, code may have moved to make room for a bracket.
    """

    root: Node
    source: bytes
    problems: list[Problem]


def parse(dialect: Dialect, source: bytes) -> Parsed:
    """Parse UTF-8 text with LF line ends."""
    end = unclosed_limit(dialect.lexicon, source)
    if end is None:
        return _parse(dialect, source)
    parsed = _parse(dialect, source[:end] + source[end:].translate(SPACES))
    problems = {*parsed.problems, *_problems(source, [end])}
    return parsed._replace(problems=sorted(problems, key=lambda problem: problem.line))


def _parse(dialect: Dialect, source: bytes) -> Parsed:
    parser = Parser(dialect.grammar)
    attempt = parse_bounded(parser, source)
    if attempt.clean:
        return Parsed(attempt.root, source, [])
    both_sides, our_side, places = remove_markers(source)
    for version in dict.fromkeys((both_sides, our_side)):
        draft = Draft(version, dialect.lexicon)
        dialect.repair(draft)
        if draft.text != source or not source.endswith(b"\n"):
            attempt, text = _parse_draft(parser, draft, error_allowance=0)
            if attempt.clean:
                return Parsed(attempt.root, text, _problems(source, places))
    if len(list(islice(errors(attempt.root), _MAX_ERRORS))) < _MAX_ERRORS:
        places += recover(dialect, draft)
    elif draft.text == source and attempt.cut is None:
        places += [node.start_byte for node in islice(errors(attempt.root), _MAX_ERRORS)]
        return Parsed(attempt.root, source, _problems(source, places))
    attempt, text = _parse_draft(parser, draft, _ERROR_ALLOWANCE)
    places += [node.start_byte for node in islice(errors(attempt.root), _MAX_ERRORS)]
    if attempt.cut is not None:
        places.append(attempt.cut)
    return Parsed(attempt.root, text, _problems(source, places))


def _parse_draft(parser: Parser, draft: Draft, error_allowance: int) -> tuple[Attempt, bytes]:
    # A grammar may insist that the last line has its newline.
    text = draft.text + (b"" if draft.text.endswith(b"\n") else b"\n")
    attempt = parse_bounded(parser, text, error_allowance)
    # The tree keeps this very buffer, so `Node.text` shows the real names too.
    draft.reveal(text)
    return attempt, bytes(text[: len(draft.text)])


def _problems(source: bytes, places: Iterable[int]) -> list[Problem]:
    lines = []
    line, previous = 1, 0
    for place in sorted(min(place, len(source) - 1) for place in places):
        line += source.count(b"\n", previous, place)
        previous = place
        lines.append(line)
    return [Problem(line, "syntax error") for line in dict.fromkeys(lines)]
