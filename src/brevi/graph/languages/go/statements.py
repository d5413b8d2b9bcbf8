"""Lowering Go's statements, which give locals their scopes and their types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Call, FreeName, Member, Ref
from brevi.graph.languages.go import ops
from brevi.graph.languages.go.expressions import Expressions
from brevi.graph.languages.lowering import handles, has_token, parts

if TYPE_CHECKING:
    from tree_sitter import Node


class Statements(Expressions):
    block_start = 0
    """The mark of the innermost block, in which `:=` may assign to what is already declared."""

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
            return [self.operation(ops.UNPACK, values[0], detail=str(i)) for i in range(count)]
        return values + [NOTHING] * (count - len(values))

    @handles("short_var_declaration", "receive_statement", "range_clause")
    def _short_declaration(self, node: Node) -> Ref:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        names = parts(left) if left else []
        values = self.values(right, 1 if node.type == "range_clause" else len(names))
        if node.type == "range_clause":
            values = [self.operation(ops.KEY, values[0]), self.operation(ops.ITERATE, values[0])]
        if node.type != "short_var_declaration" and not has_token(node, ":="):
            return self.descend(left) if left else NOTHING
        for name_node, value in zip(names, values, strict=False):
            name = self.text(name_node)
            if name not in self.locals or not self.bound_since(self.block_start, name):
                self.bind(name, self.variable(value))
        return NOTHING

    def variable(self, value: Ref) -> Ref:
        """The value of a local. Only a name can give it a declared function."""
        may_be_function = type(self.nodes[value]) in (FreeName, Member)
        return self.operation(ops.VARIABLE, value) if may_be_function else value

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
                    narrowed = (
                        self.ref(Annotated(types[0], "narrowing")) if len(types) == 1 else value
                    )
                    self.bind(self.text(alias), narrowed)
                for body in case.named_children:
                    if body.type == "statement_list":
                        self.lower(body)
                self.close(self.block_start)
        self.close(statement)
        self.block_start = outer
        return NOTHING
