"""Lowers calls, operators and conditions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    ANY_LIBRARY,
    NOTHING,
    Call,
    FreeName,
    Import,
    Member,
    NamedType,
    Ref,
    Super,
)
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import Test
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.php import markers, mentions, ops
from brevi.graph.languages.php.classes import anonymous_class
from brevi.graph.languages.php.names import (
    FUNCTION,
    PARENT,
    method_key,
)
from brevi.graph.languages.php.namespaces import NAMES
from brevi.graph.languages.php.variables import add_to, flow_key, name_pattern, narrowed, scope_of
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_CONSTRUCTS: Final = frozenset({"isset", "empty", "eval", "exit", "die", "clone"})
"""These look like functions, and are not."""
_ADDERS: Final = ("array_push", "array_unshift")
_LOGICAL: Final = {"&&": True, "and": True, "||": False, "or": False}


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _operands(arguments: Node) -> list[Node]:
    return [inner[-1] for each in parts(arguments) if (inner := parts(each))]


def _call(
    php: Php, callee: Ref, arguments: Node | None, at: Node, name: str, new: bool = False
) -> Ref:
    at = mentions.last_part(php, at) if name else at
    values: list[Ref] = []
    labels: list[str] = []
    for argument in parts(arguments):
        if argument.type == "variadic_placeholder":
            return php.read(at, callee, Role.READ if name else Role.NONE)
        if inner := parts(argument):
            label = argument.child_by_field_name("name") if len(inner) > 1 else None
            labels.append(php.text(label) if label else "")
            if label and new:
                field = php.operation(ops.LABEL, callee, detail=php.text(label))
                php.site(Use.NAME, field, label, "constructor", Role.WRITE)
            elif label and name.lower() != "__construct":
                php.other(label)
            values.append(_argument(php, inner[-1]))
    call = php.call(Call(callee, tuple(values), tuple(labels) if any(labels) else (), new=new))
    php.site(Use.CALL, call, at, name, Role.CALL if name else Role.CALL_OF_LOCAL)
    return call


def _argument(php: Php, node: Node) -> Ref:
    """A string that spells a qualified class name is treated as that class's `::class`."""
    return mentions.class_in_string(php, node) if node.type == "string" else php.lower(node)


@handles("function_call_expression")
def _function_call(php: Php, node: Node) -> Ref:
    function = node.child_by_field_name("function")
    arguments = node.child_by_field_name("arguments")
    if function is None or arguments is None:
        return php.descend(node)
    if function.type not in NAMES:
        callee = php.operation(ops.INVOKED, php.lower(function))
        return _call(php, callee, arguments, function, "")
    written = php.text(function)
    word = written.lstrip("\\").lower()
    if word in _CONSTRUCTS:
        values = [php.lower(each) for each in _operands(arguments)]
        php.reachable = php.reachable and word not in ("exit", "die")
        return values[0] if values and word == "clone" else php.scalar
    callee, name = php.global_name(FUNCTION, written), written.rpartition("\\")[2]
    if word == "assert" and (operands := _operands(arguments)):
        php.flow.update(php.test(operands[0])[1])
        for operand in operands[1:]:
            php.lower(operand)
        return _call(php, callee, None, function, name)
    result = _call(php, callee, arguments, function, name)
    call, operands = php.nodes[result], _operands(arguments)
    if word == "count" and type(call) is Call and call.arguments:
        mentions.magic(php, call.arguments[0], arguments, "count")
    if word in _ADDERS and type(call) is Call and call.arguments[1:]:
        added = php.array_of(php.union(call.arguments[1:]))
        add_to(
            php, operands[0], call.arguments[0], php.if_from(callee, ANY_LIBRARY, added, php.scalar)
        )
    return markers.report_call(php, name, node, result)


@handles("member_call_expression", "nullsafe_member_call_expression")
def _method_call(php: Php, node: Node) -> Ref:
    return _member_call(php, node, php.lower(node.child_by_field_name("object")), NOTHING)


@handles("scoped_call_expression")
def _scoped_call(php: Php, node: Node) -> Ref:
    scope = node.child_by_field_name("scope")
    if scope is not None and scope.type in NAMES and php.text(scope).lower() == "parent":
        parent = (php.declarations[php.klass].members or {}).get(PARENT, NOTHING)
        return _member_call(php, node, php.ref(Super(php.klass)) if parent else NOTHING, parent)
    return _member_call(php, node, scope_of(php, scope), NOTHING)


def _member_call(php: Php, node: Node, receiver: Ref, parent: Ref) -> Ref:
    name_node = node.child_by_field_name("name")
    arguments = node.child_by_field_name("arguments")
    if name_node is None or name_node.type != "name":
        php.lower(name_node)
        pattern = name_pattern(php, name_node) if name_node and receiver else ""
        result = _call(php, NOTHING, arguments, name_node or node, "")
        callee = php.ref(Member(receiver, method_key(pattern))) if pattern else NOTHING
        return _for_flow(php, callee, result, name_node or node) or result
    name = php.text(name_node)
    callee = php.ref(Member(receiver, method_key(name), parent))
    result = _call(php, callee, arguments, name_node, name)
    return narrowed(php, node, markers.report_call(php, name, node, result))


def _for_flow(php: Php, callee: Ref, written: Ref, at: Node) -> Ref:
    """Repeat a call with a callee that only flow can settle."""
    call = php.nodes[written]
    if not callee or type(call) is not Call:
        return NOTHING
    ref = php.ref(replace(call, callee=callee))
    php.site(Use.FLOW, ref, at, role=Role.CALL_OF_LOCAL)
    return ref


@handles("object_creation_expression")
def _new(php: Php, node: Node) -> Ref:
    inner = parts(node)
    if not inner:
        return NOTHING
    what = inner[0]
    rest = parts(what) if what.type == "anonymous_class" else inner
    arguments = next((each for each in rest if each.type == "arguments"), None)
    if what.type == "anonymous_class":
        return _call(php, php.declared(anonymous_class(php, what)), arguments, what, "class", True)
    if what.type in NAMES:
        name = php.text(what)
        return _call(php, php.class_name(name), arguments, what, name.rpartition("\\")[2], True)
    cls = php.lower(what)
    if type(php.nodes[cls]) in (FreeName, Import):
        return _call(php, cls, arguments, what, "", True)
    # A `class-string<T>` may name any subclass, so it gives a type but no edge.
    _for_flow(php, cls, _call(php, NOTHING, arguments, what, "", True), what)
    return php.operation(ops.INSTANCE, cls)


@handles("attribute")
def _attribute(php: Php, node: Node) -> None:
    name, listed = node.children[0], node.child_by_field_name("parameters")
    cls = mentions.class_name(php, Role.READ, name)
    php.site(Use.DECORATOR, cls, name)
    values = tuple([php.lower(each) for each in _operands(listed)]) if listed else ()
    full = php.imports.class_name(php.text(name))
    if php.is_watched("decorators", full.rpartition(".")[2]):
        given = markers.arguments(php, listed, values)
        php.report("decorators", Marker(full, node, php.owner, cls, given))


@handles("variadic_unpacking")
def _spread(php: Php, node: Node) -> Ref:
    """A spread stands for any one of its items."""
    return php.operation(ops.ITERATE, php.last_value(node))


@handles("clone_expression")
def _clone(php: Php, node: Node) -> Ref:
    value = php.last_value(node)
    mentions.magic(php, value, node, "__clone")
    return value


@handles("cast_expression")
def _cast(php: Php, node: Node) -> Ref:
    value = php.lower(node.child_by_field_name("value"))
    type_ = node.child_by_field_name("type")
    if type_ and php.text(type_) == "string":
        mentions.magic(php, value, node, "__toString")
    return value if type_ and php.text(type_) in ("array", "object") else php.scalar


@handles("binary_expression")
def _binary(php: Php, node: Node) -> Ref:
    operator = _operator(node)
    if operator in _LOGICAL or operator == "instanceof":
        reachable = php.reachable
        lower_condition(php, node)
        php.reachable = reachable
        return php.scalar
    left = php.lower(node.child_by_field_name("left"))
    reachable = php.reachable
    right = php.lower(node.child_by_field_name("right"))
    php.reachable = reachable
    if operator == "." and (dot := node.child_by_field_name("operator")):
        mentions.magic(php, left, dot, "__toString")
        mentions.magic(php, right, dot, "__toString")
    if operator == "??" or operator == "+":
        return php.union([left, right])
    return php.scalar


@handles("conditional_expression")
def _conditional(php: Php, node: Node) -> Ref:
    body = node.child_by_field_name("body")
    tested, holds, fails = php.test(node.child_by_field_name("condition"))
    reachable = php.reachable
    one = php.test_under(holds, body)[0] if body else tested
    other = php.test_under(fails, node.child_by_field_name("alternative"))[0]
    php.reachable = reachable
    return php.union([one, other])


@handles("throw_expression", "exit_statement")
def _throw(php: Php, node: Node) -> Ref:
    php.descend(node)
    php.reachable = False
    return php.scalar


def lower_condition(php: Php, node: Node) -> Test:
    kind = node.type
    if kind == "parenthesized_expression" and (inner := parts(node)):
        return php.test(inner[0])
    if kind == "unary_op_expression" and _operator(node) == "!":
        _, holds, fails = php.test(node.child_by_field_name("argument"))
        return php.scalar, fails, holds
    if kind == "binary_expression":
        operator = _operator(node)
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if operator in _LOGICAL:
            _, holds, fails = php.logical(left, right, conjunction=_LOGICAL[operator])
            return php.scalar, holds, fails
        if operator == "instanceof" and left is not None and right is not None:
            return _instanceof(php, left, right)
    value = php.lower(node)
    if kind == "function_call_expression" and type(call := php.nodes[value]) is Call:
        function, arguments = node.children[0], node.child_by_field_name("arguments")
        operands = _operands(arguments) if arguments else []
        is_test = php.text(function).lstrip("\\") == "is_a" and len(call.arguments) == 2
        if is_test and php.text(operands[1]).endswith("::class"):
            value, tested = call.arguments[0], php.ref(NamedType(call.arguments[1]))
            return narrow(
                php, operands[0], value, php.if_from(call.callee, ANY_LIBRARY, tested, value)
            )
    return value, {}, {}


def _instanceof(php: Php, left: Node, right: Node) -> Test:
    value = php.lower(left)
    if right.type not in NAMES:
        php.lower(right)
        return php.scalar, {}, {}
    cls = php.read(right, mentions.class_name(php, Role.TYPE, right))
    while left.type in ("parenthesized_expression", "assignment_expression") and parts(left):
        left = parts(left)[0]
    return narrow(php, left, value, php.ref(NamedType(cls)))


def narrow(php: Php, subject: Node, value: Ref, tested: Ref) -> Test:
    key = flow_key(php, subject)
    if not key:
        return php.scalar, {}, {}
    if "." not in key:
        php.flow.setdefault(key, value)
    shown = php.type_test(key, value, tested)
    return php.scalar, shown[1], shown[2]
