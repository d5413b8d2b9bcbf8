"""Lowers classes, interfaces, enums and type aliases."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    IntersectionOf,
    Literal,
    Member,
    Name,
    NamedType,
    Ref,
    Super,
    This,
)
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.expressions import apply_casts, lower_path, uncast
from brevi.graph.languages.typescript.functions import (
    FUNCTION_VALUES,
    given_this,
    lower_function,
    lower_function_value,
    own_this,
    with_overloads,
)
from brevi.graph.languages.typescript.jsdoc import commented_type
from brevi.graph.languages.typescript.names import (
    ADDED,
    CALL,
    INDEX,
    NEW,
    SETTER,
    STATIC,
    TYPE,
)
from brevi.graph.languages.typescript.types import (
    declare_type_parameters,
    lower_base,
    lower_mapped_type,
    lower_signature,
    may_be_open,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_METHODS: Final = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS: Final = frozenset({"public_field_definition", "property_signature"})
_DEFINITIONS: Final = FUNCTION_VALUES | {"class"}
_NAMELESS: Final = {"call_signature": CALL, "construct_signature": NEW}


@handles("object_type")
def _object_type(ts: TypeScript, node: Node) -> Ref:
    for member in node.named_children:
        if (
            member.type == "index_signature"
            and member.named_children[0].type == "mapped_type_clause"
        ):
            return lower_mapped_type(
                ts, member.named_children[0], member.child_by_field_name("type")
            )
    index = ts.declare(Kind.OBJECT)
    place = ts.enter(index)
    lower_members(ts, index, node)
    ts.leave(place)
    return ts.declared(index)


def lower_definition(
    ts: TypeScript, kind: str, name_node: Node, whole: Node, value: Node, this: Ref
) -> Ref:
    """Lower a function or a class as a symbol with a given name. NOTHING for any other value."""
    inner, casts = uncast(value)
    if inner.type not in _DEFINITIONS:
        return NOTHING
    body, name = inner.child_by_field_name("body"), ts.text(name_node).strip("'\"")
    if inner.type == "class":
        index = ts.add_symbol(Kind.CLASS, name_node, whole, body, name)
        ts.open(Kind.LAMBDA)
        if (own_name := inner.child_by_field_name("name")) is not None:
            ts.bind(ts.text(own_name), ts.declared(index))
            ts.bind(TYPE.key(ts.text(own_name)), ts.declared(index))
        ref = _class_body(ts, index, inner)
        ts.close()
        return ref
    index = ts.add_symbol(kind, name_node, whole, body, name)
    ref = lower_function_value(ts, index, inner, this or own_this(ts, index))
    if (cast := apply_casts(ts, ref, casts)) != ref:
        state_type(ts, ref, cast)
    return ref


def define(ts: TypeScript, name_node: Node, whole: Node, value: Node, this: Ref) -> tuple[Ref, Ref]:
    """Declare a function, a class or else a constant. Returns the symbol and its value."""
    if ref := lower_definition(ts, Kind.FUNCTION, name_node, whole, value, this):
        return ref, ref
    index = ts.add_symbol(Kind.VARIABLE, name_node, whole, value)
    variable, ref = ts.declarations[index], ts.declared(index)
    variable.type = variable.value = lower_in(ts, ref, value)
    variable.flags |= Flag.FINAL
    return ref, variable.value


def lower_in(ts: TypeScript, symbol: Ref, node: Node | None) -> Ref:
    """Lower a node that belongs to a symbol, though it is written outside its body."""
    caller, index = ts.caller, ts.index_of(symbol)
    if index and ts.declarations[index].qualified:
        ts.caller = index
    value = ts.lower(node)
    ts.caller = caller
    return value


def state_type(ts: TypeScript, function: Ref, stated: Ref) -> None:
    """Give a named function the type that its variable or field states."""
    declaration = ts.declarations[ts.index_of(function)]
    if stated and declaration.kind in Kind.FUNCTIONS:
        declaration.value, declaration.bases = stated, (stated,)
        ts.expect(function, stated)


@handles("class_declaration", "abstract_class_declaration", "class", "interface_declaration")
def _class(ts: TypeScript, node: Node) -> Ref:
    name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name_node is None:
        return _with_parent(ts, _class_body(ts, ts.declare(Kind.CLASS), node))
    name, is_class = ts.text(name_node), node.type != "interface_declaration"
    index = _earlier(ts, TYPE.key(name))
    if index is None:
        index = ts.add_symbol(Kind.CLASS if is_class else Kind.INTERFACE, name_node, node, body)
    elif is_class:
        # The symbol of a class that merges with an interface is the class.
        fresh = ts.declarations[ts.add_symbol(Kind.CLASS, name_node, node, body)]
        earlier = ts.declarations[index]
        fresh.members, fresh.bases = earlier.members, earlier.bases
        fresh.type_parameters = earlier.type_parameters
        ts.declarations[index] = ts.declarations.pop()
        ts.mention_by(Role.TYPE, ts.declared(index), earlier.line, earlier.column, index)
    else:
        ts.mention(Role.TYPE, ts.declared(index), name_node)
    scope = ts.scope
    if node.type == "class":
        ts.open(Kind.LAMBDA)
    ts.bind(TYPE.key(name), ts.declared(index))
    if is_class:
        ts.bind(name, ts.declared(index))
    ref = _with_parent(ts, _class_body(ts, index, node))
    if is_class:
        ts.bind(name, ref)
    ts.scope = scope
    return ref


def _with_parent(ts: TypeScript, ref: Ref) -> Ref:
    """A mixin class, which extends a parameter, also has the type of that parameter."""
    base = ts.nodes[next(iter(ts.declarations[ts.index_of(ref)].bases), NOTHING)]
    if type(base) is not NamedType or type(parent := ts.nodes[base.name]) is not Name:
        return ref
    scope = ts.binder(parent.text, ts.scope)
    if scope is None or type(ts.nodes[scope.names[parent.text][0]]) is not Annotated:
        return ref
    return ts.ref(IntersectionOf((ref, base.name)))


def _earlier(ts: TypeScript, name: str) -> int | None:
    """The class or interface that a later one of the same name merges into."""
    index = ts.index_of(ts.scope.names.get(name, [NOTHING])[-1])
    return index if ts.declarations[index].kind in Kind.CLASSES else None


def _class_body(ts: TypeScript, index: int, node: Node) -> Ref:
    declaration = ts.declarations[index]
    outer = (ts.scope, ts.klass, ts.exporting, ts.statement)
    place = ts.enter(index)
    ts.open(Kind.LAMBDA)
    ts.klass, ts.exporting, ts.statement = index, None, None
    for child in node.named_children:
        match child.type:
            case "type_parameters" if declaration.type_parameters:
                for each, variable in zip(parts(child), declaration.type_parameters, strict=False):
                    name = ts.text(each.child_by_field_name("name") or each)
                    ts.bind(TYPE.key(name), ts.declared(variable))
                ts.descend(child)
            case "type_parameters":
                declaration.type_parameters = declare_type_parameters(ts, child)
            case "class_heritage":
                declaration.bases = _heritage(ts, child) + declaration.bases
            case "extends_type_clause":
                declaration.bases += tuple([lower_base(ts, each) for each in parts(child)])
            case "class_body" | "interface_body":
                lower_members(ts, index, child)
                _default_constructor(ts, index, node)
            case "decorator":
                ts.lower(child)
    ts.scope, ts.klass, ts.exporting, ts.statement = outer
    ts.leave(place)
    return ts.declared(index)


def _default_constructor(ts: TypeScript, index: int, node: Node) -> None:
    """A subclass that declares no constructor runs the one that it inherits."""
    heritage = next((each for each in node.children if each.type == "class_heritage"), None)
    if heritage and ts.is_script and "constructor" not in ts.members_of(index):
        inherited = ts.ref(Member(ts.ref(Super(index)), "constructor"))
        ts.site(Use.IMPLICIT_CALL, ts.ref(Call(inherited)), heritage, role=Role.IMPLICIT)


def _heritage(ts: TypeScript, node: Node) -> tuple[Ref, ...]:
    bases: tuple[Ref, ...] = ()
    for clause in parts(node):
        if clause.type == "implements_clause":
            bases += tuple([lower_base(ts, each) for each in parts(clause)])
        else:
            name = clause.child_by_field_name("value")
            parent = (
                ts.lower(name)
                if name is None or name.type != "identifier"
                else lower_path(ts, name, Role.INHERIT)
            )
            if name is not None and name.type == "member_expression":
                ts.recast(Role.INHERIT, name.named_children[-1])
            arguments = ts.lower_parts(clause.child_by_field_name("type_arguments"))
            bases += (ts.ref(NamedType(parent, arguments)),)
    return bases


def lower_members(ts: TypeScript, index: int, body: Node) -> None:
    members = ts.members_of(index)
    outer = (ts.this, ts.statement)
    ts.statement = None
    decorators: list[Node] = []
    for node in body.named_children:
        kind = node.type
        if kind == "decorator":
            decorators.append(node)
        elif kind in _METHODS or kind in _FIELDS:
            member = _member_declaration(ts, index, members, node)
            for decorator in decorators + node.children_by_field_name("decorator"):
                lower_in(ts, member, decorator)
            decorators = []
        elif kind in _NAMELESS:
            signature = lower_signature(ts, ts.declare(Kind.SIGNATURE), node)
            earlier = members.get(_NAMELESS[kind])
            members[_NAMELESS[kind]] = (
                ts.ref(IntersectionOf((earlier, signature))) if earlier else signature
            )
        elif kind == "index_signature":
            ts.other(node.child_by_field_name("name") or node)
            ts.lower(node.child_by_field_name("index_type"))
            members[INDEX] = ts.lower(node.child_by_field_name("type"))
        else:
            ts.this = ts.ref(ClassOf(ts.ref(This(index))))
            ts.lower(node)
    ts.this, ts.statement = outer


def _member_declaration(ts: TypeScript, owner: int, members: dict[str, Ref], node: Node) -> Ref:
    name_node = node.child_by_field_name("name") or node
    tokens = {child.type for child in node.children}
    name = ts.property_name(name_node)
    key = STATIC.key(name) if "static" in tokens else name
    may_add = ts.interface.ambient and (ts.module_scope is not ts.top or not ts.interface.is_module)
    if may_add and ts.declarations[owner].kind == Kind.INTERFACE:
        ts.provides.append(ADDED.key(name))
    this = ts.ref(This(owner)) if ts.declarations[owner].kind != Kind.OBJECT else NOTHING
    ts.this = ts.ref(ClassOf(this)) if "static" in tokens else this
    if node.type in _FIELDS:
        members[key] = _field(ts, node, name_node, name, optional="?" in tokens)
        return members[key]
    return lower_method(ts, members, key, node, tokens, contextual=False)


def lower_method(
    ts: TypeScript,
    members: dict[str, Ref],
    key: str,
    node: Node,
    tokens: set[str],
    *,
    contextual: bool,
) -> Ref:
    name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    kind = Kind.CONSTRUCTOR if key == "constructor" else Kind.METHOD
    if "get" in tokens or "set" in tokens:
        kind = Kind.PROPERTY
    index = ts.add_symbol(kind, name_node, node, body, STATIC.name(key))
    if body is None:
        ts.declarations[index].flags |= Flag.OVERLOAD if kind != Kind.PROPERTY else 0
        ref = lower_signature(ts, index, node)
    else:
        this = given_this(ts, index, ts.this) if contextual else ts.this
        ref = lower_function(ts, index, node, this, contextual=contextual)
    earlier = ts.index_of(members.get(key, NOTHING))
    if kind == Kind.PROPERTY == ts.declarations[earlier].kind:
        getter, setter = (earlier, index) if "set" in tokens else (index, earlier)
        ts.members_of(getter)[SETTER] = ts.declared(setter)
    if "set" not in tokens or key not in members:
        members[key] = with_overloads(ts, members.get(key), index)
    return ref


def _field(ts: TypeScript, node: Node, name_node: Node, name: str, *, optional: bool) -> Ref:
    value_node = node.child_by_field_name("value")
    if value_node and (
        ref := lower_definition(ts, Kind.METHOD, name_node, node, value_node, ts.this)
    ):
        state_type(ts, ref, lower_in(ts, ref, node.child_by_field_name("type")))
        return ref
    index = ts.add_symbol(Kind.FIELD, name_node, node, value_node, name)
    field = ts.declarations[index]
    field.flags |= Flag.OPTIONAL if optional else 0
    place = ts.enter(index)
    field.type = ts.lower(node.child_by_field_name("type")) or commented_type(ts, node.start_byte)
    value = ts.lower(value_node)
    ts.leave(place)
    ts.expect(value, field.type)
    if not field.type and node.child_by_field_name("type") is None:
        ts.assigned[index] = [value] if value_node else []
    elif may_be_open(ts, node.child_by_field_name("type")):
        ts.store(ts.declared(index), value)
    return ts.declared(index)


@handles("type_alias_declaration")
def _alias(ts: TypeScript, node: Node) -> None:
    index = ts.add_symbol(Kind.ALIAS, node.child_by_field_name("name") or node, node, None)
    alias = ts.declarations[index]
    ts.bind(TYPE.key(alias.name), ts.declared(index))
    place, scope = ts.enter(index), ts.scope
    if (generics := node.child_by_field_name("type_parameters")) is not None:
        ts.open(Kind.LAMBDA)
        alias.type_parameters = declare_type_parameters(ts, generics)
    alias.type = ts.lower(node.child_by_field_name("value"))
    ts.scope = scope
    ts.leave(place)


@handles("enum_declaration")
def _enum(ts: TypeScript, node: Node) -> None:
    body = node.child_by_field_name("body") or node
    index = ts.add_symbol(Kind.ENUM, node.child_by_field_name("name") or node, node, body)
    declaration = ts.declarations[index]
    declaration.flags |= Flag.FINAL
    members, values = ts.members_of(index), []
    place = ts.enter(index)
    ts.open(Kind.LAMBDA)
    for item in parts(body):
        name_node = item.child_by_field_name("name") or item
        name = ts.property_name(name_node)
        field = ts.documented_symbol(Kind.FIELD, name_node, item, name=name)
        ref = members[STATIC.key(name)] = ts.declared(field)
        members[STATIC.key(TYPE.key(name))] = ts.ref(ClassOf(ref))
        value = lower_in(ts, ref, item.child_by_field_name("value"))
        given = ts.nodes[value]
        if type(given) is not Literal or given.name != "String":
            value = ts.literal("String", f"{declaration.name}.{name}")
        ts.declarations[field].type = value
        values.append(value)
        ts.bind(name, ref)
    ts.close()
    ts.leave(place)
    ts.bind(declaration.name, ts.declared(index))
    constants = ts.declare(Kind.ALIAS, declaration.name, ts.union(values))
    ts.declarations[constants].bases = (ts.declared(index),)
    ts.bind(TYPE.key(declaration.name), ts.declared(constants))
    ts.scope.symbols[TYPE.key(declaration.name)] = [ts.declared(index)]
