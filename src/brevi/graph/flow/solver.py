"""Pushes atoms through the terms of one file.

Each term becomes a `Node` that listens to its operands. A term that depends on *which* atoms
arrive, such as a member or a call, then connects further slots as it learns of them. Every step
only adds atoms, so the order of the steps within a round does not matter.
"""

from __future__ import annotations

from functools import partial

from brevi.graph.flow.access import Load, Store
from brevi.graph.flow.atoms import (
    CLASS,
    CLASS_OF,
    CLASSES,
    FUNCTION,
    INSTANCE_OF,
    KIND,
    METHOD,
    OVERRIDE,
    PROPERTY,
    bound,
)
from brevi.graph.flow.calls import Call
from brevi.graph.flow.file_graph import FileGraph
from brevi.graph.flow.heap import Atoms, Node
from brevi.graph.flow.summary import (
    EMPTY,
    Name,
    Op,
    Term,
)


def connect(graph: FileGraph) -> None:
    for key, term in graph.summary.terms.items():
        graph.nodes[key] = _node(graph, term)


def _node(graph: FileGraph, term: Term) -> Node:
    op, name, nodes = term.op, term.name, graph.nodes
    if op == Op.ATOMS:
        return Node(graph.heap, frozenset(term.operands))
    if op == Op.SLOT:
        return graph.slot(term.operands[0], name)
    if op == Op.SEND:
        nodes[term.operands[1]].listen(graph.outlet(term.operands[0], name))
        return nodes[EMPTY]
    operands = [nodes[key] for key in term.operands]
    if op == Op.MEMBER or op == Op.ITEM:
        load = Load(graph, name, operands[0])
        operands[0].listen(load.members_of if op == Op.MEMBER else load.items_of)
        return load
    if op == Op.CALL:
        return Call(graph, operands, term.labels)
    node = Node(graph.heap)
    if op == Op.UNION:
        for operand in operands:
            operand.listen(node.add)
    elif op == Op.ASSIGN:
        operands[1].listen(operands[0].add)
    elif op == Op.PARTIAL:
        operands[0].listen(partial(_give_arguments, node, len(term.labels)))
    elif op == Op.NO_CLASS:
        operands[0].listen(partial(_drop_classes, node))
    elif op == Op.CLASS_OF or op == Op.INSTANCE_OF:
        operands[0].listen(partial(_recast, node, CLASS_OF if op == Op.CLASS_OF else INSTANCE_OF))
    elif op == Op.ACCESSOR:
        kinds = {FUNCTION: PROPERTY if name == Name.GET else METHOD}
        operands[0].listen(partial(_recast, node, kinds))
    elif op == Op.SET_MEMBER or op == Op.SET_ITEM:
        store = Store(graph, name, operands[1])
        operands[0].listen(store.in_members if op == Op.SET_MEMBER else store.in_items)
    return node


def _give_arguments(node: Node, count: int, callees: Atoms) -> None:
    node.add({bound(each, count) if CLASS <= each & KIND <= OVERRIDE else each for each in callees})


def _drop_classes(node: Node, atoms: Atoms) -> None:
    node.add({atom for atom in atoms if atom & KIND not in CLASSES})


def _recast(node: Node, kinds: dict[int, int], atoms: Atoms) -> None:
    node.add({atom & ~KIND | kinds[atom & KIND] for atom in atoms if atom & KIND in kinds})
