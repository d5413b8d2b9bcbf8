"""Lowers operators, casts and assignments. Each operand gives the other its expected type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Operation, Ref
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift import chains, literals, ops, types
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile


@handles("as_expression")
def _cast(file: SwiftFile, node: Node) -> Ref:
    found = parts(node)
    if len(found) < 3:
        return file.descend(node)
    value, type_ = file.lower(found[0]), file.lower(found[-1])
    file.expect(value, type_)
    is_conditional = file.text(found[1]).endswith("?")
    return file.ref(Annotated(types.optional(file, type_) if is_conditional else type_, "cast"))


@handles("directly_assignable_expression")
def _assignable(file: SwiftFile, node: Node) -> Ref:
    return types.wrapped_type(file, node)


@handles("assignment")
def _assignment(file: SwiftFile, node: Node) -> None:
    last = node.child_by_field_name("target")
    target = file.lower(last)
    while last is not None and last.child_count:
        last = last.children[-1]
    if last is not None and last.type == "simple_identifier":
        file.recast(Role.WRITE, last)
    file.expect(file.lower(node.child_by_field_name("result")), target)


@handles("open_end_range_expression")
def _open_range(file: SwiftFile, node: Node) -> Ref:
    return file.builtin("Range", types.wrapped_type(file, node))


def lower(file: SwiftFile, kind: str, children: list[Node], outer: list[Node]) -> Ref:
    """Lower an operator. `outer` holds the suffixes that belong to its last operand."""
    earlier = [file.lower(each) for each in children[:-1] if each.is_named]
    if kind not in ("try_expression", "await_expression"):
        file.stated_result = (0, NOTHING)
    awaited = file.body.is_awaited
    file.body.is_awaited = awaited or kind == "await_expression"
    right = chains.chain(file, outer, children[-1])
    file.body.is_awaited = awaited
    left = earlier[0] if earlier else NOTHING
    if kind == "try_expression" and file.text(children[0]).endswith("?"):
        return file.propagate(file.operation(ops.OPTIONAL, right), [(right, "")])
    if kind in ("try_expression", "await_expression", "prefix_expression"):
        return right
    if kind == "ternary_expression":
        return literals.first_of(file, [earlier[-1] if earlier else NOTHING, right])
    if len(children) == 3 and left and right:
        written = children[1]
        called = file.operation(ops.OPERATOR, left, right, detail=file.text(written))
        file.mention(Role.IMPLICIT, called, written)
    if right not in file.contextual:
        file.expect(left, right)
    elif left not in file.contextual:
        file.expect(right, left)
    else:
        return literals.first_of(file, [left, right])
    if kind in chains.TESTS:
        return file.builtin("Bool")
    if kind == "nil_coalescing_expression":
        return file.ref(Operation(ops.COALESCE, (left, right)))
    if kind in ("range_expression", "open_start_range_expression"):
        return file.builtin("Range", left or right)
    function = file.text(children[1]) if len(children) == 3 else ""
    name = ops.INFIX if kind == "infix_expression" else ops.ARITHMETIC
    return file.ref(Operation(name, (left, right), function))
