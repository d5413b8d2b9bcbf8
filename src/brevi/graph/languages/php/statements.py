"""Lowers control flow, and joins what each branch knows of the variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Name,
    Narrowed,
    Ref,
    UnionOf,
)
from brevi.graph.languages.flow import Flow
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import mentions, ops
from brevi.graph.languages.php.types import native_type
from brevi.graph.languages.php.variables import assign

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_ITERATOR_METHODS: Final = ("rewind", "valid", "current", "key", "next")


class Frame:
    """The state of the function being lowered."""

    def __init__(self) -> None:
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.promoted: dict[str, Ref] = {}
        """The property that each promoted parameter declares."""
        self.patterns: dict[str, str] = {}
        """For a variable that was last given a name such as `'on' . $event`, the pattern `on*`."""
        self.exits: list[list[Flow]] = []
        """For each enclosing loop or switch, the flows that jump out of its body."""


def widen(php: Php, value: Ref, others: list[Ref]) -> Ref:
    """Where branches meet, the two outcomes of a test cancel out. Earlier tests still hold."""
    if not _outcomes(php, value):
        return value
    pending = [each for other in others for each in _outcomes(php, other) or (other,)]
    present = {*pending, *others}
    for ref in pending:
        node = php.nodes[ref]
        if type(node) is not Narrowed or node.value in present:
            continue
        if php.ref(Narrowed(node.value, node.type, not node.holds)) in present:
            present.add(node.value)
            pending.append(node.value)
    return php.union([_widest(php, each, present) for each in _outcomes(php, value)])


def _outcomes(php: Php, value: Ref) -> tuple[Ref, ...]:
    node = php.nodes[value]
    options = node.options if type(node) is UnionOf else (value,)
    return options if all([php.is_refinement(each) for each in options]) else ()


def _widest(php: Php, value: Ref, present: set[Ref]) -> Ref:
    node = php.nodes[value]
    while type(node) is Narrowed:
        value = node.value if node.value in present else value
        node = php.nodes[node.value]
    return value


@handles("if_statement")
def _if(php: Php, node: Node) -> None:
    php.if_chain(node, "body")


@handles("foreach_statement", "for_statement", "while_statement", "do_statement")
def _loop(php: Php, node: Node) -> None:
    inner = parts(node)
    php.lower(node.child_by_field_name("initialize"))
    carried = _carry(php, node)
    fails: Flow = {}
    if node.type == "foreach_statement" and len(inner) > 1:
        source = php.lower(inner[0])
        mentions.magic(php, source, node, "getIterator", *_ITERATOR_METHODS)
        before = dict(php.flow)
        _iterate(php, inner[1], source)
        body = inner[2:]
    elif node.type == "do_statement":
        before, body = dict(php.flow), inner
    else:
        _, holds, fails = php.test(node.child_by_field_name("condition"))
        before, php.flow = php.flow, {**php.flow, **holds}
        body = node.children_by_field_name("body") + node.children_by_field_name("update")
    exits: list[Flow] = [] if node.type == "do_statement" else [{**before, **fails}]
    php.frame.exits.append(exits)
    for each in body:
        php.lower(each)
    php.frame.exits.pop()
    php.join([*exits, php.flow] if php.reachable else exits)
    for name, ref in carried.items():
        php.nodes[ref] = UnionOf((php.scalar, php.flow.get(name, NOTHING)))


def _carry(php: Php, loop: Node) -> Flow:
    """Give a placeholder to each variable that enters a loop as null and is assigned in it."""
    carried: Flow = {}
    for name, value in php.flow.items():
        if value == php.scalar:
            written = name.encode() + b" = "
            if php.source.find(written, loop.start_byte, loop.end_byte) >= 0:
                carried[name] = php.ref(Name(name, -len(php.nodes)))
    php.flow.update(carried)
    return carried


def _iterate(php: Php, target: Node, source: Ref) -> None:
    if target.type == "pair" and len(pair := parts(target)) == 2:
        assign(php, pair[0], php.operation(ops.KEY, source))
        target = pair[1]
    assign(php, target, php.operation(ops.ITERATE, source))


@handles("switch_statement")
def _switch(php: Php, node: Node) -> None:
    tests = _tests_cases(php, node)
    block = node.child_by_field_name("body")
    before, falling = php.flow, list[Flow]()
    exits: list[Flow] = []
    has_default = False
    php.frame.exits.append(exits)
    for case in parts(block):
        value = case.child_by_field_name("value")
        has_default = has_default or value is None
        php.flow = dict(before)
        holds = php.test(value)[1]
        start = {**php.flow, **holds} if tests else php.flow
        php.flow = _merge(php, [*falling, start])
        php.reachable = True
        for statement in case.named_children:
            if statement != value:
                php.lower(statement)
        falling = [php.flow] if php.reachable else []
    php.frame.exits.pop()
    php.join(exits + falling + ([] if has_default else [before]))


def _merge(php: Php, flows: list[Flow]) -> Flow:
    """Unlike `join`, this keeps what each of several tests has shown."""
    return (
        {
            key: php.union([flow[key] for flow in flows if key in flow])
            for each in flows
            for key in each
        }
        if len(flows) > 1
        else flows[0]
    )


def _tests_cases(php: Php, node: Node) -> bool:
    """Lower the subject of a switch or a match. If it is `true`, the cases are conditions."""
    subject = node.child_by_field_name("condition")
    php.lower(subject)
    return subject is not None and php.text(subject).strip("() ").lower() == "true"


@handles("match_expression")
def _match(php: Php, node: Node) -> Ref:
    tests = _tests_cases(php, node)
    block = node.child_by_field_name("body")
    results: list[Ref] = []
    reachable = php.reachable
    for arm in parts(block):
        conditions = arm.child_by_field_name("conditional_expressions")
        shown = [php.test(each)[1] for each in parts(conditions)] if conditions else []
        holds = _merge(php, shown) if tests and shown and all(shown) else {}
        results.append(php.test_under(holds, arm.child_by_field_name("return_expression"))[0])
    php.reachable = reachable
    return php.union(results)


@handles("try_statement")
def _try(php: Php, node: Node) -> None:
    before = php.flow
    ends = php.branch(dict(before), node.child_by_field_name("body"))
    php.join([before, php.flow])
    interrupted = php.flow
    last: Node | None = None
    for clause in parts(node):
        body = clause.child_by_field_name("body")
        if clause.type == "finally_clause":
            last = body
        elif clause.type == "catch_clause":
            php.flow = dict(interrupted)
            caught = native_type(php, clause.child_by_field_name("type"))
            if (name := clause.child_by_field_name("name")) is not None:
                assign(php, name, php.ref(Annotated(caught)))
            ends += php.branch(php.flow, body)
    php.join(ends)
    php.lower(last)


@handles("break_statement", "continue_statement")
def _jump(php: Php, node: Node) -> None:
    if php.frame.exits:
        php.frame.exits[0 if parts(node) else -1].append(dict(php.flow))
    php.reachable = False


@handles("return_statement")
def _return(php: Php, node: Node) -> None:
    php.frame.returns += php.lower_parts(node)
    php.reachable = False


@handles("yield_expression")
def _yield(php: Php, node: Node) -> None:
    value = php.scalar
    for operand in parts(node):
        if operand.type == "array_element_initializer":
            for each in parts(operand):
                value = php.lower(each)
        else:
            value = php.operation(ops.ITERATE, php.lower(operand))
    php.frame.yields.append(value)
