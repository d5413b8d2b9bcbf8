"""Lowers blocks and control flow, and joins what each branch knows of the variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.flow import Flow, Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.conditions import lower_assertion, narrow_by_tag
from brevi.graph.languages.typescript.exports import lower_globals
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.patterns import destructure
from brevi.graph.languages.typescript.variables import assign, declare_loop_variable
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_ASSERTIONS: Final = (b"assert", b"invariant")
"""Only the resolver can tell whether a call asserts. It is asked of the calls that start so."""


def _close_block(ts: TypeScript, scope: Scope) -> None:
    if ts.flow:
        for name in ts.scope.names:
            ts.forget(name)
    ts.scope = scope


@handles("statement_block")
def _block(ts: TypeScript, node: Node) -> None:
    if ts.interface.ambient and ts.written.endswith((b"global ", b"global"), 0, node.start_byte):
        lower_globals(ts, node)  # The repair of syntax has removed the word.
        return
    scope = ts.scope
    ts.open(Kind.LAMBDA)
    ts.descend(node)
    _close_block(ts, scope)


@handles("expression_statement")
def _expression_statement(ts: TypeScript, node: Node) -> None:
    for child in node.named_children:
        start = child.start_byte
        if ts.source.startswith(_ASSERTIONS, start) and child.type == "call_expression":
            lower_assertion(ts, child)
        else:
            ts.lower(child)


@handles("if_statement")
def _if(ts: TypeScript, node: Node) -> None:
    _, holds, fails = ts.test(node.child_by_field_name("condition"))
    before = ts.flow
    ends = ts.branch({**before, **holds}, node.child_by_field_name("consequence"))
    ts.join(ends + ts.branch({**before, **fails}, node.child_by_field_name("alternative")))


@handles("for_statement", "for_in_statement", "while_statement", "do_statement")
def _loop(ts: TypeScript, node: Node) -> None:
    field = node.child_by_field_name
    scope = ts.scope
    ts.open(Kind.LAMBDA)
    if (target := field("left")) is not None:
        iterable, operator = ts.lower(field("right")), field("operator") or node
        item, is_async = ts.operation(ops.ITERATE, iterable), node.children[1].type == "await"
        if operator.type == "in":
            item = ts.builtin("String")
        else:
            method = "[Symbol.asyncIterator]" if is_async else "[Symbol.iterator]"
            ts.mention(Role.IMPLICIT, ts.ref(Member(iterable, method)), operator)
            item = ts.operation(ops.AWAIT, item) if is_async else item
        keyword = field("kind")
        for name_node, part in destructure(ts, target, item):
            if keyword is None:
                assign(ts, name_node, part)
            elif scope is ts.module_scope:
                declare_loop_variable(ts, name_node, part, ts.scope_for(keyword.type))
            else:
                ts.bind_local(name_node, part, ts.scope_for(keyword.type))
    ts.lower(field("initializer"))
    holds = ts.test(field("condition"))[1] if node.type != "do_statement" else {}
    before = ts.flow
    ts.branch({**before, **holds}, field("body"))
    ts.lower(field("condition" if node.type == "do_statement" else "increment"))
    ts.join([before, ts.flow])
    _close_block(ts, scope)


@handles("switch_statement")
def _switch(ts: TypeScript, node: Node) -> None:
    subject = bare(node.named_children[0])
    value = ts.lower(subject)
    scope, before = ts.scope, ts.flow
    ts.open(Kind.LAMBDA)
    ends = [before]
    falling: list[Flow] = []
    unmatched: Flow = {}
    for case in parts(node.named_children[-1]):
        ts.flow = dict(before)
        label = case.child_by_field_name("value")
        shown, unmatched = _case(ts, subject, value, label, unmatched)
        ts.join([*falling, {**before, **shown}])
        for statement in case.children_by_field_name("body"):
            ts.lower(statement)
        falling = [ts.flow] if ts.reachable else []
        ends.append(ts.flow)
    ts.join(ends)
    _close_block(ts, scope)


def _case(
    ts: TypeScript, subject: Node, value: Ref, label: Node | None, unmatched: Flow
) -> tuple[Flow, Flow]:
    """What a label shows when it matches, and what the labels so far show when none does."""
    if label is None:
        return unmatched, unmatched
    if subject.type == "true":
        _, holds, fails = ts.test_under(unmatched, label)
        return unmatched | holds, unmatched | fails
    compared, tag = ts.lower(label), ts.nodes[value]
    shown = narrow_by_tag(ts, subject, value, compared)[1] if compared else unmatched
    if subject.type == "identifier":
        before, ts.flow = ts.flow, ts.flow | unmatched
        unmatched = narrow_by_tag(ts, subject, value, compared)[2] or unmatched
        ts.flow = before
    elif type(tag) is Member:
        rest = ts.ref(Member(next(iter(unmatched.values()), tag.receiver), tag.name))
        unmatched = narrow_by_tag(ts, subject, rest, compared)[2] or unmatched
    return shown, unmatched


@handles("try_statement")
def _try(ts: TypeScript, node: Node) -> None:
    before = ts.flow
    ends = ts.branch(dict(before), node.child_by_field_name("body"))
    if (handler := node.child_by_field_name("handler")) is not None:
        # The body may have been left after any of its assignments.
        unchanged = {key: ref for key, ref in before.items() if ts.flow.get(key) == ref}
        ends += ts.branch(unchanged, handler)
    ts.join(ends)
    reachable = ts.reachable
    ts.lower(node.child_by_field_name("finalizer"))
    ts.reachable = reachable


@handles("catch_clause")
def _catch(ts: TypeScript, node: Node) -> None:
    scope = ts.scope
    ts.open(Kind.LAMBDA)
    if (parameter := node.child_by_field_name("parameter")) is not None:
        for name_node, _ in destructure(ts, parameter, NOTHING):
            ts.bind_local(name_node, NOTHING)
    ts.lower(node.child_by_field_name("type"))
    ts.lower(node.child_by_field_name("body"))
    _close_block(ts, scope)


@handles("throw_statement", "break_statement", "continue_statement")
def _jump(ts: TypeScript, node: Node) -> None:
    ts.descend(node)
    ts.reachable = False
