"""Lowers Python's names, literals, containers and operators."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Builtin, ClassOf, Literal, Ref, TupleOf
from brevi.graph.facts import Kind
from brevi.graph.flow.summary import Name
from brevi.graph.languages.lowering import child, first_part, handles, parts
from brevi.graph.languages.python import mentions, ops
from brevi.graph.languages.python.assignments import assign, assign_items, constant_key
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
_NAME_OR_FORMAT: Final = re.compile(r"(?:\w|%s|\{[^{}]*\}){1,64}")
_SHORT_SLICE: Final = re.compile(rb"\d?:\d")
_SAMPLE: Final = 16
"""How many different items of a literal container make up its item type."""


@handles("identifier")
def _identifier(py: Python, node: Node) -> Ref:
    name = py.text(node)
    py.bare_name(Role.READ, node, name)
    return py.read_variable(node, name)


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
    if py.keeps_strings and _NAME_OR_FORMAT.fullmatch(text := py.string_text(node)):
        return py.constant(text)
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
    items = py.lower_parts(node)
    is_indexed = len(items) <= _SAMPLE and child(node, "list_splat") is None
    labels = tuple([str(index) for index in range(len(items))]) if is_indexed else ()
    is_blank = all([each == py.null for each in items])  # `[None] * count` is filled later.
    source = py.new_container() if is_blank else py.new_container(items, labels)
    return py.ref(Builtin(node.type, (_sample(py, items),), source))


@handles("tuple", "expression_list")
def _tuple(py: Python, node: Node) -> Ref:
    items = py.lower_parts(node)
    if len(items) > _SAMPLE or any(item.type == "list_splat" for item in node.named_children):
        return py.ref(Builtin("tuple", (_sample(py, items),), py.new_container(items)))
    return py.ref(TupleOf(items))


@handles("list_splat")
def _splat(py: Python, node: Node) -> Ref:
    value = py.lower(node.named_children[-1])
    mentions.special(py, "iter", value, node)
    return py.operation(ops.ITERATE, value)


@handles("dictionary_splat")
def _mapping_splat(py: Python, node: Node) -> Ref:
    return py.operation(ops.MAPPING, py.last_value(node))


@handles("dictionary")
def _dictionary(py: Python, node: Node) -> Ref:
    keys, values = [], []
    items: list[tuple[Ref, str]] = []
    for item in node.named_children:
        if item.type == "pair":
            key = item.named_children[0]
            keys.append(py.lower(key))
            values.append(py.lower(item.child_by_field_name("value")))
            if py.may_flow(values[-1]):
                items.append((values[-1], constant_key(py, key) or Name.ANY_KEY))
            if py.may_flow(keys[-1]):
                items.append((keys[-1], Name.ITERATED))
        elif not item.is_extra:
            items.append((py.operation(ops.INDEX, py.last_value(item)), Name.ANY_KEY))
            values.append(NOTHING)
    source = _mapping(py, items) if items or not values else NOTHING
    return py.ref(Builtin("dict", (_sample(py, keys), _sample(py, values)), source))


def _mapping(py: Python, items: list[tuple[Ref, str]]) -> Ref:
    values, labels = tuple([each[0] for each in items]), tuple([each[1] for each in items])
    return py.new_container(values, labels, is_mapping=True)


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
    if len(items) == 2:
        source = _mapping(py, [(items[0], Name.ITERATED), (items[1], Name.ANY_KEY)])
    else:
        source = py.new_container(items)
    return py.ref(Builtin(_COMPREHENSIONS[node.type], items, source))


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
    detail = constant_key(py, keys[0]) if len(keys) == 1 else ""
    if len(keys) == 1 and _SHORT_SLICE.fullmatch(py.source, keys[0].start_byte, keys[0].end_byte):
        detail = py.text(keys[0])
    return py.operation(ops.INDEX, value, *[py.lower(key) for key in keys], detail=detail)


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
