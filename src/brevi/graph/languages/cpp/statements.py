"""Lowers blocks, parameters, local variables and lambdas."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Call, NamedType, Ref
from brevi.graph.facts import Kind, Parameter, Passing, Use
from brevi.graph.languages.cpp import expressions, names, ops, types
from brevi.graph.languages.cpp.types import Declarator
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_ONLY_IN_TYPES: Final = frozenset({"primitive_type", "sized_type_specifier", "type_qualifier"})


@handles(
    "compound_statement", "if_statement", "for_statement", "while_statement", "switch_statement"
)
def _scoped(file: CppFile, node: Node) -> None:
    scope = file.scope
    file.block(node)
    file.scope = scope


@handles("return_statement")
def _return_statement(file: CppFile, node: Node) -> None:
    file.returned += [expressions.lower_argument(file, each) for each in parts(node)]


@handles("catch_clause")
def _catch_clause(file: CppFile, node: Node) -> None:
    mark = file.open()
    bind_parameters(file, node)
    file.lower(node.child_by_field_name("body"))
    file.close(mark)


@handles("for_range_loop")
def _range_for(file: CppFile, node: Node) -> None:
    mark = file.open()
    file.lower(node.child_by_field_name("initializer"))
    element = file.operation(ops.ITERATE, file.lower(node.child_by_field_name("right")))
    declared = types.declarator_of(file, node)
    _bind_local(file, declared, element, "element")
    file.lower(node.child_by_field_name("body"))
    file.close(mark)


# Functions


def bind_parameters(
    file: CppFile, function: Node | None, given: Ref = NOTHING
) -> tuple[Parameter, ...]:
    """Bind the parameters of a declarator."""
    listed = None if function is None else function.child_by_field_name("parameters")
    parameters: list[Parameter] = []
    for node in [] if listed is None else listed.children:
        kind = node.type
        if kind == "...":
            parameters.append(Parameter("...", passing=Passing.REST))
        elif kind.endswith("parameter_declaration"):
            declared = types.declarator_of(file, node)
            type_ = _variable_type(file, declared)
            if type_ == file.builtin("__void"):
                continue
            name = "" if declared.name is None else file.text(declared.name)
            expressions.lower_argument(file, node.child_by_field_name("default_value"))
            _bind_local(file, declared._replace(type=type_), given, "lambda-parameter")
            passing = Passing.REST if declared.is_pack else Passing.POSITION
            parameters.append(Parameter(name, type_, kind.startswith("optional"), passing))
    return tuple(parameters)


def result_type(file: CppFile, function: Node | None, written: Ref) -> Ref:
    if function is not None and written == file.auto:
        for child in function.named_children:
            if child.type == "trailing_return_type":
                return file.last_value(child)
    return written


def function_body(file: CppFile, nodes: list[Node], result: Ref) -> Ref:
    """Lower a function's body, and return its result with any `auto` deduced."""
    outer, file.returned = file.returned, []
    for node in nodes:
        file.lower(node)
    returned, file.returned = file.returned, outer
    if not types.is_deduced(file, result):
        return result
    return types.deduce(file, result, returned[0]) if returned else NOTHING


@handles("lambda_expression")
def _lambda_expression(file: CppFile, node: Node) -> Ref:
    index, element, file.element = file.declare(Kind.LAMBDA), file.element, NOTHING
    with file.inside(index):
        file.lower(node.child_by_field_name("captures"))
        file.lower(node.child_by_field_name("template_parameters"))
        function, body = node.child_by_field_name("declarator"), node.child_by_field_name("body")
        declaration = file.declarations[index]
        declaration.parameters = bind_parameters(file, function, element)
        declaration.type = function_body(
            file, [body] if body else [], result_type(file, function, file.auto)
        )
    return file.declared(index)


@handles("lambda_capture_initializer")
def _capture(file: CppFile, node: Node) -> None:
    name, value = (
        node.child_by_field_name("left"),
        file.lower(node.child_by_field_name("right")),
    )
    if name is not None:
        file.bind_local(name, file.ref(Annotated(value, "assignment")))


# Variables


def _variable_type(file: CppFile, declared: Declarator) -> Ref:
    if declared.function is None:
        return declared.type
    return file.pointer_to(types.whole_type(file, declared))


def local_variable(file: CppFile, node: Node, declarator: Node, specified: Ref) -> None:
    declared = types.read_declarator(file, declarator, specified)
    if declared.function is None:
        _bind_local(file, declared, NOTHING, "")
        value = initialize(file, node, declarator, declared.type)
        if types.is_deduced(file, declared.type):
            _bind_local(file, declared, value, _evidence(file, value))
        else:
            _bind_created(file, declared, value)
    elif (arguments := _vexing_parse(file, declared.function)) is not None:
        created = expressions.create(
            file, declared.type, arguments, (), node.child_by_field_name("type") or node, Use.CALL
        )
        _bind_created(file, declared._replace(function=None), created)


def _bind_created(file: CppFile, declared: Declarator, value: Ref) -> None:
    """Bind a variable. If its type is a template with no arguments, its value implies them."""
    named = types.without_const(file, declared.type)
    if value and type(named) is NamedType and not named.arguments:
        declared = declared._replace(type=file.operation(ops.COMPLETE, declared.type, value))
    _bind_local(file, declared, NOTHING, "")


def _evidence(file: CppFile, value: Ref) -> str:
    node = file.nodes[value]
    if type(node) is Call:
        return "constructor" if node.new else "return-type"
    return node.evidence if type(node) is Annotated else "assignment"


def initialize(file: CppFile, node: Node, declarator: Node, type_: Ref) -> Ref:
    """Lower a variable's initialiser, and return its value."""
    written = node.child_by_field_name("type") or node
    value = declarator.child_by_field_name("value") or node.child_by_field_name("value")
    if value is None:
        expressions.construct(file, type_, None, written, Use.IMPLICIT_CALL)
    elif value.type not in ("argument_list", "initializer_list"):
        return expressions.lower_argument(file, value)
    elif types.is_deduced(file, type_):
        return next(iter(expressions.argument_list(file, value)[0]), NOTHING)
    else:
        return expressions.construct(file, type_, value, written)
    return NOTHING


def _bind_local(file: CppFile, declared: Declarator, value: Ref, evidence: str) -> None:
    if declared.name is None:
        return
    if not types.is_deduced(file, declared.type):
        file.bind_local(declared.name, file.ref(Annotated(declared.type)))
        return
    value = types.deduce(file, declared.type, value)
    if declared.name.type != "structured_binding_declarator":
        file.bind_local(declared.name, file.ref(Annotated(value, evidence)))
        return
    for position, name in enumerate(parts(declared.name)):
        part = file.operation(ops.UNPACK, value, detail=str(position))
        file.bind_local(name, file.ref(Annotated(part, "element")))


def _vexing_parse(file: CppFile, function: Node) -> tuple[Ref, ...] | None:
    """The arguments in `T x(a, f(b))`, which the grammar parses as a function's parameters."""
    listed = function.child_by_field_name("parameters")
    items = parts(listed)
    if not items or any(
        child.type in _ONLY_IN_TYPES for item in items for child in item.named_children
    ):
        return None
    return tuple([_as_value(file, each) for each in items])


def _as_value(file: CppFile, parameter: Node) -> Ref:
    written = parameter.child_by_field_name("type")
    if written is None:
        return NOTHING
    if file.depth >= file.ceiling:
        return file.deeper(partial(_as_value, file), parameter, NOTHING)
    file.depth += 1
    path = types.path_of(file, written)
    is_boolean = file.text(written) in ("true", "false")
    steps: list[Node] = []
    step = parameter.child_by_field_name("declarator")
    while step is not None:
        steps.append(step)
        step = step.child_by_field_name("declarator")
    role = Role.NONE if steps and steps[-1].type == "abstract_function_declarator" else Role.READ
    value = file.builtin("__bool") if is_boolean else types.lookup_path(file, path, role)
    for step in reversed(steps):
        listed = step.child_by_field_name("parameters")
        if step.type == "abstract_array_declarator":
            value = file.operation(ops.INDEX, value, file.lower(step.child_by_field_name("size")))
        elif step.type == "abstract_function_declarator" and listed is not None:
            arguments = tuple([_as_value(file, each) for each in parts(listed)])
            value = file.ref(Call(value, arguments, (), file.lower_parts(path.arguments)))
            file.site(Use.CALL, value, path.name, file.name_of(path.name))
        else:
            value = NOTHING
    file.depth -= 1
    return value


@handles("field_initializer")
def _member_initializer(file: CppFile, node: Node) -> Ref:
    children = parts(node)
    if len(children) < 2:
        return file.descend(node)
    path = types.path_of(file, children[0])
    name = file.text(path.name)
    is_type = path.qualifier or path.arguments or names.TYPE.key(name) in file.locals
    callee = types.lookup_path(file, path, is_type=True) if is_type else file.nonlocal_name(name)
    arguments, labels = expressions.argument_list(file, children[-1])
    call = Call(callee, arguments, labels, file.lower_parts(path.arguments), True)
    file.site(Use.CALL, file.ref(call), path.name, name)
    return NOTHING
