"""Lowers a condition, and finds how it narrows the values that it tests."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import Call, ClassOf, Guarded, Narrowed
from brevi.graph.languages.flow import Test
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python import ops

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python


def lower_condition(py: Python, node: Node) -> Test:
    match node.type:
        case "parenthesized_expression" if len(inner := parts(node)) == 1:
            return py.test(inner[0])
        case "not_operator":
            _, holds, fails = py.truth(node.child_by_field_name("argument"))
            return py.builtin("bool"), fails, holds
        case "boolean_operator":
            operator = node.child_by_field_name("operator")
            left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
            return py.logical(left, right, conjunction=bool(operator and operator.type == "and"))
        case "call":
            return _call_test(py, node)
        case "comparison_operator" if py.source.startswith(b"type(", node.start_byte):
            return _type_test(py, node)
    return py.lower(node), {}, {}


def _type_test(py: Python, node: Node) -> Test:
    """`type(shape) is Circle` narrows only when true: else the shape may be a subclass's."""
    operands, result = py.lower_parts(node), py.builtin("bool")
    left, operator = py.nodes[operands[0]], node.children[1].type
    key = py.text(node.children[0]).removeprefix("type(").removesuffix(")")
    if type(left) is not ClassOf or not key.replace(".", "").isidentifier():
        return result, {}, {}
    exact = Narrowed(left.value, py.operation(ops.INSTANCE, operands[-1]))
    shown = py.refinement(key, left.value, exact, exact)[1]
    holds = shown if operator in ("is", "==", "in") else {}
    return result, holds, shown if operator in ("is not", "!=", "not in") else {}


def _call_test(py: Python, node: Node) -> Test:
    ref = py.lower(node)
    call, arguments = py.nodes[ref], parts(node.named_children[-1])
    if type(call) is not Call or not call.arguments or len(arguments) != len(call.arguments):
        return ref, {}, {}
    subject, value = arguments[0], call.arguments[0]
    if subject.type == "named_expression":
        subject = subject.named_children[0]
    key = py.text(subject)
    if not key.replace(".", "").isidentifier():
        return ref, {}, {}
    if len(arguments) == 2 and py.text(node.named_children[0]) == "isinstance":
        tested = py.operation(ops.INSTANCE, call.arguments[1])
        return ref, *py.type_test(key, value, py.if_from(call.callee, "builtins", tested, value))[
            1:
        ]
    if len(arguments) == 1 and subject.type == "identifier":
        return ref, *py.refinement(key, value, Guarded(value, ref), Guarded(value, ref, False))[1:]
    return ref, {}, {}
