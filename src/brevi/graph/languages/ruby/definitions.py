"""Lowers classes, modules, methods and the bodies of blocks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    InferredParameter,
    Member,
    Operation,
    Ref,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Flag, Kind, Modifier, Parameter, Passing
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.ruby import mentions, names, ops, yard
from brevi.graph.languages.ruby.context import Context
from brevi.graph.languages.ruby.variables import assign, dotted, name_by_last_part
from brevi.graph.languages.ruby.yard import stated_type
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_HOOKS: Final = ("included", "prepended")
_PASSING: Final = {
    **dict.fromkeys(
        ("identifier", "optional_parameter", "destructured_parameter"), Passing.POSITION
    ),
    "keyword_parameter": Passing.KEYWORD,
    "splat_parameter": Passing.REST,
}
_NUMBERED: Final = ("it", "_1")


def _module_kind(body: Node | None) -> str:
    """A module that only wraps classes and modules is a namespace, not a mixin."""
    is_wrapper = body is not None and all(each.type in ("class", "module") for each in parts(body))
    return Kind.NAMESPACE if is_wrapper else Kind.INTERFACE


def _lower_isolated(rb: Ruby, context: Context, body: Node | None, bound: dict[str, Ref]) -> Ref:
    """Lower a body that cannot see the local variables around it."""
    saved = rb.context, rb.locals, rb.flow
    rb.context, rb.locals, rb.flow = context, set(bound), bound
    rb.reachable = True
    value = rb.lower(body)
    rb.context, rb.locals, rb.flow = saved
    rb.reachable = True
    return value


def declare_class(rb: Ruby, kind: str, name: Node, whole: Node, end: int) -> int:
    path = rb.path_of(name) or rb.text(name).rpartition("::")[2]
    index = rb.symbol(kind, name, whole, end, dotted(path))
    declaration = rb.declarations[index]
    name_by_last_part(rb, index, name, path)
    declaration.members = {}
    declaration.doc = yard.summary(yard.comment_above(rb.written, whole.start_byte))
    rb.set_path(index, path)
    return index


def set_superclass(rb: Ruby, holder: int, node: Node) -> None:
    """Give a class the superclass that an expression names."""
    path = rb.path_of(node)
    if path:
        mentions.constant(rb, Role.INHERIT, path, node.start_point[0], node.start_point[1], holder)
    value = rb.constant_path(path, holder) if path else rb.lower(node)
    rb.inherit(holder, names.SUPERCLASS, value)


@handles("class", "module")
def _class(rb: Ruby, node: Node) -> Ref:
    name, above = node.child_by_field_name("name"), node.child_by_field_name("superclass")
    if name is None:
        return rb.descend(node)
    body = node.child_by_field_name("body")
    kind = Kind.CLASS if node.type == "class" else _module_kind(body)
    index = declare_class(rb, kind, name, node, (above or name).end_byte)
    rb.declarations[index].modifiers = (names.IS_SCOPE,)
    for parent in parts(above):
        set_superclass(rb, index, parent)
    place, nesting, rb.nesting = rb.enter(index), rb.nesting, index
    _lower_isolated(rb, rb.body_context(index), body, {})
    rb.nesting = nesting
    rb.leave(place)
    return NOTHING


def singleton_holder(rb: Ruby, node: Node | None) -> tuple[int, Namespace]:
    """Where the methods of `def x.name` and `class << x` go."""
    context = rb.context
    if (
        node is not None
        and node.type == "self"
        and context.holder
        and context.fields is names.SINGLETON
    ):
        return context.holder, names.SINGLETON
    if node is not None and node.type == "self" and not (context.holder or context.method):
        return 0, names.INSTANCE
    if node is not None and (path := rb.path_of(node)):
        mentions.constant(rb, Role.READ, path, *node.start_point)
        if path == rb.declarations[context.holder].name:
            return context.holder, names.SINGLETON
        return rb.anonymous(reopens=path), names.SINGLETON
    index = rb.anonymous()
    if node is not None and (value := rb.lower(node)):
        rb.inherit(index, names.SUPERCLASS, rb.result(value, "class"))
        if node.type == "identifier" and rb.text(node) in rb.locals:
            rb.bind(rb.text(node), rb.instance(rb.declared(index)))
        elif node.type == "self":
            context.this = rb.instance(rb.declared(index))
    return index, names.INSTANCE


@handles("singleton_class")
def _singleton_class(rb: Ruby, node: Node) -> None:
    holder, side = singleton_holder(rb, node.child_by_field_name("value"))
    context = rb.body_context(holder)
    context.side, context.this = side, rb.container("Class")
    _lower_isolated(rb, context, node.child_by_field_name("body"), {})


def declare_method(
    rb: Ruby, name: str, name_node: Node, whole: Node, end: int, context: Context
) -> int:
    """Declare a method of the context's class."""
    holder, side = context.holder, context.side
    kind = Kind.METHOD if holder else Kind.FUNCTION
    if name == "initialize" and holder and side is names.INSTANCE:
        kind = Kind.CONSTRUCTOR
    index = rb.symbol(kind, name_node, whole, end, name)
    declaration = rb.declarations[index]
    declaration.column = mentions.name_column(name_node)
    declaration.flags = Flag.INFERRED | (Flag.STATIC if side is names.SINGLETON else 0)
    if holder and holder != rb.owner and not rb.declarations[holder].name:
        _qualify(rb, index, holder)
    ref = rb.declared(index)
    if context.declared_by:
        ref = rb.if_from(*context.declared_by, ref)
    rb.define(holder, side.key(name), ref)
    if rb.context.exports_functions:
        rb.define(holder, names.SINGLETON.key(name), ref)
    if not holder:
        rb.provide(names.FUNCTION.key(name), index)
    elif side is names.INSTANCE:
        rb.report("declarations", Marker(name, whole, index))
    return index


def _qualify(rb: Ruby, method: int, holder: int) -> None:
    """Name a method after the class that it is added to from outside."""
    path: str = getattr(rb.nodes[rb.declarations[holder].value], "text", "")
    if path and "<" not in path:
        declaration = rb.declarations[method]
        declaration.qualified = f"{rb.prefix}{dotted(path)}.{declaration.name}"


@handles("method", "singleton_method")
def _def(rb: Ruby, node: Node) -> Ref:
    name_node, listed = node.child_by_field_name("name"), node.child_by_field_name("parameters")
    if name_node is None:
        return rb.descend(node)
    name, holder, side = rb.text(name_node), rb.context.holder, rb.context.side
    if node.type == "singleton_method":
        holder, side = singleton_holder(rb, node.child_by_field_name("object"))
    context = rb.method_context(holder, side)
    index = context.method = declare_method(
        rb, name, name_node, node, (listed or name_node).end_byte, context
    )
    comment = yard.comment_above(rb.written, node.start_byte)
    tags = yard.tags(comment)
    place, outer, rb.context = rb.enter(index), rb.context, context
    mentions.documented_types(rb, node)
    bound = _parameters(rb, listed, name, tags)
    if side is names.SINGLETON and name in _HOOKS and bound:
        context.base = next(iter(bound))
    stated = stated_type(rb, tags[yard.RETURN]) if yard.RETURN in tags else NOTHING
    if yields := [stated_type(rb, types) for tag, types in tags.items() if tag[1:].isdigit()]:
        rb.append(index, names.YIELDS, rb.ref(TupleOf(tuple(yields))))
    rb.context = outer
    first = next(iter(bound.values()), NOTHING)
    value = _lower_isolated(rb, context, node.child_by_field_name("body"), bound)
    rb.leave(place)
    declaration = rb.declarations[index]
    declaration.doc = yard.summary(comment)
    inferred = rb.union([*context.returns, value])
    declaration.type = rb.operation(ops.ASSIGN, stated, inferred) or inferred
    if not stated and (modifier := _returned_from_caller(rb, inferred, first)):
        declaration.modifiers = (modifier,)
    return rb.container("Symbol")


def _returned_from_caller(rb: Ruby, result: Ref, first: Ref) -> Modifier | None:
    """The modifier of a method that returns only nil or something that its caller gave it."""
    found, pending, seen = set(), [result], {rb.builtin(NULL_TYPE)}
    for ref in pending:
        if ref not in seen:
            seen.add(ref)
            if type(node := rb.nodes[ref]) is UnionOf:
                pending += node.options
            else:
                found.add(ref)
    if found == {rb.block_value}:
        return names.RETURNS_BLOCK_VALUE
    parameter = rb.nodes[first]
    if len(found) != 1 or type(parameter) is not Operation or parameter.detail[-2:] != " 0":
        return None
    if first in found:
        return names.RETURNS_ARGUMENT
    made = rb.nodes[found.pop()]
    if type(made) is not Operation or made.name != ops.NEW:
        return None
    callee = rb.nodes[made.operands[0]]
    is_of_argument = type(callee) is Member and callee.receiver == first
    return names.RETURNS_INSTANCE if is_of_argument else None


def _parameters(rb: Ruby, listed: Node | None, method: str, tags: dict[str, str]) -> dict[str, Ref]:
    saved = rb.locals, rb.flow
    rb.locals, rb.flow = set(), {}
    context = rb.context
    position = 0
    declared: list[Parameter] = []
    for parameter in parts(listed):
        kind = parameter.type
        name_node = parameter if kind == "identifier" else parameter.child_by_field_name("name")
        name = rb.text(name_node) if name_node is not None else ""
        value = NOTHING
        passed = rb.ref(InferredParameter(rb.declared(context.method), len(declared)))
        if kind in _PASSING:
            declared.append(
                Parameter(name if kind == "keyword_parameter" else "", passing=_PASSING[kind])
            )
        if kind in ("identifier", "optional_parameter", "keyword_parameter"):
            label = name if kind == "keyword_parameter" else str(position)
            default = rb.lower(parameter.child_by_field_name("value"))
            operands = (rb.declared(context.holder), default, passed)
            value = rb.ref(Operation(ops.PASSED, operands, f"{context.side.key(method)} {label}"))
        elif kind in ("block_parameter", "forward_parameter"):
            context.block = name or "&"
        elif kind == "splat_parameter":
            value, position = rb.container("Array", rb.operation(ops.ITERATE, passed)), 1000
        elif kind == "destructured_parameter":
            assign(rb, parameter, NOTHING)
        if name in tags and (stated := stated_type(rb, tags[name])):
            value = rb.ref(Annotated(rb.operation(ops.ASSIGN, stated, value)))
        position += 1
        if name_node is not None:
            rb.other(name_node)
            rb.bind(name, value)
    bound = rb.flow
    rb.declarations[context.method].parameters = tuple(declared)
    rb.locals, rb.flow = saved
    return bound


def lower_block(
    rb: Ruby, node: Node, yielded: Ref, context: Context | None = None, this: Ref = -1
) -> Ref:
    """Lower a block, in a context or with a `self` of its own. `yielded` is its arguments."""
    outer, known, before = rb.context, rb.locals, rb.flow
    outer_this, reachable = outer.this, rb.reachable
    rb.locals = set(known)
    rb.flow = {k: v for k, v in before.items() if context is None or k in known}
    rb.context = context or outer
    if this >= 0:
        rb.context.this = this
    own = _block_parameters(rb, node, yielded)
    body = node.child_by_field_name("body")
    if node.type == "lambda" and body is not None:
        body = body.child_by_field_name("body")
    outer.blocks += 1
    value = rb.lower(body)
    outer.blocks -= 1
    for name, ref in sorted(rb.flow.items() - before.items()):
        is_shared = name in known or (context is None and name in before)
        if is_shared and name not in own and not rb.is_refinement(ref):
            before[name] = rb.union([before.get(name, ref), ref])
    rb.context, rb.locals, rb.flow = outer, known, before
    outer.this, rb.reachable = outer_this, reachable
    return value


def _block_parameters(rb: Ruby, node: Node, yielded: Ref) -> set[str]:
    listed = node.child_by_field_name("parameters")
    outer, rb.locals = rb.locals, set()
    if listed is None:
        for name in _NUMBERED:
            if name not in outer:
                rb.flow[name] = rb.operation(ops.YIELDED, yielded, detail="0")
    parameters = parts(listed)
    fresh = listed.children_by_field_name("locals") if listed is not None else []
    spread = "*" if len(parameters) - len(fresh) > 1 else ""
    for position, parameter in enumerate(parameters):
        value = rb.operation(ops.YIELDED, yielded, detail=f"{spread}{position}")
        if parameter.type in ("identifier", "destructured_parameter"):
            assign(rb, parameter, NOTHING if parameter in fresh else value)
        elif (name_node := parameter.child_by_field_name("name")) is not None:
            rb.other(name_node)
            rb.bind(rb.text(name_node), NOTHING)
    own, rb.locals = rb.locals, outer | rb.locals
    for parameter in parameters:
        rb.lower(parameter.child_by_field_name("value"))
    return own


@handles("lambda")
def _lambda(rb: Ruby, node: Node) -> Ref:
    returns, rb.context.returns = rb.context.returns, []
    value = lower_block(rb, node, NOTHING)
    value = rb.union([*rb.context.returns, value])
    rb.context.returns = returns
    return rb.container("Proc", value)


@handles("yield")
def _yield(rb: Ruby, node: Node) -> Ref:
    record_yield(rb, [rb.lower(each) for listed in parts(node) for each in parts(listed)])
    return rb.block_value


def record_yield(rb: Ruby, values: list[Ref]) -> None:
    if rb.context.method:
        rb.append(rb.context.method, names.YIELDS, rb.ref(TupleOf(tuple(values))))
