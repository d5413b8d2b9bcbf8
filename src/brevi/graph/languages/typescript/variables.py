"""Lowering the variables of TypeScript and JavaScript."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    Annotated,
    Ref,
)
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.typescript.classes import Classes
from brevi.graph.languages.typescript.expressions import uncast
from brevi.graph.languages.typescript.names import TYPE

if TYPE_CHECKING:
    from tree_sitter import Node


class Variables(Classes, ABC):
    @handles("lexical_declaration", "variable_declaration")
    def _variables(self, node: Node) -> Ref:
        keyword = node.children[0].type
        statement, scope = self.statement, self.scope_for(keyword)
        if statement is None or statement.end_byte != node.end_byte:
            self.statement = node if node.named_child_count == 1 else None
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                self._variable(declarator, scope, constant=keyword == "const")
        self.statement = statement
        return NOTHING

    def scope_for(self, keyword: str) -> Scope:
        """Where a variable is bound: a `var` belongs to its function, not to its block."""
        scope = self.scope
        while keyword == "var" and scope.kind == Kind.LAMBDA and scope.parent:
            scope = scope.parent
        return scope

    def _variable(self, node: Node, scope: Scope, *, constant: bool) -> None:
        field = node.child_by_field_name
        pattern, type_node, value_node = node.named_children[0], field("type"), field("value")
        name = self.text(pattern) if pattern.type == "identifier" else ""
        commented = self.commented_type((self.statement or node).start_byte)
        if (
            name
            and value_node
            and (ref := self.definition(Kind.FUNCTION, pattern, node, value_node, NOTHING))
        ):
            self.state_type(ref, self.lower(type_node) or commented)
            self.bind(name, ref, scope)
            if self.declarations[self.index_of(ref)].kind == Kind.CLASS:
                self.bind(name + TYPE, ref, scope)
            return
        is_symbol = scope is self.module_scope and not self._is_require(value_node)
        index = self.named(Kind.VARIABLE, pattern, node, value_node) if is_symbol and name else 0
        place = self.enter(index) if index else (self.owner, self.caller, self.prefix)
        if name and not index and value_node and value_node.type == "object":
            self.prefix += name + "."
        stated = self.ref(Annotated(self.lower(type_node))) if type_node else commented
        inner, casts = uncast(value_node) if index and value_node else (value_node, [])
        held = self.lower(inner)
        value = self.cast(held, casts)
        self.leave(place)
        self.expect(value, stated)
        for name_node, part in self.leaves(pattern, stated or value):
            if index:
                self._module_variable(index, part, held if constant else value, constant=constant)
            elif is_symbol:
                variable = self.named(Kind.VARIABLE, name_node, node, value_node)
                self._module_variable(variable, part, part, constant=constant)
            else:
                self._local(
                    name or self.text(name_node), part, scope, fixed=constant or bool(stated)
                )
        if constant and name and value_node:
            self.alias(name, value_node)
        is_union = type_node is not None and type_node.named_children[-1].type == "union_type"
        if name and is_union and self._tells_type(value):
            self.remember(name, self.operation("assign", stated, value))

    def _local(self, name: str, value: Ref, scope: Scope, *, fixed: bool) -> None:
        self.bind(name, value, scope)
        if fixed:
            scope.stated[name] = value
        elif self._tells_type(value):
            self.remember(name, value)

    def _tells_type(self, value: Ref) -> bool:
        """A variable that is set to null is there to be filled, perhaps by a loop or a callback."""
        return bool(value) and value != self.builtin(NULL_TYPE)

    def _module_variable(self, index: int, type_: Ref, value: Ref, *, constant: bool) -> None:
        variable = self.declarations[index]
        if constant:
            variable.value = value
            variable.flags |= Flag.FINAL
        if constant or type_ != value:
            variable.type = type_
        else:
            self.assigned[index] = [value] if value else []
        self.bind(variable.name, self.declared(index), self.module_scope)

    def _is_require(self, node: Node | None) -> bool:
        return node is not None and self.source.startswith(b"require(", node.start_byte)

    def assign(self, target: Node, value: Ref) -> None:
        if "identifier" not in target.type:
            self.lower(target)
            return
        name = self.text(target)
        scope = self.binder(name, self.scope)
        self.forget(name)
        if scope is None:
            return
        index = self.index_of(scope.names[name][0])
        if scope is self.module_scope and index and self.declarations[index].kind == Kind.VARIABLE:
            stated = self.declarations[index].type
            if index in self.assigned:
                self.assigned[index].append(value)
        else:
            stated = scope.stated.get(name, NOTHING)
            if not stated and type(self.nodes[scope.names[name][0]]) is Annotated:
                stated = scope.names[name][0]
            elif not stated:
                scope.names[name] = [*filter(None, scope.names[name]), value]
        self.expect(value, stated)
        if self._tells_type(value):
            self.remember(name, self.operation("assign", stated, value) if stated else value)
