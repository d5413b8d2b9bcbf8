"""Lowers Java's conditions and patterns.

A pattern's variable is in scope only where the pattern has certainly matched. So a condition gives
two sets of variables, and the statement around it binds each set in the right branch:

    !(shape instanceof Circle c)      if true: {}      if false: {"c": Circle}
"""

from __future__ import annotations

from typing import TypeAlias

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, Annotated, NamedType, Ref
from brevi.graph.languages.java import ops
from brevi.graph.languages.java.types import Types
from brevi.graph.languages.lowering import first_part, handles, parts

Variables: TypeAlias = dict[str, Ref]


class Patterns:
    def __init__(self, types: Types) -> None:
        self.file, self.types = types.file, types

    def bind(self, variables: Variables) -> None:
        for name, value in variables.items():
            self.file.bind(name, value)

    def lower_with(self, variables: Variables, node: Node | None) -> Ref:
        mark = self.file.open()
        self.bind(variables)
        value = self.file.lower(node)
        self.file.close(mark)
        return value

    def test(self, node: Node | None) -> tuple[Variables, Variables]:
        """Lower a condition. Gives the variables that it declares if true, and those if false."""
        file = self.file
        if node is None:
            return {}, {}
        if file.depth >= file.ceiling:
            return file.deeper(self.test, node, self.test(None))
        file.depth += 1
        result = self._test(node)
        file.depth -= 1
        return result

    def _test(self, node: Node) -> tuple[Variables, Variables]:
        file, kind, field = self.file, node.type, node.child_by_field_name
        if kind == "parenthesized_expression":
            return self.test(first_part(node))
        if kind == "instanceof_expression":
            file.lower(field("left"))
            if (name := field("name")) is not None:
                return self._variable(name, file.lower(field("right"))), {}
            file.lower(field("right"))
            return self._record(field("pattern")), {}
        operator = (field("operator") or node).type
        if operator == "!":
            if_true, if_false = self.test(field("operand"))
            return if_false, if_true
        if operator not in ("&&", "||"):
            file.lower(node)
            return {}, {}
        if_true, if_false = self.test(field("left"))
        mark = file.open()
        self.bind(if_true if operator == "&&" else if_false)
        right = self.test(field("right"))
        file.close(mark)
        return (if_true | right[0], {}) if operator == "&&" else ({}, if_false | right[1])

    @handles("guard")
    def _guard(self, node: Node) -> None:
        self.bind(self.test(node.named_children[-1])[0])

    @handles("type_pattern", "record_pattern")
    def _case_pattern(self, node: Node) -> None:
        self.bind(self._pattern(node, NOTHING))

    def _pattern(self, node: Node, matched: Ref) -> Variables:
        """`matched` is the type of the value being tested, which `var` stands for."""
        if node.type == "record_pattern":
            return self._record(node)
        inner = parts(node)
        if len(inner) < 2:
            return {}
        is_inferred = self.file.text(inner[-2]) == "var"
        return self._variable(inner[-1], matched if is_inferred else self.file.lower(inner[-2]))

    def _record(self, node: Node | None) -> Variables:
        found: Variables = {}
        if node is not None:
            file, name, body = self.file, node.named_children[0], node.named_children[-1]
            record = file.lower(name) if name.type == "generic_type" else NOTHING
            record = record or file.ref(NamedType(self.types.class_name(name)))
            for position, component in enumerate(parts(body)):
                matched = file.operation(ops.COMPONENT, record, detail=str(position))
                found |= self._pattern(component, matched)
        return found

    def _variable(self, name: Node, type_: Ref) -> Variables:
        return {self.file.local_name(name): self.file.ref(Annotated(type_, "narrowing"))}
