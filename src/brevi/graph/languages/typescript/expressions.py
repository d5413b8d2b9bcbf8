"""Lowers names, literals and casts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    ClassOf,
    Import,
    Member,
    NamedType,
    Operation,
    Ref,
    Super,
    TupleOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.jsdoc import commented_type
from brevi.graph.languages.typescript.names import TYPE, USES_THIS
from brevi.graph.languages.typescript.types import (
    imported_module,
    lower_type_name,
    may_be_open,
    mention_keys,
)
from brevi.graph.uses import Role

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
    return _variable(ts, node, Role.READ)


def _variable(ts: TypeScript, node: Node, role: int) -> Ref:
    text = ts.text(node)
    ts.use_name(role, node, text)
    return ts.read_variable(node, text)


@handles("statement_identifier")
def _label(ts: TypeScript, node: Node) -> None:
    ts.other(node)


def lower_target(ts: TypeScript, node: Node) -> Ref:
    """Lower what an operator such as `+=` assigns to."""
    node = bare(node)
    if node.type == "identifier":
        return _variable(ts, node, Role.WRITE)
    return _member_in_role(ts, node, Role.WRITE) if node.type in _PATHS else ts.lower(node)


@handles("update_expression")
def _update(ts: TypeScript, node: Node) -> None:
    lower_target(ts, node.named_children[-1])


def lower_path(ts: TypeScript, node: Node, role: int = Role.READ) -> Ref:
    """Lower a name or a dotted path without making a reference of any part of it."""
    if node.type == "identifier":
        ts.use_name(role, node, ts.text(node))
        return ts.name(ts.text(node))
    if node.type not in _PATHS:
        return ts.lower(node)
    children = node.named_children
    name = ts.text(children[-1])
    if module := imported_module(ts, children[0]):
        return ts.mention(role, ts.ref(Import(module, name)), children[-1])
    receiver = lower_path(ts, children[0], Role.TYPE if role == Role.TYPE else Role.READ)
    ts.mention(role, ts.member_name(receiver, name), children[-1])
    return ts.member(node, receiver, name)


@handles("type_query")
def _typeof(ts: TypeScript, node: Node) -> Ref:
    subject = node.named_children[-1]
    if subject.type == "instantiation_expression":
        ts.lower(subject.named_children[-1])
        subject = subject.named_children[0]
    return lower_path(ts, subject, Role.TYPE)


@handles(*_PATHS)
def _member(ts: TypeScript, node: Node) -> Ref:
    return _member_in_role(ts, node, Role.READ)


def _member_in_role(ts: TypeScript, node: Node, role: int) -> Ref:
    children = node.named_children
    name_node = children[-1]
    name = ts.text(name_node)
    if name[:1].isupper() and (module := imported_module(ts, children[0])):
        # The grammar reads the type `import("module").Name` as an expression.
        ts.lower(children[0])
        named = ts.mention(Role.TYPE, ts.ref(Import(module, TYPE.key(name))), name_node)
        return ts.ref(NamedType(named))
    holder = _sides(children[0])[1] if children[0].type in _CASTS else None
    if holder is not None and holder.type == "nested_type_identifier":
        # The grammar reads `value as a.b.Name` as a member of `value as a.b`.
        value = ts.lower(_sides(children[0])[0])
        namespace = lower_type_name(ts, holder, Role.TYPE, is_type=False)
        named = ts.mention(Role.TYPE, ts.ref(Member(namespace, TYPE.key(name))), name_node)
        return _cast_to(ts, value, children[0], ts.ref(NamedType(named)))
    receiver = ts.receiver(children[0])
    ref, written = ts.member(node, receiver, name), ts.member_name(receiver, name)
    if role == Role.WRITE:
        mention_setter(ts, written, name_node)
    if ref == written:
        return ts.read(name_node, ref, role)
    ts.mention(role, written, name_node)
    return ts.read(name_node, ref)


def mention_setter(ts: TypeScript, member: Ref, name_node: Node) -> None:
    ts.mention(Role.IMPLICIT, ts.ref(Operation(ops.SETTER, (member,))), name_node)


@handles("this")
def _this(ts: TypeScript, node: Node) -> Ref:
    this = ts.nodes[ts.this]
    if type(this) is Operation and this.name == ops.THIS:
        function = ts.declarations[ts.index_of(this.operands[0])]
        function.modifiers += () if USES_THIS in function.modifiers else (USES_THIS,)
    elif ts.is_script and ts.declarations[ts.index_of(ts.this)].kind == Kind.OBJECT:
        return ts.flow.get("this") or ts.operation(ops.SELF, ts.this)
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
    slot = NOTHING
    for position, item in enumerate(items):
        if item in ts.slots.open:
            slot = slot or ts.slots.new()
            ts.slots.fill(item, ts.operation(ops.UNPACK, slot, detail=str(min(position, _SAMPLE))))
    if 1 < len(items) <= _SAMPLE and all(item.type != "spread_element" for item in nodes):
        ref = ts.ref(TupleOf(tuple(items)))
    else:
        distinct = tuple(dict.fromkeys(items))
        ref = ts.ref(Builtin("Array", (ts.union(distinct[:_SAMPLE]),), ts.new_container(distinct)))
    if slot:
        ts.slots.open[ref] = [slot]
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
    if stated := commented_type(ts, node.start_byte):
        ts.slots.fill(value, stated)
    return stated or value


@handles(*_CASTS)
def _cast(ts: TypeScript, node: Node) -> Ref:
    inner, casts = uncast(node)
    return apply_casts(ts, ts.lower(inner), casts)


def apply_casts(ts: TypeScript, value: Ref, casts: list[Node]) -> Ref:
    for cast in casts:
        type_node = _sides(cast)[1]
        if type_node is not None and ts.text(type_node) != "const":
            value = _cast_to(ts, value, cast, ts.lower(type_node))
    return value


def _cast_to(ts: TypeScript, value: Ref, cast: Node, stated: Ref) -> Ref:
    ts.expect(value, stated)
    if cast.type == "satisfies_expression":
        return value
    return ts.ref(Annotated(stated, "cast", value if may_be_open(ts, _sides(cast)[1]) else NOTHING))


@handles("instantiation_expression")
def _instantiation(ts: TypeScript, node: Node) -> Ref:
    return ts.lower_parts(node)[0]


@handles("await_expression")
def _await(ts: TypeScript, node: Node) -> Ref:
    return ts.operation(ops.AWAIT, ts.lower(node.named_children[-1]))


@handles("subscript_expression")
def _subscript(ts: TypeScript, node: Node) -> Ref:
    container = ts.receiver(node.child_by_field_name("object"))
    index = node.child_by_field_name("index")
    mention_keys(ts, container, index)
    return ts.operation(ops.INDEX, container, ts.lower(index))
