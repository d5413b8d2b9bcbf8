"""Lowering Kotlin's blocks, branches, loops and lambdas, with the smart casts that they make."""

from __future__ import annotations

from typing import Final, NamedTuple

from tree_sitter import Node

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    InferredParameter,
    Narrowed,
    Opcode,
    Operation,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.java.names import primitive
from brevi.graph.languages.java.ops import RESULT
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.expressions import Expressions
from brevi.graph.languages.kotlin.types import child
from brevi.graph.languages.lowering import handles, has_token, parts

_ASSERTIONS: Final = frozenset({"require", "check", "assertTrue"})
_ENDLESS: Final = frozenset({"error", "TODO", "fail", "exitProcess"})
_TEST_DEPTH: Final = 12


class Cast(NamedTuple):
    subject: Node
    type: Node


def casts(test: Node, holds: bool, depth: int = 0) -> list[Cast]:
    """What is known of types where a test gave this answer."""
    kind, children = test.type, test.children
    if depth > _TEST_DEPTH or len(children) < 2:
        return []
    if kind == "is_expression":
        return [Cast(children[0], children[-1])] if has_token(test, "is") == holds else []
    if kind == "parenthesized_expression":
        return casts(children[1], holds, depth + 1)
    if kind == "unary_expression" and children[0].type == "!":
        return casts(children[-1], not holds, depth + 1)
    if kind == "binary_expression" and has_token(test, "&&" if holds else "||"):
        return casts(children[0], holds, depth + 1) + casts(children[-1], holds, depth + 1)
    return []


class Statements(Expressions):
    result: Ref = NOTHING
    """The stated result of the function being written."""

    @handles("block")
    def _block(self, node: Node) -> Ref:
        mark = self.open()
        value = self.statements(parts(node))
        self.close(mark)
        return value

    def statements(self, nodes: list[Node]) -> Ref:
        value = NOTHING
        for node in nodes:
            value = self.lower(node)
        return value

    def variable(self, node: Node, value: Ref) -> None:
        """Bind a variable, or those into which a value is taken apart."""
        if node.type == "multi_variable_declaration":
            for position, each in enumerate(parts(node), 1):
                self.variable(each, self.implied(value, f"component{position}"))
        elif name := child(node, "identifier"):
            type_ = self.type_in(node)
            self.expect(value, type_)
            self.bind(self.word(name), self.stated(type_) if type_ else value)

    @handles("assignment")
    def _assignment(self, node: Node) -> Ref:
        left, sign = node.children[0], node.child_by_field_name("operator") or node
        if left.type == "index_expression" and sign.type == "=":
            container, *rest = [self.lower(each) for each in (*parts(left), node.children[-1])]
            self.implied(container, "set", *rest, place=sign)
            return self.builtin(primitive("void"))
        target, value = self.lower(left), self.lower(node.children[-1])
        if sign.type in ("+=", "-="):
            name = "plusAssign" if sign.type == "+=" else "minusAssign"
            self.implied(target, name, value, place=sign)
        self.expect(value, target)
        narrowed = self.nodes[target]
        if type(narrowed) is Narrowed:
            self.bind(self.text(left), narrowed.value)
        return self.builtin(primitive("void"))

    # Jumps

    @handles("return_expression", "throw_expression")
    def _jump(self, node: Node) -> Ref:
        children, label = parts(node), node.child_by_field_name("label")
        if children and children[-1] != label:
            value = self.lower(children[-1])
            if label is None:
                self.expect(value, self.result)
        return self.never()

    def called(self, name: str, rest: list[Node], result: Ref) -> Ref:
        if name in _ASSERTIONS and rest and (arguments := parts(rest[0])):
            self._assume(casts(arguments[0].children[-1], True) if arguments[0].children else [])
        elif name == "assertIs" and len(rest) > 1 and (arguments := parts(rest[1])):
            self._assume([Cast(arguments[0], each) for each in parts(rest[0])])
        return result

    def _jumps(self, node: Node | None, value: Ref) -> bool:
        """Whether a branch cannot complete."""
        if node is not None and node.type == "block" and (statements := parts(node)):
            node = statements[-1]
        if node is not None and node.type == "call_expression":
            return self.text(node.children[0]) in _ENDLESS
        return value == self.never()

    # Branches

    def _assume(self, known: list[Cast]) -> None:
        for subject, type_ in known:
            if self.source.find(b"(", subject.start_byte, subject.end_byte) < 0:
                sites = len(self.sites)
                is_argument = subject.type == "value_argument" and subject.child_count
                value = self.lower(subject.children[-1] if is_argument else subject)
                del self.sites[sites:]
                self.smart_cast(subject, value, self.lower(type_))

    def _given(self, known: list[Cast], node: Node | None) -> Ref:
        mark = self.open()
        self._assume(known)
        value = self.lower(node)
        self.close(mark)
        return value

    def one_of(self, branches: list[Ref], name: Opcode = ops.BRANCHES) -> Ref:
        never = self.never()
        live = [each for each in dict.fromkeys(branches) if each != never]
        if len(live) < 2:
            return live[0] if live else never
        if not self.contextual.isdisjoint(live):
            return self.either(live)
        return self.ref(Operation(name, tuple(live)))

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        sign = node.child_by_field_name("operator") or node
        operator, value = sign.type, self.lower(left)
        if operator in ("&&", "||"):
            self._given(casts(left, operator == "&&"), right)
            return self.builtin(primitive("boolean"))
        if operator != "?:":
            return self.arithmetic(operator, value, self.lower(right), sign)
        other = self._given([], right)
        if not self._jumps(right, other):
            return self.one_of([value, other], ops.ELVIS)
        if left.type == "as_expression":
            self._assume([Cast(left.children[0], left.children[-1])])
        return value

    @handles("if_expression")
    def _if(self, node: Node) -> Ref:
        test = node.child_by_field_name("condition") or node.children[0]
        branches: list[Node | None] = [None, None]
        side = 0
        for each in node.children:
            if each.type == "else":
                side = 1
            elif each.is_named and not each.is_extra and each.start_byte > test.start_byte:
                branches[side] = each
        self.lower(test)
        if_true, if_false = casts(test, True), casts(test, False)
        first, second = self._given(if_true, branches[0]), self._given(if_false, branches[1])
        if self._jumps(branches[0], first):
            self._assume(if_false)
        elif self._jumps(branches[1], second):
            self._assume(if_true)
        return self.one_of([first, second]) if side else self.builtin(primitive("void"))

    @handles("when_expression")
    def _when(self, node: Node) -> Ref:
        mark = self.open()
        subject: Node | None = None
        values: list[Ref] = []
        for each in parts(node):
            children = parts(each)
            if each.type == "when_subject" and children:
                subject = children[0]
                value = self.lower(children[-1])
                if subject.type == "variable_declaration":
                    self.variable(subject, value)
                    subject = subject.children[0]
            elif children:
                values.append(self._when_branch(subject, each, children))
        self.close(mark)
        return self.one_of(values)

    def _when_branch(self, subject: Node | None, branch: Node, children: list[Node]) -> Ref:
        *tests, body = children
        if len(tests) == 2 and b"if" in self.written[tests[0].end_byte : tests[1].start_byte]:
            known = _branch_casts(subject, tests[0], True)
            self._given(known, tests[1])
            return self._given(known + casts(tests[1], True), body)
        self.statements(tests)
        test = tests[0] if len(tests) == 1 else branch
        value = self._given(_branch_casts(subject, test, True), body)
        self._assume(_branch_casts(subject, test, False))
        return value

    @handles("try_expression")
    def _try(self, node: Node) -> Ref:
        values = [(each.type, self.lower(each)) for each in parts(node)]
        return self.one_of([value for kind, value in values if kind != "finally_block"])

    @handles("catch_block")
    def _catch(self, node: Node) -> Ref:
        mark = self.open()
        self.variable(node, NOTHING)
        value = self.lower(child(node, "block"))
        self.close(mark)
        return value

    # Loops

    @handles("for_statement")
    def _for(self, node: Node) -> Ref:
        children = [each for each in parts(node) if each.type not in ("label", "annotation")]
        mark = self.open()
        if len(children) > 1:
            element = self.implied(self.implied(self.lower(children[1]), "iterator"), "next")
            self.variable(children[0], self.ref(Annotated(element, "element")))
        self.statements(children[2:])
        self.close(mark)
        return NOTHING

    @handles("while_statement")
    def _while(self, node: Node) -> Ref:
        test = node.child_by_field_name("condition") or node
        for each in parts(node):
            self._given([] if each == test else casts(test, True), each)
        return NOTHING

    @handles("do_while_statement")
    def _do_while(self, node: Node) -> Ref:
        """The test sees the variables of the body."""
        mark = self.open()
        for each in parts(node):
            self.statements(parts(each) if each.type == "block" else [each])
        self.close(mark)
        return NOTHING

    # Lambdas

    @handles("lambda_literal")
    def _lambda(self, node: Node) -> Ref:
        index = self.declare(Kind.LAMBDA)
        declaration, ref = self.declarations[index], self.declared(index)
        owner, mark = self.owner, self.open()
        self.owner = index
        outer = self.locals.get("this", NOTHING)
        self.receive(self.operation(ops.RECEIVER, ref), self.label)
        self.bind("this", self.operation(ops.INNERMOST, self.locals["this"], outer))
        body = parts(node)
        if body and body[0].type == "lambda_parameters":
            variables = parts(body.pop(0))
            declaration.parameters = tuple(
                [Parameter("", self.type_in(each)) for each in variables]
            )
            for position, each in enumerate(variables):
                self.variable(each, self.ref(InferredParameter(ref, position)))
        else:
            it = self.operation(ops.IT, ref, self.locals.get("it", NOTHING))
            self.bind("it", self.ref(Annotated(it, "lambda-parameter")))
        declaration.flags = Flag.INFERRED
        declaration.type = self.statements(body) if body else self.builtin(primitive("void"))
        self.expect(declaration.type, self.operation(RESULT, ref))
        self.close(mark)
        self.owner = owner
        self.contextual.add(ref)
        return ref


def _branch_casts(subject: Node | None, test: Node, holds: bool) -> list[Cast]:
    if subject is None:
        return casts(test, holds)
    if test.type == "type_test" and has_token(test, "is") == holds:
        return [Cast(subject, test.children[-1])]
    return []
