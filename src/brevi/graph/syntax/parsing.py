"""From bytes to a tree."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node, Parser

from brevi.graph.facts import Problem
from brevi.graph.syntax.dialect import Dialect


class Parsed(NamedTuple):
    """A tree, the bytes that it was made from, and what could not be read."""

    root: Node
    source: bytes
    problems: list[Problem]


def parse(dialect: Dialect, source: bytes) -> Parsed:
    """Parse UTF-8 text with LF line ends."""
    root = Parser(dialect.grammar).parse(source).root_node
    return Parsed(root, source, [Problem(1, "syntax error")] if root.has_error else [])
