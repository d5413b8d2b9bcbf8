"""Records the uses of Ruby's constants, symbols and instance variables.

Most other names are calls, whose sites are their uses already.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Ref
from brevi.graph.facts import Site, Use
from brevi.graph.languages.comments import comment_lines
from brevi.graph.languages.ruby import ops
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_PATH: Final = re.compile(rb"(?<![\w:#])(?:::)?[A-Z]\w*+(?:::[A-Z]\w*+)*+")
_TAGGED_TYPES: Final = re.compile(
    rb"@(?:param|return|raise|option|yieldparam|yieldreturn) +(?:\S+ +)?\[([^\]\n]{1,200})\]"
)


def constant(rb: Ruby, role: int, path: str, row: int, column: int, heading: int = 0) -> None:
    """Record each part of a path such as `Shop::Cart`. Only the last has the `role`."""
    start = 2 if path.startswith("::") else 0
    while (end := path.find("::", start)) >= 0:
        rb.mention_at(Role.READ, rb.constant_path(path[:end], heading), row, column + start)
        start = end + 2
    if role:
        rb.mention_at(role, rb.constant_path(path, heading), row, column + start)


def name_column(node: Node) -> int:
    """Where the name starts in a node, which may be a symbol or a string."""
    inner = node.named_children if node.type in ("string", "delimited_symbol") else []
    return (inner[0] if inner else node).start_point[1] + (node.type == "simple_symbol")


def method_symbol(rb: Ruby, node: Node, method: Ref, use: int = Use.NAME) -> None:
    """Record a symbol or a string that names a method. With `Use.READ`, it is a reference too."""
    if method:
        line = node.start_point[0] + 1
        rb.sites.append(Site(use, method, line, rb.caller, "", name_column(node), Role.STRING))


def variable(rb: Ruby, role: int, node: Node) -> None:
    """An instance variable is a use of the attribute that `attr_reader` or its like declares."""
    if node.type == "instance_variable":
        row, column = node.start_point
        attribute = rb.operation(ops.ATTRIBUTE, rb.context.this, detail=rb.text(node)[1:])
        rb.mention_at(role, attribute, row, column + 1, "field")
    else:
        rb.other(node)


def documented_types(rb: Ruby, node: Node) -> None:
    """Record the constants in the YARD tags above a definition."""
    begin, end = comment_lines(rb.written, node.start_byte, b"#")
    lines = rb.written[begin:end].split(b"\n") if rb.written.find(b"[", begin, end) >= 0 else []
    for row, line in enumerate(lines, node.start_point[0] - len(lines) + 1):
        if tag := _TAGGED_TYPES.search(line):
            for path in _PATH.finditer(line, *tag.span(1)):
                constant(rb, Role.TYPE, path[0].decode(), row, path.start())
