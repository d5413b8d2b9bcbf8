"""Lowers a decorator, and works out what it makes of a function.

A symbol's kind and flags must be settled from one file. So a name that comes from another file of
the project is judged by that file's name, or by its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import NOTHING, Call, Declared, InferredParameter, Member, Ref, Unknown
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.python.assignments import marker_arguments
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_ACCESSORS: Final = (".setter", ".deleter", ".getter")


class Decorator(NamedTuple):
    value: Ref
    marker: Marker
    standard_name: str
    is_accessor: bool
    """Whether it adds to a property, as `@size.setter` does."""
    makes_property: bool


def lower_decorator(py: Python, node: Node) -> Decorator:
    applied = name_node = (parts(node) or [node])[0]
    value = callee = NOTHING
    given: list[Argument] = []
    if applied.type == "call":
        name_node, value = applied.named_children[0], py.lower(applied)
        if type(call := py.nodes[value]) is Call:
            callee = call.callee
            given = marker_arguments(py, parts(applied.named_children[-1]), call)
    else:
        if applied.type == "attribute":
            receiver = py.receiver(applied.named_children[0])
            last = applied.named_children[-1]
            value = callee = py.member(applied, receiver, py.text(last))
            py.mention(Role.READ, py.ref(Member(receiver, py.text(last))), last)
        elif applied is not node:
            value = callee = py.receiver(applied)
        py.site(Use.DECORATOR, value, applied)
    dotted = py.text(name_node)
    marker = Marker(py.qualified(dotted), node, 0, callee, given)
    is_accessor = dotted.endswith(_ACCESSORS)
    is_property = marker.name.lower().endswith("property") and _may_be_descriptor(py, dotted)
    return Decorator(
        value, marker, standard_name(py, dotted), is_accessor, is_accessor or is_property
    )


def standard_name(py: Python, dotted: str) -> str:
    """What the standard library calls a name, or "" if the name is not from there.

    A module such as `compat` or `_typing` is taken to re-export the standard library's names.
    """
    module, dot, name = py.qualified(dotted).rpartition(".")
    is_reexport = "compat" in module or "typing" in module
    return name if not dot or is_reexport or py.is_standard(dotted) else ""


def _may_be_descriptor(py: Python, name: str) -> bool:
    """False for a class of this file with no `__get__`, and a function that gives a function."""
    scope = py.binder(name, py.scope)
    bound = py.nodes[scope.names[name][-1]] if scope and scope.names[name] else None
    if type(bound) is not Declared:
        return True
    declaration = py.declarations[bound.declaration]
    if declaration.kind == Kind.CLASS:
        return bool(declaration.bases) or "__get__" in (declaration.members or {})
    if declaration.kind != Kind.FUNCTION or not declaration.flags & Flag.INFERRED:
        return True
    return type(py.nodes[declaration.type]) not in (Unknown, Declared, InferredParameter)
