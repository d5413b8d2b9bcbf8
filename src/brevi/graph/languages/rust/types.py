"""Lowers Rust's paths, types and generics. `&T` is lowered as `T`; see `borrows.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    ClassOf,
    Declared,
    FreeName,
    IntersectionOf,
    Member,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import names, ops
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_SCOPED: Final = ("scoped_identifier", "scoped_type_identifier")
_GENERIC: Final = ("generic_type", "generic_type_with_turbofish")
_NOT_TYPES: Final = ("lifetime", "removed_trait_bound", "use_bounds", "trait_bounds")


def path(
    file: RustFile,
    node: Node,
    namespace: Namespace = names.TYPE,
    context: Ref = NOTHING,
    role: int = Role.NONE,
) -> Ref:
    """The item that a path names in a namespace. `role` is that of its last name."""
    segments: list[Node] = []
    while node.type in _SCOPED and (prefix := node.child_by_field_name("path")) is not None:
        segments.append(node.children[-1])
        node = prefix
    if node.type in _GENERIC or node.type == "bracketed_type":
        ref = file.ref(ClassOf(file.lower(node)))
    else:
        first = file.word(node)
        key = first if segments or first == "Self" else namespace.key(first)
        ref = file.lookup(key)
        if key in file.locals:
            file.other(node)
        else:
            file.name(Role.TYPE if segments else role, ref, last_name(node))
    for segment in reversed(segments[1:]):
        ref = file.ref(Member(ref, file.word(segment), file.context()))
        file.name(Role.TYPE, ref, segment)
    if segments:
        key = namespace.key(file.word(segments[0]))
        ref = file.ref(Member(ref, key, context or file.context()))
        file.name(role, ref, segments[0])
    return ref


def last_name(node: Node) -> Node:
    while node.type in _GENERIC:
        node = node.children[0]
    return node.children[-1] if node.type in _SCOPED else node


def type_arguments(file: RustFile, node: Node | None) -> tuple[Ref, ...]:
    written = parts(node)
    return tuple([file.lower(each) for each in written if each.type not in _NOT_TYPES])


def primitive(file: RustFile, name: str) -> Ref:
    return file.operation(ops.TYPE, file.ref(FreeName(name)))


def all_of(file: RustFile, bounds: list[Ref]) -> Ref:
    known = tuple([each for each in bounds if each])
    return file.ref(IntersectionOf(known)) if len(known) > 1 else known[0] if known else NOTHING


@handles("type_identifier", "scoped_type_identifier")
def _named(file: RustFile, node: Node) -> Ref:
    if file.text(node) == "_":
        return NOTHING
    return file.operation(ops.TYPE, path(file, node, role=Role.TYPE))


@handles("primitive_type")
def _primitive(file: RustFile, node: Node) -> Ref:
    name = file.text(node)
    file.other(node)
    return file.builtin(name) if name == "str" else primitive(file, name)


@handles(*_GENERIC)
def _generic(file: RustFile, node: Node) -> Ref:
    written = node.child_by_field_name("type_arguments")
    arguments = type_arguments(file, written)
    named = path(file, node.children[0], role=Role.TYPE)
    for each in parts(written):
        if each.type == "type_binding":
            name = each.children[0]
            file.mention(Role.TYPE, file.ref(Member(named, file.word(name), file.context())), name)
    return file.operation(ops.TYPE, named, *arguments)


@handles("type_binding")
def _binding(file: RustFile, node: Node) -> Ref:
    type_ = file.lower(node.child_by_field_name("type"))
    return file.ref(Operation(ops.BINDING, (type_,), file.word(node.children[0])))


@handles("reference_type", "higher_ranked_trait_bound", "dynamic_type", "abstract_type")
def _transparent(file: RustFile, node: Node) -> Ref:
    return file.lower(node.children[-1])


@handles("pointer_type")
def _pointer(file: RustFile, node: Node) -> Ref:
    return file.builtin("Pointer", file.lower(node.children[-1]))


@handles("bracketed_type", "bounded_type", "trait_bounds")
def _bounds(file: RustFile, node: Node) -> Ref:
    return all_of(file, list(type_arguments(file, node)))


@handles("qualified_type")
def _qualified(file: RustFile, node: Node) -> Ref:
    return file.operation(ops.AS, file.lower(node.children[0]), file.lower(node.children[-1]))


@handles("array_type")
def _array(file: RustFile, node: Node) -> Ref:
    length = node.child_by_field_name("length")
    file.lower(length)
    element = file.lower(node.child_by_field_name("element"))
    return file.builtin("Array" if length else "Slice", element)


@handles("tuple_type", "unit_type")
def _tuple_type(file: RustFile, node: Node) -> Ref:
    items = type_arguments(file, node)
    is_bracketed = len(items) == 1 and node.children[-2].type != ","
    return items[0] if is_bracketed else file.ref(TupleOf(items))


@handles("function_type")
def _function_type(file: RustFile, node: Node) -> Ref:
    written = node.child_by_field_name("parameters")
    given = [
        each.children[-1] if each.type == "parameter" else each for each in parts(written or node)
    ]
    file.lower(node.child_by_field_name("trait"))
    row = file.ref(TupleOf(tuple([file.lower(each) for each in given])))
    return file.builtin("Fn", row, file.lower(node.child_by_field_name("return_type")))


# Generic parameters


def generics(file: RustFile, item: Node) -> tuple[int, ...]:
    """Declare an item's type parameters, with their inline bounds and their `where` bounds."""
    written = item.child_by_field_name("type_parameters")
    declared = [
        (file.type_variable(file.word(name)), each)
        for each in (written.named_children if written else [])
        if each.type != "lifetime_parameter" and (name := each.child_by_field_name("name"))
    ]
    for index, each in declared:
        declaration = file.declarations[index]
        file.other(each.child_by_field_name("name") or each)
        if each.type == "const_parameter":
            file.lower(each.child_by_field_name("type"))
            file.bind(names.VALUE.key(declaration.name), NOTHING)
        declaration.type = file.lower(each.child_by_field_name("bounds"))
        declaration.value = file.lower(each.child_by_field_name("default_type"))
    for clause in item.named_children:
        if clause.type == "where_clause":
            for predicate in parts(clause):
                _constrain(file, predicate)
    return tuple([index for index, _ in declared])


def _constrain(file: RustFile, predicate: Node) -> None:
    """Add a `where` bound. One on a method is applied to the whole impl, as a simplification."""
    left = file.text(predicate.children[0]).rpartition("> ")[2]
    name, _, associated = left.partition("::")
    node = file.nodes[file.locals.get(name, NOTHING)]
    file.lower(predicate.children[0])
    bound = file.lower(predicate.child_by_field_name("bounds"))
    if isinstance(node, Declared):
        if associated:
            bound = file.operation(ops.BINDING, bound, detail=names.BOUND.key(associated))
        declaration = file.declarations[node.declaration]
        declaration.type = all_of(file, [declaration.type, bound])
