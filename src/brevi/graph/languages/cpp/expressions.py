"""Lowers expressions and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    ANY_LIBRARY,
    NOTHING,
    SPREAD,
    Annotated,
    Builtin,
    Call,
    FreeName,
    IfFrom,
    Member,
    NamedType,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Use
from brevi.graph.languages.c.expressions import mark_written
from brevi.graph.languages.cpp import ops, ranges, types
from brevi.graph.languages.cpp.types import TEMPLATES
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_CASTS: Final = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_FACTORIES: Final = frozenset({"make_unique", "make_shared", "make_optional"})
_NAMES: Final = TEMPLATES | {"identifier", "qualified_identifier", "type_identifier"}
_COMPARISONS: Final = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||", "and", "or"})

# Names


@handles("identifier", "qualified_identifier", "template_function")
def _name(file: CppFile, node: Node) -> Ref:
    path = types.path_of(file, node)
    file.lower_parts(path.arguments)
    return types.lookup_path(file, path, Role.READ)


@handles("statement_identifier")
def _label(file: CppFile, node: Node) -> None:
    file.other(node)


def lower_argument(file: CppFile, node: Node | None) -> Ref:
    """Lower a value that is passed or stored. If it names a function, record a reference to it."""
    value = file.lower(node)
    if node is not None and node.type in _NAMES and type(file.nodes[value]) in (FreeName, Member):
        file.site(Use.READ, file.operation(ops.REFER, value), node)
    return value


@handles("this")
def _this(file: CppFile, node: Node) -> Ref:
    return file.ref(Annotated(file.operation(ops.THIS, file.scope), "self"))


@handles("field_expression")
def _field(file: CppFile, node: Node, role: int = Role.READ) -> Ref:
    receiver = file.lower(node.child_by_field_name("argument"))
    field, operator = node.child_by_field_name("field"), node.child_by_field_name("operator")
    if field is None or operator is None or operator.type not in (".", "->"):
        if field is not None:  # a pointer to a member
            types.lookup_path(file, types.path_of(file, field), Role.READ)
        return NOTHING
    path = types.path_of(file, field)
    if path.qualifier:
        return types.lookup_path(file, path, role)
    context = file.dot if operator.type == "." else file.arrow
    ref = file.ref(Member(receiver, file.name_of(path.name), context))
    file.name(role, ref, path.name)
    return ref


# Calls


@handles("call_expression")
def _call_expression(file: CppFile, node: Node) -> Ref:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function is None:
        return file.descend(node)
    kind = function.type
    if kind in ("primitive_type", "sized_type_specifier", "decltype"):
        argument_list(file, listed)
        return file.operation(ops.CAST, file.lower(function))
    written = function.child_by_field_name("field") if kind == "field_expression" else function
    path = types.path_of(file, written or function)
    is_named = kind in _NAMES or kind == "field_expression"
    name = file.name_of(path.name) if is_named else ""
    type_arguments = file.lower_parts(path.arguments)
    if name in _CASTS and type_arguments:
        argument_list(file, listed)
        return file.ref(Annotated(file.operation(ops.CAST, type_arguments[0])))
    if kind == "field_expression":
        callee = _field(file, function, Role.NONE)
    else:
        callee = types.lookup_path(file, path) if kind in _NAMES else file.lower(function)
    if ranges.is_algorithm(path, name) and listed is not None:
        arguments, labels = _with_elements(file, callee, listed, path), tuple[str, ...]()
    else:
        arguments, labels = argument_list(file, listed)
    if type(file.nodes[callee]) is Builtin:
        return file.operation(ops.CAST, callee)
    call = file.ref(Call(callee, arguments, labels, type_arguments))
    file.site(Use.CALL, call, path.name if is_named else listed or function, name)
    if name in _FACTORIES and type_arguments:
        create(file, type_arguments[0], arguments, labels, path.name, Use.IMPLICIT_CALL, call)
    result = ranges.result(file, path, name, arguments, type_arguments)
    if not result or name == "get":  # a project may overload `std::get` for its own types
        return result or call
    return file.if_from(callee, ANY_LIBRARY, result, call)  # the project may have its own `views`


def _with_elements(file: CppFile, callee: Ref, listed: Node, path: types.Path) -> tuple[Ref, ...]:
    """The arguments of an algorithm, whose lambda takes the elements of the first."""
    arguments: list[Ref] = []
    for operand in parts(listed):
        if arguments and operand.type == "lambda_expression":
            opcode = ops.ITERATE if "ranges" in path.qualifiers else ops.DEREFERENCE
            file.element = file.if_from(callee, ANY_LIBRARY, file.operation(opcode, arguments[0]))
        arguments.append(lower_argument(file, operand))
    return tuple(arguments)


def argument_list(file: CppFile, node: Node | None) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
    listed = parts(node)
    labels = [SPREAD if each.type == "parameter_pack_expansion" else "" for each in listed]
    values = tuple([lower_argument(file, each) for each in listed])
    return values, tuple(labels) if any(labels) else ()


def construct(file: CppFile, type_: Ref, listed: Node | None, at: Node, use: int = Use.CALL) -> Ref:
    arguments, labels = argument_list(file, listed)
    _designators(file, type_, listed)
    return create(file, type_, arguments, labels, at, use)


def _designators(file: CppFile, type_: Ref, listed: Node | None) -> None:
    """Record the fields that `{.name = value}` sets."""
    pending = [(type_, listed)]
    for holder, values in pending:
        for pair in parts(values):
            designator = pair.child_by_field_name("designator")
            if designator is not None and (name := child(designator, "field_identifier")):
                field = file.ref(Member(holder, file.text(name), file.dot))
                file.name(Role.WRITE, field, name)
                pending.append((field, child(pair, "initializer_list")))


def create(
    file: CppFile,
    type_: Ref,
    arguments: tuple[Ref, ...],
    labels: tuple[str, ...],
    at: Node,
    use: int,
    factory: Ref = NOTHING,
) -> Ref:
    """Record a constructor's call. `factory` is the call, such as `make_unique`, that makes it."""
    named = types.without_const(file, type_)
    if type(named) is not NamedType:
        return type_
    callee = named.name
    if type(made := file.nodes[factory]) is Call:
        wrapped = file.operation(ops.IF_WRAPPED, callee, factory)
        callee = file.if_from(made.callee, ANY_LIBRARY, callee, wrapped)
    call = file.ref(Call(callee, arguments, labels, named.arguments, True))
    name = types.path_of(file, at).name
    file.site(use, call, name, file.text(name))
    return call


@handles("new_expression")
def _new(file: CppFile, node: Node) -> Ref:
    written = node.child_by_field_name("type")
    file.lower(node.child_by_field_name("placement"))
    file.lower(node.child_by_field_name("declarator"))
    type_ = types.type_of(file, written)
    construct(file, type_, node.child_by_field_name("arguments"), written or node)
    return file.ref(Annotated(file.operation(ops.CAST, file.pointer_to(type_)), "constructor"))


@handles("compound_literal_expression")
def _braced(file: CppFile, node: Node) -> Ref:
    written = node.child_by_field_name("type")
    type_ = types.type_of(file, written)
    return construct(file, type_, node.child_by_field_name("value"), written or node)


@handles("initializer_list")
def _initializer_list(file: CppFile, node: Node) -> Ref:
    return file.ref(TupleOf(argument_list(file, node)[0]))


@handles("initializer_pair")
def _designated(file: CppFile, node: Node) -> None:
    lower_argument(file, node.child_by_field_name("value"))


# Operators


@handles("cast_expression")
def _cast(file: CppFile, node: Node) -> Ref:
    lower_argument(file, node.child_by_field_name("value"))
    return file.ref(
        Annotated(file.operation(ops.CAST, file.lower(node.child_by_field_name("type"))))
    )


@handles("pointer_expression")
def _pointer(file: CppFile, node: Node) -> Ref:
    operand = node.child_by_field_name("argument")
    if file.source.startswith(b"&", node.start_byte):
        return file.operation(ops.ADDRESS, lower_argument(file, operand))
    value = file.lower(operand)
    _operator(file, node, "*", value)
    return file.operation(ops.DEREFERENCE, value)


@handles("subscript_expression")
def _subscript(file: CppFile, node: Node) -> Ref:
    subject = file.lower(node.child_by_field_name("argument"))
    listed = node.child_by_field_name("indices")
    indices = argument_list(file, listed)[0]
    _operator(file, listed, "[]", subject, *indices)
    return file.operation(ops.INDEX, subject, *indices)


def _operator(file: CppFile, at: Node | None, operator: str, *operands: Ref) -> None:
    """Record a use of the function that an operator runs, if the project has one."""
    if at is not None and operands[0]:
        file.mention(Role.IMPLICIT, file.operation(ops.OPERATOR, *operands, detail=operator), at)


@handles("binary_expression")
def _binary(file: CppFile, node: Node) -> Ref:
    left = file.lower(node.child_by_field_name("left"))
    written, operator = node.child_by_field_name("right"), node.child_by_field_name("operator")
    if written and operator and operator.type == "|" and (name := ranges.adaptor(file, written)):
        return _pipe(file, left, name, written)
    right = file.lower(written)
    _operator(file, operator, operator.type if operator else "", left, right)
    if operator is not None and operator.type in ("&&", "||") and left:
        return file.operation(ops.LOGIC, left, right, detail=operator.type)
    if operator is None or operator.type in _COMPARISONS:
        return file.builtin("__bool")
    return file.operation(ops.ARITHMETIC, left, right, detail=operator.type)


def _pipe(file: CppFile, left: Ref, name: str, adaptor: Node) -> Ref:
    """Lower `items | views::name(...)`. A namespace named `views` may be the project's own."""
    path = types.path_of(file, adaptor.child_by_field_name("function") or adaptor)
    callee, element = types.lookup_path(file, path), file.operation(ops.ITERATE, left)
    file.element = file.if_from(callee, ANY_LIBRARY, element)
    right = file.lower(adaptor)
    file.element, call = NOTHING, file.nodes[right]
    if type(call) is IfFrom:
        call = file.nodes[call.otherwise]
    view = ranges.view(
        file, name, left, call.arguments[0] if type(call) is Call and call.arguments else NOTHING
    )
    piped = file.operation(ops.ARITHMETIC, left, right, detail="|")
    return file.if_from(callee, ANY_LIBRARY, view, piped)


@handles("unary_expression")
def _unary(file: CppFile, node: Node) -> Ref:
    value = file.lower(node.child_by_field_name("argument"))
    _operator(file, node, node.children[0].type, value)
    if file.source.startswith((b"!", b"not"), node.start_byte):
        return file.operation(ops.LOGIC, value, detail="!") or file.builtin("__bool")
    return file.operation(ops.ARITHMETIC, value, detail=chr(file.source[node.start_byte]))


@handles("update_expression")
def _update(file: CppFile, node: Node) -> Ref:
    operator, value = node.child_by_field_name("operator") or node, _written(file, node, "argument")
    is_postfix = operator.start_byte > node.start_byte
    _operator(file, operator, operator.type, value, *[file.builtin("__int")] * is_postfix)
    return value


@handles("assignment_expression")
def _assignment(file: CppFile, node: Node) -> Ref:
    right = lower_argument(file, node.child_by_field_name("right"))
    operator, left = node.child_by_field_name("operator") or node, _written(file, node, "left")
    _operator(file, operator, operator.type, left, right)
    return left


def _written(file: CppFile, node: Node, field: str) -> Ref:
    target = node.child_by_field_name(field)
    value = file.lower(target)
    if target is not None:
        mark_written(file, target)
    return value


@handles("conditional_expression")
def _conditional(file: CppFile, node: Node) -> Ref:
    file.lower(node.child_by_field_name("condition"))
    one = lower_argument(file, node.child_by_field_name("consequence"))
    other = lower_argument(file, node.child_by_field_name("alternative"))
    return file.ref(Operation(ops.CHOICE, (one, other)))


@handles("sizeof_expression", "alignof_expression")
def _size(file: CppFile, node: Node) -> Ref:
    file.descend(node)
    return file.builtin("__unsigned_long")
