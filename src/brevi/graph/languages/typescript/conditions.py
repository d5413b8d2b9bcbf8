"""Lowering operators, and what a test shows of the values in it."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec.structs import replace

from brevi.graph.expressions import (
    GUARD_TYPE,
    NOTHING,
    NULL_TYPE,
    Call,
    Guarded,
    Literal,
    Member,
    Name,
    NamedType,
    Narrowed,
    Operation,
    Ref,
)
from brevi.graph.languages.flow import Flow, Scope, Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.calls import Calls
from brevi.graph.languages.typescript.expressions import bare

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


_TYPEOF: Final = {"string": "String", "number": "Number", "boolean": "Boolean"}
_KEY_LIMIT: Final = 100
"""A longer expression is not taken for a path."""


class Alias(NamedTuple):
    """A constant that holds the outcome of a test."""

    test: Test
    subjects: dict[str, tuple[Scope | None, Ref]]
    """What its own name and each tested one meant at the time."""


class Conditions(Calls, ABC):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._shown: dict[int, Test] = {}
        """The tests that were lowered as values and show something, by their nodes."""
        self._aliases: dict[str, Alias] = {}

    @handles("ternary_expression")
    def _ternary(self, node: Node) -> Ref:
        field = node.child_by_field_name
        return self.choice(field("condition"), field("consequence"), field("alternative"))

    @handles("binary_expression", "unary_expression")
    def _operator(self, node: Node) -> Ref:
        test = self.test(node)
        if test[1] or test[2]:
            self._shown[node.id] = test
        return test[0]

    def alias(self, name: str, value: Node) -> None:
        """Let a constant stand for the test that it was given, if it was given one."""
        if self._shown and (test := self._shown.get(bare(value).id)):
            keys = (name, *test[1], *test[2])
            self._aliases[name] = Alias(test, {key: self._meaning(key) for key in keys})

    def _meaning(self, key: str) -> tuple[Scope | None, Ref]:
        value = self.flow.get(key, NOTHING)
        node = self.nodes[value]
        is_itself = type(node) is Name and node.text == key
        return self.binder(key.partition(".")[0], self.scope), NOTHING if is_itself else value

    def _aliased(self, node: Node) -> Test:
        value, alias = self.lower(node), self._aliases.get(self.text(node))
        if alias is None or any(self._meaning(key) != was for key, was in alias.subjects.items()):
            return value, {}, {}
        return value, alias.test[1], alias.test[2]

    def predicate(self, arrow: Node, body: Node) -> Ref:
        """The guard that an arrow is if its body tests its parameter's type and nothing else."""
        test = self._shown.get(bare(body).id)
        if test is None:
            return NOTHING
        field = arrow.child_by_field_name
        first = field("parameter") or next(iter(parts(field("parameters") or arrow)), arrow)
        name = self.text(first.child_by_field_name("pattern") or first)
        shown = self.nodes[test[1].get(name, NOTHING)]
        if type(shown) is Narrowed and shown.holds and name in test[2]:
            return self.builtin(GUARD_TYPE, shown.type)
        return NOTHING

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
            return self.test(inner[0])
        if kind == "call_expression":
            return self._guard(node, self.lower(node))
        if kind == "identifier" and self._aliases:
            return self._aliased(node)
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
            return self._is_of_type(key, first, self.ref(NamedType(second)))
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
        if subject.type == "identifier":
            return self._destructured(self.text(subject), compared)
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

    def _destructured(self, name: str, compared: Ref) -> Test:
        """A test of a tag that was taken out of an object narrows what was taken out with it."""
        holds: Flow = {}
        fails: Flow = {}
        scope = self.binder(name, self.scope) if type(self.nodes[compared]) is Literal else None
        tag = self.nodes[scope.names[name][-1]] if scope and scope.names[name] else None
        if scope is None or type(tag) is not Member or len(scope.names[name]) > 1:
            return NOTHING, holds, fails
        for key, values in scope.names.items():
            taken = self.nodes[values[0] if len(values) == 1 and key != name else NOTHING]
            if type(taken) is not Member or taken.receiver != tag.receiver:
                continue
            value = self.flow.get(key, values[0])
            now = self.nodes[value]
            if type(now) is Member and self.binder(key, self.scope) is scope:
                kept, left = [
                    Member(self.operation(each, now.receiver, compared, detail=tag.name), now.name)
                    for each in ("discriminate", "exclude")
                ]
                _, yes, no = self.refinement(key, value, kept, left)
                holds |= yes
                fails |= no
        return NOTHING, holds, fails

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
            shown = self._shown[test.id][1] if test.id in self._shown else shown
        self.flow.update(shown)
