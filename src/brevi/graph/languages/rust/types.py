"""Lowering Rust's paths, types and generics. A reference is lowered as what it refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    ClassOf,
    Declared,
    FreeName,
    IntersectionOf,
    Member,
    Operation,
    Ref,
    TupleOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.rust import names

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_SCOPED: Final = ("scoped_identifier", "scoped_type_identifier")
_GENERIC: Final = ("generic_type", "generic_type_with_turbofish")
_NOT_TYPES: Final = ("lifetime", "removed_trait_bound", "use_bounds", "trait_bounds")


class Types(BlockLowering):
    """`locals` holds the type parameters and `Self` as well, in the namespace of types."""

    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self.scope = 0
        """The module, or the block with items, in which names are looked up."""
        self.container = NOTHING
        """The impl or the trait that is being written."""

    def word(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def context(self, *more: Ref, detail: str = "") -> Ref:
        """Where a member is named. For a call by path, then what it should give and is given."""
        operands = (self.declared(self.scope), self.container, *more)
        return self.ref(Operation("context", operands, detail))

    def name(self, key: str) -> Ref:
        found = self.locals.get(key)
        return self.ref(FreeName(key, self.scope)) if found is None else found

    def reference(self, node: Node, namespace: str = "", context: Ref = NOTHING) -> Ref:
        """What a path names."""
        segments: list[str] = []
        while node.type in _SCOPED and (prefix := node.child_by_field_name("path")) is not None:
            segments.append(self.word(node.children[-1]))
            node = prefix
        if node.type in _GENERIC or node.type == "bracketed_type":
            ref = self.ref(ClassOf(self.lower(node)))
        else:
            first = self.word(node)
            ref = self.name(first if segments or first == "Self" else first + namespace)
        for segment in reversed(segments[1:]):
            ref = self.ref(Member(ref, segment, self.context()))
        if segments:
            ref = self.ref(Member(ref, segments[0] + namespace, context or self.context()))
        return ref

    def last_name(self, node: Node) -> Node:
        while node.type in _GENERIC:
            node = node.children[0]
        return node.children[-1] if node.type in _SCOPED else node

    def type_arguments(self, node: Node | None) -> tuple[Ref, ...]:
        written = parts(node) if node else []
        return tuple([self.lower(each) for each in written if each.type not in _NOT_TYPES])

    def primitive(self, name: str) -> Ref:
        return self.operation("type", self.ref(FreeName(name)))

    def bounded(self, bounds: list[Ref]) -> Ref:
        known = tuple([each for each in bounds if each])
        return self.ref(IntersectionOf(known)) if len(known) > 1 else known[0] if known else NOTHING

    @handles("type_identifier", "scoped_type_identifier")
    def _named(self, node: Node) -> Ref:
        return NOTHING if self.text(node) == "_" else self.operation("type", self.reference(node))

    @handles("primitive_type")
    def _primitive(self, node: Node) -> Ref:
        name = self.text(node)
        return self.builtin(name) if name == "str" else self.primitive(name)

    @handles(*_GENERIC)
    def _generic(self, node: Node) -> Ref:
        arguments = self.type_arguments(node.child_by_field_name("type_arguments"))
        return self.operation("type", self.reference(node.children[0]), *arguments)

    @handles("type_binding")
    def _binding(self, node: Node) -> Ref:
        type_ = self.lower(node.child_by_field_name("type"))
        return self.ref(Operation("binding", (type_,), self.word(node.children[0])))

    @handles("reference_type", "higher_ranked_trait_bound", "dynamic_type", "abstract_type")
    def _transparent(self, node: Node) -> Ref:
        return self.lower(node.children[-1])

    @handles("pointer_type")
    def _pointer(self, node: Node) -> Ref:
        return self.builtin("Pointer", self.lower(node.children[-1]))

    @handles("bracketed_type", "bounded_type", "trait_bounds")
    def _bounds(self, node: Node) -> Ref:
        return self.bounded(list(self.type_arguments(node)))

    @handles("qualified_type")
    def _qualified(self, node: Node) -> Ref:
        return self.operation("as", self.lower(node.children[0]), self.lower(node.children[-1]))

    @handles("array_type")
    def _array(self, node: Node) -> Ref:
        length = node.child_by_field_name("length")
        self.lower(length)
        element = self.lower(node.child_by_field_name("element"))
        return self.builtin("Array" if length else "Slice", element)

    @handles("tuple_type", "unit_type")
    def _tuple_type(self, node: Node) -> Ref:
        items = self.type_arguments(node)
        is_bracketed = len(items) == 1 and node.children[-2].type != ","
        return items[0] if is_bracketed else self.ref(TupleOf(items))

    @handles("function_type")
    def _function_type(self, node: Node) -> Ref:
        written = node.child_by_field_name("parameters")
        given = [each.child_by_field_name("type") or each for each in parts(written or node)]
        row = self.ref(TupleOf(tuple([self.lower(each) for each in given])))
        return self.builtin("Fn", row, self.lower(node.child_by_field_name("return_type")))

    # Generic parameters

    def type_variable(self, name: str) -> int:
        index = self.declare(Kind.TYPE_PARAMETER, name)
        self.bind(name, self.declared(index))
        return index

    def generics(self, item: Node) -> tuple[int, ...]:
        """Declare an item's type parameters, with the bounds that it gives them anywhere."""
        written = item.child_by_field_name("type_parameters")
        declared = [
            (self.type_variable(self.word(name)), each)
            for each in (written.named_children if written else [])
            if each.type != "lifetime_parameter" and (name := each.child_by_field_name("name"))
        ]
        for index, each in declared:
            declaration = self.declarations[index]
            declaration.type = self.lower(each.child_by_field_name("bounds"))
            declaration.value = self.lower(each.child_by_field_name("default_type"))
        for clause in item.named_children:
            if clause.type == "where_clause":
                for predicate in parts(clause):
                    self._constrain(predicate)
        return tuple([index for index, _ in declared])

    def _constrain(self, predicate: Node) -> None:
        """A method's bound on a parameter of its impl is taken to hold in all of the impl."""
        left = self.text(predicate.children[0]).rpartition("> ")[2]
        name, _, associated = left.partition("::")
        node = self.nodes[self.locals.get(name, NOTHING)]
        if isinstance(node, Declared):
            bound = self.lower(predicate.child_by_field_name("bounds"))
            if associated:
                bound = self.operation("binding", bound, detail=associated + names.BOUND)
            declaration = self.declarations[node.declaration]
            declaration.type = self.bounded([declaration.type, bound])
