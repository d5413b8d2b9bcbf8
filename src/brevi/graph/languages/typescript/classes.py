"""Lowering classes, interfaces, object literals and the other holders of members."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    ClassOf,
    IntersectionOf,
    Member,
    Name,
    NamedType,
    Ref,
    This,
)
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.expressions import uncast
from brevi.graph.languages.typescript.functions import FUNCTION_VALUES, Functions
from brevi.graph.languages.typescript.names import CALL, INDEX, NEW, STATIC, TYPE

if TYPE_CHECKING:
    from tree_sitter import Node

_METHODS: Final = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS: Final = frozenset({"public_field_definition", "property_signature"})
_DEFINITIONS: Final = FUNCTION_VALUES | {"class"}
_NAMELESS: Final = {"call_signature": CALL, "construct_signature": NEW}


class Classes(Functions, ABC):
    def definition(self, kind: str, name_node: Node, whole: Node, value: Node, this: Ref) -> Ref:
        """Lower a function or a class as a symbol of the name it is given. Leave other values."""
        inner, casts = uncast(value)
        if inner.type not in _DEFINITIONS:
            return NOTHING
        body, name = inner.child_by_field_name("body"), self.text(name_node).strip("'\"")
        if inner.type == "class":
            return self._class_body(self.named(Kind.CLASS, name_node, whole, body, name), inner)
        index = self.named(kind, name_node, whole, body, name)
        ref = self.function_value(index, inner, this or self.own_this(index))
        if (cast := self.cast(ref, casts)) != ref:
            self.state_type(ref, cast)
        return ref

    def state_type(self, function: Ref, stated: Ref) -> None:
        """Give a named function the type that its variable or field states."""
        declaration = self.declarations[self.index_of(function)]
        if stated and declaration.kind in Kind.FUNCTIONS:
            declaration.value, declaration.bases = stated, (stated,)
            self.expect(function, stated)

    # Classes and interfaces

    @handles("class_declaration", "abstract_class_declaration", "class", "interface_declaration")
    def _class(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name_node is None:
            return self._with_parent(self._class_body(self.declare(Kind.CLASS), node))
        name, is_class = self.text(name_node), node.type != "interface_declaration"
        index = self._earlier(name + TYPE)
        if index is None:
            index = self.named(Kind.CLASS if is_class else Kind.INTERFACE, name_node, node, body)
        elif is_class:
            # The symbol of a class that merges with an interface is the class.
            fresh = self.declarations[self.named(Kind.CLASS, name_node, node, body)]
            earlier = self.declarations[index]
            fresh.members, fresh.bases = earlier.members, earlier.bases
            fresh.type_parameters = earlier.type_parameters
            self.declarations[index] = self.declarations.pop()
        scope = self.scope
        if node.type == "class":
            self.open(Kind.LAMBDA)
        self.bind(name + TYPE, self.declared(index))
        if is_class:
            self.bind(name, self.declared(index))
        ref = self._with_parent(self._class_body(index, node))
        if is_class:
            self.bind(name, ref)
        self.scope = scope
        return ref

    def _with_parent(self, ref: Ref) -> Ref:
        """A mixin, which extends a parameter, is also whichever class is passed for that."""
        base = self.nodes[next(iter(self.declarations[self.index_of(ref)].bases), NOTHING)]
        if type(base) is not NamedType or type(parent := self.nodes[base.name]) is not Name:
            return ref
        scope = self.binder(parent.text, self.scope)
        if scope is None or type(self.nodes[scope.names[parent.text][0]]) is not Annotated:
            return ref
        return self.ref(IntersectionOf((ref, base.name)))

    def _earlier(self, name: str) -> int | None:
        """The class or interface that a later one of the same name merges into."""
        index = self.index_of(self.scope.names.get(name, [NOTHING])[-1])
        return index if self.declarations[index].kind in Kind.CLASSES else None

    def _class_body(self, index: int, node: Node) -> Ref:
        declaration = self.declarations[index]
        outer = (self.scope, self.klass, self.exporting, self.statement)
        place = self.enter(index)
        self.open(Kind.LAMBDA)
        self.klass, self.exporting, self.statement = index, None, None
        for child in node.named_children:
            match child.type:
                case "type_parameters" if declaration.type_parameters:
                    for each, variable in zip(
                        parts(child), declaration.type_parameters, strict=False
                    ):
                        name = self.text(each.child_by_field_name("name") or each)
                        self.bind(name + TYPE, self.declared(variable))
                case "type_parameters":
                    declaration.type_parameters = self.type_parameters(child)
                case "class_heritage":
                    declaration.bases = self._heritage(child) + declaration.bases
                case "extends_type_clause":
                    declaration.bases += self.type_arguments(child)
                case "class_body" | "interface_body":
                    self.members(index, child)
                case "decorator":
                    self.lower(child)
        self.scope, self.klass, self.exporting, self.statement = outer
        self.leave(place)
        return self.declared(index)

    def _heritage(self, node: Node) -> tuple[Ref, ...]:
        bases: tuple[Ref, ...] = ()
        for clause in parts(node):
            if clause.type == "implements_clause":
                bases += self.type_arguments(clause)
            else:
                parent = self.receiver(clause.child_by_field_name("value"))
                arguments = self.type_arguments(clause.child_by_field_name("type_arguments"))
                bases += (self.ref(NamedType(parent, arguments)),)
        return bases

    def members(self, index: int, body: Node) -> None:
        declaration = self.declarations[index]
        members = declaration.members = {} if declaration.members is None else declaration.members
        outer = (self.this, self.statement)
        self.statement = None
        for node in body.named_children:
            kind = node.type
            if kind in _METHODS or kind in _FIELDS:
                self._member_declaration(index, members, node)
            elif kind in _NAMELESS:
                signature = self.signature(self.declare(Kind.SIGNATURE), node)
                earlier = members.get(_NAMELESS[kind])
                members[_NAMELESS[kind]] = (
                    self.ref(IntersectionOf((earlier, signature))) if earlier else signature
                )
            elif kind == "index_signature":
                members[INDEX] = self.lower(node.child_by_field_name("type"))
            else:
                self.this = self.ref(ClassOf(self.ref(This(index))))
                self.lower(node)
        self.this, self.statement = outer

    def _member_declaration(self, owner: int, members: dict[str, Ref], node: Node) -> None:
        name_node = node.child_by_field_name("name") or node
        tokens = {child.type for child in node.children}
        name = self.key(name_node)
        key = STATIC + name if "static" in tokens else name
        this = self.ref(This(owner)) if self.declarations[owner].kind != Kind.OBJECT else NOTHING
        self.this = self.ref(ClassOf(this)) if "static" in tokens else this
        if node.type in _FIELDS:
            members[key] = self._field(node, name_node, name, optional="?" in tokens)
        else:
            self._method(members, key, node, tokens, contextual=False)

    def _method(
        self, members: dict[str, Ref], key: str, node: Node, tokens: set[str], *, contextual: bool
    ) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        kind = Kind.CONSTRUCTOR if key == "constructor" else Kind.METHOD
        if "get" in tokens or "set" in tokens:
            kind = Kind.PROPERTY
        index = self.named(kind, name_node, node, body, key.removeprefix(STATIC))
        if body is None:
            self.declarations[index].flags |= Flag.OVERLOAD if kind != Kind.PROPERTY else 0
            ref = self.signature(index, node)
        else:
            this = self.given_this(index, self.this) if contextual else self.this
            ref = self.function(index, node, this, contextual=contextual)
        if "set" not in tokens or key not in members:
            members[key] = self.with_overloads(members.get(key), index)
        return ref

    def _field(self, node: Node, name_node: Node, name: str, *, optional: bool) -> Ref:
        for decorator in node.children_by_field_name("decorator"):
            self.lower(decorator)
        value_node = node.child_by_field_name("value")
        if value_node and (
            ref := self.definition(Kind.METHOD, name_node, node, value_node, self.this)
        ):
            self.state_type(ref, self.lower(node.child_by_field_name("type")))
            return ref
        index = self.named(Kind.FIELD, name_node, node, value_node, name)
        field = self.declarations[index]
        field.flags |= Flag.OPTIONAL if optional else 0
        place = self.enter(index)
        field.type = self.lower(node.child_by_field_name("type")) or self.commented_type(
            node.start_byte
        )
        value = self.lower(value_node)
        self.leave(place)
        self.expect(value, field.type)
        if not field.type and node.child_by_field_name("type") is None:
            self.assigned[index] = [value] if value_node else []
        return self.declared(index)

    # Other declarations of types

    @handles("type_alias_declaration")
    def _alias(self, node: Node) -> Ref:
        index = self.named(Kind.ALIAS, node.child_by_field_name("name") or node, node, None)
        alias = self.declarations[index]
        self.bind(alias.name + TYPE, self.declared(index))
        place, scope = self.enter(index), self.scope
        if (generics := node.child_by_field_name("type_parameters")) is not None:
            self.open(Kind.LAMBDA)
            alias.type_parameters = self.type_parameters(generics)
        alias.type = self.lower(node.child_by_field_name("value"))
        self.scope = scope
        self.leave(place)
        return NOTHING

    @handles("enum_declaration")
    def _enum(self, node: Node) -> Ref:
        body = node.child_by_field_name("body") or node
        index = self.named(Kind.ENUM, node.child_by_field_name("name") or node, node, body)
        declaration = self.declarations[index]
        declaration.flags |= Flag.FINAL
        declaration.members = {}
        for item in parts(body):
            name = self.key(item.child_by_field_name("name") or item)
            declaration.members[STATIC + name] = self.literal(
                "String", f"{declaration.name}.{name}"
            )
            self.lower(item.child_by_field_name("value"))
        self.bind(declaration.name, self.declared(index))
        constants = self.declare(Kind.ALIAS, declaration.name)
        self.declarations[constants].type = self.either(declaration.members.values())
        self.bind(declaration.name + TYPE, self.declared(constants))
        return NOTHING

    # Object literals

    @handles("object")
    def _object(self, node: Node) -> Ref:
        index = self.declare(Kind.OBJECT)
        declaration, ref = self.declarations[index], self.declared(index)
        members = declaration.members = {}
        outer = (self.owner, self.statement)
        self.owner, self.statement = index, None
        for item in node.named_children:
            kind = item.type
            if kind == "pair":
                key_node, *_, value_node = item.named_children
                key = self.key(key_node)
                value = self.definition(Kind.METHOD, key_node, item, value_node, ref)
                members[key] = value = value or self.lower(value_node)
            elif kind == "method_definition":
                key = self.key(item.child_by_field_name("name") or item)
                this, self.this = self.this, ref
                tokens = {child.type for child in item.children}
                value = self._method(members, key, item, tokens, contextual=True)
                self.this = this
                self.contextual.add(value)
            elif kind == "shorthand_property_identifier":
                members[self.text(item)] = self.lower(item)
                continue
            else:
                if kind == "spread_element":
                    declaration.bases = (self.lower(item.named_children[-1]), *declaration.bases)
                continue
            if value in self.contextual:
                self.contextual.add(ref)
                self.expect(value, self.ref(Member(self.expectation(ref), key)))
        self.owner, self.statement = outer
        return ref
