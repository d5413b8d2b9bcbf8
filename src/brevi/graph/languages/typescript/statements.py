"""Lowering the variables, assignments and control flow of TypeScript and JavaScript."""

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
    Ref,
    Stated,
    This,
)
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.flow import Flow, Scope
from brevi.graph.languages.lowering import handles, parts
from brevi.graph.languages.typescript.classes import Classes
from brevi.graph.languages.typescript.expressions import bare
from brevi.graph.languages.typescript.names import STATIC, TYPE, WHOLE

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPORTS: Final = ("exports", "module.exports")


class Statements(Classes, ABC):
    # Variables

    @handles("lexical_declaration", "variable_declaration")
    def _variables(self, node: Node) -> Ref:
        keyword = node.children[0].type
        statement, scope = self.statement, self.scope
        if statement is None or statement.end_byte != node.end_byte:
            self.statement = node if node.named_child_count == 1 else None
        while keyword == "var" and scope.kind == Kind.LAMBDA and scope.parent:
            scope = scope.parent
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                self._variable(declarator, scope, constant=keyword == "const")
        self.statement = statement
        return NOTHING

    def _variable(self, node: Node, scope: Scope, *, constant: bool) -> None:
        field = node.child_by_field_name
        pattern, type_node, value_node = node.named_children[0], field("type"), field("value")
        is_name = pattern.type == "identifier"
        if is_name and value_node:
            ref = self.definition(Kind.FUNCTION, pattern, node, value_node, NOTHING)
            if ref:
                self.state_type(ref, self.lower(type_node))
                self.bind(self.text(pattern), ref, scope)
                if self.declarations[self._index(ref)].kind == Kind.CLASS:
                    self.bind(self.text(pattern) + TYPE, ref, scope)
                return
        is_symbol = scope is self.module_scope and not self._is_require(value_node)
        index = self.named(Kind.VARIABLE, pattern, node, value_node) if is_symbol and is_name else 0
        place = self.enter(index) if index else (self.owner, self.caller, self.prefix)
        if not index and is_name and value_node and value_node.type == "object":
            self.prefix += self.text(pattern) + "."
        stated = self.ref(Stated(self.lower(type_node))) if type_node else NOTHING
        value = self.lower(value_node)
        self.leave(place)
        self.expect(value, stated)
        for name_node, part in self.leaves(pattern, stated or value):
            name = self.text(name_node)
            if is_symbol:
                variable = index or self.named(Kind.VARIABLE, name_node, node, value_node)
                self._module_variable(variable, part, value if is_name else part, constant=constant)
                continue
            self.bind(name, part, scope)
            if stated or constant:
                scope.stated[name] = part
            elif part and part != self.builtin(NULL_TYPE):
                self.remember(name, part)
        if is_name and value and type_node and type_node.named_children[-1].type == "union_type":
            self.remember(self.text(pattern), self.operation("assign", stated, value))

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

    def _index(self, ref: Ref) -> int:
        """The declaration that an expression names, or 0."""
        node = self.nodes[ref]
        return node.declaration if type(node) is Declared else 0

    # Assignments

    @handles("assignment_expression", "augmented_assignment_expression")
    def _assignment(self, node: Node) -> Ref:
        target, right = bare(node.named_children[0]), node.named_children[-1]
        if node.type != "assignment_expression" and node.children[1].type not in ("??=", "||="):
            return self.descend(node)
        if target.type == "member_expression":
            return self._assign_member(node, target, right)
        if target.type == "subscript_expression":
            element, value = self.lower(target), self.lower(right)
            self.expect(value, element)
            return value
        value = self.lower(right)
        for name_node, part in self.leaves(target, value):
            self.assign(name_node, part)
        return value

    def assign(self, target: Node, value: Ref) -> None:
        if "identifier" not in target.type:
            self.lower(target)
            return
        name = self.text(target)
        scope = self.binder(name, self.scope)
        self.forget(name)
        if scope is None:
            return
        index = self._index(scope.names[name][0])
        if scope is self.module_scope and index and self.declarations[index].kind == Kind.VARIABLE:
            stated = self.declarations[index].type
            if index in self.assigned:
                self.assigned[index].append(value)
        else:
            stated = scope.stated.get(name, NOTHING)
            if not stated and type(self.nodes[scope.names[name][0]]) is Stated:
                stated = scope.names[name][0]
            elif not stated:
                scope.names[name] = [*filter(None, scope.names[name]), value]
        self.expect(value, stated)
        if value and value != self.builtin(NULL_TYPE):
            self.remember(name, self.operation("assign", stated, value) if stated else value)

    def _assign_member(self, node: Node, target: Node, right: Node) -> Ref:
        holder, name_node = target.named_children[0], target.named_children[-1]
        name, path = self.text(name_node), self.text(holder)
        if f"{path}.{name}" == "module.exports" or path in _EXPORTS:
            return self._export(node, name_node, right, WHOLE if path == "module" else name)
        receiver = self.receiver(holder)
        member = self.read(name_node, self.ref(Member(receiver, name)))
        owner, key = self._expandable(holder, receiver, name)
        members = self.declarations[owner].members if owner else None
        if members is not None and key not in members:
            value = self._new_member(owner, key, node, name_node, right)
        else:
            value = self.lower(right)
            field = self._index(members[key]) if members is not None else 0
            if field in self.assigned:
                self.assigned[field].append(value)
            elif name == "prototype" and members is not None and field:
                self.declarations[field].bases += (value,)
        self.expect(value, member)
        self.forget(self.text(target))
        return value

    def _expandable(self, holder: Node, receiver: Ref, name: str) -> tuple[int, str]:
        """The declaration that an assignment to a member adds that member to, and its key."""
        node = self.nodes[receiver]
        is_static = type(node) is ClassOf
        if type(node) is ClassOf:
            node = self.nodes[node.value]
        if type(node) is This:
            key = STATIC + name if is_static else name
            members = self.declarations[node.declaration].members or {}
            return (node.declaration, key) if self.is_script or key in members else (0, "")
        if holder.type == "this":
            return self._index(receiver) if self.is_script else 0, name
        first, _, rest = self.text(holder).partition(".")
        scope = self.binder(first, self.scope) if rest in ("", "prototype") else None
        index = self._index(scope.names[first][0]) if scope else 0
        if self.declarations[index].kind == Kind.VARIABLE:
            given = self.assigned.get(index) or [self.declarations[index].value]
            index = self._index(given[0]) if self.is_script else 0
        declaration = self.declarations[index]
        if not index or (not self.is_script and (rest or declaration.kind != Kind.FUNCTION)):
            return 0, ""
        if declaration.kind == Kind.CLASS:
            return index, name if rest else STATIC + name
        if declaration.kind == Kind.FUNCTION and "prototype" in (rest, name):
            prototype = self.prototype(index)
            return (prototype if rest else index), name
        declaration.members = declaration.members or {}
        return index, name

    def _new_member(self, owner: int, key: str, node: Node, name_node: Node, right: Node) -> Ref:
        holder = self.declarations[owner]
        assert holder.members is not None
        place = (self.owner, self.caller, self.prefix)
        named = holder if holder.qualified else self.declarations[holder.owner]
        self.owner, self.prefix = owner, named.qualified + "." if named.qualified else ""
        this = self.ref(This(owner)) if holder.kind == Kind.CLASS else self.declared(owner)
        value = holder.members[key] = self.definition(Kind.METHOD, name_node, node, right, this)
        if not value:
            field = self.named(Kind.FIELD, name_node, node, right)
            holder.members[key] = self.declared(field)
            self.leave(place)
            value = self.lower(right)
            self.assigned.setdefault(field, []).append(value)
        self.leave(place)
        return value

    def _export(self, node: Node, name_node: Node, right: Node, key: str) -> Ref:
        """A CommonJS export."""
        inner = bare(right)
        if key == WHOLE and (own_name := inner.child_by_field_name("name")):
            name_node = own_name
        this = self.declared(0)
        value = self.definition(Kind.FUNCTION, name_node, node, right, this) or self.lower(right)
        if value != self.builtin(NULL_TYPE):
            self.exports[key] = self.exports[key + TYPE] = value
        return value

    def exports_object(self) -> Ref:
        """`exports` or `module.exports` as a value: the file's own module."""
        return self.ref(Import("./" + self.path.rpartition("/")[2], WHOLE))

    # Control flow

    def _close_block(self, scope: Scope) -> None:
        if self.flow:
            for name in self.scope.names:
                self.forget(name)
        self.scope = scope

    @handles("statement_block")
    def _block(self, node: Node) -> Ref:
        scope = self.scope
        self.open(Kind.LAMBDA)
        self.descend(node)
        self._close_block(scope)
        return NOTHING

    @handles("expression_statement")
    def _expression_statement(self, node: Node) -> Ref:
        for child in node.named_children:
            start = child.start_byte
            if child.type == "call_expression" and self.source.startswith(
                (b"assert", b"invariant"), start
            ):
                self.flow.update(self._assertion(child))
            else:
                self.lower(child)
        return NOTHING

    def _assertion(self, call: Node) -> Flow:
        """What `assert(test)` or `assertShape(value)` shows, judging by its name."""
        arguments = parts(call.named_children[-1])
        if arguments and arguments[0].type == "binary_expression":
            sites = len(self.sites)
            shown = self.test(arguments[0])[1] if "=>" not in self.text(arguments[0]) else {}
            del self.sites[sites:]
            self.lower(call)
            return shown
        return self.guard(call)[1]

    @handles("if_statement")
    def _if(self, node: Node) -> Ref:
        _, holds, fails = self.test(node.child_by_field_name("condition"))
        before = self.flow
        ends = self.branch({**before, **holds}, node.child_by_field_name("consequence"))
        self.join(ends + self.branch({**before, **fails}, node.child_by_field_name("alternative")))
        return NOTHING

    @handles("for_statement", "for_in_statement", "while_statement", "do_statement")
    def _loop(self, node: Node) -> Ref:
        field = node.child_by_field_name
        scope = self.scope
        self.open(Kind.LAMBDA)
        if (target := field("left")) is not None:
            item = self.operation("iterate", self.lower(field("right")))
            if (field("operator") or node).type == "in":
                item = self.builtin("String")
            elif node.children[1].type == "await":
                item = self.operation("await", item)
            for name_node, part in self.leaves(target, item):
                if field("kind") is None:
                    self.assign(name_node, part)
                else:
                    self.bind(self.text(name_node), part)
        self.lower(field("initializer"))
        holds = self.test(field("condition"))[1] if node.type != "do_statement" else {}
        before = self.flow
        self.branch({**before, **holds}, field("body"))
        self.lower(field("condition" if node.type == "do_statement" else "increment"))
        self.join([before, self.flow])
        self._close_block(scope)
        return NOTHING

    @handles("switch_statement")
    def _switch(self, node: Node) -> Ref:
        subject = bare(node.named_children[0])
        value = self.lower(subject)
        scope, before = self.scope, self.flow
        self.open(Kind.LAMBDA)
        ends, falling = [before], []
        for case in parts(node.named_children[-1]):
            self.flow = dict(before)
            label = self.lower(case.child_by_field_name("value"))
            self.join([*falling, {**before, **self.discriminant(subject, value, label)[1]}])
            for statement in case.children_by_field_name("body"):
                self.lower(statement)
            falling = [self.flow] if self.reachable else []
            ends.append(self.flow)
        self.join(ends)
        self._close_block(scope)
        return NOTHING

    @handles("try_statement")
    def _try(self, node: Node) -> Ref:
        before = self.flow
        ends = self.branch(dict(before), node.child_by_field_name("body"))
        if (handler := node.child_by_field_name("handler")) is not None:
            ends += self.branch(dict(before), handler)
        self.join(ends)
        reachable = self.reachable
        self.lower(node.child_by_field_name("finalizer"))
        self.reachable = reachable
        return NOTHING

    @handles("catch_clause")
    def _catch(self, node: Node) -> Ref:
        scope = self.scope
        self.open(Kind.LAMBDA)
        if (parameter := node.child_by_field_name("parameter")) is not None:
            for name_node, _ in self.leaves(parameter, NOTHING):
                self.bind(self.text(name_node), NOTHING)
        self.lower(node.child_by_field_name("body"))
        self._close_block(scope)
        return NOTHING

    @handles("throw_statement", "break_statement", "continue_statement")
    def _jump(self, node: Node) -> Ref:
        self.descend(node)
        self.reachable = False
        return NOTHING
