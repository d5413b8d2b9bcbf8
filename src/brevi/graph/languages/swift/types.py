"""Lowers Swift's types, type parameters and `where` clauses."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ClassOf,
    FreeName,
    IntersectionOf,
    NamedType,
    Ref,
    This,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Kind, Parameter, Use
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.swift.names import TYPE
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_INNER_ARGUMENTS: Final = re.compile(r"<[^>]*>")
_ARGUMENT_NAME: Final = re.compile(rb"[<,\[:] *+(\w++)")
_NOT_TYPES: Final = frozenset(
    {"type_modifiers", "parameter_modifiers", "attribute", "throws", "throws_clause"}
)


def after(node: Node, token: str) -> Node | None:
    """The type that follows a token. The grammar's field names cannot be relied on for it."""
    seen = False
    for each in node.children:
        if seen and each.is_named and not each.is_extra and each.type not in _NOT_TYPES:
            return each
        seen = seen or each.type == token
    return None


def optional(file: SwiftFile, type_: Ref) -> Ref:
    return file.ref(UnionOf((type_, file.builtin(NULL_TYPE))))


def tuple_of(file: SwiftFile, items: list[Ref], labels: list[str]) -> Ref:
    if len(items) == 1:
        return items[0]
    if not any(labels):
        return file.ref(TupleOf(tuple(items)))
    members = {str(position): item for position, item in enumerate(items)}
    members.update({label: item for label, item in zip(labels, items, strict=True) if label})
    return file.declared(file.declare(Kind.OBJECT, members=members))


def type_name(file: SwiftFile, name: str) -> Ref:
    if name == "Self" and file.enclosing:
        return file.ref(ClassOf(file.ref(This(file.enclosing))))
    return file.locals.get(TYPE.key(name)) or file.ref(FreeName(TYPE.key(name), file.enclosing))


@handles("user_type")
def _user_type(file: SwiftFile, node: Node) -> Ref:
    type_ = named = NOTHING
    for part in parts(node):
        if part.type == "type_arguments":
            arguments = [file.lower(each) for each in parts(part) if each.type not in _NOT_TYPES]
            type_ = file.ref(NamedType(named, tuple(arguments)))
            named = file.ref(ClassOf(type_))
            continue
        name = file.name(part)
        if type_ and name in ("Type", "Protocol"):
            type_ = file.ref(ClassOf(type_))
        else:
            named = file.member(named, TYPE.key(name)) if named else type_name(file, name)
            if name != "Self":
                file.mention(Role.TYPE, named, part)
            type_ = file.ref(NamedType(named))
    return type_


def inherited_type(file: SwiftFile, node: Node) -> Ref:
    type_ = wrapped_type(file, node)
    written = [each for each in parts(child(node, "user_type")) if each.type == "type_identifier"]
    if written:
        file.recast(Role.INHERIT, written[-1])
    return type_


def specialised(file: SwiftFile, outer: Ref | None, node: Node) -> Ref:
    """Lower `Box<Item>` in an expression. `dialect.py` has disguised it as one identifier."""
    name, _, listed = file.text(node).removesuffix(">").partition("<")
    generic = type_name(file, name) if outer is None else file.member(outer, TYPE.key(name))
    file.site(Use.READ, generic, node, name, Role.TYPE)
    row, column = node.start_point
    for word in _ARGUMENT_NAME.finditer(file.source[node.start_byte : node.end_byte]):
        file.mention_at(
            Role.TYPE, type_name(file, word[1].decode()), row + 1, column + word.start(1)
        )
    arguments: list[Ref] = []
    for path in _INNER_ARGUMENTS.sub("", listed).split(","):
        first, *rest = path.strip().split(".")
        named = type_name(file, first)
        for each in rest:
            named = file.member(named, TYPE.key(each))
        arguments.append(file.ref(NamedType(named)))
    return file.ref(ClassOf(file.ref(NamedType(generic, tuple(arguments)))))


@handles("type_annotation")
def _annotation(file: SwiftFile, node: Node) -> Ref:
    return file.lower(after(node, ":"))


@handles("opaque_type", "existential_type", "type_pack_expansion", "type_parameter_pack")
def wrapped_type(file: SwiftFile, node: Node) -> Ref:
    found = [file.lower(each) for each in parts(node) if each.type not in _NOT_TYPES]
    return found[0] if found else NOTHING


@handles("optional_type")
def _optional_type(file: SwiftFile, node: Node) -> Ref:
    return optional(file, wrapped_type(file, node))


@handles("metatype")
def _metatype(file: SwiftFile, node: Node) -> Ref:
    return file.ref(ClassOf(wrapped_type(file, node)))


@handles("array_type")
def _array_type(file: SwiftFile, node: Node) -> Ref:
    return file.builtin("Array", wrapped_type(file, node))


@handles("dictionary_type")
def _dictionary_type(file: SwiftFile, node: Node) -> Ref:
    return file.builtin("Dictionary", file.lower(after(node, "[")), _annotation(file, node))


@handles("protocol_composition_type")
def _composition(file: SwiftFile, node: Node) -> Ref:
    return file.ref(IntersectionOf(file.lower_parts(node)))


@handles("tuple_type_item")
def _tuple_item(file: SwiftFile, node: Node) -> Ref:
    found = parts(node)
    for label in found[:-1]:
        if label.type == "simple_identifier":
            file.other(label)
    return file.lower(found[-1]) if found else NOTHING


@handles("tuple_type")
def _tuple_type(file: SwiftFile, node: Node) -> Ref:
    items = parts(node)
    names = [child(each, "simple_identifier") for each in items]
    labels = [file.name(each) if each else "" for each in names]
    return tuple_of(file, [file.lower(each) for each in items], labels)


@handles("function_type")
def _function_type(file: SwiftFile, node: Node) -> Ref:
    given = node.child_by_field_name("params")
    items = [] if given is None else parts(given) if given.type == "tuple_type" else [given]
    parameters = tuple([Parameter("", file.lower(each)) for each in items])
    result = file.lower(after(node, "->"))
    return file.declared(file.declare(Kind.SIGNATURE, "", result, parameters))


# Type parameters


def type_parameter(file: SwiftFile, name: str) -> int:
    index = file.type_variable(name, TYPE.key(name))
    file.declarations[file.owner].type_parameters += (index,)
    return index


def type_parameters(file: SwiftFile, node: Node) -> None:
    """Declare the current declaration's type parameters, with the bounds from its `where`."""
    written = child(node, "type_parameters")
    own: dict[str, int] = {}
    bounds: list[tuple[str, Node | None]] = []
    for each in parts(written):
        if (name := child(each, "type_identifier")) is not None:
            file.other(name)
            own[file.name(name)] = type_parameter(file, file.name(name))
            bounds.append((file.name(name), after(each, ":")))
    for subject, bound in bounds + constraints(file, node):
        type_ = file.lower(bound)
        if subject in own:
            constrain(file, own[subject], type_)


def constraints(file: SwiftFile, node: Node) -> list[tuple[str, Node | None]]:
    """Each name in a `where` clause, with the type that it is or conforms to."""
    clause = child(node, "type_constraints")
    found: list[tuple[str, Node | None]] = []
    for constraint in parts(clause):
        for each in parts(constraint):
            if (subject := each.child_by_field_name("constrained_type")) is not None:
                name = file.text(subject).removeprefix("Self.")
                found.append((name, after(each, ":") or after(each, "==")))
    return found


def constrain(file: SwiftFile, index: int, bound: Ref) -> None:
    declaration = file.declarations[index]
    if bound:
        earlier = declaration.type
        declaration.type = file.ref(IntersectionOf((earlier, bound))) if earlier else bound
