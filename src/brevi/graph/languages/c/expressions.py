"""Lowers C's expressions. A pointer or an array is treated as the value that it points to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Call, FreeName, Member, Ref
from brevi.graph.facts import Use
from brevi.graph.languages.c import names, ops
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.c.extract import CFile


def _lookup(file: CFile, text: str, position: int, *, is_called: bool = False) -> Ref:
    local = file.locals.get(text)
    if local is not None:
        return local
    if text in file.macros and (macro := file.own_macro(text, position)):
        return macro
    if text in file.inactive_functions:
        here = file.branch_at(position)
        for branch, index in reversed(file.inactive_functions[text]):
            if here.implies(branch):
                return file.declared(index)
    return file.loose_name(text, is_called=is_called)


@handles("identifier")
def _identifier(file: CFile, node: Node) -> Ref:
    text = file.text(node)
    local = file.locals.get(text)
    if local is not None:
        return local
    ref = _lookup(file, text, node.start_byte)
    file.site(Use.READ, ref, node)
    return ref


@handles("field_expression")
def _field(file: CFile, node: Node) -> Ref:
    inner = node.named_children
    return file.ref(Member(file.lower(inner[0]), file.text(inner[-1])))


@handles("subscript_expression", "assignment_expression", "binary_expression")
def _first(file: CFile, node: Node) -> Ref:
    first = NOTHING
    for part in node.named_children:
        value = file.lower(part)
        first = first or value
    return first if node.type != "binary_expression" else _operand(file, first)


def _operand(file: CFile, value: Ref) -> Ref:
    """Pointer arithmetic keeps the operand's type, but the result no longer names a variable."""
    return value if type(file.nodes[value]) is not FreeName else file.ref(Annotated(value))


@handles("parenthesized_expression", "pointer_expression", "update_expression", "comma_expression")
def _last(file: CFile, node: Node) -> Ref:
    last = NOTHING
    for part in node.named_children:
        last = file.lower(part) or last
    return last


@handles("conditional_expression")
def _conditional(file: CFile, node: Node) -> Ref:
    values = [file.lower(part) for part in parts(node)]
    return next(filter(None, values[1:]), NOTHING)


@handles("cast_expression", "compound_literal_expression")
def _cast(file: CFile, node: Node) -> Ref:
    type_ = file.lower(node.child_by_field_name("type"))
    file.lower(node.child_by_field_name("value"))
    if node.type == "compound_literal_expression":
        file.site(Use.LITERAL, type_, node)
    return file.ref(Annotated(type_, "cast"))


@handles("call_expression")
def _call(file: CFile, node: Node) -> Ref:
    function, arguments = node.named_children[0], node.named_children[-1]
    bare, is_element = function, False
    while bare.type in ("parenthesized_expression", "pointer_expression") and parts(bare):
        bare = parts(bare)[-1]
    name_node = bare
    while name_node.type == "subscript_expression":
        name_node, is_element = name_node.named_children[0], True
    if name_node.type == "field_expression":
        name_node = name_node.named_children[-1]
    name = file.text(name_node) if name_node.type.endswith("identifier") else ""
    if bare.type != "identifier" or name in file.locals:
        callee = file.lower(function)
    elif function.type == "identifier":
        callee = _lookup(file, name, bare.start_byte, is_called=True)
    else:
        callee = file.loose_name(names.unexpanded(name), is_called=True)
    if type(file.nodes[callee]) is Annotated or not callee:
        callee = file.operation(ops.POINTEE, callee)
    file.descend(arguments)
    ref = file.ref(Call(callee))
    if name and (callee or not is_element):
        file.site(Use.CALL, ref, name_node, name)
    return ref
