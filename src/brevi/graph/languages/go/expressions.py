"""Lowering Go's expressions and statements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    SPREAD,
    Call,
    Free,
    Member,
    Named,
    Ref,
    Stated,
)
from brevi.graph.facts import Use
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES: Final = frozenset({"identifier", "type_identifier", "package_identifier"})
_SELECTORS: Final = frozenset({"selector_expression", "qualified_type"})


class Expressions(BlockLowering):
    block_start = 0
    """The mark of the innermost block, in which `:=` may assign to what is already declared."""

    def name(self, text: str) -> Ref:
        ref = self.locals.get(text)
        return self.ref(Free(text)) if ref is None else ref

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
            return self.ref(Named(self.reference(node)))
        return self.lower(node)

    # Expressions

    @handles("identifier", "selector_expression")
    def _value(self, node: Node) -> Ref:
        ref = self.reference(node)
        if type(self.nodes[ref]) is Free or node.type != "identifier":
            self.site(Use.READ, ref, node.named_children[-1] if node.named_child_count else node)
        return ref

    @handles("interpreted_string_literal", "raw_string_literal", "comment")
    def _literal(self, node: Node) -> Ref:
        return NOTHING

    @handles("parenthesized_expression", "literal_element", "variadic_argument", "slice_expression")
    def _first(self, node: Node) -> Ref:
        return [*(self.lower(part) for part in parts(node)), NOTHING][0]

    @handles("unary_expression")
    def _unary(self, node: Node) -> Ref:
        operand = self.lower(node.named_children[-1])
        return self.operation("iterate", operand) if node.children[0].type == "<-" else operand

    @handles("binary_expression")
    def _binary(self, node: Node) -> Ref:
        left = self.lower(node.child_by_field_name("left"))
        right = self.lower(node.child_by_field_name("right"))
        return left or right

    @handles("index_expression")
    def _index(self, node: Node) -> Ref:
        container = self.lower(node.child_by_field_name("operand"))
        return self.operation("index", container, self.lower(node.child_by_field_name("index")))

    @handles("type_assertion_expression")
    def _assertion(self, node: Node) -> Ref:
        self.lower(node.child_by_field_name("operand"))
        return self.ref(Stated(self.lower(node.child_by_field_name("type")), "cast"))

    @handles("composite_literal")
    def _composite(self, node: Node) -> Ref:
        type_node = node.named_children[0]
        return self._elements(node.named_children[-1], self.lower(type_node), type_node)

    def _elements(self, body: Node, type_: Ref, place: Node) -> Ref:
        self.site(Use.LITERAL, type_, place)
        for element in parts(body):
            *keys, value = parts(element) if element.type == "keyed_element" else [element]
            for key in keys:
                if key.named_children and key.named_children[0].type != "identifier":
                    self.lower(key)
            inner = value.named_children[0] if value.named_children else value
            if inner.type == "literal_value" and self.depth < 100:
                self.depth += 1
                self._elements(inner, self.operation("index", type_, NOTHING), inner)
                self.depth -= 1
            else:
                self.lower(value)
        return self.ref(Stated(type_, "constructor"))

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        function, nodes = node.named_children[0], parts(node.named_children[-1])
        if (
            nodes
            and self.text(function) in ("new", "make")
            and self.text(function) not in self.locals
        ):
            for size in nodes[1:]:
                self.lower(size)
            return self.ref(Stated(self.as_type(nodes[0]), "constructor"))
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
        return self.ref(Stated(self.lower(type_node), "cast"))

    def _indexed_call(self, name: Node, indexes: list[Node], nodes: list[Node]) -> Ref:
        """`f[x](y)` is a generic call, a conversion or a call of an element, as `f` proves to be."""
        callee = self.operation("specialize", self.reference(name))
        return self._apply(name, callee, [self.as_type(index) for index in indexes], nodes)

    def _apply(self, function: Node, callee: Ref, types: list[Ref], nodes: list[Node]) -> Ref:
        arguments = tuple([self.lower(argument) for argument in nodes])
        labels: tuple[str, ...] = ()
        if nodes and nodes[-1].type == "variadic_argument":
            labels = ("",) * (len(nodes) - 1) + (SPREAD,)
        ref = self.ref(Call(callee, arguments, labels, tuple(types)))
        if function.type in _NAMES or function.type in _SELECTORS:
            name_node = function.named_children[-1] if function.named_child_count else function
            self.site(Use.CALL, ref, name_node, self.text(name_node))
        elif function.type == "parenthesized_expression" and self.text(function).startswith("(*"):
            return self.ref(Named(callee))
        return ref

    # Statements

    @handles(
        "block",
        "if_statement",
        "for_statement",
        "expression_switch_statement",
        "expression_case",
        "default_case",
        "communication_case",
    )
    def _block(self, node: Node) -> Ref:
        outer, self.block_start = self.block_start, self.open()
        self.block(node)
        self.block_start = outer
        return NOTHING

    def values(self, node: Node | None, count: int) -> list[Ref]:
        """What the right of an assignment gives to so many names."""
        nodes = [] if node is None else parts(node) if node.type == "expression_list" else [node]
        values = [self.lower(each) for each in nodes]
        if len(values) == 1 and count > 1 and type(self.nodes[values[0]]) is Call:
            return [self.operation("unpack", values[0], detail=str(i)) for i in range(count)]
        return values + [NOTHING] * (count - len(values))

    @handles("short_var_declaration", "receive_statement", "range_clause")
    def _short_declaration(self, node: Node) -> Ref:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        names = parts(left) if left else []
        values = self.values(right, 1 if node.type == "range_clause" else len(names))
        if node.type == "range_clause":
            values = [self.operation("key", values[0]), self.operation("iterate", values[0])]
        if all(child.type != ":=" for child in node.children):
            return self.descend(left) if left else NOTHING
        for name_node, value in zip(names, values, strict=False):
            name = self.text(name_node)
            if name not in self.locals or not self.bound_since(self.block_start, name):
                self.bind(
                    name,
                    self.operation("variable", value) if self._may_be_function(value) else value,
                )
        return NOTHING

    def _may_be_function(self, value: Ref) -> bool:
        return type(self.nodes[value]) in (Free, Member)

    @handles("type_switch_statement")
    def _type_switch(self, node: Node) -> Ref:
        outer, self.block_start = self.block_start, self.open()
        self.lower(node.child_by_field_name("initializer"))
        value = self.lower(node.child_by_field_name("value"))
        alias = node.child_by_field_name("alias")
        statement = self.block_start
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                self.block_start = self.open()
                types = [self.lower(each) for each in case.children_by_field_name("type")]
                if alias is not None:
                    narrowed = self.ref(Stated(types[0], "narrowing")) if len(types) == 1 else value
                    self.bind(self.text(alias), narrowed)
                for body in case.named_children:
                    if body.type == "statement_list":
                        self.lower(body)
                self.close(self.block_start)
        self.close(statement)
        self.block_start = outer
        return NOTHING
