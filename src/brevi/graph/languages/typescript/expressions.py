"""Lowers names, literals and casts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, Ref, Super, TupleOf
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.jsdoc import commented_type

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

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
        return inner[-1], first_part(inner[0])
    return inner[0], inner[1] if len(inner) > 1 else None


def uncast(node: Node) -> tuple[Node, list[Node]]:
    """An expression without its parentheses and casts, and the casts from the inside out."""
    casts: list[Node] = []
    while (node := bare(node)).type in _CASTS:
        casts.append(node)
        node = _sides(node)[0]
    return node, casts[::-1]


@handles("identifier", "shorthand_property_identifier")
def _identifier(ts: TypeScript, node: Node) -> Ref:
    return ts.read(node, ts.name(ts.text(node)))


def lower_path(ts: TypeScript, node: Node) -> Ref:
    """Lower a name or a dotted path without making a reference of any part of it."""
    if node.type not in _PATHS:
        return ts.receiver(node)
    children = node.named_children
    return ts.member(node, lower_path(ts, children[0]), ts.text(children[-1]))


@handles("type_query")
def _typeof(ts: TypeScript, node: Node) -> Ref:
    subject = node.named_children[-1]
    if subject.type == "instantiation_expression":
        subject = subject.named_children[0]
    return lower_path(ts, subject)


@handles(*_PATHS)
def _member(ts: TypeScript, node: Node) -> Ref:
    children = node.named_children
    name_node = children[-1]
    ref = ts.member(node, ts.receiver(children[0]), ts.text(name_node))
    return ts.read(name_node, ref)


@handles("this")
def _this(ts: TypeScript, node: Node) -> Ref:
    return ts.flow.get("this", ts.this)


@handles("super")
def _super(ts: TypeScript, node: Node) -> Ref:
    if not ts.klass:
        return NOTHING
    above = ts.ref(Super(ts.klass))
    return ts.ref(ClassOf(above)) if type(ts.nodes[ts.this]) is ClassOf else above


@handles("string")
def _string(ts: TypeScript, node: Node) -> Ref:
    if node.end_byte - node.start_byte > _LITERAL_LIMIT:
        return ts.builtin("String")
    return ts.literal("String", ts.text(node)[1:-1])


@handles("number")
def _number(ts: TypeScript, node: Node) -> Ref:
    text = ts.text(node)
    return ts.literal("Number", text) if len(text) == 1 else ts.builtin("Number")


@handles("true", "false")
def _boolean(ts: TypeScript, node: Node) -> Ref:
    return ts.literal("Boolean", node.type)


@handles("array")
def _array(ts: TypeScript, node: Node) -> Ref:
    nodes = parts(node)
    items = [ts.lower(item) for item in nodes]
    if 1 < len(items) <= _SAMPLE and all(item.type != "spread_element" for item in nodes):
        ref = ts.ref(TupleOf(tuple(items)))
    else:
        ref = ts.builtin("Array", ts.union(list(dict.fromkeys(items))[:_SAMPLE]))
    if not ts.contextual.isdisjoint(items):
        ts.contextual.add(ref)
        for position, item in enumerate(items):
            ts.expect(item, ts.operation(ops.UNPACK, ts.expected_type(ref), detail=str(position)))
    return ref


@handles("spread_element")
def _spread(ts: TypeScript, node: Node) -> Ref:
    return ts.operation(ops.ITERATE, ts.lower(node.named_children[-1]))


@handles("parenthesized_expression", "sequence_expression", "non_null_expression", "jsx_expression")
def _last(ts: TypeScript, node: Node) -> Ref:
    value = ts.last_value(node)
    return commented_type(ts, node.start_byte) or value


@handles(*_CASTS)
def _cast(ts: TypeScript, node: Node) -> Ref:
    inner, casts = uncast(node)
    return apply_casts(ts, ts.lower(inner), casts)


def apply_casts(ts: TypeScript, value: Ref, casts: list[Node]) -> Ref:
    for cast in casts:
        type_node = _sides(cast)[1]
        if type_node is not None and ts.text(type_node) != "const":
            stated = ts.lower(type_node)
            ts.expect(value, stated)
            if cast.type != "satisfies_expression":
                value = ts.ref(Annotated(stated, "cast"))
    return value


@handles("instantiation_expression")
def _instantiation(ts: TypeScript, node: Node) -> Ref:
    return ts.lower(node.named_children[0])


@handles("await_expression")
def _await(ts: TypeScript, node: Node) -> Ref:
    return ts.operation(ops.AWAIT, ts.lower(node.named_children[-1]))


@handles("subscript_expression")
def _subscript(ts: TypeScript, node: Node) -> Ref:
    container = ts.receiver(node.child_by_field_name("object"))
    return ts.operation(ops.INDEX, container, ts.lower(node.child_by_field_name("index")))
