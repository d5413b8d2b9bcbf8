"""Lowering Java's declarations, and with them a whole file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Call, Import, NamedType, Ref
from brevi.graph.facts import Declaration, Facts, Flag, Kind, Parameter, Use
from brevi.graph.languages.java.dialect import DIALECT
from brevi.graph.languages.java.generated import Field, Generated
from brevi.graph.languages.java.names import CONSTRUCTOR, METHOD, TYPE, type_key
from brevi.graph.languages.lowering import handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES: Final = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "annotation_type_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}
_PACKAGE: Final = re.compile(rb"^package +([\w.]+)", re.MULTILINE)
_ACCESS: Final = frozenset({"public", "protected", "private"})
_MODIFIERS: Final = {
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "private": Flag.PRIVATE,
    "final": Flag.FINAL,
}


def lower(path: str, source: bytes) -> Facts:
    return Java(path, source).module()


class Java(Generated):
    language = "java"

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.uses_lombok = False
        self.fields: list[Field] = []
        """Those of the class being written, if the file uses Lombok."""

    def module(self) -> Facts:
        if self.problems and (package := _PACKAGE.search(self.written)):
            # Other files find the classes by this name, so it must survive an error on its line.
            self.namespace = self.declarations[0].qualified = package[1].decode()
        self.descend(self.root)
        return self.facts()

    # The heading

    @handles("package_declaration")
    def _package(self, node: Node) -> Ref:
        self.namespace = "".join(self.text(parts(node)[-1]).split())
        self.declarations[0].qualified = self.namespace
        return NOTHING

    @handles("import_declaration")
    def _import(self, node: Node) -> Ref:
        path = "".join(self.text(parts(node)[0]).split())
        holder, _, name = path.rpartition(".")
        self.uses_lombok = self.uses_lombok or path.partition(".")[0] == "lombok"
        if has_token(node, "asterisk"):
            ref = self.ref(Import(path))
            self.wildcards.append(ref)
        elif has_token(node, "static"):
            ref = self.ref(Import(holder))
            for key in (name, METHOD.key(name), TYPE.key(name)):
                self.overload(self.exports, key, self.ref(Import(holder, key)))
        else:
            ref = self.exports[TYPE.key(name)] = self.ref(Import(path))
        self.site(Use.IMPORT, ref, node)
        return NOTHING

    # Declarations

    def _declaration(self, kind: str, name_node: Node, node: Node, end: Node | None) -> int:
        """Add a symbol with its modifiers. Its signature leaves the annotations out."""
        index = self.symbol(kind, name_node, node, node.start_byte)
        declaration = self.declarations[index]
        declaration.doc = self.comment_above(node.start_byte)
        start = node.start_byte
        has_access = self.declarations[self.klass].kind == Kind.INTERFACE
        if (modifiers := node.named_child(0)) and modifiers.type == "modifiers":
            caller, self.caller = self.caller, index
            is_leading = True
            for modifier in modifiers.children:
                if modifier.is_named:
                    self.lower(modifier)
                    start = modifier.end_byte if is_leading else start
                else:
                    is_leading = False
                    declaration.flags |= _MODIFIERS.get(modifier.type, 0)
                    has_access = has_access or modifier.type in _ACCESS
            self.caller = caller
        if not has_access:
            declaration.flags |= Flag.PACKAGE_PRIVATE
        signature = self.heading(start, end.start_byte if end else node.end_byte)
        declaration.signature = signature.strip(" =")
        return index

    @handles(*_TYPES)
    def _type(self, node: Node) -> Ref:
        field = node.child_by_field_name
        body = field("body") or node
        index = self._declaration(_TYPES[node.type], field("name") or node, node, body)
        declaration, ref = self.declarations[index], self.declared(index)
        if node.type != "class_declaration" or self.declarations[self.klass].kind == Kind.INTERFACE:
            declaration.flags |= Flag.STATIC
        self._publish(declaration, ref)
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(field("type_parameters"))
        instance = self.ref(NamedType(ref))
        if declaration.kind == Kind.ENUM:
            declaration.bases = (self.builtin("Enum", instance),)
        for child in node.named_children:
            if child.type == "superclass":
                declaration.bases += self.types(child)
            elif child.type in ("super_interfaces", "extends_interfaces"):
                declaration.bases += self.types(child.named_children[-1])
        declaration.members = {}
        outer = (self.klass, self.fields)
        self.klass, self.fields = index, []
        declaration.parameters = self._components(field("parameters"))
        self._body(body)
        if declaration.kind == Kind.ENUM:
            self.complete_enum(instance)
        elif node.type == "record_declaration":
            self.complete_record(declaration.parameters)
        if self.uses_lombok:
            self.complete_lombok(self._annotations(node), self.fields)
        self.klass, self.fields = outer
        self.close(mark)
        self.leave(place)
        return NOTHING

    def _publish(self, declaration: Declaration, ref: Ref) -> None:
        name = declaration.name
        if self.owner != self.klass:
            self.bind(TYPE.key(name), ref)
            self.bind(name, ref)
            return
        self.members[TYPE.key(name)] = ref
        if self.klass:
            self.members.setdefault(name, ref)
        else:
            self.provides.append(type_key(self.namespace, name))

    def _body(self, body: Node) -> None:
        """Lower a class's members. Its fields hide the locals of the methods around it."""
        outer = (self.result, self.returns, self.locals)
        self.result, self.returns = NOTHING, None
        if self.locals:
            fields = {
                self.text(declarator.named_children[0])
                for member in body.named_children
                for declarator in member.children_by_field_name("declarator")
            }
            self.locals = {name: ref for name, ref in self.locals.items() if name not in fields}
        self._each_member(body)
        self.result, self.returns, self.locals = outer

    @handles("enum_body_declarations")
    def _each_member(self, body: Node) -> Ref:
        for member in body.named_children:
            if member.type == "block":
                self._initializer(member)
            else:
                self.lower(member)
        return NOTHING

    def anonymous_class(self, parent: Ref, body: Node) -> Ref:
        index = self.declare(Kind.CLASS)
        declaration = self.declarations[index]
        declaration.bases, declaration.members = (parent,), {}
        declaration.line = body.start_point[0] + 1
        outer = (self.owner, self.klass, self.fields)
        self.owner, self.klass, self.fields = index, index, []
        self._body(body)
        self.owner, self.klass, self.fields = outer
        return self.ref(NamedType(self.declared(index)))

    def _components(self, node: Node | None) -> tuple[Parameter, ...]:
        """Declare the fields of a record."""
        mark = self.open()
        components = self.parameters(node)
        self.members.update({each.name: self.locals[each.name] for each in components})
        self.close(mark)
        return components

    def _annotations(self, node: Node) -> frozenset[str]:
        """The simple names of a declaration's annotations, where Lombok may act on them."""
        modifiers = node.named_children[0]
        if not self.uses_lombok or modifiers.type != "modifiers":
            return frozenset()
        names = [each.named_children[0] for each in parts(modifiers)]
        return frozenset([self.text(name).rpartition(".")[2] for name in names])

    @handles("enum_constant")
    def _enum_constant(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        index = self._declaration(Kind.FIELD, name_node, node, body)
        enum = self.declared(self.klass)
        instance = self.declarations[index].type = self.ref(NamedType(enum))
        self.members[self.text(name_node)] = self.declared(index)
        place = self.enter(index)
        call = Call(enum, self.arguments(node.child_by_field_name("arguments")), new=True)
        self.site(Use.IMPLICIT_CALL, self.call(call), name_node)
        if body is not None:
            self.anonymous_class(instance, body)
        self.leave(place)
        return NOTHING

    @handles("field_declaration", "constant_declaration")
    def _fields(self, node: Node) -> Ref:
        type_ = self.lower(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            name_node, value = declarator.named_children[0], declarator.child_by_field_name("value")
            index = self._declaration(Kind.FIELD, name_node, node, value)
            declaration = self.declarations[index]
            declaration.type = self.with_dimensions(type_, declarator)
            self.members[declaration.name] = self.declared(index)
            if self.uses_lombok and not declaration.flags & Flag.STATIC:
                is_required = bool(declaration.flags & Flag.FINAL) and value is None
                formal = Parameter(declaration.name, declaration.type)
                self.fields.append(Field(formal, self._annotations(node), is_required))
            place = self.enter(index)
            self.expect(self.lower(value), type_)
            self.leave(place)
        return NOTHING

    @handles("static_initializer")
    def _initializer(self, node: Node) -> Ref:
        """What an initializer declares is local to it, and no member of the class."""
        owner, self.owner = self.owner, self.declare(Kind.LAMBDA)
        self.block(node)
        self.owner = owner
        return NOTHING

    @handles(
        "method_declaration",
        "constructor_declaration",
        "compact_constructor_declaration",
        "annotation_type_element_declaration",
    )
    def _method(self, node: Node) -> Ref:
        field = node.child_by_field_name
        body, result = field("body"), field("type")
        index = self._declaration(
            Kind.METHOD if result else Kind.CONSTRUCTOR, field("name") or node, node, body
        )
        declaration = self.declarations[index]
        self.overload(
            self.members,
            METHOD.key(declaration.name) if result else CONSTRUCTOR,
            self.declared(index),
        )
        if body is None and self.declarations[self.klass].kind == Kind.INTERFACE:
            declaration.flags |= Flag.ABSTRACT
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self.type_parameters(field("type_parameters"))
        declaration.parameters = self.parameters(field("parameters"))
        if node.type == "compact_constructor_declaration":
            declaration.parameters = self.declarations[self.klass].parameters
        self.result = declaration.type = self.with_dimensions(self.lower(result), node)
        self.lower(body)
        self.result = NOTHING
        self.close(mark)
        self.leave(place)
        return NOTHING
