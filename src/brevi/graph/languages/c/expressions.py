"""Lowers C's expressions. A pointer or an array is treated as the value that it points to."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Call, FreeName, Member, Operation, Ref
from brevi.graph.facts import Use
from brevi.graph.languages.c import names, ops, types
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.c.directives import PreprocessedFile
    from brevi.graph.languages.c.extract import CFile

_TAKES_FIELD: Final = re.compile(
    rb"(?:\w{1,20}_)?(?:offsetof|container_of|CONTAINING_RECORD)\s*+\(.{0,200}?"
    rb"\b((?:struct|union)\s++)?(\w++)\s*+,\s*+\w++\s*+\)",
    re.DOTALL,
)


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
    if (local := file.locals.get(text)) is not None:
        if type(file.nodes[local]) is Operation:  # a function that the block declares
            return file.mention(Role.READ, local, node)
        return file.local(Role.READ, text, node)
    ref = _lookup(file, text, node.start_byte)
    file.site(Use.READ, ref, node, role=Role.READ)
    return ref


@handles("field_expression")
def _field(file: CFile, node: Node) -> Ref:
    return file.mention(Role.READ, _member(file, node), node.named_children[-1])


def _member(file: CFile, node: Node) -> Ref:
    inner = node.named_children
    return file.ref(Member(file.lower(inner[0]), file.text(inner[-1])))


def initialiser(file: CFile, value: Node | None, type_: Ref) -> None:
    """Lower a value for a variable or a member. A designator names a field of its type."""
    pending = [(value, type_)]
    while pending:
        node, wanted = pending.pop()
        if node is not None and node.type == "initializer_list":
            pending += [(each, wanted) for each in reversed(parts(node))]
        elif node is not None and node.type == "initializer_pair":
            for designator in node.children_by_field_name("designator"):
                name = child(designator, "field_identifier") or designator
                if name.type == "field_identifier":
                    wanted = file.mention(
                        Role.WRITE, file.ref(Member(wanted, file.text(name))), name
                    )
                else:
                    file.lower(designator)
            pending.append((node.child_by_field_name("value"), wanted))
        else:
            file.lower(node)


@handles("offsetof_expression")
def _offset(file: CFile, node: Node) -> None:
    type_, name = file.lower(node.child_by_field_name("type")), node.child_by_field_name("member")
    if name is not None:
        file.mention(Role.READ, file.ref(Member(type_, file.text(name))), name)


@handles("statement_identifier")
def _label(file: CFile, node: Node) -> None:
    file.other(node)


def mark_written(file: PreprocessedFile, target: Node) -> None:
    """Mark the variable or the field that an assignment has just lowered."""
    name = target.child_by_field_name("field") or target
    while (inner := name.child_by_field_name("name")) is not None:
        name = inner
    if name.type.endswith("identifier") and not (name == target and file.text(name) in file.locals):
        file.recast(Role.WRITE, name)


@handles("subscript_expression", "assignment_expression", "binary_expression")
def _first(file: CFile, node: Node) -> Ref:
    first = NOTHING
    is_assigned = node.type == "assignment_expression"
    for part in node.named_children:
        value = file.lower(part)
        if is_assigned:
            mark_written(file, part)
            is_assigned = False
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
        if node.type == "update_expression":
            mark_written(file, part)
    return last


@handles("conditional_expression")
def _conditional(file: CFile, node: Node) -> Ref:
    values = [file.lower(part) for part in parts(node)]
    return next(filter(None, values[1:]), NOTHING)


@handles("cast_expression", "compound_literal_expression")
def _cast(file: CFile, node: Node) -> Ref:
    type_ = file.lower(node.child_by_field_name("type"))
    initialiser(file, node.child_by_field_name("value"), type_)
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
    if function.type == "field_expression":
        callee = _member(file, function)
    elif bare.type != "identifier" or name in file.locals:
        callee = file.lower(function)
    elif function.type == "identifier":
        callee = _lookup(file, name, bare.start_byte, is_called=True)
    else:
        callee = file.loose_name(names.unexpanded(name), is_called=True)
    if type(file.nodes[callee]) is Annotated or not callee:
        callee = file.operation(ops.POINTEE, callee)
    _arguments(file, node, arguments)
    ref = file.ref(Call(callee))
    if name and (callee or not is_element):
        file.site(Use.CALL, ref, name_node, name)
    return ref


def _arguments(file: CFile, call: Node, listed: Node) -> None:
    """The last argument of `container_of(p, struct cart, link)` is a field of the one before."""
    found = _TAKES_FIELD.fullmatch(file.preprocessed.code, call.start_byte, call.end_byte)
    arguments = parts(listed) if found else listed.named_children
    field = arguments.pop() if found and arguments else None
    for each in arguments:
        file.lower(each)
    if found and field:
        name = found[2].decode()
        type_ = types.named(file, names.tag(name) if found[1] else name)
        file.mention(Role.READ, file.ref(Member(type_, file.text(field))), field)
