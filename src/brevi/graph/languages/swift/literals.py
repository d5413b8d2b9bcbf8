"""Lowers Swift's literals: numbers, strings, arrays, dictionaries and tuples."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Builtin, Literal, Operation, Ref
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift import ops, types

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_LITERALS: Final = {
    **{f"{each}_literal": "Int" for each in ("integer", "hex", "oct", "bin")},
    **{f"{each}_string_literal": "String" for each in ("line", "multi_line", "raw")},
    "real_literal": "Double",
    "boolean_literal": "Bool",
}


def first_of(file: SwiftFile, values: list[Ref]) -> Ref:
    """The value of several branches, which all have one type."""
    distinct = tuple(dict.fromkeys(values))
    if len(distinct) < 2:
        return distinct[0] if distinct else NOTHING
    settled = tuple([each for each in distinct if each not in file.contextual])
    value = file.ref(Operation(ops.JOIN, settled or distinct))
    return file.propagate(value, [(each, "") for each in distinct])


@handles(*_LITERALS)
def _literal(file: SwiftFile, node: Node) -> Ref:
    for each in node.named_children:
        if "interpolat" in each.type:
            file.lower(each)
    return file.ref(Literal(_LITERALS[node.type], ""))


@handles("interpolated_expression")
def _interpolation(file: SwiftFile, node: Node) -> Ref:
    return file.lower(node.child_by_field_name("value"))


@handles("array_literal")
def _array(file: SwiftFile, node: Node) -> Ref:
    items = [file.lower(each) for each in parts(node)]
    value = file.operation(ops.LITERAL, file.builtin("Array", _common(file, items)))
    return _container(file, value, [(each, "element") for each in items])


@handles("dictionary_literal")
def _dictionary(file: SwiftFile, node: Node) -> Ref:
    items = [file.lower(each) for each in parts(node)]
    keys, values = items[::2], items[1::2]
    type_ = file.builtin("Dictionary", _common(file, keys), _common(file, values))
    inner = [(each, "key") for each in keys] + [(each, "value") for each in values]
    return _container(file, file.operation(ops.LITERAL, type_), inner)


def _common(file: SwiftFile, items: list[Ref]) -> Ref:
    settled = tuple(dict.fromkeys([each for each in items if each not in file.contextual]))
    if len(settled) < 2:
        return settled[0] if settled else NOTHING
    return file.ref(Operation(ops.JOIN, settled))


def _container(file: SwiftFile, value: Ref, inner: list[tuple[Ref, str]]) -> Ref:
    if not any(each in file.contextual for each, _ in inner):
        return value
    return file.propagate(file.operation(ops.JOIN, value, file.placeholder()), inner)


@handles("tuple_expression")
def _tuple_value(file: SwiftFile, node: Node) -> Ref:
    items: list[Ref] = []
    labels: list[str] = []
    label = ""
    for position, each in enumerate(node.children):
        if node.field_name_for_child(position) == "name":
            label = file.name(each)
        elif each.is_named and not each.is_extra:
            items.append(file.lower(each))
            labels.append(label)
            label = ""
    inner = [(each, str(position)) for position, each in enumerate(items)]
    return file.propagate(types.tuple_of(file, items, labels), inner)


def defaulted(file: SwiftFile, value: Ref) -> Ref:
    """A value as it is stored in a variable, where a literal takes its default type."""
    node = file.nodes[value]
    if type(node) is Literal:
        return file.ref(Builtin(node.name))
    if type(node) is Operation and node.name == ops.LITERAL:
        return node.operands[0]
    return value
