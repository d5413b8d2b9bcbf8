"""Lowering the blocks and control flow of TypeScript and JavaScript."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Member,
    Ref,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.flow import Flow, Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.assignments import Assignments
from brevi.graph.languages.typescript.expressions import bare

if TYPE_CHECKING:
    from tree_sitter import Node


_ASSERTIONS: Final = (b"assert", b"invariant")
"""Whether a call narrows is known only when it is resolved. These names say that it may."""
_COMPOSITIONS: Final = (
    b"Object.assign(",
    b"Object.setPrototypeOf(",
    b"util.inherits(",
    b"inherits(",
    b'require("util").inherits(',
    b"require('util').inherits(",
    b'require("node:util").inherits(',
    b"require('node:util').inherits(",
)


class Statements(Assignments, ABC):
    def _close_block(self, scope: Scope) -> None:
        if self.flow:
            for name in self.scope.names:
                self.forget(name)
        self.scope = scope

    @handles("statement_block")
    def _block(self, node: Node) -> Ref:
        scope = self.scope
        self.open(Kind.LAMBDA)
        self.descend(node)
        self._close_block(scope)
        return NOTHING

    @handles("expression_statement")
    def _expression_statement(self, node: Node) -> Ref:
        for child in node.named_children:
            start = child.start_byte
            if self.source.startswith(_ASSERTIONS, start) and child.type == "call_expression":
                self.assertion(child)
            elif self.is_script and self.source.startswith(_COMPOSITIONS, start):
                self.composition(child)
            else:
                self.lower(child)
        return NOTHING

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        _, holds, fails = self.test(node.child_by_field_name("condition"))
        before = self.flow
        ends = self.branch({**before, **holds}, node.child_by_field_name("consequence"))
        self.join(ends + self.branch({**before, **fails}, node.child_by_field_name("alternative")))
        return NOTHING

    @handles("for_statement", "for_in_statement", "while_statement", "do_statement")
    def _loop(self, node: Node) -> Ref:
        field = node.child_by_field_name
        scope = self.scope
        self.open(Kind.LAMBDA)
        if (target := field("left")) is not None:
            item = self.operation("iterate", self.lower(field("right")))
            if (field("operator") or node).type == "in":
                item = self.builtin("String")
            elif node.children[1].type == "await":
                item = self.operation("await", item)
            keyword = field("kind")
            for name_node, part in self.leaves(target, item):
                if keyword is None:
                    self.assign(name_node, part)
                else:
                    self.bind(self.text(name_node), part, self.scope_for(keyword.type))
        self.lower(field("initializer"))
        holds = self.test(field("condition"))[1] if node.type != "do_statement" else {}
        before = self.flow
        self.branch({**before, **holds}, field("body"))
        self.lower(field("condition" if node.type == "do_statement" else "increment"))
        self.join([before, self.flow])
        self._close_block(scope)
        return NOTHING

    @handles("switch_statement")
    def _switch(self, node: Node) -> Ref:
        subject = bare(node.named_children[0])
        value = self.lower(subject)
        scope, before = self.scope, self.flow
        self.open(Kind.LAMBDA)
        ends = [before]
        falling: list[Flow] = []
        unmatched: Flow = {}
        for case in parts(node.named_children[-1]):
            self.flow = dict(before)
            label = case.child_by_field_name("value")
            shown, unmatched = self._case(subject, value, label, unmatched)
            self.join([*falling, {**before, **shown}])
            for statement in case.children_by_field_name("body"):
                self.lower(statement)
            falling = [self.flow] if self.reachable else []
            ends.append(self.flow)
        self.join(ends)
        self._close_block(scope)
        return NOTHING

    def _case(
        self, subject: Node, value: Ref, label: Node | None, unmatched: Flow
    ) -> tuple[Flow, Flow]:
        """What a label shows when it matches, and what the labels so far show when none does."""
        if label is None:
            return unmatched, unmatched
        if subject.type == "true":
            _, holds, fails = self.test_under(unmatched, label)
            return unmatched | holds, unmatched | fails
        compared, tag = self.lower(label), self.nodes[value]
        shown = self.discriminant(subject, value, compared)[1] if compared else unmatched
        if subject.type == "identifier":
            before, self.flow = self.flow, self.flow | unmatched
            unmatched = self.discriminant(subject, value, compared)[2] or unmatched
            self.flow = before
        elif type(tag) is Member:
            rest = self.ref(Member(next(iter(unmatched.values()), tag.receiver), tag.name))
            unmatched = self.discriminant(subject, rest, compared)[2] or unmatched
        return shown, unmatched

    @handles("try_statement")
    def _try(self, node: Node) -> Ref:
        before = self.flow
        ends = self.branch(dict(before), node.child_by_field_name("body"))
        if (handler := node.child_by_field_name("handler")) is not None:
            # The body may have been left after any of its assignments.
            unchanged = {key: ref for key, ref in before.items() if self.flow.get(key) == ref}
            ends += self.branch(unchanged, handler)
        self.join(ends)
        reachable = self.reachable
        self.lower(node.child_by_field_name("finalizer"))
        self.reachable = reachable
        return NOTHING

    @handles("catch_clause")
    def _catch(self, node: Node) -> Ref:
        scope = self.scope
        self.open(Kind.LAMBDA)
        if (parameter := node.child_by_field_name("parameter")) is not None:
            for name_node, _ in self.leaves(parameter, NOTHING):
                self.bind(self.text(name_node), NOTHING)
        self.lower(node.child_by_field_name("body"))
        self._close_block(scope)
        return NOTHING

    @handles("throw_statement", "break_statement", "continue_statement")
    def _jump(self, node: Node) -> Ref:
        self.descend(node)
        self.reachable = False
        return NOTHING
