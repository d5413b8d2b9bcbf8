"""Lowers variable declarations, and assignments to variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from brevi.graph.expressions import NOTHING, NULL_TYPE, Annotated, Import, Literal, Member, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.flow import Scope
from brevi.graph.languages.lowering import child, handles
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.calls import has_own_require
from brevi.graph.languages.typescript.classes import lower_definition, lower_in, state_type
from brevi.graph.languages.typescript.conditions import alias_test
from brevi.graph.languages.typescript.expressions import apply_casts, lower_target, uncast
from brevi.graph.languages.typescript.jsdoc import commented_type
from brevi.graph.languages.typescript.names import TYPE
from brevi.graph.languages.typescript.patterns import destructure
from brevi.graph.languages.typescript.types import may_be_open
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript


@handles("lexical_declaration", "variable_declaration")
def _variables(ts: TypeScript, node: Node) -> None:
    keyword = node.children[0].type
    statement, scope = ts.statement, ts.scope_for(keyword)
    if statement is None or statement.end_byte != node.end_byte:
        ts.statement = node if node.named_child_count == 1 else None
    for declarator in node.named_children:
        if declarator.type == "variable_declarator":
            _variable(ts, declarator, scope, constant=keyword == "const")
    ts.statement = statement


def _variable(ts: TypeScript, node: Node, scope: Scope, *, constant: bool) -> None:
    field = node.child_by_field_name
    pattern, type_node, value_node = node.named_children[0], field("type"), field("value")
    name = ts.text(pattern) if pattern.type == "identifier" else ""
    commented = commented_type(ts, (ts.statement or node).start_byte)
    if (
        name
        and value_node
        and (ref := lower_definition(ts, Kind.FUNCTION, pattern, node, value_node, NOTHING))
    ):
        state_type(ts, ref, lower_in(ts, ref, type_node) or commented)
        ts.bind(name, ref, scope)
        if ts.declarations[ts.index_of(ref)].kind == Kind.CLASS:
            ts.bind(TYPE.key(name), ref, scope)
        return
    is_required = is_require(ts, value_node)
    is_symbol = scope is ts.module_scope and not is_required
    index = ts.add_symbol(Kind.VARIABLE, pattern, node, value_node) if is_symbol and name else 0
    place = ts.enter(index) if index else (ts.owner, ts.caller, ts.prefix)
    if name and not index and value_node and value_node.type == "object":
        ts.prefix += name + "."
    stated = ts.ref(Annotated(ts.lower(type_node))) if type_node else commented
    inner, casts = uncast(value_node) if index and value_node else (value_node, [])
    held = ts.lower(inner)
    value = apply_casts(ts, held, casts)
    ts.leave(place)
    ts.expect(value, stated)
    if stated and ts.may_flow(value) and may_be_open(ts, type_node):
        stated = ts.ref(replace(ts.nodes[stated], source=value))
    for name_node, part in destructure(ts, pattern, stated or value):
        if index:
            _module_variable(ts, index, part, held if constant else value, constant=constant)
        elif is_symbol:
            variable = ts.add_symbol(Kind.VARIABLE, name_node, node, value_node)
            _module_variable(ts, variable, part, part, constant=constant)
        else:
            _local(ts, name or ts.text(name_node), part, scope, fixed=constant or bool(stated))
            if is_required and _is_import(ts, part):
                _import(ts, name_node, part, scope)
            else:
                ts.other(name_node)
    if constant and name and value_node:
        alias_test(ts, name, value_node)
    is_union = type_node is not None and child(type_node, "union_type") is not None
    if name and is_union and _has_type(ts, value):
        ts.remember(name, ts.operation(ops.ASSIGN, stated, value))


def _widened(ts: TypeScript, value: Ref) -> Ref:
    """A counter that starts at 0 does not stay there, so `items[i]` is not the first item."""
    node = ts.nodes[value]
    return ts.builtin("Number") if type(node) is Literal and node.name == "Number" else value


def _local(ts: TypeScript, name: str, value: Ref, scope: Scope, *, fixed: bool) -> None:
    value = value if fixed else _widened(ts, value)
    ts.bind(name, value, scope)
    if fixed:
        scope.stated[name] = value
    elif _has_type(ts, value):
        ts.remember(name, value)


def _has_type(ts: TypeScript, value: Ref) -> bool:
    """False for null: such a variable is usually filled later, by a loop or a callback."""
    return bool(value) and value != ts.builtin(NULL_TYPE)


def _module_variable(ts: TypeScript, index: int, type_: Ref, value: Ref, *, constant: bool) -> None:
    variable = ts.declarations[index]
    if constant:
        variable.value = value
        variable.flags |= Flag.FINAL
    if constant or type_ != value:
        variable.type = type_
    else:
        ts.assigned[index] = [_widened(ts, value)] if value else []
    earlier = ts.index_of(ts.module_scope.names.get(variable.name, [NOTHING])[-1])
    if ts.declarations[earlier].kind == Kind.NAMESPACE:
        variable.members = ts.declarations[earlier].members
    ts.bind(variable.name, ts.declared(index), ts.module_scope)


def declare_loop_variable(ts: TypeScript, name_node: Node, item: Ref, scope: Scope) -> None:
    """The variable of a loop at the top of a module is a symbol, as it is in Python."""
    index = ts.add_symbol(Kind.VARIABLE, name_node, name_node, None)
    variable = ts.declarations[index]
    variable.type = variable.value = item
    variable.flags |= Flag.FINAL
    ts.bind(ts.text(name_node), ts.declared(index), scope)


def _is_import(ts: TypeScript, value: Ref) -> bool:
    """Whether a value is what `require` gives, or one of that module's exports."""
    node = ts.nodes[value]
    return type(ts.nodes[node.receiver] if type(node) is Member else node) is Import


def _import(ts: TypeScript, name_node: Node, value: Ref, scope: Scope) -> None:
    scope.symbols[ts.text(name_node)] = [value]
    if name_node.type == "identifier":
        ts.mention(Role.IMPORT, value, name_node)
    else:
        ts.recast(Role.IMPORT, name_node)


def is_require(ts: TypeScript, node: Node | None) -> bool:
    """Whether a value is `require("module")` or a member of it, and not the result of a call."""
    if node is None or not ts.source.startswith(b"require(", node.start_byte):
        return False
    while node.type == "member_expression":
        node = node.named_children[0]
    return node.named_children[0].type == "identifier" and not has_own_require(ts)


def assign(ts: TypeScript, target: Node, value: Ref) -> None:
    if "identifier" not in target.type:
        lower_target(ts, target)
        return
    name, value = ts.text(target), _widened(ts, value)
    ts.use_name(Role.WRITE, target, name)
    scope = ts.binder(name, ts.scope)
    ts.forget(name)
    if scope is None:
        return
    index = ts.index_of(scope.names[name][0])
    if scope is ts.module_scope and index and ts.declarations[index].kind == Kind.VARIABLE:
        stated = ts.declarations[index].type
        if index in ts.assigned:
            ts.assigned[index].append(value)
        else:
            ts.store(ts.declared(index), value)
    else:
        stated = scope.stated.get(name, NOTHING)
        if not stated and type(ts.nodes[scope.names[name][0]]) is Annotated:
            stated = scope.names[name][0]
        elif not stated:
            scope.names[name] = [*filter(None, scope.names[name]), value]
    ts.expect(value, stated)
    if _has_type(ts, value):
        ts.remember(name, ts.operation(ops.ASSIGN, stated, value) if stated else value)
