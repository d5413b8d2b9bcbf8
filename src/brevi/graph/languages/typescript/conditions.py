"""Lowers operators, and finds how a test narrows the values in it.

shape instanceof Circle       shape is Narrowed(shape, Circle)
shape.kind === "circle"       shape is DISCRIMINATE(shape, "circle"); `kind` is its *tag*
isCircle(shape)               shape is Guarded(shape, the call), which may be a type guard
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec.structs import replace

from brevi.graph.expressions import (
    GUARD_TYPE,
    NOTHING,
    NULL_TYPE,
    Builtin,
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
from brevi.graph.languages.lowering import first_part, handles, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.calls import tagged_template
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.member_names import joined_string, text_of
from brevi.graph.languages.typescript.types import mention_keys

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_TYPEOF: Final = {"string": "String", "number": "Number", "boolean": "Boolean"}
_KEY_LIMIT: Final = 100
"""A longer expression is not treated as a dotted path."""


class Tests:
    """The tests that narrow something, kept for code that uses their outcome later."""

    def __init__(self) -> None:
        self.by_node: dict[int, Test] = {}
        self.aliases: dict[str, Alias] = {}


class Alias(NamedTuple):
    """A constant that holds the outcome of a test."""

    test: Test
    subjects: dict[str, tuple[Scope | None, Ref]]
    """What its own name and each tested name were bound to when it was declared."""


@handles("ternary_expression")
def _ternary(ts: TypeScript, node: Node) -> Ref:
    field = node.child_by_field_name
    return ts.choice(field("condition"), field("consequence"), field("alternative"))


@handles("binary_expression", "unary_expression")
def _operator(ts: TypeScript, node: Node) -> Ref:
    test = ts.test(node)
    if test[1] or test[2]:
        ts.tests.by_node[node.id] = test
    return test[0]


def alias_test(ts: TypeScript, name: str, value: Node) -> None:
    """Record that a constant holds the outcome of a test, if it does."""
    if ts.tests.by_node and (test := ts.tests.by_node.get(bare(value).id)):
        keys = (name, *test[1], *test[2])
        ts.tests.aliases[name] = Alias(test, {key: _meaning(ts, key) for key in keys})


def _meaning(ts: TypeScript, key: str) -> tuple[Scope | None, Ref]:
    value = ts.flow.get(key, NOTHING)
    node = ts.nodes[value]
    is_itself = type(node) is Name and node.text == key
    return ts.binder(key.partition(".")[0], ts.scope), NOTHING if is_itself else value


def _aliased(ts: TypeScript, node: Node) -> Test:
    value, alias = ts.lower(node), ts.tests.aliases.get(ts.text(node))
    if alias is None or any(_meaning(ts, key) != was for key, was in alias.subjects.items()):
        return value, {}, {}
    return value, alias.test[1], alias.test[2]


def inferred_guard(ts: TypeScript, arrow: Node, body: Node) -> Ref:
    """The type guard that an arrow function is, if its body only tests its parameter's type."""
    test = ts.tests.by_node.get(bare(body).id)
    if test is None:
        return NOTHING
    field = arrow.child_by_field_name
    first = field("parameter") or next(iter(parts(field("parameters") or arrow)), arrow)
    name = ts.text(first.child_by_field_name("pattern") or first)
    shown = ts.nodes[test[1].get(name, NOTHING)]
    if type(shown) is Narrowed and shown.holds and name in test[2]:
        return ts.builtin(GUARD_TYPE, shown.type)
    return NOTHING


def lower_condition(ts: TypeScript, node: Node) -> Test:
    kind = node.type
    if kind == "parenthesized_expression" and len(inner := parts(node)) == 1:
        return ts.test(inner[0])
    if kind == "call_expression":
        return _guard(ts, node, ts.lower(node))
    if kind == "identifier" and ts.tests.aliases:
        return _aliased(ts, node)
    if kind == "member_expression":
        return _truthiness(ts, node, ts.lower(node))
    if kind not in {"binary_expression", "unary_expression"}:
        return ts.lower(node), {}, {}
    field = node.child_by_field_name
    operator = (field("operator") or node).type
    if kind == "unary_expression":
        _, holds, fails = ts.test(field("argument"))
        return (ts.builtin("Boolean"), fails, holds) if operator == "!" else (NOTHING, {}, {})
    return _binary(ts, field("left") or node, operator, field("right") or node)


def _truthiness(ts: TypeScript, node: Node, value: Ref) -> Test:
    """A test of `result.ok` narrows `result`."""
    tag, key = ts.nodes[value], _flow_key(ts, node.named_children[0])
    if type(tag) is not Member or not tag.receiver or not key or key == "this":
        return value, {}, {}
    truthy = Operation(ops.TRUTHY, (tag.receiver,), tag.name)
    _, holds, fails = ts.refinement(key, tag.receiver, truthy, replace(truthy, name=ops.FALSY))
    return value, holds, fails


def _binary(ts: TypeScript, left: Node, operator: str, right: Node) -> Test:
    if operator in {"&&", "||", "??"}:
        return ts.logical(left, right, conjunction=operator == "&&")
    if operator in {"===", "==", "!==", "!="}:
        ref, holds, fails = _equality(ts, left, ts.lower(right))
        return (ref, holds, fails) if operator[0] == "=" else (ref, fails, holds)
    if operator == ">" and (template := tagged_template(ts, left, right)) is not None:
        return template, {}, {}
    first, second = ts.lower(left), ts.lower(right)
    if operator == "instanceof" and (key := _flow_key(ts, left)):
        return ts.type_test(key, first, ts.ref(NamedType(second)))
    name = ts.nodes[first]
    if operator == "in":
        mention_keys(ts, second, left)
    if operator == "in" and type(name) is Literal and (key := _flow_key(ts, right)):
        having = Operation(ops.HAVING, (second,), name.text)
        return ts.refinement(key, second, having, replace(having, name=ops.LACKING))
    if operator != "+" or not (_is_string(ts, first) or _is_string(ts, second)):
        return NOTHING, {}, {}
    return joined_string(ts, [text_of(ts.nodes, first), text_of(ts.nodes, second)]), {}, {}


def _is_string(ts: TypeScript, value: Ref) -> bool:
    node = ts.nodes[value]
    return (type(node) is Builtin or type(node) is Literal) and node.name == "String"


def _flow_key(ts: TypeScript, node: Node) -> str:
    """The text of a name or a dotted path, which a test can narrow."""
    text = ts.text(node) if node.end_byte - node.start_byte < _KEY_LIMIT else ""
    return text if text.replace(".", "").replace("#", "").replace("$", "_").isidentifier() else ""


def _equality(ts: TypeScript, subject: Node, compared: Ref) -> Test:
    """Lower the left of `shape.kind === "circle"` or `typeof value === "string"`."""
    subject = bare(subject)
    if subject.type == "unary_expression" and ts.text(subject).startswith("typeof"):
        operand = bare(subject.named_children[-1])
        value, name = ts.lower(operand), getattr(ts.nodes[compared], "text", "")
        if name in _TYPEOF and (key := _flow_key(ts, operand)):
            return ts.type_test(key, value, ts.builtin(_TYPEOF[name]))
        return NOTHING, {}, {}
    return narrow_by_tag(ts, subject, ts.lower(subject), compared)


def narrow_by_tag(ts: TypeScript, subject: Node, value: Ref, compared: Ref) -> Test:
    if subject.type == "identifier":
        return _destructured(ts, ts.text(subject), compared)
    tag = ts.nodes[value]
    if type(tag) is not Member or subject.type != "member_expression" or not tag.receiver:
        return NOTHING, {}, {}
    key = _flow_key(ts, subject.named_children[0])
    if not key or not compared or compared == ts.builtin(NULL_TYPE):
        return NOTHING, {}, {}
    operands = (tag.receiver, compared)
    shown = (
        Operation(ops.DISCRIMINATE, operands, tag.name),
        Operation(ops.EXCLUDE, operands, tag.name),
    )
    return ts.refinement(key, tag.receiver, *shown)


def _destructured(ts: TypeScript, name: str, compared: Ref) -> Test:
    """A test of a destructured tag narrows the names that were destructured with it."""
    holds: Flow = {}
    fails: Flow = {}
    scope = ts.binder(name, ts.scope) if type(ts.nodes[compared]) is Literal else None
    tag = ts.nodes[scope.names[name][-1]] if scope and scope.names[name] else None
    if scope is None or type(tag) is not Member or len(scope.names[name]) > 1:
        return NOTHING, holds, fails
    for key, values in scope.names.items():
        taken = ts.nodes[values[0] if len(values) == 1 and key != name else NOTHING]
        if type(taken) is not Member or taken.receiver != tag.receiver:
            continue
        value = ts.flow.get(key, values[0])
        now = ts.nodes[value]
        if type(now) is Member and ts.binder(key, ts.scope) is scope:
            kept, left = [
                Member(ts.operation(each, now.receiver, compared, detail=tag.name), now.name)
                for each in (ops.DISCRIMINATE, ops.EXCLUDE)
            ]
            _, yes, no = ts.refinement(key, value, kept, left)
            holds |= yes
            fails |= no
    return NOTHING, holds, fails


def _guard(ts: TypeScript, node: Node, ref: Ref) -> Test:
    """A call narrows its first argument if the resolver finds it to be a type guard."""
    call, arguments = ts.nodes[ref], parts(node.named_children[-1])
    key = _flow_key(ts, arguments[0]) if arguments else ""
    if type(call) is not Call or not call.arguments or not key:
        return ref, {}, {}
    value = call.arguments[0]
    _, holds, fails = ts.refinement(
        key, value, Guarded(value, ref), Guarded(value, ref, holds=False)
    )
    return ref, holds, fails


def lower_assertion(ts: TypeScript, call: Node) -> None:
    """Lower `assert(test)` or `assertShape(value)`, and narrow the code after it."""
    ref = ts.lower(call)
    shown, node = _guard(ts, call, ref)[1], ts.nodes[ref]
    first = first_part(call.named_children[-1])
    if first is not None and first.id in ts.tests.by_node:
        shown = dict(ts.tests.by_node[first.id][1])
        if type(node) is Call and ts.text(call.named_children[0]) not in ("assert", "invariant"):
            for key, value in shown.items():
                operands = (value, ts.flow.get(key, ts.unrefined(value)), node.callee)
                shown[key] = ts.refine(value, Operation(ops.ASSERTED, operands))
    ts.flow.update(shown)
