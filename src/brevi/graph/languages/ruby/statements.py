"""Lowers conditions, operators and control flow. In Ruby every statement has a value."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, NULL_TYPE, Narrowed, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.languages.flow import Flow, Test
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.ruby import ops
from brevi.graph.languages.ruby.variables import FIELDS, VARIABLES, assign, fill, read_field

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_TYPE_TESTS: Final = ("is_a?", "kind_of?", "instance_of?")
_CAPTURE: Final = re.compile(r"\(\?<([a-z_]\w*)>")


def lower_condition(rb: Ruby, node: Node) -> Test:
    kind = node.type
    if kind == "parenthesized_statements" and node.named_child_count == 1:
        return rb.test(node.named_children[0])
    if kind == "binary" or kind == "unary":
        operator = node.child_by_field_name("operator")
        word = operator.type if operator is not None else ""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if word in ("&&", "and", "||", "or"):
            return _logical(rb, left, right, conjunction=word in ("&&", "and"))
        if word in ("!", "not"):
            _, holds, fails = rb.test(node.child_by_field_name("operand"))
            return rb.container("Boolean"), fails, holds
        if word == "===" and rb.path_of(left):
            rb.lower(right)
            return _is_a(rb, right, rb.lower(left))
    elif kind == "test_pattern" or kind == "match_pattern":
        subject = node.child_by_field_name("value")
        return _is_a(
            rb, subject, lower_pattern(rb, node.child_by_field_name("pattern"), rb.lower(subject))
        )
    value = rb.lower(node)
    method = node.child_by_field_name("method") if kind == "call" else None
    if method is not None and rb.text(method) in _TYPE_TESTS:
        arguments = node.child_by_field_name("arguments")
        if arguments is not None and (path := rb.path_of(first_part(arguments))):
            return _is_a(rb, node.child_by_field_name("receiver"), rb.constant_path(path))
    return value, {}, {}


def _logical(rb: Ruby, left: Node | None, right: Node | None, *, conjunction: bool) -> Test:
    reachable = rb.reachable
    test = rb.logical(left, right, conjunction=conjunction)
    if reachable and not rb.reachable:  # `x.is_a?(Cart) or return`
        rb.reachable = True
    return test


def _is_a(rb: Ruby, subject: Node | None, cls: Ref) -> Test:
    if subject is None or not cls or subject.type not in VARIABLES:
        return NOTHING, {}, {}
    name, type_ = rb.text(subject), rb.instance(cls)
    base = read_field(rb, subject) if subject.type in FIELDS else rb.flow.get(name, NOTHING)
    if subject.type == "identifier" and name not in rb.locals:
        return NOTHING, {}, {}
    return rb.type_test(name, base, type_)


def lower_pattern(rb: Ruby, pattern: Node | None, value: Ref) -> Ref:
    """Bind the variables of a pattern. Returns the class that it tests for."""
    if pattern is None or rb.depth >= rb.ceiling:
        return NOTHING
    kind, children = pattern.type, parts(pattern)
    rb.depth += 1
    cls = NOTHING
    if kind == "identifier":
        rb.other(pattern)
        rb.bind(rb.text(pattern), value)
    elif rb.path_of(pattern):
        cls = rb.lower(pattern)
    elif kind == "as_pattern" and children:
        cls = lower_pattern(rb, children[0], value)
        lower_pattern(rb, children[-1], rb.ref(Narrowed(value, rb.instance(cls))) if cls else value)
    elif kind == "alternative_pattern":
        cls = rb.union([lower_pattern(rb, child, value) for child in children])
    elif kind == "keyword_pattern" and len(children) == 1:
        rb.bind(rb.text(children[0]), NOTHING)
    elif kind.endswith(("_pattern", "_parameter")) and "reference" not in kind:
        tested = [lower_pattern(rb, child, NOTHING) for child in children]
        cls = tested[0] if pattern.child_by_field_name("class") is not None else NOTHING
    else:
        rb.lower(pattern)
    rb.depth -= 1
    return cls


@handles("test_pattern", "match_pattern")
def _pattern_test(rb: Ruby, node: Node) -> None:
    shown = lower_condition(rb, node)[1]
    if node.type == "match_pattern":
        rb.flow.update(shown)


@handles("binary", "unary")
def _operator(rb: Ruby, node: Node) -> Ref:
    operator = node.child_by_field_name("operator")
    word = operator.type if operator is not None else ""
    if word in ("&&", "and", "||", "or", "!", "not"):
        return lower_condition(rb, node)[0]
    left = node.child_by_field_name("left")
    if word == "defined?":
        return NOTHING
    if left is None or operator is None:
        rb.operator(node, rb.last_value(node), word if word == "~" else word + "@", Use.NAME)
        return NOTHING
    receiver, argument = rb.lower(left), rb.lower(node.child_by_field_name("right"))
    if word == "<<":
        fill(rb, left, argument)
    elif word == "=~" and left.type == "regex":
        for name in _CAPTURE.findall(rb.text(left)):
            rb.bind(name, rb.container("String"))
    rb.operator(operator, receiver, word)
    if receiver and word == "<<":
        rb.pass_arguments(rb.method_of(receiver, word), [argument], [""], operator)
    return rb.result(receiver, word, argument)


@handles("element_reference")
def _element(rb: Ruby, node: Node) -> Ref:
    values = [rb.lower(child) for child in parts(node)]
    rb.operator(node.children[1], values[0], "[]")
    if len(values) != 2:
        return rb.result(values[0], "[]", rb.container("Range"))
    return rb.result(values[0], "[]", values[1], rb.literal_key(parts(node)[1]))


def _arm(rb: Ruby, start: Flow, node: Node | None, ends: list[Flow], values: list[Ref]) -> None:
    rb.flow, rb.reachable = start, True
    outer, rb.displaced = rb.displaced, {}
    value = rb.lower(node)
    rb.displaced = outer
    if rb.reachable:
        ends.append(rb.flow)
        if node is not None:
            values.append(value)


@handles("if", "elsif", "unless", "conditional", "if_modifier", "unless_modifier")
def _if(rb: Ruby, node: Node) -> Ref:
    _, holds, fails = rb.test(node.child_by_field_name("condition"))
    if node.type.startswith("unless"):
        holds, fails = fails, holds
    before = rb.flow
    ends: list[Flow] = []
    values: list[Ref] = []
    body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    _arm(rb, {**before, **holds}, body, ends, values)
    _arm(rb, {**before, **fails}, node.child_by_field_name("alternative"), ends, values)
    rb.join(ends)
    return rb.union(values)


@handles("case", "case_match")
def _case(rb: Ruby, node: Node) -> Ref:
    subject = node.child_by_field_name("value")
    value = rb.lower(subject)
    before = rb.flow
    ends: list[Flow] = []
    values: list[Ref] = []
    otherwise: Node | None = None
    for clause in node.named_children:
        if clause.type == "else":
            otherwise = clause
        elif clause.type in ("when", "in_clause"):
            rb.flow = dict(before)
            rb.flow.update(_clause(rb, clause, subject, value))
            rb.lower(clause.child_by_field_name("guard"))
            _arm(rb, rb.flow, clause.child_by_field_name("body"), ends, values)
    _arm(rb, dict(before), otherwise, ends, values)
    rb.join(ends)
    return rb.union(values)


def _clause(rb: Ruby, clause: Node, subject: Node | None, value: Ref) -> Flow:
    """How taking a clause of a `case` narrows its subject."""
    patterns = clause.children_by_field_name("pattern")
    if clause.type == "in_clause":
        return _is_a(rb, subject, rb.union([lower_pattern(rb, p, value) for p in patterns]))[1]
    tests = [child for pattern in patterns for child in parts(pattern)]
    shown = [rb.test(each) for each in tests]
    if subject is None:
        return shown[0][1] if len(shown) == 1 else {}
    if not all(rb.path_of(each) for each in tests):
        return {}
    return _is_a(rb, subject, rb.union([each[0] for each in shown]))[1]


@handles("while", "until", "while_modifier", "until_modifier", "for")
def _loop(rb: Ruby, node: Node) -> None:
    rb.lower(node.child_by_field_name("condition"))
    if (pattern := node.child_by_field_name("pattern")) is not None:
        items = rb.lower(node.child_by_field_name("value"))
        rb.operator(node, items, "each", Use.NAME)
        assign(rb, pattern, rb.operation(ops.ITERATE, items))
    before = rb.flow
    rb.join([before, *rb.branch(dict(before), node.child_by_field_name("body"))])


@handles("begin", "body_statement")
def _begin(rb: Ruby, node: Node) -> Ref:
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
            rb.lower(child)
        else:
            value = rb.lower(child)
    ends, values = ([rb.flow], [value]) if rb.reachable else ([], [])
    before = rb.flow
    for rescue in rescues:
        _arm(rb, dict(before), rescue, ends, values)
    rb.join(ends)
    rb.lower(ensure)
    return rb.union(values)


@handles("rescue")
def _rescue(rb: Ruby, node: Node) -> Ref:
    listed, variable = (
        node.child_by_field_name("exceptions"),
        node.child_by_field_name("variable"),
    )
    classes = [rb.lower(each) for each in parts(listed)] if listed is not None else []
    for target in parts(variable):
        caught = rb.instance(rb.union(classes))
        assign(rb, target, caught or rb.container("StandardError"))
    return rb.lower(node.child_by_field_name("body"))


@handles("rescue_modifier")
def _rescue_modifier(rb: Ruby, node: Node) -> Ref:
    value = rb.union([rb.lower(child) for child in parts(node)])
    rb.reachable = True
    return value


@handles("return", "next", "break")
def _jump(rb: Ruby, node: Node) -> Ref:
    values = [rb.lower(each) for listed in parts(node) for each in parts(listed)]
    if values and node.type == "return":
        rb.context.returns.append(rb.ref(TupleOf(tuple(values))) if values[1:] else values[0])
    rb.reachable = False
    return rb.builtin(NULL_TYPE)
