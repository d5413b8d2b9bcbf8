"""Lowers object literals. `literals.py` describes how their keys become uses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Annotated, Literal, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.classes import lower_definition, lower_method
from brevi.graph.languages.typescript.literals import EXPECTED
from brevi.graph.languages.typescript.names import EXPORTS, LITERAL
from brevi.graph.languages.typescript.patterns import mention_key
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_MOST_TAGS: Final = 2
"""How many of a literal's strings are tried as the tag that selects one of a union's types."""


@handles("object")
def _object(ts: TypeScript, node: Node) -> Ref:
    index = ts.declare(Kind.OBJECT)
    declaration, ref = ts.declarations[index], ts.declared(index)
    members = declaration.members = {}
    is_exports = node.id == ts.interface.exported_literal
    declaration.modifiers = (EXPORTS,) if is_exports else (LITERAL,)
    outer = (ts.owner, ts.statement)
    ts.owner, ts.statement = index, None
    own = ts.receivers.get(node.id, ref) if ts.receivers else ref
    wanted = declaration.type = ts.slots.new()
    for item in node.named_children:
        kind = item.type
        if kind == "pair":
            key_node, *_, value_node = item.named_children
            key = ts.property_name(key_node)
            value = lower_definition(ts, Kind.METHOD, key_node, item, value_node, own)
            members[key] = value = value or ts.lower(value_node)
        elif kind == "method_definition":
            key_node = item.child_by_field_name("name") or item
            key = ts.property_name(key_node)
            this, ts.this = ts.this, own
            tokens = {child.type for child in item.children}
            value = lower_method(ts, members, key, item, tokens, contextual=True)
            ts.this = this
            ts.contextual.add(value)
        elif kind == "shorthand_property_identifier":
            key_node, key = item, ts.text(item)
            members[key] = ts.lower(item)
            if not is_exports:
                ts.mention(Role.WRITE, ts.ref(Member(wanted, key)), item)
            continue
        elif kind == "spread_element":
            declaration.bases = (ts.lower(item.named_children[-1]), *declaration.bases)
            ts.slots.fill(declaration.bases[0], wanted)
            continue
        else:
            ts.lower(item)
            continue
        member = ts.ref(Member(wanted, key))
        defined = ts.index_of(value)
        if defined and ts.declarations[defined].name == key:
            line, column = ts.declarations[defined].line, ts.declarations[defined].column
            ts.mention_by(Role.OVERRIDE, member, line, column, defined)
        elif is_exports:
            mention_key(ts, Role.IMPORT, ts.ref(Member(ref, key)), key_node)
        else:
            mention_key(ts, Role.WRITE, member, key_node)
        ts.slots.fill(value, member)
        if value in ts.contextual:
            ts.contextual.add(ref)
            ts.expect(value, ts.ref(Member(ts.expected_type(ref), key)))
    ts.owner, ts.statement = outer
    if members or declaration.bases:
        ts.slots.open[ref] = [_select_by_tags(ts, wanted, members)]
    return ref


def _select_by_tags(ts: TypeScript, wanted: Ref, members: dict[str, Ref]) -> Ref:
    """Narrow the expected type by a tag such as `kind: "circle"`. Returns the slot to fill."""
    tags = [key for key, value in members.items() if type(ts.nodes[value]) is Literal]
    if not tags:
        return wanted
    slot = narrowed = ts.slots.new()
    for key in tags[:_MOST_TAGS]:
        narrowed = ts.operation(ops.DISCRIMINATE, narrowed, members[key], detail=key)
    ts.nodes[wanted] = Annotated(narrowed, EXPECTED)
    return slot
