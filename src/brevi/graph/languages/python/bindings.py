"""Lowering Python's assignments and imports."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    Annotated,
    Call,
    ClassOf,
    Declared,
    Import,
    Member,
    Name,
    Ref,
    This,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.languages.python.expressions import Expressions
from brevi.graph.languages.python.names import ALL, MAY_BE_DESCRIPTOR

if TYPE_CHECKING:
    from tree_sitter import Node

_SEQUENCES: Final = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})


class Bindings(Expressions, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.variables: dict[tuple[int, str], int] = {}
        """The symbol of each variable of the module and each field of a class."""
        self.outer_names: dict[tuple[int, str], Scope] = {}
        """Where each name that a scope declares `global` or `nonlocal` lives."""
        self.has_type_comments = b"# type:" in source
        self.conditional = 0
        """How many branches enclose what is being read."""

    def outlives_branch(self, key: str) -> bool:
        return key in self.scope.names and self.scope.kind != Kind.CLASS

    # Binding

    def define(self, name: str, value: Ref) -> None:
        """Bind a name to a function, a class or an import, in place of what it was."""
        scope = self.outer_names.get((self.scope.id, name), self.scope)
        if self.conditional or scope is not self.scope or scope.kind == Kind.FUNCTION:
            scope.names.setdefault(name, []).append(value)
        else:
            scope.names[name] = [value]
        self.remember(name, value)

    def assign(self, target: Node, value: Ref, stated: Ref = NOTHING) -> None:
        kind = target.type
        if kind == "identifier":
            self._assign_name(target, value, stated)
        elif kind == "attribute":
            self._assign_attribute(target, value, stated)
        elif kind in _SEQUENCES:
            items = parts(target)
            starred = next((i for i, item in enumerate(items) if "splat" in item.type), len(items))
            for index, item in enumerate(items):
                if index == starred:
                    rest = self.builtin("list", self.operation("iterate", value))
                    self.assign(item.named_children[-1] if item.named_children else item, rest)
                else:
                    position = index if index < starred else index - len(items)
                    self.assign(item, self.operation("unpack", value, detail=str(position)))
        elif kind in ("as_pattern_target", "parenthesized_expression"):
            for inner in parts(target):
                self.assign(inner, value)
        else:
            self.descend(target)

    def _assign_name(self, target: Node, value: Ref, stated: Ref) -> None:
        name = self.text(target)
        scope = self.outer_names.get((self.scope.id, name), self.scope)
        bindings = scope.names.setdefault(name, [])
        if scope.kind == Kind.MODULE or scope.kind == Kind.CLASS:
            owner = self.klass if scope.kind == Kind.CLASS else 0
            index = self._variable(owner, target, value, stated)
            if owner and (stated or type(self.nodes[value]) is Call):
                self.declarations[index].flags |= MAY_BE_DESCRIPTOR
            if self.declared(index) not in bindings:
                bindings.append(self.declared(index))
            stated = self.declarations[index].type
        else:
            bindings.append(value)
            stated = (
                scope.stated.setdefault(name, stated) if stated else scope.stated.get(name, NOTHING)
            )
        if stated:
            self.expect(value, stated)
            value = self.operation("assign", stated, value) if value else stated
        elif value == self.null:
            # What a later turn of a loop or a closure assigns is in the binding, not in the flow.
            value = self.ref(Name(name, scope.id))
        self.remember(name, value)

    def _assign_attribute(self, target: Node, value: Ref, stated: Ref) -> None:
        children = target.named_children
        receiver, name_node = self.receiver(children[0]), children[-1]
        name = self.mangled(self.text(name_node))
        attribute = self.read(name_node, self.ref(Member(receiver, name)))
        holder = self.nodes[receiver]
        if type(holder) is ClassOf:
            holder = self.nodes[holder.value]
        if type(holder) is This:
            self._variable(holder.declaration, name_node, value, stated)
        key = self.text(target)
        if value and key.replace(".", "").isidentifier() and value != self.null:
            self.remember(key, self.operation("store", value, attribute))
        else:
            self.forget(key)

    def _variable(self, owner: int, name_node: Node, value: Ref, stated: Ref) -> int:
        """Add a value to a variable of the module or a field of a class."""
        key = (owner, self.text(name_node))
        index = self.variables.get(key)
        if index is None:
            place = self.enter(owner)
            self.prefix = self.prefix if owner else ""
            start = name_node.start_byte
            end = self.source.find(b"\n", start)
            index = self.symbol(Kind.FIELD if owner else Kind.VARIABLE, name_node, name_node)
            self.declarations[index].signature = self.heading(
                start, end if end >= 0 else len(self.source)
            )
            self.variables[key] = index
            self.leave(place)
        if stated and not self.declarations[index].type:
            self.declarations[index].type = stated
        self.assigned.setdefault(index, []).append(value)
        return index

    @handles("assignment")
    def _assignment(self, node: Node) -> Ref:
        children = node.named_children
        target, right = children[0], node.child_by_field_name("right")
        annotation = node.child_by_field_name("type") if len(children) > 2 or not right else None
        stated = self.commented_type(node.end_byte) if self.has_type_comments else NOTHING
        if annotation is None or self.last_name(annotation) in ("Final", "ClassVar"):
            value = self.lower(right)
        elif self.last_name(annotation) == "TypeAlias":
            value = self.ref(ClassOf(self.annotation(right)))
        else:
            value, stated = self.lower(right), self.ref(Annotated(self.annotation(annotation)))
        self.assign(target, value, stated)
        if self.scope.kind in (Kind.MODULE, Kind.CLASS):
            self._top_level_assignment(self.text(target), node, right)
        return value

    def _top_level_assignment(self, name: str, node: Node, right: Node | None) -> None:
        index = self.variables.get((self.klass, name))
        if index is not None and self.declarations[index].line == node.start_point[0] + 1:
            self.declarations[index].end_line = node.end_point[0] + 1
        if self.klass or right is None:
            return
        if name == "__all__":
            self._list_exports(right)
        elif index is not None and self.is_watched("declarations", name):
            self.report("declarations", Marker(name, node, index, NOTHING, [self.argument(right)]))

    def _list_exports(self, names: Node) -> None:
        """Record `__all__`, unless part of it is computed."""
        items = parts(names)
        is_literal = names.type in ("list", "tuple", "expression_list") and all(
            item.type == "string" for item in items
        )
        self.exports[ALL] = self.exports.get(ALL, self.builtin("list")) if is_literal else NOTHING
        for item in items if is_literal else ():
            self.exports[ALL + self.string_text(item)] = NOTHING

    @handles("augmented_assignment")
    def _augmented(self, node: Node) -> Ref:
        target, right = node.named_children[0], node.named_children[-1]
        before, operand = self.lower(target), self.lower(right)
        name = self.text(target)
        if name == "__all__":
            self._list_exports(right)
        elif target.type == "identifier" and name in self.flow:
            operator = node.children[1].type.removesuffix("=")
            self.remember(name, self.operation("update", before, operand, detail=operator))
        return NOTHING

    @handles("global_statement", "nonlocal_statement")
    def _global(self, node: Node) -> Ref:
        for name in map(self.text, parts(node)):
            outer = (
                self.top
                if node.type == "global_statement"
                else self.binder(name, self.scope.parent)
            )
            outer = outer or self.scope.parent or self.top
            self.outer_names[self.scope.id, name] = outer
            self.remember(name, self.ref(Name(name, outer.id)))
        return NOTHING

    def type_from(self, declaration: int, values: Ref) -> Ref:
        field = self.declarations[declaration]
        if field.kind == Kind.FIELD and self.declarations[field.owner].bases:
            return self.operation(
                "field", self.ref(Declared(field.owner)), values, detail=field.name
            )
        return values

    # Imports

    @handles("import_statement")
    def _import(self, node: Node) -> Ref:
        for item in parts(node):
            module, alias = self._imported(item)
            self.site(Use.IMPORT, self.ref(Import(module)), item)
            first = module.partition(".")[0]
            self.define(alias or first, self.ref(Import(module if alias else first)))
        return NOTHING

    @handles("import_from_statement")
    def _import_from(self, node: Node) -> Ref:
        source, *items = parts(node)
        module = "".join(self.text(source).replace("\\", "").split())
        for item in items:
            if item.type == "wildcard_import":
                ref = self.ref(Import(module))
                self.wildcards.append(ref)
            else:
                name, alias = self._imported(item)
                ref = self.ref(Import(module, name))
                self.define(alias or name, ref)
            self.site(Use.IMPORT, ref, item)
        return NOTHING

    @handles("future_import_statement", "pass_statement")
    def _nothing(self, node: Node) -> Ref:
        return NOTHING

    def _imported(self, item: Node) -> tuple[str, str]:
        if item.type == "aliased_import":
            return self.text(item.named_children[0]), self.text(item.named_children[-1])
        return self.text(item), ""
