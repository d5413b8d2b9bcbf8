"""Lowering Java's patterns. Their variables are in scope only where they have certainly matched."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, TypeAlias

from brevi.graph.expressions import NOTHING, Annotated, NamedType, Ref
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.expressions import Expressions
from brevi.graph.languages.java.names import primitive
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

Variables: TypeAlias = dict[str, Ref]
Test: TypeAlias = tuple[Variables, Variables]
"""What a condition declares when it holds, and what when it does not."""


class Patterns(Expressions, ABC):
    def bind_all(self, variables: Variables) -> None:
        for name, value in variables.items():
            self.bind(name, value)

    def lower_with(self, variables: Variables, node: Node | None) -> Ref:
        mark = self.open()
        self.bind_all(variables)
        value = self.lower(node)
        self.close(mark)
        return value

    def test(self, node: Node | None) -> Test:
        """Lower a condition."""
        if node is None:
            return {}, {}
        if self.depth >= self.ceiling:
            return self.deeper(self.test, node, self.test(None))
        self.depth += 1
        result = self._test(node)
        self.depth -= 1
        return result

    def _test(self, node: Node) -> Test:
        kind, field = node.type, node.child_by_field_name
        if kind == "parenthesized_expression":
            return self.test(next(iter(parts(node)), None))
        if kind == "instanceof_expression":
            self.lower(field("left"))
            if (name := field("name")) is not None:
                return self._variable(name, self.lower(field("right"))), {}
            return self._record(field("pattern")), {}
        operator = (field("operator") or node).type
        if operator == "!":
            holds, fails = self.test(field("operand"))
            return fails, holds
        if operator in ("&&", "||"):
            return self._logical(node, conjunction=operator == "&&")
        self.lower(node)
        return {}, {}

    def _logical(self, node: Node, *, conjunction: bool) -> Test:
        holds, fails = self.test(node.child_by_field_name("left"))
        mark = self.open()
        self.bind_all(holds if conjunction else fails)
        also_holds, also_fails = self.test(node.child_by_field_name("right"))
        self.close(mark)
        return (holds | also_holds, {}) if conjunction else ({}, fails | also_fails)

    @handles("instanceof_expression")
    def _instanceof(self, node: Node) -> Ref:
        return self.condition(node)

    def condition(self, node: Node) -> Ref:
        self.test(node)
        return self.builtin(primitive("boolean"))

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        field = node.child_by_field_name
        holds, fails = self.test(field("condition"))
        one = self.lower_with(holds, field("consequence"))
        return self.one_of([one, self.lower_with(fails, field("alternative"))])

    @handles("guard")
    def _guard(self, node: Node) -> Ref:
        self.bind_all(self.test(node.named_children[-1])[0])
        return NOTHING

    @handles("type_pattern", "record_pattern")
    def _case_pattern(self, node: Node) -> Ref:
        self.bind_all(self._pattern(node, NOTHING))
        return NOTHING

    def _pattern(self, node: Node, matched: Ref) -> Variables:
        """`matched` is the type of what the pattern is tried on, which `var` stands for."""
        if node.type == "record_pattern":
            return self._record(node)
        inner = parts(node)
        if len(inner) < 2:
            return {}
        is_inferred = self.text(inner[-2]) == "var"
        return self._variable(inner[-1], matched if is_inferred else self.lower(inner[-2]))

    def _record(self, node: Node | None) -> Variables:
        found: Variables = {}
        if node is not None:
            name, body = node.named_children[0], node.named_children[-1]
            record = self.lower(name) if name.type == "generic_type" else NOTHING
            record = record or self.ref(NamedType(self.type_name(name)))
            for position, component in enumerate(parts(body)):
                matched = self.operation(ops.COMPONENT, record, detail=str(position))
                found |= self._pattern(component, matched)
        return found

    def _variable(self, name: Node, type_: Ref) -> Variables:
        return {self.text(name): self.ref(Annotated(type_, "narrowing"))}
