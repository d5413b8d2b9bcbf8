"""From bytes to a tree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node, Parser

from brevi.graph.facts import Problem
from brevi.graph.syntax.conflicts import settle
from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.draft import Draft
from brevi.graph.syntax.errors import errors
from brevi.graph.syntax.recovery import recover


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
    root = Parser(dialect.grammar).parse(source).root_node
    if not root.has_error:
        return Parsed(root, source, [])
    both_sides, our_side, places = settle(source)
    for version in dict.fromkeys((both_sides, our_side)):
        draft = Draft(version, dialect.lexicon)
        dialect.repair(draft)
        if draft.text != source or not source.endswith(b"\n"):
            root, text = _parse_draft(dialect, draft)
            if not root.has_error:
                return Parsed(root, text, _problems(source, places))
    places += recover(dialect, draft)
    root, text = _parse_draft(dialect, draft)
    places += [node.start_byte for node in errors(root)]
    return Parsed(root, text, _problems(source, places))


def _parse_draft(dialect: Dialect, draft: Draft) -> tuple[Node, bytes]:
    # A grammar may insist that the last line has its newline.
    text = draft.text + (b"" if draft.text.endswith(b"\n") else b"\n")
    root = Parser(dialect.grammar).parse(text).root_node
    # The tree keeps this very buffer, so `Node.text` shows the real names too.
    draft.reveal(text)
    return root, bytes(text[: len(draft.text)])


def _problems(source: bytes, places: Iterable[int]) -> list[Problem]:
    lines = []
    line, previous = 1, 0
    for place in sorted(min(place, len(source) - 1) for place in places):
        line += source.count(b"\n", previous, place)
        previous = place
        lines.append(line)
    return [Problem(line, "syntax error") for line in dict.fromkeys(lines)]
