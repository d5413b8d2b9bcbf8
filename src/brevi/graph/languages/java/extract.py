"""Lowering Java's declarations, and with them a whole file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Both, Call, Import, Named, Ref
from brevi.graph.facts import Declaration, Facts, Flag, Formal, Kind, Use
from brevi.graph.languages.java.dialect import DIALECT
from brevi.graph.languages.java.expressions import Expressions
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, TYPE, type_key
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
_MODIFIERS: Final = {
    "static": Flag.STATIC,
    "abstract": Flag.ABSTRACT,
    "private": Flag.PRIVATE,
    "final": Flag.FINAL,
}


def lower(path: str, source: bytes) -> Facts:
    return Java(path, source, DIALECT).module()


class Java(Expressions):
    language = "java"

    def module(self) -> Facts:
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
        if has_token(node, "asterisk"):
            ref = self.ref(Import(path))
            self.wildcards.append(ref)
        elif has_token(node, "static"):
            ref = self.ref(Import(holder))
            for key in (name, name + METHOD, name + TYPE):
                self._add(self.exports, key, self.ref(Import(holder, key)))
        else:
            ref = self.exports[name + TYPE] = self.ref(Import(path))
        self.site(Use.IMPORT, ref, node)
        return NOTHING

    def _add(self, members: dict[str, Ref], key: str, ref: Ref) -> None:
        """Add a member beside its overloads."""
        if key in members:
            earlier = self.nodes[members[key]]
            ref = self.ref(
                Both((*(earlier.parts if type(earlier) is Both else (members[key],)), ref))
            )
        members[key] = ref

    # Declarations

    @property
    def _members(self) -> dict[str, Ref]:
        members = self.declarations[self.klass].members
        assert members is not None
        return members

    def _declaration(self, kind: str, name_node: Node, node: Node, end: Node | None) -> int:
        """Add a symbol with its modifiers. Its signature leaves the annotations out."""
        index = self.symbol(kind, name_node, node, node.start_byte)
        declaration = self.declarations[index]
        declaration.doc = self.comment_above(node.start_byte)
        start = node.start_byte
        is_open = self.declarations[self.klass].kind == Kind.INTERFACE
        if (modifiers := node.named_children[0]).type == "modifiers":
            caller, self.caller = self.caller, index
            for modifier in modifiers.children:
                word = modifier.type
                if modifier.is_named:
                    self.lower(modifier)
                    start = (
                        modifier.end_byte
                        if not self.written[start : modifier.start_byte].strip()
                        else start
                    )
                declaration.flags |= _MODIFIERS.get(word, 0)
                is_open = is_open or word in ("public", "protected", "private")
            self.caller = caller
        declaration.flags |= 0 if is_open else Flag.PACKAGE_PRIVATE
        declaration.signature = self.heading(start, end.start_byte if end else node.end_byte).strip(
            " ="
        )
        return index

    def _type_parameters(self, node: Node | None) -> tuple[int, ...]:
        declared = []
        for parameter in parts(node) if node else ():
            name = next(
                self.text(each) for each in parts(parameter) if each.type == "type_identifier"
            )
            index = self.declare(Kind.TYPE_PARAMETER, name)
            self.bind(name + TYPE, self.declared(index))
            declared.append((index, parameter.named_children[-1]))
        for index, last in declared:
            bounds = self.types(last) if last.type == "type_bound" else (self.builtin("Object"),)
            self.declarations[index].type = (
                bounds[0] if len(bounds) == 1 else self.ref(Both(bounds))
            )
        return tuple([index for index, _ in declared])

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
        declaration.type_parameters = self._type_parameters(field("type_parameters"))
        instance = self.ref(Named(ref))
        if declaration.kind == Kind.ENUM:
            declaration.bases = (self.builtin("Enum", instance),)
        for child in node.named_children:
            if child.type == "superclass":
                declaration.bases += self.types(child)
            elif child.type in ("super_interfaces", "extends_interfaces"):
                declaration.bases += self.types(child.named_children[-1])
        declaration.members = {}
        outer, self.klass = self.klass, index
        if declaration.kind == Kind.ENUM:
            self._implicit("values", self.builtin(ARRAY, instance))
            self._implicit("valueOf", instance, Formal("name", self.builtin("String")))
        components = self._components(field("parameters"))
        self._body(body)
        if node.type == "record_declaration":
            self._complete_record(components)
        self.klass = outer
        self.close(mark)
        self.leave(place)
        return NOTHING

    def _publish(self, declaration: Declaration, ref: Ref) -> None:
        name = declaration.name
        if self.owner != self.klass:
            self.bind(name + TYPE, ref)
            self.bind(name, ref)
            return
        self._members[name + TYPE] = ref
        if self.klass:
            self._members.setdefault(name, ref)
        else:
            self.provides.append(type_key(f"{self.namespace}.{name}".lstrip(".")))

    def _body(self, body: Node) -> None:
        """Lower a class's members. Its fields hide the locals of the methods around it."""
        outer = (self.result, self.returns, self.locals)
        self.result, self.returns = NOTHING, None
        if self.declarations[self.declarations[self.klass].owner].kind not in (
            *Kind.CLASSES,
            Kind.MODULE,
        ):
            fields = {
                self.text(declarator.named_children[0])
                for member in body.named_children
                for declarator in member.children_by_field_name("declarator")
            }
            self.locals = {name: ref for name, ref in self.locals.items() if name not in fields}
        self.descend(body)
        self.result, self.returns, self.locals = outer

    def anonymous_class(self, parent: Ref, body: Node) -> Ref:
        index = self.declare(Kind.CLASS)
        declaration = self.declarations[index]
        declaration.bases, declaration.members = (parent,), {}
        declaration.line = body.start_point[0] + 1
        outer = (self.owner, self.klass)
        self.owner = self.klass = index
        self._body(body)
        self.owner, self.klass = outer
        return self.ref(Named(self.declared(index)))

    def _implicit(self, name: str, result: Ref, *parameters: Formal) -> None:
        """Add a method or a constructor that the compiler writes."""
        index = self.declare(Kind.CONSTRUCTOR if name == CONSTRUCTOR else Kind.METHOD, name)
        self.declarations[index].type, self.declarations[index].parameters = result, parameters
        self._add(
            self._members, name if name == CONSTRUCTOR else name + METHOD, self.declared(index)
        )

    def _components(self, node: Node | None) -> tuple[Formal, ...]:
        mark = self.open()
        components = self.parameters(node)
        for component in components:
            self._members[component.name] = self.locals[component.name]
        self.close(mark)
        self.declarations[self.klass].parameters = components
        return components

    def _complete_record(self, components: tuple[Formal, ...]) -> None:
        written = [
            (
                each.name if each.kind == Kind.METHOD else CONSTRUCTOR,
                [f.type for f in each.parameters],
            )
            for each in self.declarations[self.klass + 1 :]
            if each.owner == self.klass and each.kind in (Kind.METHOD, Kind.CONSTRUCTOR)
        ]
        for component in components:
            if (component.name, []) not in written:
                self._implicit(component.name, self._members[component.name])
        if (CONSTRUCTOR, [component.type for component in components]) not in written:
            self._implicit(CONSTRUCTOR, NOTHING, *components)

    @handles("enum_constant")
    def _enum_constant(self, node: Node) -> Ref:
        name_node, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        index = self._declaration(Kind.FIELD, name_node, node, body)
        enum = self.declared(self.klass)
        instance = self.declarations[index].type = self.ref(Named(enum))
        self._members[self.text(name_node)] = self.declared(index)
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
            self.declarations[index].type = self.with_dimensions(type_, declarator)
            self._members[self.text(name_node)] = self.declared(index)
            place = self.enter(index)
            self.expect(self.lower(value), type_)
            self.leave(place)
        return NOTHING

    @handles("static_initializer")
    def _initializer(self, node: Node) -> Ref:
        owner, self.owner = self.owner, self.declare(Kind.LAMBDA)
        self.descend(node)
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
        self._add(
            self._members,
            declaration.name + METHOD if result else CONSTRUCTOR,
            self.declared(index),
        )
        if body is None and self.declarations[self.klass].kind == Kind.INTERFACE:
            declaration.flags |= Flag.ABSTRACT
        place, mark = self.enter(index), self.open()
        declaration.type_parameters = self._type_parameters(field("type_parameters"))
        declaration.parameters = self.parameters(field("parameters"))
        if node.type == "compact_constructor_declaration":
            declaration.parameters = self.declarations[self.klass].parameters
        self.result = declaration.type = self.with_dimensions(self.lower(result), node)
        self.lower(body)
        self.result = NOTHING
        self.close(mark)
        self.leave(place)
        return NOTHING
