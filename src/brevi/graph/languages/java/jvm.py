"""What the front ends of Java and Kotlin share: packages, types and generated members."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Declared, IfFrom, Import, IntersectionOf, Ref
from brevi.graph.facts import Declaration, Kind, Parameter
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import CONSTRUCTOR, METHOD, TYPE, package_key, type_key
from brevi.graph.uses import Role

_PACKAGE: Final = re.compile(rb"^package +([\w.]+)", re.MULTILINE)


def recover_package(file: BlockLowering) -> None:
    """Other files find the classes by their package, so it must survive an error on its line."""
    if file.problems and (package := _PACKAGE.search(file.written)):
        file.namespace = file.declarations[0].qualified = package[1].decode()


def record_qualifiers(file: BlockLowering, names: list[Node]) -> None:
    """Record the names before the last of an import. By convention, a package's are lower case."""
    path: list[str] = []
    for node in names:
        path.append(file.text(node).strip("`"))
        if path[-1].islower():
            file.other(node)
        else:
            file.mention(Role.IMPORT, file.ref(Import(".".join(path))), node)


def is_imported(file: BlockLowering, marker: Marker, packages: tuple[str, ...]) -> bool:
    """Whether the file's imports let a name come from one of some packages, or from within one."""
    sources = [marker.name]
    if "." not in marker.name:
        wildcards = [file.nodes[each] for each in file.wildcards]
        sources = [each.module for each in wildcards if type(each) is Import]
    prefixes = tuple([each + "." for each in packages])
    return any([(each + ".").startswith(prefixes) for each in sources])


def publish_type(file: BlockLowering, index: int) -> None:
    """Make a type a local of its block, a member of its class, or a member of its package."""
    name, ref = file.declarations[index].name, file.declared(index)
    if file.owner != file.enclosing_class:
        file.bind(TYPE.key(name), ref)
        return
    members = file.members_of(file.enclosing_class)
    members[TYPE.key(name)] = ref
    if file.enclosing_class:
        members.setdefault(name, ref)  # in an expression, `Outer.Inner` looks like a field
    else:
        file.provides += [type_key(file.namespace, name), package_key(file.namespace)]


def generate(
    file: BlockLowering,
    owner: int,
    name: str,
    result: Ref,
    *parameters: Parameter,
    flags: int = 0,
    field: int = 0,
    condition: Callable[[Ref, Ref], Ref] | None = None,
) -> None:
    """Add a method or a constructor to a class, unless it has one with the same parameter types.

    The member is not a symbol, so no edge ends at it, but a chain of calls can pass through it.
    `condition` makes the member conditional. It gets the member, and what to fall back on.
    A call of an accessor is a use of its `field`.
    """
    kind, key = (Kind.CONSTRUCTOR, name) if name == CONSTRUCTOR else (Kind.METHOD, METHOD.key(name))
    members, types = file.members_of(owner), [each.type for each in parameters]
    overloads = _overloads(file, members.get(key, NOTHING))
    same = next((each for each in overloads if _parameter_types(file, each) == types), NOTHING)
    if type(file.nodes[same]) is Declared:
        return
    file.declarations.append(Declaration(kind, name, field or owner, result, flags, parameters))
    ref = file.declared(len(file.declarations) - 1)
    members.pop(key, None)
    for each in overloads:
        if each != same:
            file.add_overload(members, key, each)
    file.add_overload(members, key, condition(ref, same) if condition else ref)


def _overloads(file: BlockLowering, member: Ref) -> tuple[Ref, ...]:
    node = file.nodes[member]
    return node.parts if type(node) is IntersectionOf else (member,) if member else ()


def _parameter_types(file: BlockLowering, overload: Ref) -> list[Ref] | None:
    node = file.nodes[overload]
    if type(node) is IfFrom:
        node = file.nodes[node.value]
    if type(node) is not Declared:
        return None
    return [each.type for each in file.declarations[node.declaration].parameters]
