"""Lowers closures, with their captures and their parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, InferredParameter, Ref
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.swift import literals, ops, statements
from brevi.graph.languages.swift.types import after

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile


@handles("lambda_literal")
def _closure(file: SwiftFile, node: Node) -> Ref:
    mark = file.open()
    _captures(file, child(node, "capture_list"))
    index = file.declare(Kind.LAMBDA)
    declaration, function = file.declarations[index], file.declared(index)
    place, outer = file.enter(index), file.closure
    file.closure = index
    heading = child(node, "lambda_function_type")
    result = NOTHING
    if heading is not None:
        declaration.parameters = _closure_parameters(file, heading, function)
        result = file.lower(after(heading, "->"))
    given = statements.body(file, node, result or file.operation(ops.RESULT, function))
    declaration.type = result or literals.defaulted(file, given)
    declaration.flags = 0 if result else Flag.INFERRED
    file.closure = outer
    file.leave(place)
    file.close(mark)
    file.contextual.add(function)
    return function


def _captures(file: SwiftFile, node: Node | None) -> None:
    for item in parts(node):
        name, value = item.child_by_field_name("name"), item.child_by_field_name("value")
        if name is not None and value is not None:
            file.bind_local(name, file.lower(value))
        elif name is not None:
            file.lower(name)


def _closure_parameters(file: SwiftFile, heading: Node, function: Ref) -> tuple[Parameter, ...]:
    written = child(heading, "lambda_function_type_parameters")
    parameters: list[Parameter] = []
    for position, each in enumerate(parts(written)):
        type_ = file.lower(after(each, ":"))
        value = file.ref(Annotated(type_)) if type_ else _parameter(file, function, position)
        for name in [part for part in each.children if part.type == "simple_identifier"][-1:]:
            file.bind_local(name, value)
        parameters.append(Parameter("", type_))
    return tuple(parameters)


def _parameter(file: SwiftFile, function: Ref, position: int) -> Ref:
    plain = file.ref(InferredParameter(function, position))
    return file.operation(ops.PARAMETER, plain, function, detail=str(position))


def shorthand(file: SwiftFile, position: int) -> Ref:
    """The value of `$0`, `$1` and so on. Using one adds it to the closure's parameters."""
    if not file.closure:
        return NOTHING
    declaration = file.declarations[file.closure]
    declaration.parameters += (Parameter(""),) * (position + 1 - len(declaration.parameters))
    return _parameter(file, file.declared(file.closure), position)
