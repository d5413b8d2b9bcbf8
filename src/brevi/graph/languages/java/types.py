"""Lowers Java's names and types, and the parameters that declare them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    IntersectionOf,
    Member,
    NamedType,
    Ref,
)
from brevi.graph.facts import Parameter, Passing, Use
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import ARRAY, TYPE, primitive
from brevi.graph.languages.lowering import child, handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.java.extract import Java


class Types:
    def __init__(self, file: Java) -> None:
        self.file = file

    def class_name(self, node: Node) -> Ref:
        """The class that a type names, without its type arguments."""
        file, kind = self.file, node.type
        if kind == "generic_type":
            return self.class_name(node.named_children[0])
        if kind == "annotated_type":
            return self.class_name(node.named_children[-1])
        if kind == "scoped_type_identifier" or kind == "scoped_identifier":
            inner = node.named_children
            return file.ref(Member(self.class_name(inner[0]), TYPE.key(file.text(inner[-1]))))
        return file.lookup(TYPE.key(file.text(node)))

    @handles("type_identifier", "scoped_type_identifier")
    def _named(self, node: Node) -> Ref:
        return self.file.ref(NamedType(self.class_name(node)))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        name = self.class_name(node)
        return self.file.ref(NamedType(name, self.file.lower_parts(node.named_children[-1])))

    @handles("integral_type", "floating_point_type", "boolean_type", "void_type")
    def _primitive(self, node: Node) -> Ref:
        return self.file.builtin(primitive(self.file.text(node)))

    @handles("array_type")
    def _array_type(self, node: Node) -> Ref:
        return self.with_dimensions(self.file.lower(node.named_children[0]), node)

    def with_dimensions(self, type_: Ref, node: Node) -> Ref:
        for dimensions in node.children_by_field_name("dimensions"):
            self.file.descend(dimensions)
            is_sized = dimensions.type == "dimensions_expr"
            for _ in range(1 if is_sized else self.file.text(dimensions).count("[")):
                type_ = self.file.builtin(ARRAY, type_)
        return type_

    @handles("marker_annotation", "annotation")
    def _annotation(self, node: Node) -> None:
        self.file.site(Use.DECORATOR, self.class_name(node.named_children[0]), node)

    def variable_type(self, declaration: Node) -> Ref:
        """The declared type of a variable, or `NOTHING` if it is to be inferred."""
        file, node = self.file, declaration.child_by_field_name("type")
        if node is None or (name := file.text(node)) == "var":
            return NOTHING
        if file.is_watched("types", name):
            given = file.report("types", file.marker(node, file.owner, self.class_name(node)))
            if given is not None:
                return given
        return file.lower(node)

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        """Bind the parameters of a method or a lambda."""
        file, parameters = self.file, []
        for each in node.named_children if node else ():
            if each.type == "formal_parameter":
                name = file.text(each.child_by_field_name("name") or each)
                type_ = self.with_dimensions(self.variable_type(each), each)
                parameters.append(Parameter(name, type_))
                file.bind(name, file.ref(Annotated(type_)))
            elif each.type == "spread_parameter":
                written = [part for part in parts(each) if "annotation" not in part.type]
                name, type_ = file.text(written[-1]), file.lower(written[-2])
                parameters.append(Parameter(name, type_, True, Passing.REST))
                file.bind(name, file.ref(Annotated(file.builtin(ARRAY, type_))))
        return tuple(parameters)

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Declare type parameters. All are bound first, since a bound may mention any of them."""
        file = self.file
        bounds: dict[int, Node | None] = {}
        for parameter in parts(node):
            name = file.text(child(parameter, "type_identifier") or parameter)
            bounds[file.type_variable(name, TYPE.key(name))] = child(parameter, "type_bound")
        for index, bound in bounds.items():
            type_ = self.all_of(file.lower_parts(bound)) if bound else file.builtin("Object")
            file.declarations[index].type = type_
        return tuple(bounds)

    def all_of(self, types: tuple[Ref, ...]) -> Ref:
        return types[0] if len(types) == 1 else self.file.ref(IntersectionOf(types))

    def common(self, branches: list[Ref]) -> Ref:
        """The type of several branches. Lambdas stay a union, so each gets the expected type."""
        union = self.file.union(branches)
        if union in self.file.contextual or len(set(branches)) < 2:
            return union
        return self.file.operation(ops.JOIN, union)
