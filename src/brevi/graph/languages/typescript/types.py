"""Lowers TypeScript's types. They go through `lower` as values do, with node kinds of their own."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    GUARD_TYPE,
    NOTHING,
    NULL_TYPE,
    ComputedType,
    Import,
    IntersectionOf,
    Member,
    Name,
    NamedType,
    Opcode,
    Ref,
    This,
    TupleOf,
    UnionOf,
)
from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Passing
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import first_part, handles, has_token, parts
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.names import ASSERTS, NEW, THIS, TYPE
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_OPEN: Final = re.compile(rb"\b(?:any|Function)\b")
PREDEFINED: Final = {
    "string": "String",
    "number": "Number",
    "boolean": "Boolean",
    "bigint": "BigInt",
    "symbol": "Symbol",
    "object": "Object",
    "void": NULL_TYPE,
}
_KEYED: Final = ("Pick", "Omit")
"""The standard types whose second argument names members of their first."""
_IMPORT: Final = re.compile(rb"""import\(['"]([^'"\n]+)['"]\)""")


def declare_type_parameters(ts: TypeScript, node: Node | None) -> tuple[int, ...]:
    """Declare the parameters of `<T extends Bound = Default>` in the current scope."""
    if node is None:
        return ()
    nodes = parts(node)
    names = [ts.text(each.child_by_field_name("name") or each) for each in nodes]
    indexes = [declare_type_variable(ts, name) for name in names]
    for index, each in zip(indexes, nodes, strict=True):
        ts.other(each.child_by_field_name("name") or each)
        variable = ts.declarations[index]
        variable.type = ts.lower(each.child_by_field_name("constraint"))
        variable.value = ts.lower(each.child_by_field_name("value"))
    return tuple(indexes)


def declare_type_variable(ts: TypeScript, name: str) -> int:
    index = ts.declare(Kind.TYPE_PARAMETER, name)
    ts.scope.names[TYPE.key(name)] = [ts.declared(index)]
    return index


def may_be_open(ts: TypeScript, stated: Node | None) -> bool:
    """Whether a type, as it is written, may leave open what a value is. Flow follows only those."""
    return stated is None or bool(_OPEN.search(ts.source, stated.start_byte, stated.end_byte))


def signature_parameters(ts: TypeScript, nodes: list[Node]) -> list[tuple[Parameter, ...]]:
    """What each parameter adds to a signature: `...pair: [A, B]` adds two, `this` none."""
    found: list[tuple[Parameter, ...]] = []
    for node in nodes:
        pattern = node.child_by_field_name("pattern") or node
        stated = node.child_by_field_name("type")
        if pattern.type == "this":
            found.append(())
        elif pattern.type == "rest_pattern":
            found.append(_rest(ts, stated.named_children[-1] if stated else None))
        else:
            optional = node.type == "optional_parameter" or bool(node.child_by_field_name("value"))
            found.append((Parameter("", ts.lower(stated), optional),))
    return found


def _rest(ts: TypeScript, stated: Node | None) -> tuple[Parameter, ...]:
    if stated is None:
        return (Parameter("", NOTHING, True, Passing.REST),)
    if stated.type == "readonly_type":
        return _rest(ts, stated.named_children[-1])
    if stated.type == "array_type":
        return (Parameter("", ts.lower(first_part(stated)), True, Passing.REST),)
    if stated.type != "tuple_type":
        return (Parameter("", _computed(ts, ops.ELEMENT, ts.lower(stated)), True, Passing.REST),)
    parameters: list[Parameter] = []
    for position, item in enumerate(items := parts(stated)):
        if item.type == "rest_type":
            for later in items[position + 1 :]:
                _item(ts, later)
            return (*parameters, *_rest(ts, item.named_children[-1]))
        parameters.append(Parameter("", _item(ts, item), item.type.startswith("optional")))
    return tuple(parameters)


def _computed(ts: TypeScript, name: Opcode, *operands: Ref) -> Ref:
    return ts.ref(ComputedType(name, operands))


def type_name(ts: TypeScript, dotted: str) -> Ref:
    if "." not in dotted:
        return ts.ref(Name(TYPE.key(dotted), ts.scope.id))
    first, *qualifiers, name = [each.strip() for each in dotted.split(".")]
    ref = ts.ref(Name(first, ts.scope.id))
    for qualifier in qualifiers:
        ref = ts.ref(Member(ref, qualifier))
    return ts.ref(Member(ref, TYPE.key(name)))


def imported_module(ts: TypeScript, node: Node) -> str:
    """The specifier, if a node is `import("module")`. The repair of syntax may disguise that."""
    found = _IMPORT.fullmatch(ts.source, node.start_byte, node.end_byte)
    return found[1].decode("utf-8", "replace") if found else ""


def _outside_locals(ts: TypeScript, namespace: str) -> Scope:
    """The scope in which to look up a namespace, which a local of the same name does not hide."""
    scope = ts.scope
    while (
        (found := ts.binder(namespace, scope)) and found.parent and namespace not in found.symbols
    ):
        scope = found.parent
    return scope


def lower_type_name(ts: TypeScript, node: Node, role: int, *, is_type: bool = True) -> Ref:
    """Lower a type's name, or one of the namespaces before it."""
    inner = node.named_children
    name_node = inner[-1] if inner else node
    key = TYPE.key(ts.text(name_node)) if is_type else ts.text(name_node)
    if not inner:
        scope = ts.scope if is_type else _outside_locals(ts, key)
        ts.use_name(role, node, key, scope)
        return ts.ref(Name(key, scope.id))
    if ts.depth >= ts.ceiling:
        return ts.deeper(partial(lower_type_name, ts, role=role, is_type=is_type), node, NOTHING)
    if module := imported_module(ts, inner[0]):
        return ts.mention(role, ts.ref(Import(module, key)), name_node)
    ts.depth += 1
    holder = lower_type_name(ts, inner[0], Role.TYPE, is_type=False)
    ts.depth -= 1
    return ts.mention(role, ts.ref(Member(holder, key)), name_node)


def mention_keys(ts: TypeScript, container: Ref, keys: Node | None) -> None:
    """Record the strings that name members, as in `cart["total"]` or `Pick<Cart, "a" | "b">`."""
    pending = [keys] if keys is not None and container else []
    while pending:
        node = pending.pop()
        if node.type in ("union_type", "literal_type"):
            pending += node.named_children
        elif node.type == "private_property_identifier":
            ts.mention(Role.READ, ts.ref(Member(container, ts.text(node))), node)
        elif node.type == "string" and node.named_child_count == 1:
            name = node.named_children[0]
            ts.mention(Role.STRING, ts.ref(Member(container, ts.text(name))), name)


def lower_base(ts: TypeScript, node: Node) -> Ref:
    """Lower a type that a class implements or an interface extends."""
    if node.type == "generic_type":
        return _generic_in_role(ts, node, Role.INHERIT)
    if node.type.endswith("type_identifier"):
        return ts.ref(NamedType(lower_type_name(ts, node, Role.INHERIT)))
    return ts.lower(node)


@handles("type_identifier", "nested_type_identifier")
def _named(ts: TypeScript, node: Node) -> Ref:
    return ts.ref(NamedType(lower_type_name(ts, node, Role.TYPE)))


@handles("generic_type")
def _generic(ts: TypeScript, node: Node) -> Ref:
    return _generic_in_role(ts, node, Role.TYPE)


def _generic_in_role(ts: TypeScript, node: Node, role: int) -> Ref:
    name, listed = node.named_children[0], node.named_children[-1]
    named, arguments = lower_type_name(ts, name, role), ts.lower_parts(listed)
    if len(arguments) == 2 and ts.text(name) in _KEYED:
        mention_keys(ts, arguments[0], parts(listed)[1])
    return ts.ref(NamedType(named, arguments))


@handles("predefined_type")
def _predefined(ts: TypeScript, node: Node) -> Ref:
    text = ts.text(node)
    if text == "never":
        return ts.ref(UnionOf(()))
    return ts.builtin(PREDEFINED[text]) if text in PREDEFINED else NOTHING


@handles(
    "type_annotation",
    "opting_type_annotation",
    "omitting_type_annotation",
    "adding_type_annotation",
    "type_predicate_annotation",
    "asserts_annotation",
    "asserts",
    "parenthesized_type",
    "readonly_type",
    "optional_type",
    "literal_type",
    "constraint",
    "default_type",
)
def _wrapped(ts: TypeScript, node: Node) -> Ref:
    inner = node.named_children
    if len(inner) > 1:
        inner = parts(node)
    if not inner:
        return NOTHING
    if node.type == "asserts" and inner[0].type != "type_predicate":
        ts.other(inner[0])
        return NOTHING
    return ts.lower(inner[0])


@handles("type_predicate")
def _predicate(ts: TypeScript, node: Node) -> Ref:
    ts.other(node.named_children[0])
    return ts.builtin(GUARD_TYPE, ts.lower(node.child_by_field_name("type")))


@handles("this_type")
def _this_type(ts: TypeScript, node: Node) -> Ref:
    return ts.ref(This(ts.klass)) if ts.klass else NOTHING


@handles("template_literal_type")
def _template_type(ts: TypeScript, node: Node) -> Ref:
    return _computed(ts, ops.TEMPLATE, *[ts.lower(part) for part in node.named_children])


@handles("array_type")
def _array_type(ts: TypeScript, node: Node) -> Ref:
    return ts.builtin("Array", ts.lower(node.named_children[0]))


@handles("tuple_type")
def _tuple_type(ts: TypeScript, node: Node) -> Ref:
    items = [_item(ts, item) for item in parts(node)]
    if any(ts.text(item).startswith("...") for item in parts(node)):
        return ts.builtin("Array", ts.union(items))
    return ts.ref(TupleOf(tuple(items)))


def _item(ts: TypeScript, node: Node) -> Ref:
    if node.type == "rest_type":
        return _computed(ts, ops.ELEMENT, ts.lower(node.named_children[-1]))
    if "parameter" not in node.type:
        return ts.lower(node)
    _parameter_name(ts, node.named_children[0])
    return ts.lower(node.child_by_field_name("type"))


def _parameter_name(ts: TypeScript, pattern: Node) -> None:
    """Record the name of a parameter or of a tuple's item, which binds nothing."""
    ts.other(pattern.named_children[-1] if pattern.type == "rest_pattern" else pattern)


@handles("union_type", "intersection_type")
def _combined(ts: TypeScript, node: Node) -> Ref:
    kind = node.type
    found: list[Ref] = []
    pending = [node]
    while pending:
        each = pending.pop()
        if each.type == kind:
            pending += reversed(parts(each))
        else:
            found.append(ts.lower(each))
    return ts.union(found) if kind == "union_type" else ts.ref(IntersectionOf(tuple(found)))


@handles("index_type_query")
def _keyof(ts: TypeScript, node: Node) -> Ref:
    return _computed(ts, ops.KEYOF, ts.lower(node.named_children[-1]))


@handles("lookup_type")
def _lookup(ts: TypeScript, node: Node) -> Ref:
    inner = parts(node)
    container = ts.lower(inner[0])
    mention_keys(ts, container, inner[-1])
    return _computed(ts, ops.INDEX, container, ts.lower(inner[-1]))


@handles("conditional_type")
def _conditional_type(ts: TypeScript, node: Node) -> Ref:
    checked = ts.lower(node.child_by_field_name("left"))
    holder = ts.declare(Kind.SIGNATURE)
    place, outer = ts.enter(holder), ts.inferring
    ts.open(Kind.LAMBDA)
    variables: list[int] = []
    ts.inferring = variables
    pattern = ts.lower(node.child_by_field_name("right"))
    ts.declarations[holder].type_parameters = tuple(variables)
    ts.inferring = outer
    yes = ts.lower(node.child_by_field_name("consequence"))
    ts.close()
    ts.leave(place)
    no = ts.lower(node.child_by_field_name("alternative"))
    inferred = [ts.ref(NamedType(ts.declared(index))) for index in variables]
    return _computed(ts, ops.CONDITIONAL, checked, pattern, yes, no, *inferred)


@handles("infer_type")
def _infer(ts: TypeScript, node: Node) -> Ref:
    if ts.inferring is None:
        return NOTHING
    name, *bound = parts(node)
    ts.other(name)
    scope = ts.scope
    while scope.kind != Kind.LAMBDA and scope.parent:  # out of a function type's own scope
        scope = scope.parent
    inner, ts.scope = ts.scope, scope
    index = declare_type_variable(ts, ts.text(name))
    ts.scope = inner
    ts.inferring.append(index)
    ts.declarations[index].type = ts.lower(bound[0]) if bound else NOTHING
    return ts.ref(NamedType(ts.declared(index)))


@handles("function_type", "constructor_type")
def _function_type(ts: TypeScript, node: Node) -> Ref:
    if node.type == "function_type":
        return lower_signature(ts, ts.declare(Kind.SIGNATURE), node)
    index = ts.declare(Kind.OBJECT)
    place = ts.enter(index)
    ts.declarations[index].members = {NEW: lower_signature(ts, ts.declare(Kind.SIGNATURE), node)}
    ts.leave(place)
    return ts.declared(index)


def lower_signature(ts: TypeScript, index: int, node: Node) -> Ref:
    """Fill in a function that has no body."""
    declaration = ts.declarations[index]
    place, scope = ts.enter(index), ts.scope
    if (generics := node.child_by_field_name("type_parameters")) is not None:
        ts.open(Kind.FUNCTION)
        declaration.type_parameters = declare_type_parameters(ts, generics)
    listed = node.child_by_field_name("parameters")
    nodes = parts(listed)
    parameters = signature_parameters(ts, nodes)
    for each in nodes:
        _parameter_name(ts, each.child_by_field_name("pattern") or each)
    declaration.parameters = sum(parameters, ())
    if nodes and not parameters[0] and ts.text(nodes[0]).startswith("this"):
        declaration.members = {THIS: ts.lower(nodes[0].child_by_field_name("type"))}
    result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    declaration.type = ts.lower(result)
    note_assertion(declaration, result)
    if node.type == "method_signature" and has_token(node, "?"):
        declaration.flags |= Flag.OPTIONAL
    ts.scope = scope
    ts.leave(place)
    return ts.declared(index)


def note_assertion(function: Declaration, result: Node | None) -> None:
    if result is not None and result.type.startswith("asserts"):
        function.modifiers = (ASSERTS,)


def lower_mapped_type(ts: TypeScript, clause: Node, template: Node | None) -> Ref:
    keys = ts.lower(clause.child_by_field_name("type"))
    holder = ts.declare(Kind.SIGNATURE)
    place = ts.enter(holder)
    ts.open(Kind.LAMBDA)
    ts.other(clause.named_children[0])
    key = declare_type_variable(ts, ts.text(clause.named_children[0]))
    ts.declarations[holder].type_parameters = (key,)
    variable = ts.ref(NamedType(ts.declared(key)))
    renamed = ts.lower(clause.child_by_field_name("alias")) or variable
    ref = _computed(ts, ops.MAPPED, variable, keys, ts.lower(template), renamed)
    ts.close()
    ts.leave(place)
    return ref
