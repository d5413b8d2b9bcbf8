"""Binds the names in a pattern to the parts of the value that it matches."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Annotated, ClassOf, Operation, Ref
from brevi.graph.languages.swift import ops
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

BINDING: Final = "value_binding_pattern"


def bind(file: SwiftFile, value: Ref, binds: bool, node: Node) -> None:
    if file.depth >= file.ceiling:
        file.deeper(partial(bind, file, value, binds), node, None)
        return
    file.depth += 1
    bind_tokens(file, [each for each in node.children if not each.is_extra], value, binds=binds)
    file.depth -= 1


def bind_tokens(file: SwiftFile, nodes: list[Node], value: Ref, *, binds: bool) -> None:
    """Bind the names in a pattern, which the grammar gives as a flat list of tokens."""
    while nodes and nodes[0].type in ("case", BINDING):
        binds, nodes = binds or nodes[0].type == BINDING, nodes[1:]
    while nodes and nodes[-1].type == "?":
        value, nodes = file.operation(ops.UNWRAP, value), nodes[:-1]
    kinds = [each.type for each in nodes]
    if "as" in kinds:
        cast = file.ref(Annotated(file.lower(nodes[-1]), "narrowing"))
        bind_tokens(file, nodes[: kinds.index("as")], cast, binds=binds)
    elif "(" in kinds:
        _destructure(file, nodes, kinds.index("("), value, binds)
    elif kinds == ["pattern"]:
        bind(file, value, binds, nodes[0])
    elif kinds == ["simple_identifier"] and binds:
        file.bind_local(nodes[0], value)
    elif len(nodes) == 1:
        _expression_pattern(file, nodes[0], value, binds)
    elif kinds[-2:] == [".", "simple_identifier"]:
        _case(file, value, file.lower(nodes[0]) if kinds[0] == "user_type" else NOTHING, nodes[-1])
    elif kinds[:1] == ["is"]:
        file.lower(nodes[-1])


def _case(file: SwiftFile, subject: Ref, owner: Ref, name: Node) -> None:
    """Record the name of a case. Its enum is the one that is written, or else the subject's."""
    enum = owner or file.operation(ops.UNWRAP, subject)
    file.mention(Role.READ, file.member(enum and file.ref(ClassOf(enum)), file.name(name)), name)


def _expression_pattern(file: SwiftFile, node: Node, value: Ref, binds: bool) -> None:
    if not binds:
        if not file.source.startswith(b".", node.start_byte):
            file.lower(node)
        elif node.child_count == 2 and node.children[1].type == "simple_identifier":
            _case(file, value, NOTHING, node.children[1])
        return
    # The grammar misread a pattern as an expression. Its names still shadow outer ones.
    pending = [node]
    for each in pending:
        pending += each.named_children
        if each.type == "simple_identifier":
            file.bind(file.name(each), NOTHING)


def _destructure(file: SwiftFile, nodes: list[Node], start: int, value: Ref, binds: bool) -> None:
    items = [each for each in nodes[start:] if each.type == "pattern"]
    if start:
        owner = file.lower(nodes[0]) if nodes[0].type == "user_type" else NOTHING
        _case(file, value, owner, nodes[start - 1])
        value = file.ref(Operation(ops.PAYLOAD, (value, owner), file.name(nodes[start - 1])))
    for position, item in enumerate(items):
        part = file.operation(ops.UNPACK, value, detail=str(position))
        bind(file, part if len(items) > 1 else value, binds, item)
