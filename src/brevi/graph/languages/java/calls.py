"""Lowers Java's calls of methods and constructors, and its method references."""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Call,
    ClassOf,
    FreeName,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import METHOD, TYPE, primitive
from brevi.graph.languages.java.types import Types, last_name
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.uses import Role

_OBJECT_RESULTS: Final = {"toString": "String", "hashCode": primitive("int")}
"""No class can change what these return, so the receiver's type need not be known."""
_ACCESSOR: Final = re.compile(r"(?:get|set|is|with)[A-Z]")


class Calls:
    def __init__(self, types: Types) -> None:
        self.file, self.types = types.file, types

    @handles("method_invocation")
    def _invocation(self, node: Node) -> Ref:
        file, children = self.file, parts(node)
        name_node = children[-2]
        name = file.text(name_node)
        if name in ("this", "super"):  # `dialect.py` disguises one that follows other statements
            return self._other_constructor(node, name_node)
        receiver = NOTHING
        types: tuple[Ref, ...] = ()
        if len(children) == 2:
            callee = file.ref(FreeName(METHOD.key(name), file.enclosing_class))
        else:
            receiver = file.lower(children[0])
            for extra in children[1:-2]:
                if extra.type == "super":
                    receiver = file.operation(ops.SUPER, receiver)
                else:
                    types = file.lower_parts(extra)
            callee = file.ref(Member(receiver, METHOD.key(name)))
        arguments = file.lower_parts(children[-1])
        ref = file.call(Call(callee, arguments, (), types))
        file.site(Use.CALL, ref, name_node, name)
        if file.is_watched("calls", name):
            given = [
                argument(n, "", v) for n, v in zip(parts(children[-1]), arguments, strict=True)
            ]
            qualified = name if len(children) > 2 else file.imported_method(name)
            ref = (
                file.report("calls", Marker(qualified, name_node, file.caller, callee, given))
                or ref
            )
        if len(arguments) < 2 and _ACCESSOR.match(name):
            file.mention(Role.IMPLICIT, file.operation(ops.ACCESSED, callee), name_node)
        if not arguments and name in _OBJECT_RESULTS:
            return file.builtin(_OBJECT_RESULTS[name])
        return file.operation(ops.COLLECT, ref, receiver) if name == "collect" and receiver else ref

    def creation(self, node: Node, *, has_body: bool) -> Ref:
        """Lower `new A(x)`. If a class body follows, return the type that the body extends."""
        file, first = self.file, node.children[0]
        type_node = node.child_by_field_name("type") or node
        cls = self.types.class_name(type_node, Role.NONE)
        for each in node.named_children:
            if each.type in ("annotation", "marker_annotation", "type_arguments"):
                file.lower(each)
        if first.type != "new":  # `outer.new Inner()`
            inner = file.text(type_node).partition("<")[0]
            cls = file.ref(Member(file.lower(first), TYPE.key(inner)))
        is_generic = type_node.type == "generic_type"
        types = file.lower_parts(type_node.named_children[-1] if is_generic else None)
        name_node = last_name(type_node)
        ref = self.construct(cls, node, types)
        file.site(Use.CALL, ref, name_node, file.text(name_node))
        is_diamond = is_generic and not types
        return file.ref(NamedType(cls, types)) if has_body and not is_diamond else ref

    def construct(self, cls: Ref, node: Node, types: tuple[Ref, ...] = ()) -> Ref:
        arguments = self.file.lower_parts(node.child_by_field_name("arguments"))
        return self.file.call(Call(cls, arguments, (), types, True))

    @handles("explicit_constructor_invocation")
    def _explicit_constructor(self, node: Node) -> Ref:
        return self._other_constructor(node, node.child_by_field_name("constructor") or node)

    def _other_constructor(self, node: Node, keyword: Node) -> Ref:
        file, name = self.file, self.file.text(keyword)
        file.lower(node.child_by_field_name("object"))
        file.lower(node.child_by_field_name("type_arguments"))
        instance = file.own_instance(is_super=name != "this")
        file.site(Use.CALL, self.construct(file.ref(ClassOf(instance)), node), keyword, name)
        return NOTHING

    @handles("method_reference")
    def _method_reference(self, node: Node) -> Ref:
        file, first, last = self.file, node.named_children[0], node.children[-1]
        is_class = last.type == "new" and first.type == "identifier"
        target = self.types.class_name(first) if is_class else file.lower(first)
        if first.type.endswith(("type", "type_identifier")):
            target = file.ref(ClassOf(target))
        if last.type != "new":
            target = file.ref(Member(target, METHOD.key(file.text(last))))
        # The new lambda makes this expression distinct, so that it has its own expected type.
        ref = file.operation(ops.REFERENCE, target, file.declared(file.declare(Kind.LAMBDA)))
        file.contextual.add(ref)
        file.lower(child(node, "type_arguments"))
        file.site(Use.READ, ref, last, role=Role.NONE if last.type == "new" else Role.READ)
        return ref
