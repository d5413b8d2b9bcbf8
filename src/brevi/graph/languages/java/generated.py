"""Declares the methods that the source implies, such as an enum's `values`.

They are not symbols, so no edge ends at one, but a chain of calls can pass through them.
"""

from __future__ import annotations

from collections.abc import Callable

from brevi.graph.expressions import NOTHING, Declared, IfFrom, IntersectionOf, Ref
from brevi.graph.facts import Declaration, Kind, Parameter
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import CONSTRUCTOR, METHOD


def generate(
    file: BlockLowering,
    owner: int,
    name: str,
    result: Ref,
    *parameters: Parameter,
    flags: int = 0,
    condition: Callable[[Ref, Ref], Ref] | None = None,
) -> None:
    """Add a method or a constructor to a class, unless it has one with the same parameter types.

    `condition` makes the member conditional. It gets the member, and what to fall back on.
    """
    kind, key = (Kind.CONSTRUCTOR, name) if name == CONSTRUCTOR else (Kind.METHOD, METHOD.key(name))
    members, types = file.members_of(owner), [each.type for each in parameters]
    overloads = _overloads(file, members.get(key, NOTHING))
    same = next((each for each in overloads if _parameter_types(file, each) == types), NOTHING)
    if type(file.nodes[same]) is Declared:
        return
    file.declarations.append(Declaration(kind, name, owner, result, flags, parameters))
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
