"""Conditions, operators and control flow. Every statement has a value."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Narrowed, Ref, TupleOf
from brevi.graph.languages.flow import Flow, Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby.variables import FIELDS, Variables

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_TESTS: Final = ("is_a?", "kind_of?", "instance_of?")
_CAPTURE: Final = re.compile(r"\(\?<([a-z_]\w*)>")


class Statements(Variables, ABC):
    # Conditions

    def condition(self, node: Node) -> Test:
        kind = node.type
        if kind == "parenthesized_statements" and node.named_child_count == 1:
            return self.test(node.named_children[0])
        if kind == "binary" or kind == "unary":
            operator = node.child_by_field_name("operator")
            word = operator.type if operator is not None else ""
            left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
            if word in ("&&", "and", "||", "or"):
                return self._logical(left, right, conjunction=word in ("&&", "and"))
            if word in ("!", "not"):
                _, holds, fails = self.test(node.child_by_field_name("operand"))
                return self.container("Boolean"), fails, holds
            if word == "===" and self.path_of(left):
                self.lower(right)
                return self._is_a(right, self.lower(left))
        elif kind == "test_pattern" or kind == "match_pattern":
            subject = node.child_by_field_name("value")
            return self._is_a(
                subject, self.match(node.child_by_field_name("pattern"), self.lower(subject))
            )
        value = self.lower(node)
        method = node.child_by_field_name("method") if kind == "call" else None
        if method is not None and self.text(method) in _TYPE_TESTS:
            arguments = node.child_by_field_name("arguments")
            if arguments is not None and (path := self.path_of(next(iter(parts(arguments)), None))):
                return self._is_a(node.child_by_field_name("receiver"), self.constant_path(path))
        return value, {}, {}

    def _logical(self, left: Node | None, right: Node | None, *, conjunction: bool) -> Test:
        reachable = self.reachable
        test = self.logical(left, right, conjunction=conjunction)
        if reachable and not self.reachable:  # `x.is_a?(Cart) or return`
            self.reachable = True
        return test

    def _is_a(self, subject: Node | None, cls: Ref) -> Test:
        if subject is None or not cls or subject.type not in ("identifier", *FIELDS):
            return NOTHING, {}, {}
        name, type_ = self.text(subject), self.instance(cls)
        base = self.field(subject) if subject.type in FIELDS else self.flow.get(name, NOTHING)
        if subject.type == "identifier" and name not in self.locals:
            return NOTHING, {}, {}
        return self.refinement(name, base, Narrowed(base, type_), Narrowed(base, type_, False))

    def match(self, pattern: Node | None, value: Ref) -> Ref:
        """Bind the variables of a pattern. Returns the class that it tests for."""
        if pattern is None or self.depth >= self.ceiling:
            return NOTHING
        kind, children = pattern.type, parts(pattern)
        self.depth += 1
        cls = NOTHING
        if kind == "identifier":
            self.bind(self.text(pattern), value)
        elif self.path_of(pattern):
            cls = self.lower(pattern)
        elif kind == "as_pattern" and children:
            cls = self.match(children[0], value)
            self.match(
                children[-1], self.ref(Narrowed(value, self.instance(cls))) if cls else value
            )
        elif kind == "alternative_pattern":
            cls = self.either([self.match(child, value) for child in children])
        elif kind == "keyword_pattern" and len(children) == 1:
            self.bind(self.text(children[0]), NOTHING)
        elif kind.endswith(("_pattern", "_parameter")) and "reference" not in kind:
            tested = [self.match(child, NOTHING) for child in children]
            cls = tested[0] if pattern.child_by_field_name("class") is not None else NOTHING
        else:
            self.lower(pattern)
        self.depth -= 1
        return cls

    @handles("test_pattern", "match_pattern")
    def _pattern_test(self, node: Node) -> Ref:
        shown = self.condition(node)[1]
        if node.type == "match_pattern":
            self.flow.update(shown)
        return NOTHING

    @handles("binary", "unary")
    def _operator(self, node: Node) -> Ref:
        operator = node.child_by_field_name("operator")
        word = operator.type if operator is not None else ""
        if word in ("&&", "and", "||", "or", "!", "not"):
            return self.condition(node)[0]
        left = node.child_by_field_name("left")
        if word == "defined?":
            return NOTHING
        if left is None or operator is None:
            return self.descend(node)
        receiver, argument = self.lower(left), self.lower(node.child_by_field_name("right"))
        if word == "<<":
            self.fill(left, argument)
        elif word == "=~" and left.type == "regex":
            for name in _CAPTURE.findall(self.text(left)):
                self.bind(name, self.container("String"))
        self.read(operator, self.method_of(receiver, word))
        return self.result(receiver, word, argument)

    @handles("element_reference")
    def _element(self, node: Node) -> Ref:
        values = [self.lower(child) for child in parts(node)]
        self.read(node, self.method_of(values[0], "[]"))
        if len(values) != 2:
            return self.result(values[0], "[]", self.container("Range"))
        return self.result(values[0], "[]", values[1], self.literal_key(parts(node)[1]))

    # Control flow

    @handles("then", "else", "do", "block_body", "parenthesized_statements", "pattern", "in")
    def sequence(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            ref = self.lower(child)
            if not child.is_extra:
                value = ref
        return value

    def _arm(self, start: Flow, node: Node | None, ends: list[Flow], values: list[Ref]) -> None:
        self.flow, self.reachable = start, True
        outer, self.displaced = self.displaced, {}
        value = self.lower(node)
        self.displaced = outer
        if self.reachable:
            ends.append(self.flow)
            if node is not None:
                values.append(value)

    @handles("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier")
    def _if(self, node: Node) -> Ref:
        _, holds, fails = self.test(node.child_by_field_name("condition"))
        if node.type.startswith("unless"):
            holds, fails = fails, holds
        before = self.flow
        ends: list[Flow] = []
        values: list[Ref] = []
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        self._arm({**before, **holds}, body, ends, values)
        self._arm({**before, **fails}, node.child_by_field_name("alternative"), ends, values)
        self.join(ends)
        return self.either(values)

    @handles("case", "case_match")
    def _case(self, node: Node) -> Ref:
        subject = node.child_by_field_name("value")
        value = self.lower(subject)
        before = self.flow
        ends: list[Flow] = []
        values: list[Ref] = []
        otherwise: Node | None = None
        for clause in node.named_children:
            if clause.type == "else":
                otherwise = clause
            elif clause.type in ("when", "in_clause"):
                self.flow = dict(before)
                self.flow.update(self._clause(clause, subject, value))
                self.lower(clause.child_by_field_name("guard"))
                self._arm(self.flow, clause.child_by_field_name("body"), ends, values)
        self._arm(dict(before), otherwise, ends, values)
        self.join(ends)
        return self.either(values)

    def _clause(self, clause: Node, subject: Node | None, value: Ref) -> Flow:
        """What it shows that a clause of a `case` is taken."""
        patterns = clause.children_by_field_name("pattern")
        if clause.type == "in_clause":
            return self._is_a(subject, self.either([self.match(p, value) for p in patterns]))[1]
        tests = [child for pattern in patterns for child in parts(pattern)]
        shown = [self.test(each) for each in tests]
        if subject is None:
            return shown[0][1] if len(shown) == 1 else {}
        if not all(self.path_of(each) for each in tests):
            return {}
        return self._is_a(subject, self.either([each[0] for each in shown]))[1]

    @handles("while", "until", "while_modifier", "until_modifier", "for")
    def _loop(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("condition"))
        if (pattern := node.child_by_field_name("pattern")) is not None:
            items = self.lower(node.child_by_field_name("value"))
            self.assign(pattern, self.operation("iterate", items))
        before = self.flow
        self.join([before, *self.branch(dict(before), node.child_by_field_name("body"))])
        return NOTHING

    @handles("begin", "body_statement")
    def _begin(self, node: Node) -> Ref:
        value = NOTHING
        rescues: list[Node] = []
        ensure: Node | None = None
        for child in node.named_children:
            kind = child.type
            if kind == "rescue":
                rescues.append(child)
            elif kind == "ensure":
                ensure = child
            elif child.is_extra:
                self.lower(child)
            else:
                value = self.lower(child)
        ends, values = ([self.flow], [value]) if self.reachable else ([], [])
        before = self.flow
        for rescue in rescues:
            self._arm(dict(before), rescue, ends, values)
        self.join(ends)
        self.lower(ensure)
        return self.either(values)

    @handles("rescue")
    def _rescue(self, node: Node) -> Ref:
        listed, variable = (
            node.child_by_field_name("exceptions"),
            node.child_by_field_name("variable"),
        )
        classes = [self.lower(each) for each in parts(listed)] if listed is not None else []
        for target in parts(variable) if variable is not None else []:
            caught = self.instance(self.either(classes))
            self.assign(target, caught or self.container("StandardError"))
        return self.lower(node.child_by_field_name("body"))

    @handles("rescue_modifier")
    def _rescue_modifier(self, node: Node) -> Ref:
        value = self.either([self.lower(child) for child in parts(node)])
        self.reachable = True
        return value

    @handles("return", "next", "break")
    def _jump(self, node: Node) -> Ref:
        values = [self.lower(each) for listed in parts(node) for each in parts(listed)]
        if values and node.type == "return":
            self.context.returns.append(
                self.ref(TupleOf(tuple(values))) if values[1:] else values[0]
            )
        self.reachable = False
        return self.builtin(NULL_TYPE)
