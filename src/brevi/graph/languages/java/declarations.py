"""Lowers Java's classes and their members."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Declared, NamedType, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.java.calls import Calls
from brevi.graph.languages.java.functions import Functions
from brevi.graph.languages.java.jvm import generate, publish_type
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

_TYPES: Final = {
    "class_declaration": Kind.CLASS,
    "record_declaration": Kind.CLASS,
    "interface_declaration": Kind.INTERFACE,
    "annotation_type_declaration": Kind.INTERFACE,
    "enum_declaration": Kind.ENUM,
}
_CONSTRUCTORS: Final = ("constructor_declaration", "compact_constructor_declaration")
_ACCESS: Final = frozenset({"public", "protected", "private"})
_FLAGS: Final = {
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "private": Flag.PRIVATE,
    "final": Flag.FINAL,
}


class Declarations:
    def __init__(self, types: Types, calls: Calls, functions: Functions) -> None:
        self.file, self.types, self.calls, self.functions = types.file, types, calls, functions
        self._components: dict[int, list[int]] = {}
        """The components of each record that is being lowered."""

    def _members(self) -> dict[str, Ref]:
        return self.file.members_of(self.file.enclosing_class)

    def _is_in_interface(self) -> bool:
        return self.file.declarations[self.file.enclosing_class].kind == Kind.INTERFACE

    def _symbol(self, kind: str, name_node: Node, node: Node, body: Node | None) -> int:
        """Add a symbol with its modifiers. Its signature leaves out the leading annotations."""
        file, start = self.file, node.start_byte
        index = file.documented_symbol(kind, name_node, node, start)
        declaration = file.declarations[index]
        has_access = self._is_in_interface()
        if (modifiers := node.named_child(0)) and modifiers.type == "modifiers":
            is_leading = True
            for modifier in modifiers.children:
                if modifier.is_named:
                    self._annotate(index, modifier)
                    start = modifier.end_byte if is_leading else start
                else:
                    is_leading = False
                    declaration.flags |= _FLAGS.get(modifier.type, 0)
                    has_access = has_access or modifier.type in _ACCESS
        if not has_access:
            declaration.flags |= Flag.PACKAGE_PRIVATE
        signature = file.heading(start, body.start_byte if body else node.end_byte)
        declaration.signature = signature.strip(" =")
        if file.is_watched("declarations", declaration.name):
            file.defer("declarations", Marker(declaration.name, name_node, index))
        return index

    def _annotate(self, index: int, annotation: Node) -> None:
        file = self.file
        caller, file.caller = file.caller, index
        if annotation.type.endswith("annotation"):
            self.types.annotation(annotation, index)
        else:
            file.lower(annotation)
        file.caller = caller

    # Classes

    @handles(*_TYPES)
    def _class(self, node: Node) -> None:
        file, field = self.file, node.child_by_field_name
        body, comment = field("body") or node, file.javadoc.take()
        index = self._symbol(_TYPES[node.type], field("name") or node, node, body)
        declaration, ref = file.declarations[index], file.declared(index)
        if node.type != "class_declaration" or self._is_in_interface():
            declaration.flags |= Flag.STATIC
        publish_type(file, index)
        if file.owner != file.enclosing_class:
            file.bind(declaration.name, ref)
        with file.inside(index):
            declaration.type_parameters = self.types.type_parameters(field("type_parameters"))
            instance = file.ref(NamedType(ref))
            if declaration.kind == Kind.ENUM:
                declaration.bases = (file.builtin("Enum", instance),)
            for each in node.named_children:
                if each.type == "superclass":
                    declaration.bases += self.types.bases(each)
                elif each.type in ("super_interfaces", "extends_interfaces"):
                    declaration.bases += self.types.bases(each.named_children[-1])
                elif each.type == "permits":
                    file.lower(each)
            self._class_body(index, body, field("parameters"), comment)
            if declaration.kind == Kind.ENUM:
                generate(file, index, "values", file.builtin(ARRAY, instance))
                generate(
                    file, index, "valueOf", instance, Parameter("name", file.builtin("String"))
                )
            elif node.type == "record_declaration":
                for component in self._components.pop(index, []):
                    its = file.declarations[component]
                    generate(file, index, its.name, its.type, field=component)
                generate(file, index, CONSTRUCTOR, NOTHING, *declaration.parameters)

    def _class_body(
        self, index: int, body: Node, components: Node | None = None, comment: Node | None = None
    ) -> None:
        file = self.file
        file.members_of(index)
        outer = (file.owner, file.enclosing_class, file.locals)
        file.owner = file.enclosing_class = index
        file.javadoc.read(file, comment)
        if components is not None:
            self._record_components(index, components)
        if file.locals:  # the class's fields hide the locals of the method around it
            fields = {
                file.text(declarator.named_children[0])
                for member in body.named_children
                for declarator in member.children_by_field_name("declarator")
            }
            fields.update([each.name for each in file.declarations[index].parameters])
            file.locals = {name: ref for name, ref in file.locals.items() if name not in fields}
        around = file.locals
        file.locals = {key: ref for key, ref in around.items() if type(file.nodes[ref]) is Declared}
        file.captured.append((index, {k: ref for k, ref in around.items() if k not in file.locals}))
        self._each_member(body)
        file.captured.pop()
        file.owner, file.enclosing_class, file.locals = outer

    def _record_components(self, record: int, node: Node) -> None:
        file, mark = self.file, self.file.open()
        parameters = self.types.parameters(node, are_symbols=True)
        file.declarations[record].parameters = parameters
        written = [e for e in parts(node) if e.type in ("formal_parameter", "spread_parameter")]
        for each, parameter in zip(written, parameters, strict=True):
            index = file.symbol(
                Kind.FIELD, each.child_by_field_name("name") or parts(each)[-1], each
            )
            file.declarations[index].type = file.locals[parameter.name]
            self._members()[parameter.name] = file.declared(index)
            self._components.setdefault(record, []).append(index)
        file.close(mark)

    @handles("enum_body_declarations")
    def _each_member(self, body: Node) -> None:
        for member in body.named_children:
            if member.type == "block":
                self._initializer(member)
            else:
                self.file.lower(member)

    @handles("object_creation_expression")
    def _creation(self, node: Node) -> Ref:
        last = node.named_children[-1]
        if last.type != "class_body":
            return self.calls.creation(node, has_body=False)
        return self._anonymous_class(self.calls.creation(node, has_body=True), last)

    def _anonymous_class(self, parent: Ref, body: Node) -> Ref:
        file, index = self.file, self.file.declare(Kind.CLASS)
        declaration = file.declarations[index]
        declaration.bases, declaration.line = (parent,), body.start_point[0] + 1
        self._class_body(index, body)
        return file.ref(NamedType(file.declared(index)))

    # Members

    @handles("enum_constant")
    def _enum_constant(self, node: Node) -> None:
        file, body = self.file, node.child_by_field_name("body")
        name_node = node.child_by_field_name("name") or node
        index, enum = self._symbol(Kind.FIELD, name_node, node, body), file.enclosing_class
        instance = file.declarations[index].type = file.ref(NamedType(file.declared(enum)))
        self._members()[file.text(name_node)] = file.declared(index)
        with file.inside(index):
            file.javadoc.read(file, file.javadoc.take())
            call = self.calls.construct(file.declared(enum), node)
            file.site(Use.IMPLICIT_CALL, call, name_node)
            if arguments := node.child_by_field_name("arguments"):
                file.mention(Role.IMPLICIT, call, arguments)
            if body is not None:
                self._anonymous_class(instance, body)

    @handles("field_declaration", "constant_declaration")
    def _fields(self, node: Node) -> None:
        file, type_ = self.file, NOTHING
        for declarator in node.children_by_field_name("declarator"):
            name_node, value = declarator.named_children[0], declarator.child_by_field_name("value")
            index = self._symbol(Kind.FIELD, name_node, node, value)
            self._members()[file.text(name_node)] = file.declared(index)
            file.fields.setdefault(file.enclosing_class, {})[index] = value is not None
            with file.inside(index):
                file.javadoc.read(file, file.javadoc.take())
                type_ = type_ or file.lower(node.child_by_field_name("type"))
                file.declarations[index].type = self.types.with_dimensions(type_, declarator)
                file.expect(file.lower(value), type_)

    @handles("static_initializer")
    def _initializer(self, node: Node) -> None:
        """An initializer gets its own owner, so that a class inside it is local, not a member."""
        with self.file.inside(self.file.declare(Kind.LAMBDA)):
            self.file.descend(node)

    @handles("method_declaration", "annotation_type_element_declaration", *_CONSTRUCTORS)
    def _method(self, node: Node) -> None:
        file, field = self.file, node.child_by_field_name
        body, result = field("body"), field("type")
        kind = Kind.METHOD if result else Kind.CONSTRUCTOR
        name_node, cls = field("name") or node, file.enclosing_class
        index = self._symbol(kind, name_node, node, body)
        declaration = file.declarations[index]
        key = METHOD.key(declaration.name) if result else CONSTRUCTOR
        file.add_overload(self._members(), key, file.declared(index))
        if body is None and self._is_in_interface():
            declaration.flags |= Flag.ABSTRACT
        with file.inside(index):
            declaration.type_parameters = self.types.type_parameters(field("type_parameters"))
            file.javadoc.read(file, file.javadoc.take())
            declaration.parameters = self.types.parameters(field("parameters"))
            if node.type == "compact_constructor_declaration":
                declaration.parameters = file.declarations[cls].parameters
            if not result and declaration.name == file.declarations[cls].name:
                file.mention(Role.TYPE, file.declared(cls), name_node)
            for component in [] if declaration.parameters else self._components.get(cls, []):
                if file.declarations[component].name == declaration.name:
                    file.mention(Role.OVERRIDE, file.declared(component), name_node)
            for each in node.named_children:
                if each.type in ("throws", "annotation", "marker_annotation"):
                    file.lower(each)
            if (default := field("value")) and default.type != "annotation":
                file.lower(default)
            declaration.type = self.types.with_dimensions(file.lower(result), node)
            self.functions.body(body, declaration.type)
