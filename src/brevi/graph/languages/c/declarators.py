"""Reads a declarator, such as `(*handlers[4])(int)`, from the outside in."""

from __future__ import annotations

from typing import Final, NamedTuple

from tree_sitter import Node

from brevi.graph.languages.lowering import parts

_NAMES: Final = frozenset({"identifier", "field_identifier", "type_identifier", "primitive_type"})


class Declarator(NamedTuple):
    name: Node | None
    calls: int
    """How many calls it takes to get the declaration's base type from it."""
    parameters: Node | None
    """Its parameter list, if it is a function and not a pointer to one."""
    is_bare: bool
    """Whether it is only a name."""


def read(node: Node | None) -> Declarator:
    calls, is_bare = 0, True
    parameters: Node | None = None
    while node is not None and (kind := node.type) not in _NAMES:
        if kind in ("parenthesized_declarator", "attributed_declarator"):
            inner = [each for each in parts(node) if each.type != "ms_call_modifier"]
            node = inner[0] if inner else None
            continue
        is_function = kind.endswith("function_declarator")
        parameters = node.child_by_field_name("parameters") if is_function else None
        calls, is_bare = calls + is_function, False
        node = node.child_by_field_name("declarator")
    return Declarator(None if node is None or node.is_missing else node, calls, parameters, is_bare)
