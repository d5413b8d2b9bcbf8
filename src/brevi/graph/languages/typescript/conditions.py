"""Lowering operators, and what a test shows of the values in it."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Call,
    Guarded,
    Literal,
    Member,
    Named,
    Narrowed,
    Operation,
    Ref,
)
from brevi.graph.languages.flow import Flow, Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.calls import Calls
from brevi.graph.languages.typescript.expressions import bare

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


_TYPEOF: Final = {"string": "String", "number": "Number", "boolean": "Boolean"}
_KEY_LIMIT: Final = 100
"""A longer expression is not taken for a path."""


class Conditions(Calls, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._shown: dict[int, Flow] = {}
        """What each test that was lowered as a value shows when it holds, by its node."""

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        field = node.child_by_field_name
        return self.choice(field("condition"), field("consequence"), field("alternative"))

    @handles("binary_expression", "unary_expression")
    def _operator(self, node: Node) -> Ref:
        value, holds, _ = self.test(node)
        if holds:
            self._shown[node.id] = holds
        return value

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
            return self.test(inner[0])
        if kind == "call_expression":
            return self._guard(node, self.lower(node))
        if kind not in {"binary_expression", "unary_expression"}:
            return self.lower(node), {}, {}
        field = node.child_by_field_name
        operator = (field("operator") or node).type
        if kind == "unary_expression":
            _, holds, fails = self.test(field("argument"))
            return (self.builtin("Boolean"), fails, holds) if operator == "!" else (NOTHING, {}, {})
        return self._binary(field("left") or node, operator, field("right") or node)

    def _binary(self, left: Node, operator: str, right: Node) -> Test:
        if operator in {"&&", "||", "??"}:
            return self.logical(left, right, conjunction=operator == "&&")
        if operator in {"===", "==", "!==", "!="}:
            ref, holds, fails = self._equality(left, self.lower(right))
            return (ref, holds, fails) if operator[0] == "=" else (ref, fails, holds)
        if operator == ">" and (template := self.tagged_template(left, right)) is not None:
            return template, {}, {}
        first, second = self.lower(left), self.lower(right)
        if operator == "instanceof" and (key := self._flow_key(left)):
            return self._is_of_type(key, first, self.ref(Named(second)))
        name = self.nodes[first]
        if operator == "in" and type(name) is Literal and (key := self._flow_key(right)):
            having = Operation("having", (second,), name.text)
            return self.refinement(key, second, having, replace(having, name="lacking"))
        is_text = operator == "+" and self.builtin("String") in (first, second)
        return self.builtin("String") if is_text else NOTHING, {}, {}

    def _is_of_type(self, key: str, value: Ref, type_: Ref) -> Test:
        return self.refinement(
            key, value, Narrowed(value, type_), Narrowed(value, type_, holds=False)
        )

    def _flow_key(self, node: Node) -> str:
        """The text of a name or a dotted path, which a test can narrow."""
        text = self.text(node) if node.end_byte - node.start_byte < _KEY_LIMIT else ""
        return (
            text if text.replace(".", "").replace("#", "").replace("$", "_").isidentifier() else ""
        )

    def _equality(self, subject: Node, compared: Ref) -> Test:
        """Lower the left of `shape.kind === "circle"` or `typeof value === "string"`."""
        subject = bare(subject)
        if subject.type == "unary_expression" and self.text(subject).startswith("typeof"):
            operand = bare(subject.named_children[-1])
            value, name = self.lower(operand), getattr(self.nodes[compared], "text", "")
            if name in _TYPEOF and (key := self._flow_key(operand)):
                return self._is_of_type(key, value, self.builtin(_TYPEOF[name]))
            return NOTHING, {}, {}
        return self.discriminant(subject, self.lower(subject), compared)

    def discriminant(self, subject: Node, value: Ref, compared: Ref) -> Test:
        tag = self.nodes[value]
        if type(tag) is not Member or subject.type != "member_expression" or not tag.receiver:
            return NOTHING, {}, {}
        key = self._flow_key(subject.named_children[0])
        if not key or not compared or compared == self.builtin(NULL_TYPE):
            return NOTHING, {}, {}
        operands = (tag.receiver, compared)
        shown = (
            Operation("discriminate", operands, tag.name),
            Operation("exclude", operands, tag.name),
        )
        return self.refinement(key, tag.receiver, *shown)

    def _guard(self, node: Node, ref: Ref) -> Test:
        """A call narrows its first argument if it proves to be a type guard."""
        call, arguments = self.nodes[ref], parts(node.named_children[-1])
        key = self._flow_key(arguments[0]) if arguments else ""
        if type(call) is not Call or not call.arguments or not key:
            return ref, {}, {}
        value = call.arguments[0]
        _, holds, fails = self.refinement(
            key, value, Guarded(value, ref), Guarded(value, ref, holds=False)
        )
        return ref, holds, fails

    def assertion(self, call: Node) -> None:
        """Lower `assert(test)` or `assertShape(value)`, and go on with what it shows."""
        shown = self._guard(call, self.lower(call))[1]
        for test in parts(call.named_children[-1])[:1]:
            shown = self._shown.get(test.id, shown)
        self.flow.update(shown)
