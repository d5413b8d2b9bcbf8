"""Lowers names, and chains of members and calls.

A *suffix* is `.name`, `(...)`, `[...]`, `?` or `!`. The grammar parses `a + b.c()` as a call of `a
+ b.c`. So a chain's suffixes are collected first, and are then applied to the last operand of the
operator that they were found on: here `.c` and `()` are applied to `b`.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    ANY_LIBRARY,
    NOTHING,
    ArgumentType,
    Call,
    ClassOf,
    Declared,
    FreeName,
    IntersectionOf,
    Member,
    Operation,
    Ref,
    Super,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.swift import closures, operators, ops, types
from brevi.graph.languages.swift.names import SUBSCRIPT, TRAILING, TYPE, callee
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_CHAINS: Final = frozenset(
    {"call_expression", "navigation_expression", "postfix_expression", "constructor_expression"}
)
_CALLS: Final = frozenset({"call_suffix", "constructor_suffix"})
TESTS: Final = frozenset(
    f"{each}_expression" for each in ("comparison", "equality", "conjunction", "disjunction")
)
_OPERATORS: Final = TESTS | {
    *(f"{each}_expression" for each in ("additive", "multiplicative", "nil_coalescing", "range")),
    *(f"{each}_expression" for each in ("infix", "ternary", "prefix", "try", "await")),
    "open_start_range_expression",
    "bitwise_operation",
}
_TYPES: Final = frozenset({"user_type", "array_type", "dictionary_type"})


def _operands(node: Node) -> list[Node]:
    return [each for each in node.children if not each.is_extra]


@handles("self_expression")
def _self_value(file: SwiftFile, node: Node) -> Ref:
    return file.receiver


@handles("super_expression")
def _super_value(file: SwiftFile, node: Node) -> Ref:
    if not file.enclosing:
        return NOTHING
    value = file.ref(Super(file.enclosing))
    return file.ref(ClassOf(value)) if type(file.nodes[file.receiver]) is ClassOf else value


# Chains


@handles(*_CHAINS, *_OPERATORS)
def _expression(file: SwiftFile, node: Node) -> Ref:
    return chain(file, [], node)


def chain(file: SwiftFile, outer: list[Node], node: Node) -> Ref:
    """The value of a node with further suffixes, which are listed last first."""
    if file.depth >= file.ceiling:
        return file.deeper(partial(chain, file, outer), node, NOTHING)
    while node.type in _CHAINS and (children := _operands(node)):
        outer.extend(children[:0:-1])
        node = children[0]
    file.depth += 1
    if node.type not in _OPERATORS:
        value = _suffixed(file, node, outer[::-1])
    elif (children := _operands(node)) and _is_dot(file, children[0]):
        value = _implicit(file, children[-1], outer)
    else:
        value = operators.lower(file, node.type, children, outer) if children else NOTHING
    file.depth -= 1
    return value


def _is_dot(file: SwiftFile, node: Node) -> bool:
    """The grammar takes the start of `!.name` for one operator."""
    return node.type == "." or (node.type == "custom_operator" and file.text(node) == "!.")


def _implicit(file: SwiftFile, node: Node, outer: list[Node]) -> Ref:
    """`.name` is a static member of the type that is expected of its whole chain."""
    while node.type in _CHAINS and (children := _operands(node)):
        outer.extend(children[:0:-1])
        node = children[0]
    placeholder = file.placeholder()
    base = file.operation(ops.EXPECTED, placeholder, detail=file.name(node))
    return file.propagate(_follow(file, base, node, outer[::-1]), [(placeholder, "")])


def _suffixed(file: SwiftFile, node: Node, suffixes: list[Node]) -> Ref:
    kind = node.type
    if kind == "simple_identifier":
        return _follow(file, None, node, suffixes)
    if kind == "key_path_expression":
        return _key_path(file, node, suffixes)
    value = file.lower(node)
    if kind in _TYPES:
        value = file.ref(ClassOf(value))
    if suffixes and suffixes[0].type in _CALLS and not _is_subscript(file, suffixes[0]):
        if kind in ("array_literal", "dictionary_literal"):
            value = file.operation(ops.AS_TYPE, value)
        names = [each for each in node.children if each.type == "type_identifier"]
        return _follow(file, value, None, suffixes, names[-1] if names else None)
    return _follow(file, value, None, suffixes)


def _key_path(file: SwiftFile, node: Node, suffixes: list[Node]) -> Ref:
    """Lower a key path as the function that reads it."""
    root = child(node, "type_identifier")
    index = file.declare(Kind.LAMBDA, "\\")
    function = file.declared(index)
    if root is not None:
        named = file.mention(Role.TYPE, types.type_name(file, file.name(root)), root)
        start = file.operation(ops.INSTANCE, named)
    else:
        start = file.operation(ops.PARAMETER, function, function, detail="0")
    file.declarations[index].type = _follow(file, start, None, suffixes)
    file.contextual.add(function)
    return function


def _follow(
    file: SwiftFile,
    value: Ref | None,
    name: Node | None,
    suffixes: list[Node],
    shown: Node | None = None,
) -> Ref:
    """Apply suffixes to a value's member `name`, or with no value to a bare name."""
    position, is_optional = 0, False
    while True:
        suffix = suffixes[position] if position < len(suffixes) else None
        if suffix is not None and suffix.type in _CALLS and not _is_subscript(file, suffix):
            group = [suffix]
            position += 1
            # The grammar may take a trailing closure for a call of the call's result.
            if position < len(suffixes) and file.source[suffixes[position].start_byte] == ord("{"):
                group.append(suffixes[position])
                position += 1
            value, name, shown = _call(file, value, name, group, shown), None, None
            continue
        if name is not None:
            value, shown, name = _read(file, value, name), name, None
        value = value or NOTHING
        if suffix is None:
            return file.operation(ops.OPTIONAL, value) if is_optional else value
        position += 1
        if suffix.type == "navigation_suffix":
            name = suffix.child_by_field_name("suffix")
        elif suffix.type in _CALLS:
            arguments, labels = _arguments(file, [suffix])
            found = file.member(value, callee(SUBSCRIPT, labels))
            value, shown = _apply(file, found, arguments, labels), None
            file.mention(Role.IMPLICIT, file.operation(ops.SUBSCRIPT, value), suffix)
        elif suffix.type in ("?", "bang", "!"):
            value = file.operation(ops.UNWRAP, value)
            is_optional = is_optional or suffix.type == "?"


def _is_subscript(file: SwiftFile, suffix: Node) -> bool:
    return file.source.startswith(b"[", suffix.start_byte)


@handles("simple_identifier")
def _identifier(file: SwiftFile, node: Node) -> Ref:
    return _read(file, None, node)


def _read(file: SwiftFile, receiver: Ref | None, node: Node) -> Ref:
    name = file.name(node)
    if "<" in name:
        return types.specialised(file, receiver, node)
    if receiver is not None:
        if name == "self":
            return receiver
        value = file.member(receiver, name)
        if not receiver:
            file.mention(Role.READ, value, node)
            return NOTHING
    elif (local := _local(file, name)) is not None:
        if _is_function(file, local):
            file.site(Use.READ, local, node)
        _local_name(file, Role.READ, local, node)
        return local
    else:
        value = file.ref(FreeName(name, file.enclosing, file.receiver))
    file.site(Use.READ, value, node, role=Role.READ)
    if name.startswith("$"):  # the projected value of a wrapped property
        plain = FreeName(name[1:], file.enclosing, file.receiver)
        wrapped = file.ref(plain) if receiver is None else file.member(receiver, name[1:])
        if receiver is not None or name[1:] not in file.locals:
            file.mention_at(Role.READ, wrapped, node.start_point[0] + 1, node.start_point[1] + 1)
    return value


def _local_name(file: SwiftFile, role: int, value: Ref, node: Node) -> bool:
    """Record a name that a block binds. Return whether that is a function or a type."""
    bound = file.nodes[value]
    if type(bound) is IntersectionOf:
        return True
    if type(bound) is Declared and file.declarations[bound.declaration].name == file.name(node):
        if role:
            file.mention(role, value, node)
        return True
    file.other(node)
    return False


def _local(file: SwiftFile, name: str) -> Ref | None:
    """The local, or the local type, with this name."""
    if name.startswith("$") and name[1:].isdecimal() and len(name) < 4:
        return closures.shorthand(file, int(name[1:]))
    if name == "Self":
        return types.type_name(file, name)
    local = file.locals.get(name)
    return file.locals.get(TYPE.key(name)) if local is None else local


def _is_function(file: SwiftFile, value: Ref) -> bool:
    node = file.nodes[value]
    return type(node) is Declared and file.declarations[node.declaration].kind == Kind.FUNCTION


# Calls


def _call(
    file: SwiftFile, receiver: Ref | None, node: Node | None, group: list[Node], shown: Node | None
) -> Ref:
    if node is not None and file.source.startswith(b":)", group[0].end_byte - 2):
        # `f(a:b:)` names a function and calls nothing.
        labels = tuple(["" if each == "_" else each for each in _selector(file, group[0])])
        value = _callee(file, receiver, file.name(node), labels)
        file.site(Use.READ, value, node, role=Role.READ)
        return value
    written: list[Node] = []
    arguments, labels = _arguments(file, group, written)
    name = file.name(node) if node is not None else ""
    if receiver is None and name == "defer":
        return NOTHING
    function = _callee(file, receiver, name, labels) if name else receiver or NOTHING
    end, wanted = file.stated_result
    if (
        wanted
        and end == group[-1].end_byte
        and isinstance(named := file.nodes[function], Member | FreeName)
    ):
        context = file.ref(Operation(ops.RETURNING, (named.context, wanted)))
        function = file.ref(replace(named, context=context))
    value = _apply(file, function, arguments, labels)
    place = node or shown
    may_create = place is not None and (
        name == "init" or file.name(place).lstrip("_")[:1].isupper()
    )
    for label in written:
        if may_create:
            file.mention(
                Role.WRITE, file.operation(ops.LABEL, value, detail=file.name(label)), label
            )
        else:
            file.other(label)
    if place is not None:
        is_local = receiver is None and name in file.locals and function == file.locals[name]
        holds_value = is_local and not _local_name(file, Role.NONE, function, place)
        role = Role.CALL_OF_LOCAL if holds_value or node is None else Role.CALL
        file.site(Use.CALL, value, place, file.name(place), role)
        if node is not None and _may_be_enum_case(file, function):
            file.site(Use.LITERAL, file.operation(ops.ENUM_OF, function), node)
    if name and file.is_watched("calls", name):
        _report(file, name, group, value)
    if receiver is None and name == "type" and labels == ("of",):
        return file.if_from(function, ANY_LIBRARY, file.ref(ClassOf(arguments[0])), value)
    return value


def _report(file: SwiftFile, name: str, group: list[Node], value: Ref) -> None:
    call, whole = file.nodes[value], group[0].parent
    assert type(call) is Call
    written = [e for suffix in group for e in parts(suffix) if e.type != "simple_identifier"]
    nodes = [
        each.child_by_field_name("value") or each if part.type == "value_arguments" else each
        for part in written
        for each in (parts(part) if part.type == "value_arguments" else [part])
    ]
    given = [
        Argument(node, label, value=ref)
        for node, label, ref in zip(nodes, call.labels, call.arguments, strict=True)
    ]
    file.report("calls", Marker(name, whole or group[0], file.enclosing, call.callee, given, value))


def _selector(file: SwiftFile, suffix: Node) -> list[str]:
    return file.text(suffix)[1:].split(":")[:-1]


def _callee(file: SwiftFile, receiver: Ref | None, name: str, labels: tuple[str, ...]) -> Ref:
    spelling = callee(name, labels, awaited=file.body.is_awaited)
    if receiver is not None:
        return file.member(receiver, spelling)
    local = _local(file, name)
    if local is not None:
        # A variable takes no labels, so with them the name means something further out.
        is_plain = all(label in ("", TRAILING) for label in labels)
        is_function = _is_function(file, local) or type(file.nodes[local]) is IntersectionOf
        if is_plain or is_function or name not in file.locals:
            return local
    return file.ref(FreeName(spelling, file.enclosing, file.receiver))


def _may_be_enum_case(file: SwiftFile, function: Ref) -> bool:
    node = file.nodes[function]
    if type(node) is not Member:
        return False
    receiver = file.nodes[node.receiver]
    if type(receiver) is FreeName or type(receiver) is Member:
        return TYPE.name(receiver.name)[:1].isupper()
    if type(receiver) is Operation:
        return receiver.name == ops.EXPECTED
    return type(receiver) is ClassOf


def _arguments(
    file: SwiftFile, suffixes: list[Node], written: list[Node] | None = None
) -> tuple[tuple[Ref, ...], tuple[str, ...]]:
    """The values and the labels of a call. The labels' nodes are added to `written`."""
    written = [] if written is None else written
    values: list[Ref] = []
    labels: list[str] = []
    label = TRAILING
    for part in [each for suffix in suffixes for each in parts(suffix)]:
        if part.type == "value_arguments":
            for argument in parts(part):
                name = argument.child_by_field_name("name")
                labels.append(file.name(name) if name else "")
                written += [name] if name else []
                values.append(file.lower(argument.child_by_field_name("value")))
        elif part.type == "simple_identifier":
            label = file.name(part)
            written.append(part)
        else:
            labels.append(label)
            values.append(file.lower(part))
    return tuple(values), tuple(labels)


def _apply(
    file: SwiftFile, function: Ref, arguments: tuple[Ref, ...], labels: tuple[str, ...]
) -> Ref:
    ref = file.ref(Call(function, arguments, labels))
    for position, argument in enumerate(arguments):
        if argument in file.contextual:
            file.expect(argument, file.ref(ArgumentType(ref, position)))
    return ref


@handles("macro_invocation")
def _macro(file: SwiftFile, node: Node) -> Ref:
    suffix = child(node, "call_suffix")
    arguments = _arguments(file, [suffix])[0] if suffix else ()
    name = file.text(child(node, "simple_identifier") or node)
    if not (suffix and file.is_watched("calls", f"#{name}")):
        return NOTHING
    given = [Argument(suffix, value=each) for each in arguments]
    return file.report("calls", Marker(f"#{name}", node, file.owner, arguments=given)) or NOTHING
