"""Connects a call to each function that arrives as its callee: the arguments and the result."""

from __future__ import annotations

from functools import partial
from typing import Final

from brevi.graph.expressions import SPREAD
from brevi.graph.flow.atoms import (
    BOUND,
    BOUND_BITS,
    CLASSES,
    CONTAINERS,
    FUNCTIONS,
    INSTANCE_OF,
    INSTANCES,
    KIND,
    MAPPING,
    OWNER,
    Atom,
    Owner,
    bound,
)
from brevi.graph.flow.file_graph import FileGraph, Reader
from brevi.graph.flow.heap import Atoms, Node
from brevi.graph.flow.summary import (
    EMPTY,
    RECEIVER,
    UNPACKED,
    Name,
    Signature,
)

_LOST: Final = 1 << 20
"""The position of an argument that follows an unknown number of others."""


class Call(Reader):
    __slots__ = ("_arguments", "_labels", "_receiver")

    def __init__(self, graph: FileGraph, operands: list[Node], labels: tuple[str, ...]) -> None:
        super().__init__(graph)
        self._receiver = operands[1]
        self._arguments = operands[2:]
        self._labels = labels or ("",) * len(self._arguments)
        operands[0].listen(self._call)

    def _call(self, callees: Atoms) -> None:
        for callee in callees:
            kind, given = callee & KIND, (callee & BOUND_BITS) // BOUND
            if kind in FUNCTIONS:
                self._enter(callee, gives_result=True)
            elif kind in CLASSES:
                instance = callee & ~(KIND | BOUND_BITS) | INSTANCE_OF[kind]
                self.add({instance})
                for constructor in self.graph.members((instance,), Name.CONSTRUCTOR):
                    self._enter(bound(constructor, given), gives_result=False)
            elif kind in INSTANCES:
                for method in self.graph.members((callee,), Name.CALL):
                    self._enter(method, gives_result=True)

    def _enter(self, function: Atom, *, gives_result: bool) -> None:
        signature = self.graph.record(function)
        if not isinstance(signature, Signature) or not self.is_new((function, gives_result)):
            return
        owner, returns = function & OWNER, signature.returns if gives_result else ()
        if gives_result:
            self.read(function, Name.VALUE)
        if RECEIVER in returns:
            self._receiver.listen(self.add)
        if signature.takes_this:
            self._receiver.listen(self.graph.outlet(owner, Name.THIS))
        is_lost = function & BOUND_BITS == BOUND_BITS
        position = _LOST if is_lost else (function & BOUND_BITS) // BOUND
        for label, argument in zip(self._labels, self._arguments, strict=True):
            if argument is not self.graph.nodes[EMPTY]:
                index = self._pass(owner, signature, argument, label, position)
                if index in returns:
                    argument.listen(self.add)
            position = _LOST if label in (SPREAD, UNPACKED) else position + (not label)

    def _pass(
        self, function: Owner, signature: Signature, value: Node, label: str, position: int
    ) -> int:
        """Send an argument to its parameter, and return that parameter's index if it has one."""
        if label == UNPACKED:
            value.listen(partial(self._unpack, function, signature, position))
        elif label in signature.parameters or (not label and position < signature.positional):
            index = signature.parameters.index(label) if label else position
            if signature.untyped >> index & 1:
                value.listen(self.graph.outlet(function, str(index)))
            return index
        elif container := signature.rest if label in ("", SPREAD) else signature.keywords:
            is_placed = not label and position < _LOST
            key = str(position - signature.positional) if is_placed else label.strip(SPREAD)
            value.listen(self.graph.outlet(container, key or Name.ANY_KEY))
            value.listen(self.graph.outlet(container, Name.EVERY_ITEM))
        return _LOST

    def _unpack(
        self, function: Owner, signature: Signature, position: int, containers: Atoms
    ) -> None:
        """Pass `*items` or `**named`. A mapping is also passed on whole, to the callee's own."""
        graph = self.graph
        for container in containers:
            is_named, owner = container & KIND == MAPPING, container & OWNER
            if container & KIND not in CONTAINERS or not self.is_new((function, position, owner)):
                continue
            for index, name in enumerate(signature.parameters):
                is_filled = is_named or position <= index < signature.positional
                if is_filled and signature.untyped >> index & 1:
                    items = graph.slot(owner, name if is_named else str(index - position))
                    items.listen(graph.outlet(function, str(index)))
            if is_named:
                passed_on = graph.slot(owner, Name.PARENTS)
                passed_on.listen(partial(self._unpack, function, signature, position))
                if signature.keywords:
                    graph.outlet(signature.keywords, Name.PARENTS)({container})
            elif signature.rest:
                for name in (Name.ANY_KEY, Name.EVERY_ITEM):
                    graph.slot(owner, Name.EVERY_ITEM).listen(graph.outlet(signature.rest, name))
