"""Lowering Kotlin's classes, and with them a whole file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Import, NamedType, Operation, Ref, This
from brevi.graph.facts import Declaration, Facts, Flag, Kind, Parameter, Use
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, TYPE, type_key
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.expressions import SCOPE
from brevi.graph.languages.kotlin.members import Members
from brevi.graph.languages.kotlin.names import (
    ACTUAL,
    COMPANION,
    EXPECT,
    IMPORTED,
    MULTIFILE,
    OBJECT,
    facade_key,
    platforms_key,
)
from brevi.graph.languages.kotlin.publishing import is_marked, jvm_name
from brevi.graph.languages.kotlin.simplification import DELEGATE
from brevi.graph.languages.kotlin.types import child
from brevi.graph.languages.lowering import handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_PACKAGE: Final = re.compile(rb"^package +([\w.]+)", re.MULTILINE)
_STATICS: Final = "<statics>"
"""Among the locals, the scope that a nested class has, which lacks the instances around it."""
_INITIALIZERS: Final = ("property_declaration", "anonymous_initializer")


def lower(path: str, source: bytes) -> Facts:
    return Kotlin(path, source).module()


class Kotlin(Members):
    language = "kotlin"

    def module(self) -> Facts:
        if self.problems and (package := _PACKAGE.search(self.written)):
            # Other files find the declarations by this name, so it must survive an error.
            self.namespace = self.declarations[0].qualified = package[1].decode()
        self.descend(self.root)
        if self.facade:
            self._facade()
        return self.facts()

    def _facade(self) -> None:
        stem = re.sub(r"\W", "_", self.declarations[0].name.rpartition(".")[0])
        marks = [each for run in self.annotations.values() for each in run if each.target == "file"]
        name = jvm_name(marks) or stem[:1].upper() + stem[1:] + "Kt"
        if TYPE.key(name) not in self.exports:
            index = self.declare(Kind.CLASS, name)
            self.declarations[index].members = self.facade
            self._publish_type(index)
            if is_marked(marks, "JvmMultifileClass"):
                self.declarations[index].modifiers += (MULTIFILE,)
                self.provide(facade_key(self.namespace, name), index)

    # The heading

    def _path(self, node: Node) -> str:
        return "".join(self.text(child(node, "qualified_identifier") or node).split()).replace(
            "`", ""
        )

    @handles("package_header")
    def _package(self, node: Node) -> Ref:
        self.namespace = self.declarations[0].qualified = self._path(node)
        return NOTHING

    @handles("import")
    def _import(self, node: Node) -> Ref:
        path = self._path(node)
        if has_token(node, "*"):
            ref = self.ref(Import(path))
            self.wildcards.append(ref)
        else:
            holder, _, name = path.rpartition(".")
            ref, alias = self.ref(Import(holder, name)), child(node, "identifier")
            self.overload(self.exports, IMPORTED.key(self.word(alias) if alias else name), ref)
        self.site(Use.IMPORT, ref, node)
        return NOTHING

    # Types

    def _publish_type(self, index: int) -> None:
        name, ref = self.declarations[index].name, self.declared(index)
        members = self.declarations[self.klass].members
        if self.owner != self.klass or members is None:
            self.bind(TYPE.key(name), ref)
            return
        members[TYPE.key(name)] = ref
        if self.klass:
            members.setdefault(name, ref)
        else:
            self.provides.append(type_key(self.namespace, name))

    @handles("type_alias")
    def _alias(self, node: Node) -> Ref:
        name_node = child(node, "identifier") or node
        index = self.declaration(Kind.ALIAS, name_node, node, node.end_byte)
        self._publish_type(index)
        place, mark = self.enter(index), self.open()
        self.declarations[index].type_parameters = self.type_parameters(node)
        self.declarations[index].type = self.type_in(node)
        self.close(mark)
        self.leave(place)
        return NOTHING

    @handles("class_declaration", "object_declaration", "companion_object")
    def _type(self, node: Node) -> Ref:
        modifiers, body = self.modifiers(node), _body_of(node)
        kind = Kind.ENUM if "enum" in modifiers else Kind.CLASS
        name_node = node.child_by_field_name("name")
        index = self.declaration(
            Kind.INTERFACE if has_token(node, "interface") else kind,
            name_node or node,
            node,
            body.start_byte if body else node.end_byte,
            "" if name_node else "Companion",
        )
        declaration, outer = self.declarations[index], self.declarations[self.klass]
        self._publish_type(index)
        declaration.members = {}
        if self.owner == self.klass and "inner" not in modifiers:
            declaration.flags |= Flag.STATIC
            declaration.modifiers += (EXPECT,) if EXPECT in outer.modifiers else ()
        if EXPECT in declaration.modifiers or ACTUAL in declaration.modifiers:
            self.provide(platforms_key(self.namespace, declaration.qualified), index)
        if is_marked(self.annotations_of(node), "JvmRecord"):
            self.records.add(index)
        instance = self.ref(NamedType(self.declared(index)))
        if node.type != "class_declaration":
            declaration.modifiers += (OBJECT,)
            declaration.members["INSTANCE"] = instance  # as Java names it
        host, self.host = self.host, None
        if node.type == "companion_object" and self.klass and outer.members is not None:
            outer.members[COMPANION], self.host = instance, outer.members
        self._class(index, node)
        self.host = host
        if kind == Kind.ENUM:
            declaration.bases += (self.builtin("Enum", instance),)
            self._generate(index, "values", self.builtin(ARRAY, instance), (), Flag.STATIC)
            self._generate(index, "valueOf", instance, (Parameter("value"),), Flag.STATIC)
            declaration.members["entries"] = self.builtin("EnumEntries", instance)
        elif "data" in modifiers and node.type == "class_declaration":
            formals = [Parameter(each.name, each.type, True) for each in declaration.parameters]
            self._generate(index, "copy", self.ref(This(index)), tuple(formals))
            for position, formal in enumerate(formals, 1):
                self._generate(index, f"component{position}", formal.type, ())
        return NOTHING

    def _generate(
        self, owner: int, name: str, type_: Ref, formals: tuple[Parameter, ...], flags: int = 0
    ) -> None:
        """Add a member that the compiler makes, and that is no symbol."""
        members = self.declarations[owner].members
        kind = Kind.CONSTRUCTOR if name == CONSTRUCTOR else Kind.METHOD
        self.declarations.append(Declaration(kind, name, owner, type_, flags, formals))
        if members is not None:
            key = name if name == CONSTRUCTOR else METHOD.key(name)
            self.overload(members, key, self.declared(len(self.declarations) - 1))

    @handles("object_literal")
    def _object_literal(self, node: Node) -> Ref:
        return self._anonymous_class(node, ())

    def _anonymous_class(self, node: Node, bases: tuple[Ref, ...]) -> Ref:
        index = self.declare(Kind.CLASS)
        declaration = self.declarations[index]
        declaration.bases, declaration.members = bases, {}
        declaration.line = node.start_point[0] + 1
        host, self.host = self.host, None
        self._class(index, node)
        self.host = host
        return self.ref(NamedType(self.declared(index)))

    def _class(self, index: int, node: Node) -> None:
        declaration, body = self.declarations[index], _body_of(node)
        place, mark, outer = self.enter(index), self.open(), self.klass
        declaration.type_parameters = self.type_parameters(node)
        statics = self.locals.get(_STATICS, NOTHING)
        around = statics if declaration.flags & Flag.STATIC else self.locals.get(SCOPE, NOTHING)
        self.bind(_STATICS, self.ref(Operation(ops.SCOPE, (self.declared(index), statics))))
        self.bind(SCOPE, self.ref(Operation(ops.SCOPE, (self.declared(index), around))))
        before = self.open()
        self.klass = index
        formals = declaration.parameters = self._primary_constructor(node)
        visible = [(each.name, self.locals[each.name]) for each in formals]
        self._supertypes(declaration, node, outer)
        self.close(before)
        members = parts(body) if body else []
        if (node.type == "class_declaration" and declaration.kind != Kind.INTERFACE) and (
            child(node, "primary_constructor")
            or not any(each.type == "secondary_constructor" for each in members)
        ):
            self._generate(index, CONSTRUCTOR, NOTHING, formals)
        self.receive(self.ref(This(index)), declaration.name)
        for member in members:
            before = self.open()
            for name, value in visible if member.type in _INITIALIZERS else ():
                self.bind(name, value)
            self.lower(member)
            self.close(before)
        self.klass = outer
        self.close(mark)
        self.leave(place)

    def _primary_constructor(self, owner: Node) -> tuple[Parameter, ...]:
        constructor = child(owner, "primary_constructor")
        parameters = child(constructor, "class_parameters") if constructor else None
        formals: list[Parameter] = []
        for node in parts(parameters) if parameters else []:
            default = node.children[-1] if has_token(node, "=") else None
            formal = self.parameter(node, default, is_variadic="vararg" in self.modifiers(node))
            formals.append(formal)
            if has_token(node, "val") or has_token(node, "var"):
                end = default.start_byte if default else node.end_byte
                index = self.declaration(
                    Kind.PROPERTY, child(node, "identifier") or node, node, end
                )
                self.declarations[index].type = self.locals[formal.name]
                self.publish_property(index, node)
        return tuple(formals)

    def _supertypes(self, declaration: Declaration, owner: Node, outer: int) -> None:
        """Their names are looked up outside the class, and their arguments inside."""
        specifiers, inner = child(owner, "delegation_specifiers"), self.klass
        for specifier in parts(specifiers) if specifiers else []:
            node = specifier.named_children[-1] if specifier.named_child_count else specifier
            is_wrapped = node.type in ("constructor_invocation", "explicit_delegation")
            written, *rest = parts(node) if is_wrapped else [node]
            if self.text(written) == DELEGATE:
                self.arguments("", rest)
                continue
            self.klass = outer
            type_ = self.lower(written)
            self.klass = inner
            declaration.bases += (type_,)
            named, name_node = self.nodes[type_], _last_name(written)
            if node.type == "constructor_invocation" and type(named) is NamedType:
                arguments = self.arguments("", rest)
                arguments.types = named.arguments
                call = arguments.of(named.name, new=True)
                self.written_call(call, name_node, self.word(name_node))
            else:
                self.statements(rest)

    @handles("anonymous_initializer")
    def _initializer(self, node: Node) -> Ref:
        """What an initializer declares is local to it, and no member of the class."""
        owner, self.owner = self.owner, self.declare(Kind.LAMBDA)
        self.descend(node)
        self.owner = owner
        return NOTHING

    @handles("enum_entry")
    def _enum_entry(self, node: Node) -> Ref:
        name_node, body = child(node, "identifier") or node, _body_of(node)
        index = self.declaration(
            Kind.FIELD, name_node, node, body.start_byte if body else node.end_byte
        )
        declaration, enum = self.declarations[index], self.declared(self.klass)
        declaration.type, declaration.flags = self.ref(NamedType(enum)), Flag.STATIC
        self.publish(declaration.name, self.declared(index))
        place = self.enter(index)
        call = self.arguments("", parts(node)).of(enum, new=True)
        self.site(Use.IMPLICIT_CALL, self.call(call), name_node)
        if body is not None:
            self._anonymous_class(node, (declaration.type,))
        self.leave(place)
        return NOTHING


def _body_of(node: Node) -> Node | None:
    return child(node, "class_body") or child(node, "enum_class_body")


def _last_name(type_: Node) -> Node:
    names = [each for each in type_.named_children if each.type == "identifier"]
    return names[-1] if names else type_
