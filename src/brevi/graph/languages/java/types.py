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
from brevi.graph.frameworks.base import Argument
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.names import ARRAY, METHOD, TYPE, primitive
from brevi.graph.languages.lowering import child, handles, parts
from brevi.graph.languages.passages import Passage
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.java.extract import Java


def last_name(type_: Node) -> Node:
    """The `B` of `a.B<C>`."""
    while type_.named_child_count:
        type_ = type_.named_children[0 if type_.type == "generic_type" else -1]
    return type_


class Types:
    def __init__(self, file: Java) -> None:
        self.file = file

    def class_name(self, node: Node, role: int = Role.TYPE) -> Ref:
        """The class that a type names, without its type arguments. `role` is its last name's."""
        file, kind = self.file, node.type
        if kind == "generic_type":
            return self.class_name(node.named_children[0], role)
        if kind == "annotated_type":
            self.annotations(node)
            return self.class_name(node.named_children[-1], role)
        if kind == "scoped_type_identifier" or kind == "scoped_identifier":
            outer, last = node.named_children[0], node.named_children[-1]
            ref = file.ref(Member(self.class_name(outer), TYPE.key(file.text(last))))
            file.lower(outer.named_children[-1] if outer.type == "generic_type" else None)
            self.annotations(node)
            return file.mention(role, ref, last) if role else ref
        name = file.text(node)
        if "." in name:  # `dialect.py` made one identifier of a record pattern's type
            passage = Passage(file, node.start_byte, node.start_point[0])
            return passage.class_name(role, TYPE, node.start_byte, node.end_byte)
        return file.use_of(role, TYPE.key(name), node)

    def bases(self, node: Node) -> tuple[Ref, ...]:
        found: list[Ref] = []
        for each in parts(node):
            found.append(self.file.lower(each))
            self.file.recast(Role.INHERIT, last_name(each))
        return tuple(found)

    @handles("type_identifier", "scoped_type_identifier", "scoped_identifier")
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
    def annotation(self, node: Node, declaration: int = 0) -> None:
        file, name = self.file, node.named_children[0]
        cls = self.class_name(name)
        file.site(Use.DECORATOR, cls, node)
        arguments = node.child_by_field_name("arguments")
        given: list[Argument] = []
        for each in parts(arguments):
            if each.type == "element_value_pair":
                key = each.named_children[0]
                file.mention(Role.WRITE, file.ref(Member(cls, METHOD.key(file.text(key)))), key)
                given.append(self._element(each.named_children[-1], file.text(key)))
            else:
                element = file.ref(Member(cls, METHOD.key("value")))
                file.mention(Role.IMPLICIT, element, arguments or each)
                given.append(self._element(each, ""))
        if declaration and file.is_watched("decorators", file.text(name).rpartition(".")[2]):
            file.defer("decorators", file.marker(name, declaration, cls, given)._replace(node=node))

    def _element(self, node: Node, label: str) -> Argument:
        file, is_array = self.file, node.type == "element_value_array_initializer"
        value = file.union(file.lower_parts(node)) if is_array else file.lower(node)
        return argument(node, label, value)

    def annotations(self, node: Node) -> None:
        """Lower the annotations of a variable, a type or a type parameter."""
        for each in node.named_children:
            if each.type in ("modifiers", "annotation", "marker_annotation"):
                self.file.lower(each)

    def variable_type(self, declaration: Node) -> Ref:
        """The declared type of a variable, or `NOTHING` if it is to be inferred."""
        file, node = self.file, declaration.child_by_field_name("type")
        self.annotations(declaration)
        if node is None or (name := file.text(node)) == "var":
            return NOTHING
        if file.is_watched("types", name):
            given = file.report("types", file.marker(node, file.owner, self.class_name(node)))
            if given is not None:
                return given
        return file.lower(node)

    def parameters(self, node: Node | None, *, are_symbols: bool = False) -> tuple[Parameter, ...]:
        """Bind the parameters of a method or a lambda, or the components of a record."""
        file, parameters = self.file, []
        declare = file.text if are_symbols else file.local_name
        for each in node.named_children if node else ():
            if each.type == "formal_parameter":
                name = declare(each.child_by_field_name("name") or each)
                type_ = self.with_dimensions(self.variable_type(each), each)
                parameters.append(Parameter(name, type_))
                file.bind(name, file.ref(Annotated(type_)))
            elif each.type == "spread_parameter":
                written = [part for part in parts(each) if "annotation" not in part.type]
                name, type_ = declare(written[-1]), file.lower(written[-2])
                self.annotations(each)
                parameters.append(Parameter(name, type_, True, Passing.REST))
                file.bind(name, file.ref(Annotated(file.builtin(ARRAY, type_))))
            elif each.type == "receiver_parameter":
                file.descend(each)
        return tuple(parameters)

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Declare type parameters. All are bound first, since a bound may mention any of them."""
        file = self.file
        bounds: dict[int, Node | None] = {}
        for parameter in parts(node):
            name = file.local_name(child(parameter, "type_identifier") or parameter)
            self.annotations(parameter)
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
