"""Lowering PHP's control flow."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Name, Narrowed, Ref, UnionOf
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php.expressions import Expressions

if TYPE_CHECKING:
    from tree_sitter import Node


class Frame:
    """The ways out of the function being read."""

    def __init__(self) -> None:
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.exits: list[list[Flow]] = []
        """For each enclosing loop or switch, the flows that jump out of its body."""


class Statements(Expressions, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self.frame = Frame()

    def _unrefined(self, value: Ref, others: list[Ref]) -> Ref:
        """Where branches meet, the two outcomes of a test cancel out. Earlier tests still hold."""
        if not self._outcomes(value):
            return value
        pending = [each for other in others for each in self._outcomes(other) or (other,)]
        present = {*pending, *others}
        for ref in pending:
            node = self.nodes[ref]
            if type(node) is not Narrowed or node.value in present:
                continue
            if self.ref(Narrowed(node.value, node.type, not node.holds)) in present:
                present.add(node.value)
                pending.append(node.value)
        return self.either([self._widest(each, present) for each in self._outcomes(value)])

    def _outcomes(self, value: Ref) -> tuple[Ref, ...]:
        node = self.nodes[value]
        options = node.options if type(node) is UnionOf else (value,)
        return options if all([self.is_refinement(each) for each in options]) else ()

    def _widest(self, value: Ref, present: set[Ref]) -> Ref:
        node = self.nodes[value]
        while type(node) is Narrowed:
            value = node.value if node.value in present else value
            node = self.nodes[node.value]
        return value

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        ends: list[Flow] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            body = clause.child_by_field_name("body")
            if clause.type == "else_clause":
                self.join(ends + self.branch(self.flow, body))
                return NOTHING
            _, holds, fails = self.test(clause.child_by_field_name("condition"))
            before = self.flow
            ends += self.branch({**before, **holds}, body)
            self.flow = {**before, **fails} if fails else before
        self.join([*ends, self.flow])
        return NOTHING

    @handles("foreach_statement", "for_statement", "while_statement", "do_statement")
    def _loop(self, node: Node) -> Ref:
        inner = parts(node)
        self.lower(node.child_by_field_name("initialize"))
        carried = self._carry(node)
        fails: Flow = {}
        if node.type == "foreach_statement" and len(inner) > 1:
            source = self.lower(inner[0])
            before = dict(self.flow)
            self._iterate(inner[1], source)
            body = inner[2:]
        elif node.type == "do_statement":
            before, body = dict(self.flow), inner
        else:
            _, holds, fails = self.test(node.child_by_field_name("condition"))
            before, self.flow = self.flow, {**self.flow, **holds}
            body = node.children_by_field_name("body") + node.children_by_field_name("update")
        exits: list[Flow] = [] if node.type == "do_statement" else [{**before, **fails}]
        self.frame.exits.append(exits)
        for each in body:
            self.lower(each)
        self.frame.exits.pop()
        self.join([*exits, self.flow] if self.reachable else exits)
        for name, ref in carried.items():
            self.nodes[ref] = UnionOf((self.scalar, self.flow.get(name, NOTHING)))
        return NOTHING

    def _carry(self, loop: Node) -> Flow:
        """A variable that enters a loop as null may hold what an earlier turn has left in it."""
        carried: Flow = {}
        for name, value in self.flow.items():
            if value == self.scalar:
                written = name.encode() + b" = "
                if self.source.find(written, loop.start_byte, loop.end_byte) >= 0:
                    carried[name] = self.ref(Name(name, -len(self.nodes)))
        self.flow.update(carried)
        return carried

    def _iterate(self, target: Node, source: Ref) -> None:
        if target.type == "pair" and len(pair := parts(target)) == 2:
            self.assign(pair[0], self.operation("key", source))
            target = pair[1]
        self.assign(target, self.operation("iterate", source))

    @handles("switch_statement")
    def _switch(self, node: Node) -> Ref:
        tests = self._tests_cases(node)
        block = node.child_by_field_name("body")
        before, falling = self.flow, list[Flow]()
        exits: list[Flow] = []
        has_default = False
        self.frame.exits.append(exits)
        for case in parts(block) if block else ():
            value = case.child_by_field_name("value")
            has_default = has_default or value is None
            self.flow = dict(before)
            holds = self.test(value)[1]
            start = {**self.flow, **holds} if tests else self.flow
            self.flow = self._merged([*falling, start])
            self.reachable = True
            for statement in case.named_children:
                if statement != value:
                    self.lower(statement)
            falling = [self.flow] if self.reachable else []
        self.frame.exits.pop()
        self.join(exits + falling + ([] if has_default else [before]))
        return NOTHING

    def _merged(self, flows: list[Flow]) -> Flow:
        """Unlike `join`, this keeps what each of several tests has shown."""
        return (
            {
                key: self.either([flow[key] for flow in flows if key in flow])
                for each in flows
                for key in each
            }
            if len(flows) > 1
            else flows[0]
        )

    def _tests_cases(self, node: Node) -> bool:
        """Lower the subject of a switch or a match. If it is `true`, the cases are conditions."""
        subject = node.child_by_field_name("condition")
        self.lower(subject)
        return subject is not None and self.text(subject).strip("() ").lower() == "true"

    @handles("match_expression")
    def _match(self, node: Node) -> Ref:
        tests = self._tests_cases(node)
        block = node.child_by_field_name("body")
        results: list[Ref] = []
        reachable = self.reachable
        for arm in parts(block) if block else ():
            conditions = arm.child_by_field_name("conditional_expressions")
            shown = [self.test(each)[1] for each in parts(conditions)] if conditions else []
            holds = self._merged(shown) if tests and shown and all(shown) else {}
            results.append(self.test_under(holds, arm.child_by_field_name("return_expression"))[0])
        self.reachable = reachable
        return self.either(results)

    @handles("try_statement")
    def _try(self, node: Node) -> Ref:
        before = self.flow
        ends = self.branch(dict(before), node.child_by_field_name("body"))
        self.join([before, self.flow])
        interrupted = self.flow
        last: Node | None = None
        for clause in parts(node):
            body = clause.child_by_field_name("body")
            if clause.type == "finally_clause":
                last = body
            elif clause.type == "catch_clause":
                self.flow = dict(interrupted)
                if (name := clause.child_by_field_name("name")) is not None:
                    caught = self.native_type(clause.child_by_field_name("type"))
                    self.assign(name, self.ref(Annotated(caught)))
                ends += self.branch(self.flow, body)
        self.join(ends)
        self.lower(last)
        return NOTHING

    @handles("break_statement", "continue_statement")
    def _jump(self, node: Node) -> Ref:
        if self.frame.exits:
            self.frame.exits[0 if parts(node) else -1].append(dict(self.flow))
        self.reachable = False
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        self.frame.returns += [self.lower(value) for value in parts(node)]
        self.reachable = False
        return NOTHING

    @handles("yield_expression")
    def _yield(self, node: Node) -> Ref:
        value = self.scalar
        for operand in parts(node):
            if operand.type == "array_element_initializer":
                for each in parts(operand):
                    value = self.lower(each)
            else:
                value = self.operation("iterate", self.lower(operand))
        self.frame.yields.append(value)
        return NOTHING
