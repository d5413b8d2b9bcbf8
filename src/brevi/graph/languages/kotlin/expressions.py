"""Lowers Kotlin's literals and operators."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Literal, Narrowed, Operation, Ref
from brevi.graph.languages.java.names import primitive
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.casts import (
    Cast,
    assume,
    casts_if,
    exit_guard,
    lower_assuming,
    narrow,
)
from brevi.graph.languages.kotlin.context import element_of, implicit_use, implied_call
from brevi.graph.languages.kotlin.types import type_in
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

_OPERATORS: Final = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_COMPOUND_ASSIGNMENTS: Final = {"+=": "plusAssign", "-=": "minusAssign"}
_UNARY: Final = {"-": "unaryMinus", "+": "unaryPlus", "!": "not", "++": "inc", "--": "dec"}
_COMPARISONS: Final = frozenset({"<", ">", "<=", ">="})
_BOOLEAN: Final = primitive("boolean")


@handles("this_expression")
def _this(file: Kotlin, node: Node) -> Ref:
    return file.locals.get(file.text(node), NOTHING)


@handles("super_expression")
def _super(file: Kotlin, node: Node) -> Ref:
    return type_in(file, node) or file.own_instance(is_super=True)


@handles("string_literal", "multiline_string_literal")
def _string(file: Kotlin, node: Node) -> Ref:
    if file.source.find(b"$", node.start_byte, node.end_byte) >= 0:
        for each in node.named_children:
            if each.type != "string_content":
                file.lower(each)
            else:
                file.unparsed.templates(each.start_byte, each.end_byte)
    return file.builtin("String")


@handles("number_literal", "float_literal", "character_literal")
def _primitive(file: Kotlin, node: Node) -> Ref:
    last = file.source[node.end_byte - 1]
    if node.type == "character_literal":
        return file.builtin(primitive("char"))
    if node.type == "float_literal":
        return file.builtin(primitive("float" if last in b"fF" else "double"))
    if last == ord("L"):
        return file.builtin(primitive("long"))
    return NOTHING if last in b"uU" else file.ref(Literal(primitive("int"), ""))


@handles(
    "parenthesized_expression", "annotated_expression", "labeled_expression", "unary_expression"
)
def _operand(file: Kotlin, node: Node) -> Ref:
    """The grammar reads `!a.b()` as `(!a).b()`. Treating `!a` as `a` makes that harmless."""
    children = parts(node)
    if len(children) == 2 and file.text(children[0]) in ("break@", "continue@"):
        return file.never()
    if not children:
        return NOTHING
    value = file.lower(children[-1])
    if (sign := node.child_by_field_name("operator")) and sign.type in _UNARY:
        if sign.type in ("++", "--"):
            _written(file, children[-1])
        implicit_use(file, sign, value, _UNARY[sign.type])
    return value


def _written(file: Kotlin, target: Node) -> None:
    if target.type in ("identifier", "navigation_expression"):
        file.recast(Role.WRITE, target.children[-1] if target.child_count else target)


@handles("in_expression")
def _in(file: Kotlin, node: Node) -> Ref:
    element, collection = file.lower(node.children[0]), file.lower(node.children[-1])
    implicit_use(file, node.children[1], collection, "contains", element)
    return file.builtin(_BOOLEAN)


@handles("spread_expression")
def _spread(file: Kotlin, node: Node) -> Ref:
    return element_of(file, _operand(file, node))


@handles("as_expression")
def _cast(file: Kotlin, node: Node) -> Ref:
    left = node.children[0]
    value, type_ = file.lower(left), file.lower(node.children[-1])
    file.expect(value, type_)
    if node.children[-2].type == "as":
        narrow(file, left, value, type_)
    return file.ref(Annotated(type_, "cast"))


@handles("range_expression")
def _range(file: Kotlin, node: Node) -> Ref:
    left, right = file.lower(node.children[0]), file.lower(node.children[-1])
    sign = node.children[1]
    implicit_use(file, sign, left, "rangeUntil" if sign.type == "..<" else "rangeTo", right)
    return implied_call(file, left, "rangeTo", right)


@handles("index_expression")
def _index(file: Kotlin, node: Node) -> Ref:
    container, *indexes = file.lower_parts(node)
    element = implied_call(file, container, "get", *indexes, place=node.children[-1])
    return file.ref(Annotated(element, "element"))


@handles("binary_expression")
def _binary(file: Kotlin, node: Node) -> Ref:
    first, second = node.children[0], node.children[-1]
    sign = node.child_by_field_name("operator") or node
    operator, left = sign.type, file.lower(first)
    if operator == "?:":
        return _elvis(file, left, first, second)
    if operator in ("&&", "||"):
        lower_assuming(file, casts_if(first, operator == "&&"), second)
        return file.builtin(_BOOLEAN)
    right = file.lower(second)
    if operator in _COMPARISONS:
        implicit_use(file, sign, left, "compareTo", right)
    if operator not in _OPERATORS:
        return file.builtin(_BOOLEAN)
    if left == file.builtin("String"):
        return left
    call = implied_call(file, left, _OPERATORS[operator], right, place=sign)
    return file.operation(ops.OPERATOR, call, left, right, detail=operator)


def _elvis(file: Kotlin, left: Ref, first: Node, second: Node) -> Ref:
    right = lower_assuming(file, [], second)
    guard = exit_guard(file, second, right)
    if guard is None:
        return file.common([left, right], ops.ELVIS)
    if first.type == "as_expression":
        assume(file, [Cast(first.children[0], first.children[-1])], guard)
    if not guard or left in file.contextual:
        return left
    return file.operation(ops.GUARDED, left, guard, file.ref(Operation(ops.ELVIS, (left, right))))


@handles("assignment")
def _assignment(file: Kotlin, node: Node) -> Ref:
    left, right = node.children[0], node.children[-1]
    sign = node.child_by_field_name("operator") or node
    if left.type == "index_expression" and sign.type == "=":
        container, *rest = *file.lower_parts(left), file.lower(right)
        implied_call(file, container, "set", *rest, place=sign)
        return file.unit()
    target = file.lower(left)
    _written(file, left)
    value = file.lower(right)
    if sign.type[0] in _OPERATORS:
        implicit_use(file, sign, target, _OPERATORS[sign.type[0]], value)
    if sign.type in _COMPOUND_ASSIGNMENTS:
        implied_call(file, target, _COMPOUND_ASSIGNMENTS[sign.type], value, place=sign)
    file.expect(value, target)
    if type(narrowed := file.nodes[target]) is Narrowed:  # an assignment ends a smart cast
        file.bind(file.text(left), narrowed.value)
    return file.unit()
