"""Lowers Kotlin's types and type parameters."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Member, NamedType, Ref
from brevi.graph.languages.java.names import TYPE
from brevi.graph.languages.kotlin.names import FUNCTION, RECEIVER_FUNCTION
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

TYPES: Final = frozenset(
    {"user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type"}
)
_DOTTED: Final = re.compile(rb"[\w.]+")


@handles("nullable_type", "parenthesized_type", "non_nullable_type")
def type_in(file: Kotlin, node: Node) -> Ref:
    """The first type among a node's children."""
    for each in node.named_children:
        if each.type in TYPES:
            return file.lower(each)
    return NOTHING


def class_name(file: Kotlin, path: list[str]) -> Ref:
    """The class that a dotted name refers to."""
    ref = file.lookup(TYPE.key(path[0]))
    for name in path[1:]:
        ref = file.ref(Member(ref, TYPE.key(name)))
    return ref


@handles("user_type")
def _user_type(file: Kotlin, node: Node) -> Ref:
    cls = NOTHING
    arguments: tuple[Ref, ...] = ()
    for each in node.named_children:
        if each.type == "type_arguments":
            arguments = file.lower_parts(each)
        elif each.type == "identifier":
            key, arguments = TYPE.key(file.word(each)), ()
            if cls:
                cls = file.mention(Role.TYPE, file.ref(Member(cls, key)), each)
            else:
                cls = file.use_of(Role.TYPE, key, each)
    return file.ref(NamedType(cls, arguments))


@handles("type_projection")
def _projection(file: Kotlin, node: Node) -> Ref:
    # `simplify` may have replaced the type with `*`, so it is read from the original text.
    if not node.named_child_count and (name := _DOTTED.match(file.written, node.start_byte)):
        return file.ref(NamedType(file.unparsed.passage.class_name(Role.TYPE, TYPE, *name.span())))
    return type_in(file, node)


@handles("function_type")
def _function_type(file: Kotlin, node: Node) -> Ref:
    name, count = FUNCTION, -1
    types: list[Ref] = []
    for each in node.named_children:
        if each.type == "function_type_parameters":
            taken = [part for part in parts(each) if part.type != "type_modifiers"]
            count = len(taken)
            for parameter in taken:
                if parameter.type == "parameter":
                    file.other(parameter.children[0])
            types += [file.lower(t) if t.type in TYPES else type_in(file, t) for t in taken]
        elif each.type in TYPES:
            name = RECEIVER_FUNCTION if count < 0 else name
            types.append(file.lower(each))
    return file.builtin(f"{name}{count}", *types)


def type_parameters(file: Kotlin, owner: Node) -> tuple[int, ...]:
    """Declare type parameters. All are bound first, since a bound may mention any of them."""
    node = child(owner, "type_parameters")
    if node is None:
        return ()
    declared: dict[str, int] = {}
    for parameter in parts(node):
        name = file.word(child(parameter, "identifier") or parameter)
        declared[name] = file.type_variable(name, TYPE.key(name))
    constraints = child(owner, "type_constraints")
    for each in parts(node) + parts(constraints):
        name_node = child(each, "identifier") or each
        index = declared.get(file.word(name_node))
        file.other(name_node)
        if index and (bound := type_in(file, each)):
            file.declarations[index].type = file.intersect(file.declarations[index].type, bound)
    for index in declared.values():
        file.declarations[index].type = file.declarations[index].type or file.builtin("Object")
    return tuple(declared.values())
