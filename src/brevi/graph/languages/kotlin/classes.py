"""Lowers Kotlin's classes, objects and type aliases."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, NamedType, Ref, This
from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Use
from brevi.graph.languages.java.jvm import generate, publish_type
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR
from brevi.graph.languages.kotlin.context import add_class, add_receiver
from brevi.graph.languages.kotlin.members import Members
from brevi.graph.languages.kotlin.names import (
    ACTUAL,
    COMPANION,
    EXPECT,
    OBJECT,
    PROPERTY,
    platforms_key,
)
from brevi.graph.languages.kotlin.simplification import DELEGATE
from brevi.graph.languages.kotlin.types import type_in, type_parameters
from brevi.graph.languages.lowering import child, handles, has_token, parts
from brevi.graph.uses import Role

_INITIALIZERS: Final = ("property_declaration", "anonymous_initializer")
"""The members that see the parameters of the primary constructor."""


class Classes:
    def __init__(self, members: Members) -> None:
        self.file, self.members = members.file, members
        self.calls, self.publisher = members.calls, members.publisher

    @handles("type_alias")
    def _alias(self, node: Node) -> None:
        file = self.file
        index = file.annotated_symbol(Kind.ALIAS, child(node, "identifier") or node, node, None)
        publish_type(file, index)
        with file.inside(index):
            file.declarations[index].type_parameters = type_parameters(file, node)
            file.declarations[index].type = type_in(file, node)

    @handles("class_declaration", "object_declaration", "companion_object")
    def _named_class(self, node: Node) -> None:
        file, outer, keywords = self.file, self.file.enclosing_class, self.file.keywords(node)
        kind = Kind.ENUM if "enum" in keywords else Kind.CLASS
        kind = Kind.INTERFACE if has_token(node, "interface") else kind
        name_node = node.child_by_field_name("name")
        name = "" if name_node else "Companion"
        index = file.annotated_symbol(kind, name_node or node, node, _body_of(node), name)
        declaration, members = file.declarations[index], file.members_of(index)
        publish_type(file, index)
        if file.owner == outer and "inner" not in keywords:
            declaration.flags |= Flag.STATIC
            if EXPECT in file.declarations[outer].modifiers:
                declaration.modifiers += (EXPECT,)
        if EXPECT in declaration.modifiers or ACTUAL in declaration.modifiers:
            file.provide(platforms_key(file.namespace, declaration.qualified), index)
        instance = file.ref(NamedType(file.declared(index)))
        if node.type != "class_declaration":
            declaration.modifiers += (OBJECT,)
            members["INSTANCE"] = instance  # Java's name for an object
        if node.type == "companion_object" and outer:
            file.members_of(outer)[COMPANION], self.publisher.hosts[index] = instance, outer
        self._class(index, node)
        if kind == Kind.ENUM:
            declaration.bases += (file.builtin("Enum", instance),)
            generate(file, index, "values", file.builtin(ARRAY, instance), flags=Flag.STATIC)
            generate(file, index, "valueOf", instance, Parameter("value"), flags=Flag.STATIC)
            members["entries"] = file.builtin("EnumEntries", instance)
        elif "data" in keywords and node.type == "class_declaration":
            parameters = [Parameter(each.name, each.type, True) for each in declaration.parameters]
            generate(file, index, "copy", file.ref(This(index)), *parameters)
            for position, parameter in enumerate(parameters, 1):
                generate(file, index, f"component{position}", parameter.type)

    @handles("object_literal")
    def _anonymous_class(self, node: Node, bases: tuple[Ref, ...] = ()) -> Ref:
        index = self.file.declare(Kind.CLASS)
        declaration = self.file.declarations[index]
        declaration.bases, declaration.members = bases, {}
        declaration.line = node.start_point[0] + 1
        self._class(index, node)
        return self.file.ref(NamedType(self.file.declared(index)))

    def _class(self, index: int, node: Node) -> None:
        file, declaration, body = self.file, self.file.declarations[index], _body_of(node)
        outer = file.enclosing_class
        with file.inside(index):
            declaration.type_parameters = type_parameters(file, node)
            add_class(file, file.declared(index), is_static=bool(declaration.flags & Flag.STATIC))
            file.enclosing_class, before = index, file.open()
            parameters = declaration.parameters = self._primary_constructor(node)
            names = [key for each in parameters for key in (each.name, PROPERTY.key(each.name))]
            visible = [(each, file.locals.get(each, NOTHING)) for each in names]
            self._supertypes(declaration, node, outer)
            file.close(before)
            members = parts(body)
            if (node.type == "class_declaration" and declaration.kind != Kind.INTERFACE) and (
                child(node, "primary_constructor")
                or not any(each.type == "secondary_constructor" for each in members)
            ):
                generate(file, index, CONSTRUCTOR, NOTHING, *parameters)
            add_receiver(file, file.ref(This(index)), declaration.name)
            for member in members:
                before = file.open()
                for name, value in visible if member.type in _INITIALIZERS else ():
                    file.bind(name, value)
                file.lower(member)
                file.close(before)
            file.enclosing_class = outer

    def _primary_constructor(self, owner: Node) -> tuple[Parameter, ...]:
        file, constructor = self.file, child(owner, "primary_constructor")
        written = child(constructor, "class_parameters") if constructor else None
        in_record = bool(file.standard_annotation(file.annotations_of(owner), "JvmRecord"))
        parameters: list[Parameter] = []
        for node in parts(written):
            default = node.children[-1] if has_token(node, "=") else None
            is_variadic = "vararg" in file.keywords(node)
            parameters.append(self.members.parameter(node, default, is_variadic=is_variadic))
            if has_token(node, "val") or has_token(node, "var"):
                name_node = child(node, "identifier") or node
                index = file.annotated_symbol(Kind.PROPERTY, name_node, node, default)
                file.declarations[index].type = file.locals[parameters[-1].name]
                self.publisher.property(index, node, in_record=in_record)
                key = PROPERTY.key(parameters[-1].name)
                file.members_of(file.enclosing_class)[key] = file.declared(index)
                file.bind(key, file.declared(index))
            else:
                file.other(child(node, "identifier") or node)
                file.unparsed.annotations(node.start_byte)
        return tuple(parameters)

    def _supertypes(self, declaration: Declaration, owner: Node, outer: int) -> None:
        """A supertype's name is looked up outside the class, and its arguments inside."""
        file, specifiers = self.file, child(owner, "delegation_specifiers")
        for specifier in parts(specifiers):
            node = specifier.named_children[-1] if specifier.named_child_count else specifier
            is_wrapped = node.type in ("constructor_invocation", "explicit_delegation")
            written, *rest = parts(node) if is_wrapped else [node]
            if file.text(written) == DELEGATE:
                self.calls.arguments("", rest)
                continue
            inner, file.enclosing_class = file.enclosing_class, outer
            declaration.bases += (file.lower(written),)
            file.recast(Role.INHERIT, _last_name(written))
            file.enclosing_class, named = inner, file.nodes[declaration.bases[-1]]
            if node.type == "constructor_invocation" and type(named) is NamedType:
                arguments, name_node = self.calls.arguments("", rest), _last_name(written)
                arguments.types = named.arguments
                self.calls.record(named.name, arguments, name_node, new=True)
            else:
                file.lower_each(rest)

    @handles("anonymous_initializer")
    def _initializer(self, node: Node) -> None:
        """An initializer gets its own owner, so that what it declares is local, not a member."""
        with self.file.inside(self.file.declare(Kind.LAMBDA)):
            self.file.descend(node)

    @handles("enum_entry")
    def _enum_entry(self, node: Node) -> None:
        file, name_node, body = self.file, child(node, "identifier") or node, _body_of(node)
        index = file.annotated_symbol(Kind.FIELD, name_node, node, body)
        declaration, enum = file.declarations[index], file.declared(file.enclosing_class)
        declaration.type, declaration.flags = file.ref(NamedType(enum)), Flag.STATIC
        self.publisher.member(declaration.name, file.declared(index))
        with file.inside(index):
            arguments = self.calls.arguments("", parts(node))
            call = file.call(arguments.passed_to(enum, new=True))
            file.site(Use.IMPLICIT_CALL, call, name_node)
            self.calls.record_labels(call, arguments)
            if body is not None:
                self._anonymous_class(node, (declaration.type,))


def _body_of(node: Node) -> Node | None:
    return child(node, "class_body") or child(node, "enum_class_body")


def _last_name(type_: Node) -> Node:
    names = [each for each in type_.named_children if each.type == "identifier"]
    return names[-1] if names else type_
