"""Binding the names in a pattern to the parts of the value that it matches."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Operation, Ref
from brevi.graph.languages.lowering import has_token, parts
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.types import Types

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPPERS: Final = ("ref_pattern", "mut_pattern", "reference_pattern")
_BORROWS: Final = (names.SHARED, names.EXCLUSIVE, names.OWNED)
_MAKER: Final = re.compile(rb"(?:format|vec)!|[A-Z]\w*+::(?:new|from|default)\Z")
_PUNCTUATION: Final = ("(", ")", "[", "]", ",")


class Patterns(Types):
    def match(self, value: Ref, pattern: Node) -> None:
        if self.depth >= self.ceiling:
            self.deeper(partial(self.match, value), pattern, None)
            return
        self.depth += 1
        kind = pattern.type
        if kind in ("identifier", "shorthand_field_identifier"):
            # A capital marks a constant or a variant, which binds nothing.
            if not (name := self.word(pattern))[:1].isupper():
                self.bind(name + names.VALUE, value)
        elif kind in _WRAPPERS:
            self.match(value, pattern.children[-1])
        elif kind in ("or_pattern", "captured_pattern"):
            for each in reversed(parts(pattern)):
                self.match(value, each)
        elif kind == "tuple_pattern":
            self._positions(value, NOTHING, pattern.children)
        elif kind == "tuple_struct_pattern":
            self._positions(value, self.reference(pattern.children[0]), pattern.children[1:])
        elif kind == "struct_pattern":
            self._fields(value, pattern)
        elif kind == "slice_pattern":
            element = self.operation("iterate", value)
            for each in parts(pattern):
                is_rest = each.type == "captured_pattern" and self.text(each).endswith("..")
                self.match(value if is_rest else element, each)
        self.depth -= 1

    def borrow_of(self, node: Node | None) -> str:
        """The kind of reference that a type or a value is, or that it is none, if that shows."""
        while node is not None and node.type == "parenthesized_expression":
            node = node.children[1]
        if node is None:
            return ""
        if node.type in ("identifier", "self"):
            key = self.word(node) + names.VALUE
            local = self.locals.get(key, NOTHING)
            marked = [each for each in _BORROWS if local and self.locals.get(each + key) == local]
            return marked[0] if marked else ""
        if node.type == "struct_expression" or self._makes(node):
            return names.OWNED
        if not node.child_count or node.children[0].type != "&":
            return ""
        return names.EXCLUSIVE if has_token(node, "mutable_specifier") else names.SHARED

    def _makes(self, node: Node) -> bool:
        if node.type not in ("call_expression", "macro_invocation"):
            return False
        end = node.children[-1].start_byte
        return _MAKER.match(self.source, node.start_byte, end) is not None

    def mark_borrowed(self, name: str, borrow: str) -> None:
        """Note how a local that was just bound is borrowed, for as long as it keeps its value."""
        key = name + names.VALUE
        for each in _BORROWS:
            if each == borrow or each + key in self.locals:
                self.bind(each + key, self.locals.get(key, NOTHING) if each == borrow else NOTHING)

    def _positions(self, value: Ref, shape: Ref, children: list[Node]) -> None:
        """Those after `..` count from the end."""
        items = [each for each in children if each.type not in _PUNCTUATION and not each.is_extra]
        if not shape and len(items) == 1 and len(children) == 3:
            self.match(value, items[0])
            return
        shift = 0
        for position, item in enumerate(items):
            if item.type == "remaining_field_pattern":
                shift = len(items)
            elif item.is_named:
                self.match(self._part(value, shape, str(position - shift)), item)

    def _fields(self, value: Ref, pattern: Node) -> None:
        shape = self.reference(pattern.children[0])
        for field in pattern.named_children:
            if field.type == "field_pattern" and (name := field.child_by_field_name("name")):
                self.match(self._part(value, shape, self.word(name)), field.children[-1])

    def _part(self, value: Ref, shape: Ref, field: str) -> Ref:
        return self.ref(Operation("destructure", (value, shape), field))
