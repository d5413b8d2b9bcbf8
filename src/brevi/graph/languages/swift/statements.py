"""Lowers Swift's blocks, conditions, loops and `switch`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, Operation, Ref
from brevi.graph.languages.lowering import child, handles, has_token, parts
from brevi.graph.languages.swift import functions, literals, ops, patterns

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_BRANCHING: Final = ("if_statement", "switch_statement")


@dataclass
class Body:
    """The function or closure whose body is being lowered."""

    result: Ref = NOTHING
    returned: list[Ref] = field(default_factory=list)
    is_awaited: bool = False
    """Whether the walk is inside an `await`, which prefers `async` overloads."""


@handles("statements")
def _statements(file: SwiftFile, node: Node) -> Ref:
    """A block of one expression has that value."""
    mark = file.open()
    found = [each for each in parts(node) if each.type != "directive"]
    functions.hoist(file, found)
    values = [file.lower(each) for each in found]
    file.close(mark)
    return values[0] if len(values) == 1 else NOTHING


def body(file: SwiftFile, node: Node | None, result: Ref) -> Ref:
    """Lower a function's body, and return the value that it returns."""
    outer, file.body = file.body, Body(result)
    _return(file, file.lower(child(node, "statements") if node else None))
    value, file.body = literals.first_of(file, file.body.returned), outer
    return value


def _return(file: SwiftFile, value: Ref) -> None:
    if value in file.contextual:
        file.expect(value, file.body.result)
    elif value:
        file.body.returned.append(value)


@handles("control_transfer_statement")
def _transfer(file: SwiftFile, node: Node) -> None:
    if has_token(node, "return"):
        # A closure's result may depend on the call that it is passed to, so it is not stated.
        stated = NOTHING if type(file.nodes[file.body.result]) is Operation else file.body.result
        _return(file, file.lower_for(stated, node.child_by_field_name("result")))
    elif has_token(node, "throw_keyword"):
        file.descend(node)


@handles("if_statement", "while_statement", "repeat_while_statement")
def _conditional(file: SwiftFile, node: Node) -> Ref:
    mark = file.open()
    values: list[Ref] = []
    rest = _conditions(file, node.children[1:])
    for position, each in enumerate(rest):
        if each.type == "else":
            file.close(mark)
        elif each.type == "statements" or each.type in _BRANCHING:
            values.append(file.lower(each))
        elif each.type == "while":
            _conditions(file, rest[position + 1 :])
    file.close(mark)
    return literals.first_of(file, values) if node.type == "if_statement" else NOTHING


@handles("guard_statement")
def _guard(file: SwiftFile, node: Node) -> None:
    file.lower(child(node, "statements"))
    _conditions(file, node.children[1:])


def _conditions(file: SwiftFile, nodes: list[Node]) -> list[Node]:
    """Lower the list of conditions that the nodes start with, and return what follows it."""
    clause: list[Node] = []
    depth = 0
    for position, node in enumerate(nodes):
        kind = node.type
        depth += (kind == "(") - (kind == ")")
        if kind in ("{", "else"):
            _condition(file, clause)
            return nodes[position:]
        if kind == "," and not depth:
            _condition(file, clause)
            clause = []
        elif not node.is_extra:
            clause.append(node)
    _condition(file, clause)
    return []


def _condition(file: SwiftFile, clause: list[Node]) -> None:
    kinds = [each.type for each in clause]
    if not kinds or kinds[0] not in ("case", patterns.BINDING):
        for each in clause:
            file.lower(each)
        return
    end = kinds.index("=") if "=" in kinds else len(kinds)
    values = [file.lower(each) for each in clause[end + 1 : end + 2] or clause[1:2]]
    value = values[0] if values else NOTHING
    if kinds[0] == "case":
        patterns.bind_tokens(file, clause[1:end], value, binds=False)
    elif "type_annotation" in kinds:
        type_ = file.lower(clause[kinds.index("type_annotation")])
        file.expect(value, type_)
        patterns.bind_tokens(file, clause[1:2], file.ref(Annotated(type_)), binds=True)
    else:
        patterns.bind_tokens(file, clause[1:end], file.operation(ops.UNWRAP, value), binds=True)


@handles("for_statement")
def _loop(file: SwiftFile, node: Node) -> None:
    mark = file.open()
    item = file.operation(ops.ITERATE, file.lower(node.child_by_field_name("collection")))
    if (annotation := child(node, "type_annotation")) is not None:
        item = file.ref(Annotated(file.lower(annotation)))
    if (pattern := node.child_by_field_name("item")) is not None:
        patterns.bind(file, item, not has_token(pattern, "case"), pattern)
    file.lower(child(node, "where_clause"))
    file.lower(child(node, "statements"))
    file.close(mark)


@handles("switch_statement")
def _switch(file: SwiftFile, node: Node) -> Ref:
    subject = file.lower(node.child_by_field_name("expr"))
    values: list[Ref] = []
    for entry in node.named_children:
        if entry.type == "switch_entry":
            values.append(_clause(file, entry, subject))
    return literals.first_of(file, values)


@handles("catch_block")
def _catch(file: SwiftFile, node: Node) -> None:
    mark = file.open()
    error = file.builtin("Error")
    if node.child_by_field_name("error") is None:
        file.bind("error", error)
    _clause(file, node, error)
    file.close(mark)


def _clause(file: SwiftFile, node: Node, subject: Ref) -> Ref:
    mark = file.open()
    value = NOTHING
    for each in parts(node):
        if each.type in ("switch_pattern", "pattern"):
            patterns.bind(file, subject, False, each)
        else:
            value = file.lower(each)
    file.close(mark)
    return value
