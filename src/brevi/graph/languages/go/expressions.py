"""Lowering Go's expressions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Annotated,
    Call,
    FreeName,
    Member,
    NamedType,
    Opcode,
    Ref,
)
from brevi.graph.facts import Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.go import ops
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.recursion import NESTING_LIMIT

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES: Final = frozenset({"identifier", "type_identifier", "package_identifier"})
_SELECTORS: Final = frozenset({"selector_expression", "qualified_type"})


class Expressions(BlockLowering):
    def name(self, text: str) -> Ref:
        ref = self.locals.get(text)
        return self.ref(FreeName(text)) if ref is None else ref

    def reference(self, node: Node | None) -> Ref:
        """Lower something that is only looked into, called or instantiated."""
        if node is None:
            return NOTHING
        kind = node.type
        if kind in _NAMES:
            return self.name(self.text(node))
        if kind in _SELECTORS:
            inner = node.named_children
            return self.ref(Member(self.reference(inner[0]), self.text(inner[-1])))
        return self.lower(node)

    def as_type(self, node: Node) -> Ref:
        """Lower a type where the grammar could not tell it from a value."""
        if node.type in ("identifier", "selector_expression"):
            return self.ref(NamedType(self.reference(node)))
        return self.lower(node)

    # Expressions

    @handles("identifier", "selector_expression")
    def _value(self, node: Node) -> Ref:
        ref = self.reference(node)
        if type(self.nodes[ref]) is FreeName or node.type != "identifier":
            self.site(Use.READ, ref, node.named_children[-1] if node.named_child_count else node)
        return ref

    @handles("interpreted_string_literal", "raw_string_literal", "comment")
    def _literal(self, node: Node) -> Ref:
        return NOTHING

    @handles("parenthesized_expression", "literal_element", "variadic_argument", "slice_expression")
    def _first(self, node: Node) -> Ref:
        values = [self.lower(part) for part in parts(node)]
        return values[0] if values else NOTHING

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.lower(node.named_children[-1])
        return self.operation(ops.ITERATE, operand) if node.children[0].type == "<-" else operand

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        return left or right

    @handles("index_expression")
    def _index(self, node: Node) -> Ref:
        container = self.lower(node.child_by_field_name("operand"))
        return self.operation(ops.INDEX, container, self.lower(node.child_by_field_name("index")))

    @handles("type_assertion_expression")
    def _assertion(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("operand"))
        return self.ref(Annotated(self.lower(node.child_by_field_name("type")), "cast"))

    @handles("composite_literal")
    def _composite(self, node: Node) -> Ref:
        type_node = node.named_children[0]
        return self._elements(node.named_children[-1], self.lower(type_node), type_node)

    def _elements(self, body: Node, type_: Ref, place: Node) -> Ref:
        self.site(Use.LITERAL, type_, place)
        for element in parts(body):
            if element.type != "keyed_element":
                self._element(element, type_, ops.INDEX)
                continue
            key, value = element.named_children[0], element.named_children[-1]
            # A plain name may be that of a field.
            if key.named_child_count and key.named_children[0].type != "identifier":
                self._element(key, type_, ops.KEY)
            self._element(value, type_, ops.INDEX)
        return self.ref(Annotated(type_, "constructor"))

    def _element(self, node: Node, container: Ref, role: Opcode) -> None:
        """A literal within a literal may leave out its type."""
        inner = node.named_child(0) if node.named_child_count else node
        if inner is None or inner.type != "literal_value":
            self.lower(inner)
        elif self.depth > NESTING_LIMIT:
            self.too_deep(inner)
        else:
            self.depth += 1
            self._elements(inner, self.operation(role, container), inner)
            self.depth -= 1

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        function, nodes = node.named_children[0], parts(node.named_children[-1])
        name = self.text(function) if function.type == "identifier" else ""
        if nodes and name in ("new", "make") and name not in self.locals:
            for size in nodes[1:]:
                self.lower(size)
            return self.ref(Annotated(self.as_type(nodes[0]), "constructor"))
        generics = node.child_by_field_name("type_arguments")
        types = [self.lower(each) for each in parts(generics)] if generics else []
        if (
            function.type == "index_expression"
            and function.named_children[0].type in _NAMES | _SELECTORS
        ):
            return self._indexed_call(function.named_children[0], parts(function)[1:], nodes)
        return self._apply(function, self.reference(function), types, nodes)

    @handles("type_conversion_expression")
    def _conversion(self, node: Node) -> Ref:
        type_node, operand = node.named_children[0], node.child_by_field_name("operand")
        if type_node.type == "generic_type" and operand is not None:
            name, arguments = type_node.named_children[0], type_node.named_children[-1]
            return self._indexed_call(name, parts(arguments), [operand])
        self.lower(operand)
        return self.ref(Annotated(self.lower(type_node), "cast"))

    def _indexed_call(self, name: Node, indexes: list[Node], nodes: list[Node]) -> Ref:
        """`f[x](y)` is a generic call, a conversion or a call of an element, according to `f`."""
        callee = self.operation(ops.SPECIALIZE, self.reference(name))
        return self._apply(name, callee, [self.as_type(index) for index in indexes], nodes)

    def _apply(self, function: Node, callee: Ref, types: list[Ref], nodes: list[Node]) -> Ref:
        arguments = tuple([self.lower(argument) for argument in nodes])
        labels: tuple[str, ...] = ()
        if nodes and nodes[-1].type == "variadic_argument":
            labels = ("",) * (len(nodes) - 1) + (SPREAD,)
        elif len(nodes) == 1 and nodes[0].type == "call_expression":
            arguments = (self.operation(ops.FIRST, arguments[0]),)  # as in `must(load())`
        ref = self.ref(Call(callee, arguments, labels, tuple(types)))
        if function.type in _NAMES or function.type in _SELECTORS:
            name_node = function.named_children[-1] if function.named_child_count else function
            self.site(Use.CALL, ref, name_node, self.text(name_node))
        elif function.type == "parenthesized_expression" and self.text(function).startswith("(*"):
            return self.ref(NamedType(callee))
        return ref
