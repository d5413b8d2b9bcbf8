"""Lowers Go's types, and the names that types and values share."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import Declared, FreeName, Member, NamedType, Ref
from brevi.graph.facts import Parameter, Passing, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.uses import Role

_NAMES: Final = frozenset({"identifier", "type_identifier", "package_identifier"})
_SELECTORS: Final = frozenset({"selector_expression", "qualified_type"})
_AROUND_A_NAME: Final = (
    "generic_type",
    "parenthesized_expression",
    "type_elem",
    "unary_expression",
)
NAMES_AND_SELECTORS: Final = _NAMES | _SELECTORS


class Types:
    def __init__(self, file: BlockLowering) -> None:
        self.file = file

    def reference(self, node: Node, role: int = Role.NONE) -> Ref:
        """Lower a name without making an edge. With no `role`, the caller records it."""
        file, kind = self.file, node.type
        if kind in _NAMES:
            text = file.text(node)
            if text in file.locals:
                return file.local(role, text, node)
            return self._mention(role, FreeName(text), node)
        if kind in _SELECTORS:
            inner = node.named_children
            member = Member(self.reference(inner[0], Role.READ), file.text(inner[-1]))
            return self._mention(role, member, inner[-1])
        return file.lower(node)

    def is_variable(self, name: str) -> bool:
        """Whether a name is a local or a parameter, and not a type that a block declares."""
        ref = self.file.locals.get(name)
        node = None if ref is None else self.file.nodes[ref]
        if type(node) is Declared:
            return self.file.declarations[node.declaration].name != name
        return node is not None

    def _mention(self, role: int, name: FreeName | Member, node: Node) -> Ref:
        ref = self.file.ref(name)
        return self.file.mention(role, ref, node) if role else ref

    def as_type(self, node: Node, role: int = Role.TYPE) -> Ref:
        """Lower a type that the grammar may have parsed as a value."""
        if node.type == "type_elem" and node.named_child_count == 1:
            node = node.named_children[0]
        if node.type in NAMES_AND_SELECTORS:
            is_field = node.type in _SELECTORS and self.is_variable(
                self.file.text(node).partition(".")[0]
            )
            return self.file.ref(NamedType(self.reference(node, Role.READ if is_field else role)))
        return self.file.lower(node)

    @handles("type_identifier", "qualified_type")
    def _named(self, node: Node) -> Ref:
        return self.file.ref(NamedType(self.reference(node, Role.TYPE)))

    @handles("generic_type")
    def _generic(self, node: Node) -> Ref:
        arguments = self.file.lower_parts(node.named_children[-1])
        return self.file.ref(
            NamedType(self.reference(node.named_children[0], Role.TYPE), arguments)
        )

    @handles("type_instantiation_expression")
    def _instantiation(self, node: Node) -> Ref:
        ref = self.reference(node.named_children[0], Role.READ)
        self.file.site(Use.READ, ref, node)
        for argument in node.named_children[1:]:
            self.file.lower(argument)
        return ref

    @handles("pointer_type", "parenthesized_type", "negated_type", "type_elem", "type_constraint")
    def _wrapped(self, node: Node) -> Ref:
        return self.file.union(self.file.lower_parts(node))

    @handles("slice_type", "array_type", "implicit_length_array_type")
    def _slice(self, node: Node) -> Ref:
        self.file.lower(node.child_by_field_name("length"))
        return self.file.builtin("Slice", self.file.lower(node.child_by_field_name("element")))

    @handles("map_type")
    def _map(self, node: Node) -> Ref:
        return self.file.builtin("Map", *self.file.lower_parts(node))

    @handles("channel_type")
    def _channel(self, node: Node) -> Ref:
        return self.file.builtin("Channel", self.file.lower(node.child_by_field_name("value")))

    def type_parameters(self, node: Node | None) -> tuple[int, ...]:
        """Declare type parameters. All are bound first, since a constraint may mention any."""
        declared = [
            (self.file.type_variable(self.file.local_name(name)), group.child_by_field_name("type"))
            for group in parts(node)
            for name in group.children_by_field_name("name")
        ]
        for index, constraint in declared:
            self.file.declarations[index].type = self.file.lower(constraint)
        return tuple([index for index, _ in declared])

    def _report_type(self, parameter: Node, type_: Ref) -> None:
        """Report a parameter whose type is another package's, such as `*gin.Engine`."""
        file, named = self.file, self.file.nodes[type_]
        name = file.nodes[named.name] if type(named) is NamedType else named
        if type(name) is Member and file.is_watched("types", name.name):
            file.report("types", Marker(name.name, parameter, file.owner))

    def parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        parameters: list[Parameter] = []
        for group in parts(node):
            type_ = self.file.lower(group.child_by_field_name("type"))
            is_rest = group.type == "variadic_parameter_declaration"
            passing = Passing.REST if is_rest else Passing.POSITION
            names = [self.file.local_name(each) for each in group.children_by_field_name("name")]
            self._report_type(group, type_)
            parameters += [Parameter(name, type_, is_rest, passing) for name in names or [""]]
        return tuple(parameters)


def type_name(node: Node) -> Node:
    """The name in a type such as `(*shop.Cart[T])`."""
    while node.type in _AROUND_A_NAME and node.named_child_count:
        node = node.named_children[0]
    return last_name(node)


def last_name(node: Node) -> Node:
    """The name that a selector ends with, or a plain name itself."""
    return node.named_children[-1] if node.type in _SELECTORS else node
