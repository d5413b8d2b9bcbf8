"""Lowering Python's assignments, imports and control flow."""

from __future__ import annotations

from abc import ABC
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import (
    NOTHING,
    NULL_TYPE,
    ClassOf,
    Declared,
    Import,
    Member,
    Name,
    Named,
    Narrowed,
    Ref,
    Stated,
    This,
)
from brevi.graph.facts import Kind, Use
from brevi.graph.languages.flow import Flow, Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.python.dialect import DIALECT
from brevi.graph.languages.python.expressions import Expressions
from brevi.graph.languages.python.names import ALL, PLUGINS

if TYPE_CHECKING:
    from tree_sitter import Node

_SEQUENCES: Final = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})


class Statements(Expressions, ABC):
    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.returns: list[Ref] = []
        self.yields: list[Ref] = []
        self.variables: dict[tuple[int, str], int] = {}
        """The symbol of each variable of the module and each field of a class."""
        self.outer_names: dict[tuple[int, str], Scope] = {}
        """Where each name that a scope declares `global` or `nonlocal` lives."""
        self.conditional = 0
        self.loop_exits: list[Flow] | None = None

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
        elif self._is_null(value):
            # What a later turn of a loop or a closure assigns is in the binding, not in the flow.
            value = self.ref(Name(name, self.scope.id))
        self.remember(name, value)

    def _is_null(self, value: Ref) -> bool:
        return value == self.builtin(NULL_TYPE)

    def _assign_attribute(self, target: Node, value: Ref, stated: Ref) -> None:
        children = target.named_children
        receiver, name_node = self.receiver(children[0]), children[-1]
        self.read(name_node, self.ref(Member(receiver, self.text(name_node))))
        holder = self.nodes[receiver]
        if type(holder) is ClassOf:
            holder = self.nodes[holder.value]
        if type(holder) is This:
            self._variable(holder.declaration, name_node, value, stated)
        key = self.text(target)
        if value and key.replace(".", "").isidentifier() and not self._is_null(value):
            declared = self.ref(Member(receiver, self.text(name_node)))
            self.remember(key, self.operation("store", value, declared))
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
        stated = NOTHING
        if annotation is None or self.last_name(annotation) in ("Final", "ClassVar"):
            value = self.lower(right)
        elif self.last_name(annotation) == "TypeAlias":
            value = self.ref(ClassOf(self.annotation(right)))
        else:
            value, stated = self.lower(right), self.ref(Stated(self.annotation(annotation)))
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
        elif name == "pytest_plugins":
            modules = [self.string_text(item) for item in (right, *right.named_children)]
            self.exports[PLUGINS] = self.either(
                [self.ref(Import(each)) for each in modules if each]
            )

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
            self.outer_names[self.scope.id, name] = outer or self.scope.parent or self.top
        return NOTHING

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

    # Control flow

    def _arm(self, start: Flow, node: Node | None) -> list[Flow]:
        self.conditional += 1
        ends = self.branch(start, node)
        self.conditional -= 1
        return ends

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        ends: list[Flow] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                self.join(ends + self._arm(self.flow, clause))
                return NOTHING
            _, holds, fails = self.test(clause.child_by_field_name("condition"))
            before = self.flow
            ends += self._arm({**before, **holds}, clause.child_by_field_name("consequence"))
            self.flow = {**before, **fails} if fails else before
        self.join([*ends, self.flow])
        return NOTHING

    @handles("for_statement", "while_statement")
    def _loop(self, node: Node) -> Ref:
        if node.type == "for_statement":
            source = self.lower(node.child_by_field_name("right"))
            before = dict(self.flow)
            self.iterate(node, node.child_by_field_name("left"), source)
        else:
            holds = self.test(node.child_by_field_name("condition"))[1]
            before, self.flow = self.flow, {**self.flow, **holds}
        outer, exits = self.loop_exits, [before]
        self.loop_exits = exits
        exits += self._arm(self.flow, node.child_by_field_name("body"))
        self.loop_exits = outer
        self.join(exits)
        if (otherwise := node.child_by_field_name("alternative")) is not None:
            after = self.flow
            self.join([after, *self._arm(dict(after), otherwise)])
        return NOTHING

    @handles("break_statement", "continue_statement")
    def _jump(self, node: Node) -> Ref:
        if self.loop_exits is not None:
            self.loop_exits.append(dict(self.flow))
        self.reachable = False
        return NOTHING

    @handles("return_statement")
    def _return(self, node: Node) -> Ref:
        self.returns += [self.lower(value) for value in parts(node)]
        self.reachable = False
        return NOTHING

    @handles("raise_statement")
    def _raise(self, node: Node) -> Ref:
        self.descend(node)
        self.reachable = False
        return NOTHING

    @handles("yield")
    def _yield(self, node: Node) -> Ref:
        value = self.either([self.lower(part) for part in parts(node)])
        delegates = len(node.children) > 1 and node.children[1].type == "from"
        self.yields.append(self.operation("iterate", value) if delegates else value)
        return NOTHING

    @handles("assert_statement")
    def _assert(self, node: Node) -> Ref:
        condition, *message = parts(node) or [None]
        holds = self.test(condition)[1]
        for part in message:
            self.lower(part)
        self.flow.update(holds)
        return NOTHING

    @handles("with_item")
    def _with(self, node: Node) -> Ref:
        for item in parts(node):
            self._enter(item)
        return NOTHING

    def _enter(self, item: Node) -> None:
        if item.type == "as_pattern":
            manager = self.lower(item.named_children[0])
            self.assign(item.named_children[-1], self.operation("enter", manager))
        elif item.type in ("parenthesized_expression", "tuple"):
            for inner in parts(item):
                self._enter(inner)
        else:
            self.lower(item)

    @handles("try_statement")
    def _try(self, node: Node) -> Ref:
        body, *clauses = parts(node)
        before = self.flow
        ends = self._arm(dict(before), body)
        attempted = self.flow
        handled: list[Flow] = []
        for clause in clauses:
            if clause.type == "else_clause":
                ends = self._arm(dict(attempted), clause)
            elif clause.type != "finally_clause":
                self.join([before, attempted])
                handled += self._arm(self.flow, clause)
        self.join(ends + handled)
        if clauses and clauses[-1].type == "finally_clause":
            reachable = self.reachable
            self.lower(clauses[-1])
            self.reachable = reachable
        return NOTHING

    @handles("except_clause")
    def _except(self, node: Node) -> Ref:
        for part in node.named_children:
            if part.type == "as_pattern":
                caught = self.operation("instance", self.lower(part.named_children[0]))
                self.assign(part.named_children[-1], self.ref(Stated(caught)))
            else:
                self.lower(part)
        return NOTHING

    @handles("match_statement")
    def _match(self, node: Node) -> Ref:
        *subjects, body = parts(node)
        values = [self.lower(subject) for subject in subjects]
        value = values[0] if len(values) == 1 else NOTHING
        before = self.flow
        ends = [before]
        for case in parts(body):
            self.flow = dict(before)
            for part in parts(case):
                if part.type == "block":
                    ends += self._arm(self.flow, part)
                elif part.type == "if_clause":
                    self.flow.update(self.test(next(iter(parts(part)), None))[1])
                elif (matched := self._pattern(part, value)) != value and value:
                    self.remember(self.text(subjects[0]), matched)
        self.join(ends)
        return NOTHING

    def _pattern(self, node: Node, value: Ref) -> Ref:
        """Bind what a `case` pattern captures, and return the value as the pattern narrows it."""
        inner = parts(node)
        match node.type:
            case "case_pattern" if len(inner) == 1:
                return self._pattern(inner[0], value)
            case "dotted_name" | "splat_pattern" if len(inner) == 1:
                self.assign(inner[0], value if node.type == "dotted_name" else NOTHING)
            case "as_pattern":
                value = self._pattern(inner[0], value)
                self.assign(inner[-1], value)
            case "union_pattern":
                return self.either([self._pattern(option, value) for option in inner])
            case "class_pattern":
                value = self.ref(Narrowed(value, self.ref(Named(self._reference(inner[0])))))
                for argument in inner[1:]:
                    keyword = parts(argument)[0] if parts(argument) else argument
                    self._pattern(argument, value if keyword.type == "keyword_pattern" else NOTHING)
            case "keyword_pattern":
                self._pattern(inner[-1], self.ref(Member(value, self.text(inner[0]))))
            case "list_pattern" | "tuple_pattern" | "dict_pattern":
                for item in inner:
                    is_sequence = node.type != "dict_pattern"
                    self._pattern(
                        item, self.operation("iterate", value) if is_sequence else NOTHING
                    )
        return value

    def type_from(self, declaration: int, values: Ref) -> Ref:
        field = self.declarations[declaration]
        if field.kind == Kind.FIELD and self.declarations[field.owner].bases:
            return self.operation(
                "field", self.ref(Declared(field.owner)), values, detail=field.name
            )
        return values
