"""Classes, enums, aliases, and the parameters of templates."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, NamedType, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.names import Trait
from brevi.graph.languages.cpp.namespaces import NamespaceLowering
from brevi.graph.languages.lowering import handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_CONSTRAINT: Final = re.compile(rb"(?i)enable_?if|void_t\b|\brequires\b")
_USES: Final = ("type_descriptor", "parameter_declaration")
_BASES: Final = frozenset({"type_identifier", "qualified_identifier", "template_type", "decltype"})


class Template(NamedTuple):
    """The heading of the declaration that comes next."""

    node: Node | None = None
    parameters: tuple[int, ...] = ()


class ClassLowering(NamespaceLowering):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.template = Template()

    def take_template(self) -> Template:
        template, self.template = self.template, Template()
        return template

    def documented(self, kind: str, name: Node, whole: Node, end: int | None, text: str) -> int:
        index = self.symbol(kind, name, whole, end, text)
        declaration = self.declarations[index]
        declaration.doc = self.comment_above(whole.start_byte)
        self.condition(declaration, self.branch_at(name.start_byte))
        return index

    def constraint(self, start: int, end: int) -> int:
        found = _CONSTRAINT.search(self.preprocessed.code, start, end)
        return Trait.CONSTRAINED if found else 0

    # Templates

    @handles("template_declaration")
    def template_declaration(self, node: Node) -> Ref:
        mark, outer = self.open(), self.template
        listed = node.child_by_field_name("parameters")
        parameters = () if listed is None else self._template_parameters(listed)
        self.template = Template(outer.node or node, parameters)
        self.lower(node.named_children[-1] if node.named_child_count > 1 else None)
        self.template = Template()
        self.close(mark)
        return NOTHING

    @handles("template_parameter_list")
    def lambda_template(self, node: Node) -> Ref:
        self._template_parameters(node)
        return NOTHING

    def _template_parameters(self, listed: Node) -> tuple[int, ...]:
        found: list[int] = []
        for item in parts(listed):
            is_template = item.type.startswith("template_template") and item.named_child_count
            node = item.named_children[-1] if is_template else item
            is_type = "type_parameter" in node.type
            default = node.child_by_field_name("default_type" if is_type else "default_value")
            type_ = NOTHING
            if is_type:
                name = next((each for each in parts(node)[:1] if each != default), None)
            else:
                name, type_, _, _ = self.declarator(
                    node.child_by_field_name("declarator"), self.specified(node)
                )
            index = self.declare(Kind.TYPE_PARAMETER, "" if name is None else self.text(name))
            declaration = self.declarations[index]
            declaration.flags = Trait.PACK * node.type.startswith("variadic")
            declaration.value = self.type_of(default)
            self.bind_type(declaration.name, self.declared(index))
            if not is_type:
                self.bind(declaration.name, self.ref(Annotated(type_)))
            found.append(index)
        return tuple(found)

    # Classes

    @handles("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
    def specifier(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is not None:
            return self.define_class(node, name, body)
        parent = node.parent
        is_used = parent is None or parent.type in _USES or parent.child_by_field_name("declarator")
        if name is not None and not is_used:
            self._announce(name)
        return self.type_of(name)

    def _announce(self, name: Node) -> None:
        template, text = self.take_template(), self.text(name)
        members = self.declarations[self.owner].members or {}
        if name.type == "type_identifier" and text + names.QUALIFIED not in members:
            index = self.declare(Kind.CLASS, text)
            self.declarations[index].flags = c.PROTOTYPE
            self.declarations[index].type_parameters = template.parameters
            self.publish(text, index, is_type=True)

    def define_class(self, node: Node, name: Node | None, body: Node) -> Ref:
        template, outer = self.take_template(), self.scope
        kind = {"class_specifier": Kind.CLASS, "enum_specifier": Kind.ENUM}.get(
            node.type, Kind.STRUCT
        )
        whole = template.node or node
        itself = NOTHING
        if name is None:
            index = self.declare(kind)
        else:
            index, itself = self._name_class(kind, name, whole, body)
        declaration = self.declarations[index]
        declaration.type_parameters = template.parameters
        declaration.value = self.scope
        declaration.members = declaration.members or {}
        instance = self.operation("self", self.declared(index))
        if kind == Kind.ENUM:
            self._enumerators(node, body, index, instance)
        else:
            declaration.members[declaration.name + names.QUALIFIED] = self.ref(
                ClassOf(itself or instance)
            )
            place = self.enter(index)
            for clause in node.named_children:
                if clause.type == "base_class_clause":
                    bases = [self.type_of(each) for each in parts(clause) if each.type in _BASES]
                    declaration.bases = tuple(bases)
            self.scope = self.ref(Operation(names.IN_CLASS, (self.scope, instance)))
            self.descend(body)
            self.leave(place)
        self.scope = outer
        return instance

    def _name_class(self, kind: str, name: Node, whole: Node, body: Node) -> tuple[int, Ref]:
        """Declare a class. Of a specialization, also return the arguments that it is for."""
        path = self.path_of(name)
        text = self.text(path.name)
        index = self.documented(kind, path.name, whole, body.start_byte, text)
        declaration = self.declarations[index]
        declaration.qualified = self.prefix + ".".join([*path.qualifiers, text])
        if path.arguments is not None:
            primary = self.named(path, names.QUALIFIED)
            declaration.type = self.ref(NamedType(primary, self.type_arguments(path.arguments)))
            declaration.flags |= self.constraint(whole.start_byte, name.end_byte)
            self.provide(names.specialization_key(text), index)
        elif path.qualifiers:
            self.provide(names.definition_key(path.qualifiers[-1], text), index)
        else:
            self.publish(text, index, is_type=True)
        if path.qualifier:
            self.scope = self.ref(Operation(names.IN_CLASS, (self.scope, path.qualifier)))
        return index, declaration.type

    def _enumerators(self, node: Node, body: Node, index: int, instance: Ref) -> None:
        declaration = self.declarations[index]
        is_scoped = has_token(node, "class") or has_token(node, "struct")
        declaration.flags |= Trait.SCOPED * is_scoped
        declaration.members = members = declaration.members or {}
        for enumerator in parts(body):
            name = enumerator.child_by_field_name("name")
            self.lower(enumerator.child_by_field_name("value"))
            if name is not None:
                members[self.text(name)] = instance
                if not is_scoped:
                    constant = self.declare(Kind.VARIABLE, self.text(name))
                    self.declarations[constant].type = instance
                    self.publish(self.text(name), constant)

    # Aliases

    @handles("alias_declaration")
    def alias(self, node: Node) -> Ref:
        template, name = self.take_template(), node.child_by_field_name("name")
        if name is not None and self.text(name) != "_":
            type_ = self.lower(node.child_by_field_name("type"))
            index = self._alias(name, template.node or node, type_)
            self.declarations[index].type_parameters = template.parameters
        return NOTHING

    @handles("type_definition")
    def typedef(self, node: Node) -> Ref:
        declarators, written = (
            node.children_by_field_name("declarator"),
            node.child_by_field_name("type"),
        )
        body = None if written is None else written.child_by_field_name("body")
        tag = None if written is None else written.child_by_field_name("name")
        if (
            written
            and body
            and declarators
            and not tag
            and declarators[0].type == "type_identifier"
        ):
            tag = declarators[0]
            specified = self.define_class(written, tag, body)
        else:
            specified = self.specified(node)
        is_tagged = written is not None and written.type.endswith("_specifier") and tag is not None
        for declarator in declarators:
            declared = self.declarator(declarator, specified)
            if declared.name is None:
                continue
            if not (is_tagged and tag and self.text(tag) == self.text(declared.name)):
                type_ = (
                    self.builtin("__function", declared.type)
                    if declared.function
                    else declared.type
                )
                self._alias(declared.name, node, type_)
            elif body is None and tag is not None:
                self._announce(tag)
        return NOTHING

    def _alias(self, name: Node, whole: Node, type_: Ref) -> int:
        text = self.text(name)
        if self.declarations[self.owner].kind in Kind.FUNCTIONS:
            index = self.declare(Kind.ALIAS, text)
        else:
            index = self.documented(Kind.ALIAS, name, whole, None, text)
        self.declarations[index].type = type_
        self.publish(text, index, is_type=True)
        return index
