"""Lowers Python's names, literals, containers and operators."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, ClassOf, Literal, Ref, TupleOf
from brevi.graph.facts import Kind
from brevi.graph.languages.lowering import child, first_part, handles, parts
from brevi.graph.languages.python import mentions, ops
from brevi.graph.languages.python.assignments import assign, assign_items
from brevi.graph.languages.python.calls import read_attribute
from brevi.graph.languages.python.hints import SPECIAL_FORMS, annotation, if_typing, lower_hint
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_COMPREHENSIONS: Final = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "Generator",
}
_UNARY: Final = {"-": "neg", "+": "pos", "~": "invert"}
_COMPARISONS: Final = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SAMPLE: Final = 16
"""How many different items of a literal container make up its item type."""


@handles("identifier")
def _identifier(py: Python, node: Node) -> Ref:
    name = py.text(node)
    py.bare_name(Role.READ, node, name)
    return py.read(node, py.name(name))


@handles("attribute")
def _attribute(py: Python, node: Node) -> Ref:
    return read_attribute(py, node)


@handles("string")
def _string(py: Python, node: Node) -> Ref:
    if py.source[node.start_byte] in b"\"'":
        mentions.path_in_string(py, node)
    else:
        for part in node.named_children[1:-1]:
            if part.type == "interpolation":
                _interpolation(py, part)
    return py.string


def _interpolation(py: Python, node: Node) -> None:
    values = py.lower_parts(node)
    conversion = child(node, "type_conversion")
    method = "format" if conversion is None else "str" if py.text(conversion) == "!s" else "repr"
    mentions.special(py, method, values[0] if values else NOTHING, node)


@handles("true", "false")
def _boolean(py: Python, node: Node) -> Ref:
    return py.ref(Literal("bool", node.type))


def _sample(py: Python, items: Iterable[Ref]) -> Ref:
    return py.union(list(dict.fromkeys(items))[:_SAMPLE])


@handles("list", "set")
def _collection(py: Python, node: Node) -> Ref:
    return py.builtin(node.type, _sample(py, py.lower_parts(node)))


@handles("tuple", "expression_list")
def _tuple(py: Python, node: Node) -> Ref:
    items = py.lower_parts(node)
    if len(items) > _SAMPLE or any(item.type == "list_splat" for item in node.named_children):
        return py.builtin("tuple", _sample(py, items))
    return py.ref(TupleOf(items))


@handles("list_splat")
def _splat(py: Python, node: Node) -> Ref:
    value = py.lower(node.named_children[-1])
    mentions.special(py, "iter", value, node)
    return py.operation(ops.ITERATE, value)


@handles("dictionary")
def _dictionary(py: Python, node: Node) -> Ref:
    keys, values = [], []
    for item in node.named_children:
        if item.type == "pair":
            keys.append(py.lower(item.child_by_field_name("key")))
            values.append(py.lower(item.child_by_field_name("value")))
        elif not item.is_extra:
            values.append(py.descend(item))
    return py.builtin("dict", _sample(py, keys), _sample(py, values))


@handles(*_COMPREHENSIONS)
def _comprehension(py: Python, node: Node) -> Ref:
    body, *clauses = parts(node)
    before = py.flow
    py.flow = dict(before)
    scope = py.scope
    for clause in clauses:
        if clause.type == "for_in_clause":
            source = py.union(map(py.lower, clause.children_by_field_name("right")))
            if py.scope is scope:
                py.open(Kind.LAMBDA)
                py.hide_class_names(scope)
            assign_items(py, clause, clause.child_by_field_name("left"), source)
        else:
            py.flow.update(py.test(first_part(clause))[1])
    items = py.lower_parts(body) if body.type == "pair" else (py.lower(body),)
    py.scope, py.flow = scope, before
    return py.builtin(_COMPREHENSIONS[node.type], *items)


@handles("subscript")
def _subscript(py: Python, node: Node) -> Ref:
    container, *keys = parts(node)
    dotted = py.text(container) if container.type in ("identifier", "attribute") else ""
    if not dotted or py.imported_name(dotted) not in SPECIAL_FORMS:
        return _index(py, container, keys)
    if py.is_standard(dotted):
        return py.ref(ClassOf(annotation(py, node)))
    return if_typing(py, dotted, py.ref(ClassOf(lower_hint(py, node))), _index(py, container, keys))


def _index(py: Python, container: Node, keys: list[Node]) -> Ref:
    value = py.receiver(container)
    mentions.item(py, "getitem", container, value, keys)
    if len(keys) == 1 and keys[0].type in ("integer", "unary_operator", "string"):
        detail = py.string_text(keys[0]) or py.text(keys[0])
        return py.operation(ops.INDEX, value, py.lower(keys[0]), detail=detail[:64])
    indexes = [py.lower(key) for key in keys]
    return py.operation(ops.INDEX, value, *indexes)


@handles("parenthesized_expression")
def _parenthesized(py: Python, node: Node) -> Ref:
    return py.union(py.lower_parts(node))


@handles("await")
def _await(py: Python, node: Node) -> Ref:
    value = py.union(py.lower_parts(node))
    mentions.special(py, "await", value, node)
    return py.operation(ops.AWAIT, value)


@handles("binary_operator")
def _binary(py: Python, node: Node) -> Ref:
    left = py.lower(node.child_by_field_name("left"))
    right = py.lower(node.child_by_field_name("right"))
    operator = node.child_by_field_name("operator")
    if operator is None:
        return py.operation(ops.BINARY, left, right)
    mentions.binary(py, ops.METHODS.get(operator.type, ""), left, right, operator)
    return py.operation(ops.BINARY, left, right, detail=operator.type)


@handles("unary_operator")
def _unary(py: Python, node: Node) -> None:
    method = _UNARY.get(node.children[0].type, "")
    mentions.special(py, method, py.lower(node.child_by_field_name("argument")), node)


@handles("boolean_operator")
def _logical(py: Python, node: Node) -> Ref:
    return py.test(node)[0]


@handles("not_operator")
def _not(py: Python, node: Node) -> Ref:
    mentions.special(py, "bool", py.lower(node.child_by_field_name("argument")), node)
    return py.builtin("bool")


@handles("comparison_operator")
def _comparison(py: Python, node: Node) -> Ref:
    operands = py.lower_parts(node)
    operators = node.children_by_field_name("operators")
    for operator, left, right in zip(operators, operands, operands[1:], strict=False):
        if operator.type in ("in", "not in"):
            mentions.special(py, "contains", right, operator)
        elif operator.type in _COMPARISONS:
            mentions.binary(py, _COMPARISONS[operator.type], left, right, operator)
    return py.builtin("bool")


@handles("conditional_expression")
def _conditional(py: Python, node: Node) -> Ref:
    one, condition, other = [*parts(node), None, None][:3]
    return py.choice(condition, one, other)


@handles("named_expression")
def _walrus(py: Python, node: Node) -> Ref:
    value = py.lower(node.child_by_field_name("value"))
    # The name belongs to the scope around any comprehensions.
    inner = py.scope
    while py.scope.kind == Kind.LAMBDA:
        py.close()
    assign(py, node.named_children[0], value)
    py.scope = inner
    return value
