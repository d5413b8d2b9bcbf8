"""Simple expressions: literals, `self`, casts and assignments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Builtin,
    ClassOf,
    Literal,
    Operation,
    Ref,
    Super,
)
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.swift.types import Types

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS: Final = {
    **{f"{each}_literal": "Int" for each in ("integer", "hex", "oct", "bin")},
    **{f"{each}_string_literal": "String" for each in ("line", "multi_line", "raw")},
    "real_literal": "Double",
    "boolean_literal": "Bool",
}


class Operands(Types):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source)
        self._holes = 0

    def hole(self) -> Ref:
        """A place for an expected type, which no other expression shares."""
        self._holes += 1
        ref = self.ref(Literal("Any", str(self._holes)))
        self.contextual.add(ref)
        return ref

    def first_of(self, values: list[Ref]) -> Ref:
        """The value of several branches, which have one type."""
        distinct = tuple(dict.fromkeys(values))
        if len(distinct) < 2:
            return distinct[0] if distinct else NOTHING
        settled = tuple([each for each in distinct if each not in self.contextual])
        value = self.ref(Operation("first", settled or distinct))
        return self.depend(value, [(each, "") for each in distinct])

    @handles("self_expression")
    def self_value(self, node: Node) -> Ref:
        return self.receiver

    @handles("super_expression")
    def super_value(self, node: Node) -> Ref:
        if not self.enclosing:
            return NOTHING
        value = self.ref(Super(self.enclosing))
        return self.ref(ClassOf(value)) if type(self.nodes[self.receiver]) is ClassOf else value

    @handles("nil_literal")
    def nil(self, node: Node) -> Ref:
        return self.builtin(NULL_TYPE)

    @handles(*_LITERALS)
    def literal(self, node: Node) -> Ref:
        for each in node.named_children:
            if "interpolat" in each.type:
                self.lower(each)
        return self.ref(Literal(_LITERALS[node.type], ""))

    @handles("interpolated_expression")
    def interpolation(self, node: Node) -> Ref:
        return self.lower(node.child_by_field_name("value"))

    @handles("directive", "diagnostic", "availability_condition", "value_argument_label")
    def nothing(self, node: Node) -> Ref:
        return NOTHING

    @handles("array_literal")
    def array(self, node: Node) -> Ref:
        items = [self.lower(each) for each in parts(node)]
        value = self.operation("literal", self.builtin("Array", self._common(items)))
        return self._container(value, [(each, "element") for each in items])

    @handles("dictionary_literal")
    def dictionary(self, node: Node) -> Ref:
        items = [self.lower(each) for each in parts(node)]
        keys, values = items[::2], items[1::2]
        type_ = self.builtin("Dictionary", self._common(keys), self._common(values))
        inner = [(each, "key") for each in keys] + [(each, "value") for each in values]
        return self._container(self.operation("literal", type_), inner)

    def _common(self, items: list[Ref]) -> Ref:
        settled = tuple(dict.fromkeys([each for each in items if each not in self.contextual]))
        if len(settled) < 2:
            return settled[0] if settled else NOTHING
        return self.ref(Operation("common", settled))

    def _container(self, value: Ref, inner: list[tuple[Ref, str]]) -> Ref:
        if not any(each in self.contextual for each, _ in inner):
            return value
        return self.depend(self.operation("first", value, self.hole()), inner)

    @handles("tuple_expression")
    def tuple_value(self, node: Node) -> Ref:
        items: list[Ref] = []
        labels: list[str] = []
        label = ""
        for position, each in enumerate(node.children):
            if node.field_name_for_child(position) == "name":
                label = self.name(each)
            elif each.is_named and not each.is_extra:
                items.append(self.lower(each))
                labels.append(label)
                label = ""
        inner = [(each, str(position)) for position, each in enumerate(items)]
        return self.depend(self.tuple_of(items, labels), inner)

    def settled(self, value: Ref) -> Ref:
        """A value once it is in a variable, where a literal has its default type."""
        node = self.nodes[value]
        if type(node) is Literal:
            return self.ref(Builtin(node.name))
        if type(node) is Operation and node.name == "literal":
            return node.operands[0]
        return value

    @handles("as_expression")
    def cast(self, node: Node) -> Ref:
        found = parts(node)
        if len(found) < 3:
            return self.descend(node)
        value, type_ = self.lower(found[0]), self.lower(found[-1])
        self.expect(value, type_)
        is_conditional = self.text(found[1]).endswith("?")
        return self.ref(Annotated(self.optional(type_) if is_conditional else type_, "cast"))

    @handles("check_expression")
    def check(self, node: Node) -> Ref:
        self.descend(node)
        return self.builtin("Bool")

    @handles("directly_assignable_expression")
    def assignable(self, node: Node) -> Ref:
        return self.wrapped_type(node)

    @handles("assignment")
    def assignment(self, node: Node) -> Ref:
        target = self.lower(node.child_by_field_name("target"))
        self.expect(self.lower(node.child_by_field_name("result")), target)
        return NOTHING
