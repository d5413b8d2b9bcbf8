"""Lowers destructuring patterns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Import, Member, Ref
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.typescript import ops
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript


def destructure(ts: TypeScript, pattern: Node, value: Ref) -> list[tuple[Node, Ref]]:
    """The names in a destructuring pattern, each with its part of the value."""
    kind = pattern.type
    if kind == "identifier":
        return [(pattern, value)]
    inner = parts(pattern)
    match kind:
        case "object_pattern":
            return [leaf for item in inner for leaf in _destructure_property(ts, item, value)]
        case "array_pattern":
            found: list[tuple[Node, Ref]] = []
            position = 0
            for item in pattern.children:
                position += item.type == ","
                if item.is_named and not item.is_extra:
                    part = ts.operation(ops.UNPACK, value, detail=str(position))
                    found += destructure(ts, item, value if item.type == "rest_pattern" else part)
            return found
        case "assignment_pattern":
            default = ts.lower(inner[-1])
            ts.slots.fill(default, value)
            return destructure(ts, inner[0], _or_default(ts, value, default))
        case "rest_pattern":
            return destructure(ts, inner[-1], value)
    return [(pattern, value)]


def _destructure_property(ts: TypeScript, item: Node, value: Ref) -> list[tuple[Node, Ref]]:
    if item.type == "rest_pattern":
        return destructure(ts, item, value)
    key = target = item
    default = NOTHING
    if item.type == "pair_pattern":
        key, target = item.named_children[0], item.named_children[-1]
    elif item.type == "object_assignment_pattern":
        key = target = item.named_children[0]
        default = ts.lower(item.named_children[-1])
    member = ts.ref(Member(value, ts.property_name(key)))
    mention_key(ts, Role.READ, member, key)
    if value and type(ts.nodes[value]) is not Import:
        ts.read(key, member)
    ts.slots.fill(default, member)
    return destructure(ts, target, _or_default(ts, member if value else NOTHING, default))


def _or_default(ts: TypeScript, value: Ref, default: Ref) -> Ref:
    """In TypeScript a default must fit the stated type, so it adds nothing to that."""
    return ts.union([value, default]) if value and default and ts.is_script else value or default


def mention_key(ts: TypeScript, role: int, member: Ref, key: Node) -> None:
    """Record the key of a literal or a pattern, unless it is computed or a number."""
    if "identifier" in key.type:
        ts.mention(role, member, key)
    elif key.type == "string" and key.named_child_count == 1:
        ts.mention(role, member, key.named_children[0])
