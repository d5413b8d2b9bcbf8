"""Lowers Go's statements, which give local variables their scopes and their types."""

from __future__ import annotations

from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, Call, FreeName, IfFrom, Member, Ref
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.go import ops
from brevi.graph.languages.go.types import last_name
from brevi.graph.languages.lowering import child, handles, has_token, parts
from brevi.graph.uses import Role

_CASES: Final = ("expression_case", "default_case", "communication_case")


class Statements:
    def __init__(self, file: BlockLowering) -> None:
        self.file = file
        self._blocks = [0]
        """The mark of each open block. `:=` reuses a variable of the innermost one."""

    def open_block(self) -> None:
        self._blocks.append(self.file.open())

    def close_block(self) -> None:
        self.file.close(self._blocks.pop())

    @handles("block", "if_statement", "for_statement", "expression_switch_statement", *_CASES)
    def _block(self, node: Node) -> None:
        self.open_block()
        self.file.descend(node)
        self.close_block()

    def assigned_values(self, right: Node | None, count: int) -> list[Ref]:
        """The value that the right side of an assignment gives to each of `count` names."""
        file = self.file
        if right is None:
            return [NOTHING] * count
        values = file.lower_parts(right) if right.type == "expression_list" else [file.lower(right)]
        if len(values) == 1 and count > 1 and type(file.nodes[values[0]]) in (Call, IfFrom):
            return [file.operation(ops.UNPACK, values[0], detail=str(i)) for i in range(count)]
        return [*values, *[NOTHING] * (count - len(values))]

    @handles("short_var_declaration", "receive_statement", "range_clause")
    def _short_declaration(self, node: Node) -> Ref:
        file = self.file
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        names = parts(left)
        values = self.assigned_values(right, 1 if node.type == "range_clause" else len(names))
        if node.type == "range_clause":
            values = [file.operation(ops.KEY, values[0]), file.operation(ops.ITERATE, values[0])]
        if node.type != "short_var_declaration" and not has_token(node, ":="):
            self._write(names)
            return NOTHING
        for name_node, value in zip(names, values, strict=False):
            name = file.local_name(name_node)
            if name not in file.locals or not file.bound_since(self._blocks[-1], name):
                file.bind(name, self.in_variable(value))
        return NOTHING

    @handles("assignment_statement", "inc_statement", "dec_statement")
    def _assignment(self, node: Node) -> None:
        left = node.named_children[0]
        self._write(parts(left) if left.type == "expression_list" else [left])
        self.file.lower(node.child_by_field_name("right"))

    def _write(self, targets: list[Node]) -> None:
        for target in targets:
            self.file.lower(target)
            self.file.recast(Role.WRITE, last_name(target))

    @handles("label_name")
    def _label(self, node: Node) -> None:
        self.file.other(node)

    def in_variable(self, value: Ref) -> Ref:
        """Mark a name that may be a function, since a call of the variable is then indirect."""
        may_be_function = type(self.file.nodes[value]) in (FreeName, Member)
        return self.file.operation(ops.VARIABLE, value) if may_be_function else value

    @handles("type_switch_statement")
    def _type_switch(self, node: Node) -> None:
        file, field = self.file, node.child_by_field_name
        self.open_block()
        file.lower(field("initializer"))
        value = file.lower(field("value"))
        for case in node.named_children:
            if case.type in ("type_case", "default_case"):
                self.open_block()
                types = [file.lower(each) for each in case.children_by_field_name("type")]
                if (alias := field("alias")) is not None:
                    own = file.ref(Annotated(types[0], "narrowing")) if len(types) == 1 else value
                    file.bind(file.local_name(alias), own)
                file.lower(child(case, "statement_list"))
                self.close_block()
        self.close_block()
