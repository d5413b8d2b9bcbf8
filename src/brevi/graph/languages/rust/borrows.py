"""Tracks whether a value is `&T`, `&mut T` or owned, where the source shows it.

Types do not record references. The borrow only breaks ties, as between the impls for `T` and `&T`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING
from brevi.graph.languages.lowering import has_token
from brevi.graph.languages.rust import names

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_BORROWS: Final = (names.SHARED, names.EXCLUSIVE, names.OWNED)
_CONSTRUCTOR: Final = re.compile(rb"(?:format|vec)!|[A-Z]\w*+::(?:new|from|default)\Z")


def borrow_of(file: RustFile, node: Node | None) -> str:
    """How a type or a value is borrowed, or "" if the source does not show it."""
    while node is not None and node.type == "parenthesized_expression":
        node = node.children[1]
    if node is None:
        return ""
    if node.type in ("identifier", "self"):
        key = names.VALUE.key(file.word(node))
        local = file.locals.get(key, NOTHING)
        marked = [each for each in _BORROWS if local and file.locals.get(each + key) == local]
        return marked[0] if marked else ""
    if node.type == "struct_expression" or _is_constructor(file, node):
        return names.OWNED
    if not node.child_count or node.children[0].type != "&":
        return ""
    return names.EXCLUSIVE if has_token(node, "mutable_specifier") else names.SHARED


def _is_constructor(file: RustFile, node: Node) -> bool:
    if node.type not in ("call_expression", "macro_invocation"):
        return False
    end = node.children[-1].start_byte
    return _CONSTRUCTOR.match(file.source, node.start_byte, end) is not None


def mark_borrowed(file: RustFile, name: str, borrow: str) -> None:
    """Record the borrow of a local that was just bound. It holds until the local is rebound."""
    key = names.VALUE.key(name)
    for each in _BORROWS:
        if each == borrow or each + key in file.locals:
            file.bind(each + key, file.locals.get(key, NOTHING) if each == borrow else NOTHING)
