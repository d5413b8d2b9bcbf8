"""Lowering Python's control flow."""

from __future__ import annotations

from abc import ABC
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Member,
    NamedType,
    Narrowed,
    Ref,
)
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import handles, has_token, parts
from brevi.graph.languages.python.bindings import Bindings

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(slots=True)
class Frame:
    """The ways out of the function being read."""

    returns: list[Ref] = field(default_factory=list)
    yields: list[Ref] = field(default_factory=list)
    loop_exits: list[Flow] | None = None


class Statements(Bindings, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.frame = Frame()

    def _arm(self, start: Flow, node: Node | None) -> list[Flow]:
        self.conditional += 1
        ends = self.branch(start, node)
        self.conditional -= 1
        return ends

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        ends: list[Flow] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                self.join(ends + self._arm(self.flow, clause))
                return NOTHING
            _, holds, fails = self.test(clause.child_by_field_name("condition"))
            before = self.flow
            ends += self._arm({**before, **holds}, clause.child_by_field_name("consequence"))
            self.flow = {**before, **fails} if fails else before
        self.join([*ends, self.flow])
        return NOTHING

    @handles("for_statement", "while_statement")
    def _loop(self, node: Node) -> Ref:
        if node.type == "for_statement":
            source = self.lower(node.child_by_field_name("right"))
            before = dict(self.flow)
            self.iterate(node, node.child_by_field_name("left"), source)
        else:
            holds = self.test(node.child_by_field_name("condition"))[1]
            before, self.flow = self.flow, {**self.flow, **holds}
        outer, exits = self.frame.loop_exits, [before]
        self.frame.loop_exits = exits
        exits += self._arm(self.flow, node.child_by_field_name("body"))
        self.frame.loop_exits = outer
        self.join(exits)
        if (otherwise := node.child_by_field_name("alternative")) is not None:
            after = self.flow
            self.join([after, *self._arm(dict(after), otherwise)])
        return NOTHING

    @handles("break_statement", "continue_statement")
    def _jump(self, node: Node) -> Ref:
        if self.frame.loop_exits is not None:
            self.frame.loop_exits.append(dict(self.flow))
        self.reachable = False
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        self.frame.returns += [self.lower(value) for value in parts(node)]
        self.reachable = False
        return NOTHING

    @handles("raise_statement")
    def _raise(self, node: Node) -> Ref:
        self.descend(node)
        self.reachable = False
        return NOTHING

    @handles("yield")
    def _yield(self, node: Node) -> Ref:
        value = self.either([self.lower(part) for part in parts(node)])
        delegates = len(node.children) > 1 and node.children[1].type == "from"
        self.frame.yields.append(self.operation("iterate", value) if delegates else value)
        function = self.declarations[self.owner]
        return NOTHING if delegates else self.operation("sent", function.type)

    @handles("assert_statement")
    def _assert(self, node: Node) -> Ref:
        operands = iter(parts(node))
        holds = self.test(next(operands, None))[1]
        for part in operands:
            self.lower(part)
        self.flow.update(holds)
        return NOTHING

    @handles("with_item")
    def _with(self, node: Node) -> Ref:
        for item in parts(node):
            self._enter(item)
        return NOTHING

    def _enter(self, item: Node) -> None:
        if item.type == "as_pattern":
            manager = self.lower(item.named_children[0])
            self.assign(item.named_children[-1], self.operation("enter", manager))
        elif item.type in ("parenthesized_expression", "tuple"):
            for inner in parts(item):
                self._enter(inner)
        else:
            self.lower(item)

    @handles("try_statement")
    def _try(self, node: Node) -> Ref:
        body, *clauses = parts(node)
        before = self.flow
        ends = self._arm(dict(before), body)
        attempted = self.flow
        handled: list[Flow] = []
        for clause in clauses:
            if clause.type == "else_clause":
                ends = self._arm(dict(attempted), clause)
            elif clause.type != "finally_clause":
                self.join([before, attempted])
                handled += self._arm(self.flow, clause)
        self.join(ends + handled)
        if clauses and clauses[-1].type == "finally_clause":
            reachable = self.reachable
            self.lower(clauses[-1])
            self.reachable = reachable
        return NOTHING

    @handles("except_clause")
    def _except(self, node: Node) -> Ref:
        for part in node.named_children:
            if part.type == "as_pattern":
                caught = self.operation("instance", self.lower(part.named_children[0]))
                if has_token(node, "*"):
                    caught = self.builtin("Exception")  # a group of what is named
                self.assign(part.named_children[-1], self.ref(Annotated(caught)))
            else:
                self.lower(part)
        return NOTHING

    @handles("match_statement")
    def _match(self, node: Node) -> Ref:
        *subjects, body = parts(node)
        values = [self.lower(subject) for subject in subjects]
        value = values[0] if len(values) == 1 else NOTHING
        before = self.flow
        ends = [before]
        for case in parts(body):
            self.flow = dict(before)
            for part in parts(case):
                if part.type == "block":
                    ends += self._arm(self.flow, part)
                elif part.type == "if_clause":
                    self.flow.update(self.test(next(iter(parts(part)), None))[1])
                elif (matched := self._pattern(part, value)) != value and len(subjects) == 1:
                    self.remember(self.text(subjects[0]), matched)
        self.join(ends)
        return NOTHING

    def _pattern(self, node: Node, value: Ref) -> Ref:
        """Bind what a `case` pattern captures, and return the value as the pattern narrows it."""
        inner = parts(node)
        match node.type:
            case "case_pattern" if len(inner) == 1:
                return self._pattern(inner[0], value)
            case "dotted_name" | "splat_pattern" if len(inner) == 1:
                self.assign(inner[0], value if node.type == "dotted_name" else NOTHING)
            case "as_pattern":
                value = self._pattern(inner[0], value)
                self.assign(inner[-1], value)
            case "union_pattern":
                return self.either([self._pattern(option, value) for option in inner])
            case "class_pattern":
                tested = self.ref(NamedType(self.reference(self.text(inner[0]))))
                value = self.ref(Narrowed(value, tested))
                for argument in inner[1:]:
                    keyword = parts(argument)[0] if parts(argument) else argument
                    self._pattern(argument, value if keyword.type == "keyword_pattern" else NOTHING)
            case "keyword_pattern":
                self._pattern(inner[-1], self.ref(Member(value, self.text(inner[0]))))
            case "list_pattern" | "tuple_pattern" | "dict_pattern":
                for item in inner:
                    is_sequence = node.type != "dict_pattern"
                    self._pattern(
                        item, self.operation("iterate", value) if is_sequence else NOTHING
                    )
        return value
