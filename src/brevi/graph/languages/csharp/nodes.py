"""Reads the nodes of C#'s grammar, which puts preprocessor directives among any children."""

from __future__ import annotations

from tree_sitter import Node


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments and directives."""
    return [
        each
        for each in (node.named_children if node else ())
        if not each.is_extra and not each.type.startswith("preproc")
    ]


def operands(node: Node) -> list[Node]:
    """The same as `parts`, with `this` and `base`, which the grammar leaves unnamed."""
    return [
        each
        for each in node.children
        if (
            not each.is_extra and not each.type.startswith("preproc")
            if each.is_named
            else each.type in ("this", "base")
        )
    ]


def last_name(node: Node) -> Node:
    """The identifier that a qualified or generic name ends in."""
    node = node.child_by_field_name("name") or node
    return (node.named_child(0) or node) if node.type == "generic_name" else node
