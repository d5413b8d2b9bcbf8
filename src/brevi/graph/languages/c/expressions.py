"""Lowering C's expressions. A pointer or an array has the value of what it holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Annotated, Call, FreeName, Member, Ref
from brevi.graph.facts import Use
from brevi.graph.languages.c import names
from brevi.graph.languages.c.branches import Branch
from brevi.graph.languages.c.directives import Directives
from brevi.graph.languages.lowering import handles, parts

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect


class Expressions(Directives):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect, cplusplus=False)
        self.alternatives: dict[str, list[tuple[Branch, int]]] = {}
        """The functions that are defined in dormant branches."""

    def name(self, text: str, position: int, *, is_called: bool = False) -> Ref:
        local = self.locals.get(text)
        if local is not None:
            return local
        if text in self.macros and (macro := self.own_macro(text, position)):
            return macro
        if text in self.alternatives:
            here = self.branch_at(position)
            for branch, index in reversed(self.alternatives[text]):
                if here.implies(branch):
                    return self.declared(index)
        return self.loose_name(text, is_called=is_called)

    def loose_name(self, name: str, *, is_called: bool) -> Ref:
        return self.ref(FreeName(name, 0, self.builtin(names.CALLED) if is_called else NOTHING))

    @handles("identifier")
    def _identifier(self, node: Node) -> Ref:
        text = self.text(node)
        local = self.locals.get(text)
        if local is not None:
            return local
        ref = self.name(text, node.start_byte)
        self.site(Use.READ, ref, node)
        return ref

    @handles("string_literal", "char_literal", "number_literal", "comment", "offsetof_expression")
    def _literal(self, node: Node) -> Ref:
        return NOTHING

    @handles("field_expression")
    def _field(self, node: Node) -> Ref:
        inner = node.named_children
        return self.ref(Member(self.lower(inner[0]), self.text(inner[-1])))

    @handles("subscript_expression", "assignment_expression", "binary_expression")
    def _first(self, node: Node) -> Ref:
        first = NOTHING
        for part in node.named_children:
            value = self.lower(part)
            first = first or value
        return first if node.type != "binary_expression" else self._operand(first)

    def _operand(self, value: Ref) -> Ref:
        """Arithmetic on a pointer keeps its type, but what it gives has no name."""
        return value if type(self.nodes[value]) is not FreeName else self.ref(Annotated(value))

    @handles(
        "parenthesized_expression", "pointer_expression", "update_expression", "comma_expression"
    )
    def _last(self, node: Node) -> Ref:
        last = NOTHING
        for part in node.named_children:
            last = self.lower(part) or last
        return last

    @handles("conditional_expression")
    def _conditional(self, node: Node) -> Ref:
        values = [self.lower(part) for part in parts(node)]
        return next(filter(None, values[1:]), NOTHING)

    @handles("cast_expression", "compound_literal_expression")
    def _cast(self, node: Node) -> Ref:
        type_ = self.lower(node.child_by_field_name("type"))
        self.lower(node.child_by_field_name("value"))
        if node.type == "compound_literal_expression":
            self.site(Use.LITERAL, type_, node)
        return self.ref(Annotated(type_, "cast"))

    @handles("call_expression")
    def _call(self, node: Node) -> Ref:
        function, arguments = node.named_children[0], node.named_children[-1]
        bare, is_element = function, False
        while bare.type in ("parenthesized_expression", "pointer_expression") and parts(bare):
            bare = parts(bare)[-1]
        name_node = bare
        while name_node.type == "subscript_expression":
            name_node, is_element = name_node.named_children[0], True
        if name_node.type == "field_expression":
            name_node = name_node.named_children[-1]
        name = self.text(name_node) if name_node.type.endswith("identifier") else ""
        if bare.type != "identifier" or name in self.locals:
            callee = self.lower(function)
        elif function.type == "identifier":
            callee = self.name(name, bare.start_byte, is_called=True)
        else:
            callee = self.loose_name(names.unexpanded(name), is_called=True)
        if type(self.nodes[callee]) is Annotated or not callee:
            callee = self.operation("pointee", callee)
        self.descend(arguments)
        ref = self.ref(Call(callee))
        if name and (callee or not is_element):
            self.site(Use.CALL, ref, name_node, name)
        return ref
