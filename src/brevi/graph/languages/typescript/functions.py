"""Lowers functions, their parameters and their overloads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Builtin,
    Declared,
    InferredParameter,
    IntersectionOf,
    Ref,
)
from brevi.graph.facts import Flag, Kind, Parameter
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.conditions import inferred_guard
from brevi.graph.languages.typescript.holders import prototype_of
from brevi.graph.languages.typescript.jsdoc import RETURNS, TEMPLATE, Tags, tagged_type
from brevi.graph.languages.typescript.names import UNTYPED
from brevi.graph.languages.typescript.patterns import destructure
from brevi.graph.languages.typescript.types import (
    declare_type_parameters,
    declare_type_variable,
    lower_signature,
    may_be_open,
    note_assertion,
    signature_parameters,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

FUNCTION_VALUES: Final = frozenset({"arrow_function", "function_expression", "generator_function"})


class Frame:
    """The state of the function being lowered."""

    def __init__(self) -> None:
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.result = NOTHING
        """The type that is expected of the values that it returns."""


def with_overloads(ts: TypeScript, earlier: Ref | None, index: int) -> Ref:
    """Join a function to the signatures of the same name before it."""
    ref, declaration = ts.declared(index), ts.declarations[index]
    before = ts.nodes[earlier or NOTHING]
    refs = before.parts if type(before) is IntersectionOf else (earlier or NOTHING,)
    signatures = [
        ts.declarations[node.declaration]
        for node in (ts.nodes[each] for each in refs)
        if type(node) is Declared
    ]
    if not signatures or not all(each.flags & Flag.OVERLOAD for each in signatures):
        return ref
    if declaration.flags & Flag.OVERLOAD:
        return ts.ref(IntersectionOf((*refs, ref)))
    declaration.value = ts.ref(IntersectionOf(refs))
    declaration.doc = declaration.doc or signatures[0].doc
    for each, signature in zip(refs, signatures, strict=False):
        signature.qualified = ""
        ts.implementations[ts.index_of(each)] = index
        ts.mention_by(Role.TYPE, ref, signature.line, signature.column, index)
    return ref


@handles("function_declaration", "generator_function_declaration", "function_signature")
def _function_declaration(ts: TypeScript, node: Node) -> Ref:
    name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    index = ts.add_symbol(Kind.FUNCTION, name_node, node, body)
    name = ts.declarations[index].name
    earlier = ts.scope.names.get(name)
    if body is None:
        ts.declarations[index].flags |= Flag.OVERLOAD
    ts.bind(name, with_overloads(ts, earlier[-1] if earlier else None, index))
    if body is None:
        return lower_signature(ts, index, node)
    return lower_function(ts, index, node, given_this(ts, index, own_this(ts, index)))


def own_this(ts: TypeScript, index: int) -> Ref:
    """`this` in a plain function, which by convention is a constructor if it is capitalised."""
    if ts.is_script and ts.declarations[index].name[:1].isupper():
        return ts.declared(prototype_of(ts, index))
    return NOTHING


@handles(*FUNCTION_VALUES)
def _function_value(ts: TypeScript, node: Node) -> Ref:
    name_node = node.child_by_field_name("name")
    if name_node is None:
        return lower_function_value(ts, ts.declare(Kind.LAMBDA), node, NOTHING)
    index = ts.add_symbol(Kind.FUNCTION, name_node, node, node.child_by_field_name("body"))
    return lower_function_value(ts, index, node, own_this(ts, index))


def lower_function_value(ts: TypeScript, index: int, node: Node, this: Ref) -> Ref:
    """Lower a function in an expression. An arrow keeps the `this` of its surroundings."""
    this = ts.receivers.get(node.id, this) if ts.receivers else this
    this = ts.this if node.type == "arrow_function" else given_this(ts, index, this)
    ref = lower_function(ts, index, node, this, contextual=True)
    ts.contextual.add(ref)
    return ref


def given_this(ts: TypeScript, function: int, this: Ref) -> Ref:
    """Outside a class, the type that is expected of a function may say what `this` is."""
    if this and (ts.is_script or not ts.index_of(this)):
        return this
    return ts.operation(ops.THIS, ts.declared(function), this)


def lower_function(
    ts: TypeScript, index: int, node: Node, this: Ref, *, contextual: bool = False
) -> Ref:
    """Fill in a function that has a body."""
    outer = (ts.scope, ts.flow, ts.frame, ts.this)
    position = (ts.reachable, ts.exporting, ts.statement)
    place = ts.enter(index)
    ts.open(Kind.FUNCTION)
    ts.flow = {key: each for key, each in ts.flow.items() if ts.is_refinement(each)}
    ts.frame, ts.this = Frame(), this
    ts.exporting = ts.statement = None
    _body(ts, index, node, _heading(ts, index, node, contextual=contextual), contextual=contextual)
    ts.scope, ts.flow, ts.frame, ts.this = outer
    ts.reachable, ts.exporting, ts.statement = position
    ts.leave(place)
    return ts.declared(index)


def _heading(ts: TypeScript, index: int, node: Node, *, contextual: bool) -> Ref:
    """Bind a function's name and parameters, and return the result that it states."""
    field, declaration = node.child_by_field_name, ts.declarations[index]
    tags = ts.comments.by_symbol.get(index, {})
    if node.type in FUNCTION_VALUES and (name := field("name")) is not None:
        ts.bind(ts.text(name), ts.declared(index))
        if ts.text(name) != declaration.name:
            ts.other(name)
        elif name.start_point != (declaration.line - 1, declaration.column):
            ts.mention(Role.READ, ts.declared(index), name)  # as in `const f = function f() {}`
    if TEMPLATE in tags:
        names = tags[TEMPLATE].split(",")
        declaration.type_parameters = tuple([declare_type_variable(ts, each) for each in names])
    elif (generics := field("type_parameters")) is not None:
        declaration.type_parameters = declare_type_parameters(ts, generics)
    if (listed := field("parameters")) is None:
        _parameters(
            ts, index, node.children_by_field_name("parameter"), tags, contextual=contextual
        )
    elif listed.named_child_count:
        _parameters(ts, index, parts(listed), tags, contextual=contextual)
    result = field("return_type")
    note_assertion(declaration, result)
    return ts.ref(Annotated(ts.lower(result))) if result else tagged_type(ts, tags, RETURNS)


def _body(ts: TypeScript, index: int, node: Node, stated: Ref, *, contextual: bool) -> None:
    declaration, body = ts.declarations[index], node.child_by_field_name("body")
    modifiers = {child.type for child in node.children}
    ts.frame.result = stated or (
        ts.operation(ops.RESULT, ts.declared(index)) if contextual else NOTHING
    )
    if "async" in modifiers:
        ts.frame.result = ts.operation(ops.AWAIT, ts.frame.result)
    if body is not None and body.type == "statement_block":
        ts.descend(body)
    elif body is not None:
        add_return(ts, ts.lower(body) or inferred_guard(ts, node, body))
    declaration.type = stated or _inferred(ts, modifiers)
    declaration.flags |= 0 if stated else Flag.INFERRED
    if stated and may_be_open(ts, node.child_by_field_name("return_type")):
        ts.store(ts.declared(index), ts.union(ts.frame.returns))


def add_return(ts: TypeScript, value: Ref) -> None:
    ts.expect(value, ts.frame.result)
    ts.frame.returns.append(value)


def _inferred(ts: TypeScript, modifiers: set[str]) -> Ref:
    if "*" in modifiers:
        return ts.builtin("Generator", ts.union(ts.frame.yields))
    returned = ts.union(ts.frame.returns)
    if "async" in modifiers:
        return ts.builtin("Promise", ts.operation(ops.AWAIT, returned))
    return returned


def _parameters(
    ts: TypeScript, index: int, nodes: list[Node], tags: Tags, *, contextual: bool
) -> None:
    declaration = ts.declarations[index]
    declared: list[Parameter] = []
    for node, written in zip(nodes, signature_parameters(ts, nodes), strict=True):
        pattern = node.child_by_field_name("pattern") or node
        value = NOTHING
        if pattern.type == "this":
            ts.this = ts.lower(node.child_by_field_name("type"))
            continue
        commented = tagged_type(ts, tags, ts.text(pattern).lstrip(".")) if tags else NOTHING
        stated, passed = node.child_by_field_name("type"), NOTHING
        parameters = [replace(each, type=commented) if commented else each for each in written]
        if len(parameters) == 1 and may_be_open(ts, stated):
            passed = ts.ref(InferredParameter(ts.declared(index), len(declared)))
            parameters = [replace(parameters[0], name=UNTYPED)]
        declared += parameters
        if commented:
            value = ts.ref(replace(ts.nodes[commented], source=passed))
        elif stated is not None:
            type_ = ts.union([each.type for each in parameters])
            value = ts.ref(Annotated(type_, source=passed)) if type_ or passed else NOTHING
        elif contextual or (
            node.child_by_field_name("value") is None
            and (ts.is_script or pattern.type == "identifier")
        ):
            value = passed
        field = NOTHING
        if pattern is not node:
            value, field = _parameter_extras(ts, node, pattern, value, passed)
        if pattern.type == "rest_pattern":
            value = ts.ref(Builtin("Array", (value,), passed))
        for name_node, part in destructure(ts, pattern, value):
            ts.bind(ts.text(name_node), part)
            if field:
                ts.scope.symbols[ts.text(name_node)] = [field]
            else:
                ts.other(name_node)
    declaration.parameters = tuple(declared)


def _parameter_extras(
    ts: TypeScript, node: Node, pattern: Node, value: Ref, passed: Ref
) -> tuple[Ref, Ref]:
    """Lower a parameter's decorators and default. Returns its value, and any field it declares."""
    if (default_node := node.child_by_field_name("value")) is not None:
        default = ts.lower(default_node)
        ts.expect(default, value)
        if value:
            ts.store(passed, default)
        value = value or ts.ref(Annotated(default, "default", passed))
    if pattern.start_byte > node.start_byte:
        modifiers = [each for each in node.children if each.end_byte <= pattern.start_byte]
        for modifier in modifiers:
            ts.lower(modifier)
        members = ts.declarations[ts.klass].members
        if members is not None and ts.klass and any(m.type != "decorator" for m in modifiers):
            place = ts.enter(ts.klass)
            field = ts.symbol(Kind.FIELD, pattern, node)
            ts.leave(place)
            ts.declarations[field].type = value
            members[ts.text(pattern)] = ts.declared(field)
            return value, ts.declared(field)
    return value, NOTHING


@handles("return_statement")
def _return(ts: TypeScript, node: Node) -> None:
    for value in parts(node):
        add_return(ts, ts.lower(value))
    ts.reachable = False


@handles("yield_expression")
def _yield(ts: TypeScript, node: Node) -> None:
    value = ts.union([ts.lower(part) for part in parts(node)])
    delegates = len(node.children) > 1 and node.children[1].type == "*"
    ts.frame.yields.append(ts.operation(ops.ITERATE, value) if delegates else value)
