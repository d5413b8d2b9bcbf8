"""Lowering Kotlin's types, and the parameters that state them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    FreeName,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
    UnionOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import TYPE
from brevi.graph.languages.kotlin.names import FUNCTION, RECEIVER_FUNCTION
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

TYPES: Final = frozenset(
    {"user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type"}
)
_DOTTED: Final = re.compile(rb"[\w.]+")


def child(node: Node, kind: str) -> Node | None:
    for each in node.named_children:
        if each.type == kind:
            return each
    return None


class Types(BlockLowering):
    klass = 0
    """The class being written."""

    def word(self, node: Node) -> str:
        return self.text(node).strip("`")

    def never(self) -> Ref:
        return self.ref(UnionOf(()))

    def stated(self, type_: Ref) -> Ref:
        return self.ref(Annotated(type_))

    def type_in(self, node: Node) -> Ref:
        """The first type that is written directly in a node."""
        for each in node.named_children:
            if each.type in TYPES:
                return self.lower(each)
        return NOTHING

    def type_name(self, path: list[str]) -> Ref:
        """The class that a dotted name means."""
        key = TYPE.key(path[0])
        ref = self.locals.get(key) or self.ref(FreeName(key, self.klass))
        for name in path[1:]:
            ref = self.ref(Member(ref, TYPE.key(name)))
        return ref

    def class_and_arguments(self, node: Node) -> tuple[Ref, tuple[Ref, ...]]:
        children = node.named_children
        path = [self.word(each) for each in children if each.type == "identifier"]
        last = children[-1] if children else node
        arguments = self.type_arguments(last) if last.type == "type_arguments" else ()
        return self.type_name(path or [""]), arguments

    def type_arguments(self, node: Node) -> tuple[Ref, ...]:
        return tuple([self.lower(each) for each in parts(node)])

    @handles("user_type")
    def _user_type(self, node: Node) -> Ref:
        if self.source[node.start_byte : node.end_byte] == b"Nothing":
            return self.never()
        return self.ref(NamedType(*self.class_and_arguments(node)))

    @handles("nullable_type", "parenthesized_type", "non_nullable_type")
    def _wrapped_type(self, node: Node) -> Ref:
        return self.type_in(node)

    @handles("type_projection")
    def _projection(self, node: Node) -> Ref:
        if not node.named_child_count and (name := _DOTTED.match(self.written, node.start_byte)):
            return self.ref(
                NamedType(self.type_name(name[0].decode().split(".")))
            )  # see `simplify`
        return self.type_in(node)

    @handles("function_type")
    def _function_type(self, node: Node) -> Ref:
        name = FUNCTION
        types: list[Ref] = []
        count = -1
        for each in node.named_children:
            if each.type == "function_type_parameters":
                taken = [part for part in parts(each) if part.type != "type_modifiers"]
                count = len(taken)
                types += [self.lower(t) if t.type in TYPES else self.type_in(t) for t in taken]
            elif each.type in TYPES:
                name = RECEIVER_FUNCTION if count < 0 else name
                types.append(self.lower(each))
        return self.builtin(f"{name}{count}", *types)

    def type_parameters(self, owner: Node) -> tuple[int, ...]:
        """Bind all the names first, since a bound may mention any of them."""
        node = child(owner, "type_parameters")
        if node is None:
            return ()
        declared: dict[str, int] = {}
        for parameter in parts(node):
            name = self.word(child(parameter, "identifier") or parameter)
            declared[name] = self.declare(Kind.TYPE_PARAMETER, name)
            self.bind(TYPE.key(name), self.declared(declared[name]))
        constraints = child(owner, "type_constraints")
        for each in parts(node) + (parts(constraints) if constraints else []):
            index = declared.get(self.word(child(each, "identifier") or each))
            if index and (bound := self.type_in(each)):
                earlier = self.declarations[index].type
                self.declarations[index].type = self.both(earlier, bound)
        for index in declared.values():
            self.declarations[index].type = self.declarations[index].type or self.builtin("Object")
        return tuple(declared.values())

    def both(self, earlier: Ref, ref: Ref) -> Ref:
        if not earlier:
            return ref
        node = self.nodes[earlier]
        return self.ref(
            IntersectionOf((*(node.parts if type(node) is IntersectionOf else (earlier,)), ref))
        )

    def overload(self, members: dict[str, Ref], name: str, ref: Ref) -> None:
        members[name] = self.both(members.get(name, NOTHING), ref)
