"""Operators, and what each operand leads the other to expect."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Operation, Ref
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.swift.expressions import TESTS, Expressions

if TYPE_CHECKING:
    from tree_sitter import Node


class Operators(Expressions):
    @handles("open_end_range_expression")
    def open_range(self, node: Node) -> Ref:
        return self.builtin("Range", self.wrapped_type(node))

    def operator(self, kind: str, children: list[Node], outer: list[Node]) -> Ref:
        earlier = [self.lower(each) for each in children[:-1] if each.is_named]
        if kind not in ("try_expression", "await_expression"):
            self.wanted = (0, NOTHING)
        awaited = self.awaited
        self.awaited = awaited or kind == "await_expression"
        right = self.chain(outer, children[-1])
        self.awaited = awaited
        left = earlier[0] if earlier else NOTHING
        if kind == "try_expression" and self.text(children[0]).endswith("?"):
            return self.depend(self.operation("optional", right), [(right, "")])
        if kind in ("try_expression", "await_expression", "prefix_expression"):
            return right
        if kind == "ternary_expression":
            return self.first_of([earlier[-1] if earlier else NOTHING, right])
        if right not in self.contextual:
            self.expect(left, right)
        elif left not in self.contextual:
            self.expect(right, left)
        else:
            return self.first_of([left, right])
        if kind in TESTS:
            return self.builtin("Bool")
        if kind == "nil_coalescing_expression":
            return self.ref(Operation("coalesce", (left, right)))
        if kind in ("range_expression", "open_start_range_expression"):
            return self.builtin("Range", left or right)
        function = self.text(children[1]) if len(children) == 3 else ""
        name = "infix" if kind == "infix_expression" else "arithmetic"
        return self.ref(Operation(name, (left, right), function))
