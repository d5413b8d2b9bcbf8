"""The state that all parts of C#'s front end share: the scope, and target typing.

A *target-typed* value, such as `new()`, `default`, `[]` or a lambda, has no type until the code
around it *expects* one. A *method group* is the name of a method used as a value. The type that is
expected of it chooses its overload.

    Cart cart = new();       `target()` makes the value, and `expect(value, Cart)` gives it its type
"""

from __future__ import annotations

from typing import ClassVar

from msgspec.structs import replace
from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ArgumentType,
    Call,
    FreeName,
    Member,
    Operation,
    Ref,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.dialect import DIALECT, with_all_branches
from brevi.graph.languages.csharp.nodes import last_name, operands
from brevi.graph.uses import Role


class CSharp(BlockLowering):
    language = "csharp"
    ignored = ("preproc_if", "preproc_pragma", "preproc_define", "preproc_undef", "goto_statement")
    result_types: ClassVar[dict[str, str]] = {
        "boolean_literal": "Boolean",
        "character_literal": "Char",
        "null_literal": NULL_TYPE,
        "range_expression": "Range",
    }

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, with_all_branches(source), DIALECT)
        self.written = source
        self.scope = 0
        """The enclosing type or, outside any, the enclosing namespace."""
        self.roots = {"global"}
        """The aliases that mean the global namespace before a `::`."""
        self._branches: dict[Ref, tuple[Ref, ...]] = {}
        """The values that a target-typed conditional passes its expected type on to."""
        self._reads: dict[Ref, Node] = {}
        """Where each name was last read, in case it is a method group."""

    def word(self, node: Node) -> str:
        return self.text(node).lstrip("@")

    def local_name(self, name_node: Node) -> str:
        return super().local_name(name_node).lstrip("@")

    def lower_operands(self, node: Node) -> list[Ref]:
        return [self.lower(each) for each in operands(node)]

    def lower_last(self, node: Node) -> Ref:
        found = operands(node)
        return self.lower(found[-1]) if found else NOTHING

    def never(self) -> Ref:
        return self.builtin("Never_")

    def read(self, ref: Ref, name: Node) -> Ref:
        self.site(Use.READ, ref, name, role=Role.READ)
        self._reads[ref] = name
        return ref

    def read_member(self, receiver: Ref, name: Node) -> Ref:
        return self.read(self.ref(Member(receiver, self.word(name))), name)

    def generic_name(self, cls: Ref, method: Ref, node: Node) -> None:
        """Record a `Name<T>` that is not called. It is a type, or else a method group."""
        self.mention(Role.READ, self.operation(ops.EITHER, cls, method), last_name(node))

    def assigned(self, node: Node) -> None:
        """Mark the name that has just been lowered as written."""
        if node.type in ("identifier", "member_access_expression"):
            self.recast(Role.WRITE, last_name(node))

    def implicit_use(self, place: Node, member: str, *values: Ref) -> None:
        """Record that syntax calls a member of the first value, or an operator of any of them."""
        if any(values):
            self.mention(Role.IMPLICIT, self.ref(Operation(ops.IMPLIED, values, member)), place)

    def lower_without_edges(self, node: Node) -> None:
        start = len(self.sites)
        self.lower(node)
        self.sites[start:] = [replace(each, use=Use.NAME) for each in self.sites[start:]]

    def qualifies(self, name: Ref, member: str) -> None:
        """Note the member after the name just read, since `Color.Red` may mean either `Color`."""
        if self.sites and self.sites[-1].expression == name and type(self.nodes[name]) is FreeName:
            qualifier = self.operation(ops.QUALIFIER, name, detail=member)
            self.sites[-1] = replace(self.sites[-1], expression=qualifier)

    def target(self, detail: str = "", *items: Ref) -> Ref:
        """A new target-typed value. A collection has `items`."""
        place = self.declared(self.declare(Kind.LAMBDA))
        ref = self.operation(ops.TARGET, place, *items, detail=detail)
        self.contextual.add(ref)
        return ref

    def expect(self, value: Ref, type_: Ref) -> None:
        if type_ and value in self._reads:
            group = self.operation(ops.GROUP, value, type_)
            self.site(Use.READ, group, self._reads[value], role=Role.READ)
        if value not in self.contextual or not type_:
            return
        self.contextual.discard(value)
        node = self.nodes[value]
        self.expected[node.operands[0] if isinstance(node, Operation) else value] = type_
        for branch in self._branches.get(value, ()):
            self.expect(branch, type_)

    def call(self, call: Call) -> Ref:
        """Unlike in Java, a call's own type never depends on what is expected of it."""
        ref = self.ref(call)
        for position, argument in enumerate(call.arguments):
            if argument in self.contextual or argument in self._reads:
                self.expect(argument, self.ref(ArgumentType(ref, position)))
        return ref

    def common(self, branches: list[Ref]) -> Ref:
        """The common type of several values. Target-typed ones take the type of the others."""
        distinct = [each for each in dict.fromkeys(branches) if each != self.never()]
        if len(distinct) < 2:
            return distinct[0] if distinct else NOTHING
        typed = [each for each in distinct if each not in self.contextual]
        if typed and typed != [self.builtin(NULL_TYPE)]:
            ref = self.operation(ops.JOIN, *sorted(typed, reverse=True))
            for each in distinct:
                self.expect(each, ref)
            return ref
        ref = self.target()
        self._branches[ref] = tuple(distinct)
        return ref
