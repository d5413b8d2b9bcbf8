"""Finds the errors in a tree."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node


def errors(root: Node) -> Iterator[Node]:
    """The innermost nodes that have an error, in the order of the source."""
    stack = [root] if root.has_error else []
    while stack:
        node = stack.pop()
        inner = [child for child in node.children if child.has_error]
        if inner:
            stack += reversed(inner)
        else:
            yield node


def only_lacks_tokens(root: Node) -> bool:
    """Whether the only errors are missing punctuation, which the parser has assumed."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_error or (node.is_missing and node.is_named):
            return False
        stack += [child for child in node.children if child.has_error]
    return True
