"""Lowering Java's types, and the parameters that state them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    FreeName,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Kind, Parameter, Passing, Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.names import ARRAY, TYPE, primitive
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node


class Types(BlockLowering):
    klass = 0
    """The class being written."""

    def type_name(self, node: Node) -> Ref:
        """The class that a type's syntax names, without its arguments."""
        kind = node.type
        if kind == "generic_type":
            return self.type_name(node.named_children[0])
        if kind == "annotated_type":
            return self.type_name(node.named_children[-1])
        if kind == "scoped_type_identifier" or kind == "scoped_identifier":
            inner = node.named_children
            return self.ref(Member(self.type_name(inner[0]), TYPE.key(self.text(inner[-1]))))
        return self.name(TYPE.key(self.text(node)))

    def name(self, text: str) -> Ref:
        ref = self.locals.get(text)
        return self.ref(FreeName(text, self.klass)) if ref is None else ref

    @handles("type_identifier", "scoped_type_identifier")
    def _named(self, node: Node) -> Ref:
        return self.ref(NamedType(self.type_name(node)))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        return self.ref(NamedType(self.type_name(node), self.types(node.named_children[-1])))

    def types(self, node: Node | None) -> tuple[Ref, ...]:
        return tuple([self.lower(each) for each in parts(node)]) if node else ()

    @handles("annotated_type", "wildcard", "parenthesized_expression", "expression_statement")
    def _last(self, node: Node) -> Ref:
        value = NOTHING
        for child in node.named_children:
            if not child.is_extra:
                value = self.lower(child)
        return value

    @handles("integral_type", "floating_point_type", "boolean_type", "void_type")
    def _primitive(self, node: Node) -> Ref:
        return self.builtin(primitive(self.text(node)))

    @handles("array_type")
    def _array_type(self, node: Node) -> Ref:
        return self.with_dimensions(self.lower(node.named_children[0]), node)

    def with_dimensions(self, type_: Ref, node: Node) -> Ref:
        for dimensions in node.children_by_field_name("dimensions"):
            self.descend(dimensions)
            is_sized = dimensions.type == "dimensions_expr"
            for _ in range(1 if is_sized else self.text(dimensions).count("[")):
                type_ = self.builtin(ARRAY, type_)
        return type_

    @handles("marker_annotation", "annotation")
    def _annotation(self, node: Node) -> Ref:
        self.site(Use.DECORATOR, self.type_name(node.named_children[0]), node)
        return NOTHING

    def variable_type(self, node: Node | None) -> Ref:
        """The stated type of a variable. `val` is Lombok's."""
        if node is None or self.source[node.start_byte : node.end_byte] in (b"var", b"val"):
            return NOTHING
        return self.lower(node)

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        """Bind the parameters of a method or a lambda."""
        formals: list[Parameter] = []
        for parameter in node.named_children if node else ():
            if parameter.type == "formal_parameter":
                name = self.text(parameter.child_by_field_name("name") or parameter)
                type_ = self.variable_type(parameter.child_by_field_name("type"))
                type_ = self.with_dimensions(type_, parameter)
                formals.append(Parameter(name, type_))
                self.bind(name, self.ref(Annotated(type_)))
            elif parameter.type == "spread_parameter":
                written = [each for each in parts(parameter) if "annotation" not in each.type]
                name, type_ = self.text(written[-1]), self.lower(written[-2])
                formals.append(Parameter(name, type_, True, Passing.REST))
                self.bind(name, self.ref(Annotated(self.builtin(ARRAY, type_))))
        return tuple(formals)

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Bind all the names first, since a bound may mention any of them."""
        if node is None:
            return ()
        declared = []
        for parameter in parts(node):
            name = next(each for each in parts(parameter) if each.type == "type_identifier")
            index = self.declare(Kind.TYPE_PARAMETER, self.text(name))
            self.bind(TYPE.key(self.text(name)), self.declared(index))
            declared.append((index, parameter.named_children[-1]))
        for index, last in declared:
            bounds = self.types(last) if last.type == "type_bound" else (self.builtin("Object"),)
            self.declarations[index].type = self.all_of(bounds)
        return tuple([index for index, _ in declared])

    def all_of(self, types: tuple[Ref, ...]) -> Ref:
        return types[0] if len(types) == 1 else self.ref(IntersectionOf(types))
