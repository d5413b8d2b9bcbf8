"""Lowering the names, literals and casts of TypeScript and JavaScript."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    ClassOf,
    Declared,
    Ref,
    Super,
    This,
    TupleOf,
)
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.jsdoc import Comments

if TYPE_CHECKING:
    from tree_sitter import Node


_LITERAL_LIMIT: Final = 40
"""A longer string is not a key or a tag, so only its type is kept."""
_SAMPLE: Final = 16
"""How many different items of an array literal make up its item type."""
TRANSPARENT: Final = frozenset({"parenthesized_expression", "non_null_expression"})
_CASTS: Final = frozenset({"as_expression", "satisfies_expression", "type_assertion"})
_PATHS: Final = frozenset({"member_expression", "nested_identifier"})


def bare(node: Node) -> Node:
    """An expression without its parentheses and `!`."""
    while node.type in TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node


def _sides(cast: Node) -> tuple[Node, Node | None]:
    """The operand of a cast and its type, which `as const` does not have."""
    inner = parts(cast)
    if cast.type == "type_assertion":
        return inner[-1], next(iter(parts(inner[0])), None)
    return inner[0], inner[1] if len(inner) > 1 else None


def uncast(node: Node) -> tuple[Node, list[Node]]:
    """An expression without its parentheses and casts, and the casts from the inside out."""
    casts: list[Node] = []
    while (node := bare(node)).type in _CASTS:
        casts.append(node)
        node = _sides(node)[0]
    return node, casts[::-1]


class Expressions(Comments, ABC):
    this: Ref = NOTHING

    # Names and literals

    @handles("identifier", "shorthand_property_identifier")
    def _identifier(self, node: Node) -> Ref:
        return self.read(node, self.name(self.text(node)))

    def receiver(self, node: Node | None) -> Ref:
        """Lower something that is only looked into or called, which is no reference to it."""
        if node is not None and node.type == "identifier":
            return self.name(self.text(node))
        return self.lower(node)

    def mention(self, node: Node) -> Ref:
        """Lower a name or a dotted path without making a reference of any part of it."""
        if node.type not in _PATHS:
            return self.receiver(node)
        children = node.named_children
        return self.member(node, self.mention(children[0]), self.text(children[-1]))

    @handles("type_query")
    def _typeof(self, node: Node) -> Ref:
        subject = node.named_children[-1]
        if subject.type == "instantiation_expression":
            subject = subject.named_children[0]
        return self.mention(subject)

    @handles(*_PATHS)
    def _member(self, node: Node) -> Ref:
        children = node.named_children
        name_node = children[-1]
        ref = self.member(node, self.receiver(children[0]), self.text(name_node))
        return self.read(name_node, ref)

    def member(self, node: Node, receiver: Ref, name: str) -> Ref:
        if name == "constructor" and type(self.nodes[receiver]) is This:
            return self.ref(ClassOf(receiver))
        return super().member(node, receiver, name)

    def index_of(self, ref: Ref) -> int:
        """The declaration that an expression names, or 0."""
        node = self.nodes[ref]
        return node.declaration if type(node) is Declared else 0

    @handles("this")
    def _this(self, node: Node) -> Ref:
        return self.flow.get("this", self.this)

    @handles("super")
    def _super(self, node: Node) -> Ref:
        if not self.klass:
            return NOTHING
        above = self.ref(Super(self.klass))
        return self.ref(ClassOf(above)) if type(self.nodes[self.this]) is ClassOf else above

    @handles("string")
    def _string(self, node: Node) -> Ref:
        if node.end_byte - node.start_byte > _LITERAL_LIMIT:
            return self.builtin("String")
        return self.literal("String", self.text(node)[1:-1])

    @handles("number")
    def _number(self, node: Node) -> Ref:
        text = self.text(node)
        return self.literal("Number", text) if len(text) == 1 else self.builtin("Number")

    @handles("true", "false")
    def _boolean(self, node: Node) -> Ref:
        return self.literal("Boolean", node.type)

    @handles("null", "undefined")
    def _null(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles("regex")
    def _regex(self, node: Node) -> Ref:
        return self.builtin("RegExp")

    @handles("comment", "jsx_text", "jsx_closing_element", "string_fragment")
    def _ignored(self, node: Node) -> Ref:
        return NOTHING

    @handles("array")
    def _array(self, node: Node) -> Ref:
        nodes = parts(node)
        items = [self.lower(item) for item in nodes]
        if 1 < len(items) <= _SAMPLE and all(item.type != "spread_element" for item in nodes):
            ref = self.ref(TupleOf(tuple(items)))
        else:
            ref = self.builtin("Array", self.either(list(dict.fromkeys(items))[:_SAMPLE]))
        if not self.contextual.isdisjoint(items):
            self.contextual.add(ref)
            for position, item in enumerate(items):
                self.expect(
                    item, self.operation("unpack", self.expectation(ref), detail=str(position))
                )
        return ref

    def expectation(self, ref: Ref) -> Ref:
        """The type that will be expected of an expression, once its surroundings are read."""
        return self.operation("expected", ref)

    @handles("spread_element")
    def _spread(self, node: Node) -> Ref:
        return self.operation("iterate", self.lower(node.named_children[-1]))

    # Operators

    @handles(
        "parenthesized_expression", "sequence_expression", "non_null_expression", "jsx_expression"
    )
    def _last(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            if not child.is_extra:
                value = self.lower(child)
        return self.commented_type(node.start_byte) or value

    @handles(*_CASTS)
    def _cast(self, node: Node) -> Ref:
        inner, casts = uncast(node)
        return self.cast(self.lower(inner), casts)

    def cast(self, value: Ref, casts: list[Node]) -> Ref:
        for cast in casts:
            type_node = _sides(cast)[1]
            if type_node is not None and self.text(type_node) != "const":
                stated = self.lower(type_node)
                self.expect(value, stated)
                if cast.type != "satisfies_expression":
                    value = self.ref(Annotated(stated, "cast"))
        return value

    @handles("instantiation_expression")
    def _instantiation(self, node: Node) -> Ref:
        return self.lower(node.named_children[0])

    @handles("await_expression")
    def _await(self, node: Node) -> Ref:
        return self.operation("await", self.lower(node.named_children[-1]))

    @handles("subscript_expression")
    def _subscript(self, node: Node) -> Ref:
        container = self.receiver(node.child_by_field_name("object"))
        return self.operation("index", container, self.lower(node.child_by_field_name("index")))
