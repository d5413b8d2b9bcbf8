"""Pushes atoms through the terms of one file.

Each term becomes a `Node` that listens to its operands. A term that depends on *which* atoms
arrive, such as a member or a call, then connects further slots as it learns of them. Every step
only adds atoms, so the order of the steps within a round does not matter.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from itertools import groupby
from typing import Final

from brevi.graph.expressions import SPREAD
from brevi.graph.flow.atoms import (
    ATTRIBUTE,
    BOUND,
    BOUND_BITS,
    CLASS,
    CLASSES,
    CONTAINERS,
    FIELD,
    FROM_TEST,
    FROZEN,
    FUNCTION,
    FUNCTIONS,
    IN_TEST,
    INSTANCE,
    INSTANCES,
    KIND,
    MAPPING,
    METHOD,
    OVERRIDE,
    OWNER,
    PROPERTY,
    SUBCLASS,
    SUBINSTANCE,
    TOO_MANY,
    UNDECLARED,
    Atom,
    Owner,
    bound,
)
from brevi.graph.flow.heap import Atoms, Heap, Listener, Node, Slot, record_key
from brevi.graph.flow.members import Members
from brevi.graph.flow.summary import (
    EMPTY,
    RECEIVER,
    UNPACKED,
    Arrivals,
    Key,
    Name,
    Op,
    Publication,
    Shape,
    Signature,
    Summary,
    Term,
)

_LOST: Final = 1 << 20
"""The position of an argument that follows an unknown number of others."""
_CLASS_OF: Final = {INSTANCE: CLASS, SUBINSTANCE: SUBCLASS}
_INSTANCE_OF: Final = {CLASS: INSTANCE, SUBCLASS: SUBINSTANCE}


class FileGraph:
    """The nodes of one file. All that it reads and sends goes through here, and is recorded."""

    def __init__(self, heap: Heap, members: Members, summary: Summary) -> None:
        self.heap = heap
        self.summary = summary
        self._slots: set[Slot] = set()
        self._records: set[Atom] = set()
        """The slots that it has read, and the atoms whose records it has."""
        self.nodes: dict[Key, Node] = {EMPTY: Node(heap)}
        self._members = members
        self._outlets: dict[tuple[Owner, str], _Outlet] = {}
        self._published: dict[Owner, Publication] = {}
        for owner, record in sorted(summary.records.items()):
            self._publication(owner).record = record
            for ancestor in record.ancestors[1:] if isinstance(record, Shape) else ():
                self._publication(ancestor).heirs.append(owner)
        for owner, publication in self._published.items():
            heap.declare(owner, publication)

    def connect(self) -> None:
        for key, term in self.summary.terms.items():
            self.nodes[key] = self._node(term)

    def publications(self) -> dict[Owner, Publication]:
        for (owner, name), outlet in sorted(self._outlets.items()):
            if outlet.rounds:
                self._publication(owner).slots[name] = outlet.arrivals()
        return self._published

    def reads(self) -> set[int]:
        return {slot.key for slot in self._slots} | {record_key(atom) for atom in self._records}

    def close(self) -> None:
        """Let go of the nodes, as `Heap.close` does."""
        for node in self.nodes.values():
            node.listeners = None
        self.nodes.clear()
        self._outlets.clear()

    def _publication(self, owner: Owner) -> Publication:
        if owner not in self._published:
            self._published[owner] = Publication()
        return self._published[owner]

    # The heap

    def slot(self, owner: Owner, name: str) -> Slot:
        slot = self.heap.slot(owner, name)
        self._slots.add(slot)
        return slot

    def record(self, atom: Atom) -> Signature | Shape | None:
        self._records.add(atom)
        return self.heap.record(atom & OWNER)

    def members(self, receivers: Collection[Atom], name: str) -> set[Atom]:
        self._records.update(receivers)
        return self._members.of(receivers, name)

    def nearest_member(self, receiver: Atom, name: str) -> tuple[Atom, ...]:
        self._records.add(receiver)
        return self._members.of_one(receiver, name)[:1]

    def outlet(self, owner: Owner, name: str) -> Listener:
        outlet = self._outlets.get(place := (owner, name))
        if outlet is None:
            outlet = self._outlets[place] = _Outlet(self, place)
        return outlet.send

    def leaving_tests(self, atoms: Atoms) -> Atoms:
        """Mark the atoms that a test sends to production code, and hide the test's own code."""
        marked: set[Atom] = set()
        for atom in atoms:
            seen: Atom | None = atom
            if atom & IN_TEST and atom & KIND not in CONTAINERS:
                self._records.add(atom)
                seen = self._members.without_test_code(atom)
            if seen is not None and seen != TOO_MANY:
                marked.add(seen | FROM_TEST)
        return marked

    # Terms

    def _node(self, term: Term) -> Node:
        op, name, nodes = term.op, term.name, self.nodes
        if op == Op.ATOMS:
            return Node(self.heap, frozenset(term.operands))
        if op == Op.SLOT:
            return self.slot(term.operands[0], name)
        if op == Op.SEND:
            nodes[term.operands[1]].listen(self.outlet(term.operands[0], name))
            return nodes[EMPTY]
        operands = [nodes[key] for key in term.operands]
        if op == Op.MEMBER or op == Op.ITEM:
            load = _Load(self, name, operands[0])
            operands[0].listen(load.members_of if op == Op.MEMBER else load.items_of)
            return load
        if op == Op.CALL:
            return _Call(self, operands, term.labels)
        node = Node(self.heap)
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
            operands[0].listen(
                partial(_recast, node, _CLASS_OF if op == Op.CLASS_OF else _INSTANCE_OF)
            )
        elif op == Op.ACCESSOR:
            kinds = {FUNCTION: PROPERTY if name == Name.GET else METHOD}
            operands[0].listen(partial(_recast, node, kinds))
        elif op == Op.SET_MEMBER or op == Op.SET_ITEM:
            store = _Store(self, name, operands[1])
            operands[0].listen(store.in_members if op == Op.SET_MEMBER else store.in_items)
        return node


class _Outlet:
    """The way from one file to one slot. It keeps the round in which each atom first arrives."""

    __slots__ = ("_graph", "_place", "rounds")

    def __init__(self, graph: FileGraph, place: tuple[Owner, str]) -> None:
        self.rounds: dict[Atom, int] = {}
        self._graph = graph
        self._place = place

    def send(self, atoms: Atoms) -> None:
        graph = self._graph
        if graph.summary.is_test and not self._place[0] & IN_TEST:
            atoms = graph.leaving_tests(atoms)
        if self.rounds:
            atoms = {atom for atom in atoms if atom not in self.rounds}
        if atoms:
            self.rounds.update(dict.fromkeys(atoms, graph.heap.round + 1))
            graph.heap.send(self._place, atoms)

    def arrivals(self) -> Arrivals:
        runs = groupby(self.rounds, self.rounds.__getitem__)
        return [(when, sorted(atoms)) for when, atoms in runs]


class _Reader(Node):
    """A node that takes in the atoms of more and more slots."""

    __slots__ = ("_seen", "graph")

    def __init__(self, graph: FileGraph) -> None:
        super().__init__(graph.heap)
        self.graph = graph
        self._seen: dict[object, None] = {}

    def is_new(self, step: object) -> bool:
        count = len(self._seen)
        self._seen[step] = None
        return len(self._seen) > count

    def read(self, holder: Atom, name: str) -> None:
        """Take in a slot. What is found through a marked atom is marked too."""
        mark = holder & FROM_TEST
        if self.is_new((holder & OWNER | mark, name)):
            self.graph.slot(holder & OWNER, name).listen(self._add_marked if mark else self.add)

    def _add_marked(self, atoms: Atoms) -> None:
        self.add({atom | FROM_TEST for atom in atoms if atom != TOO_MANY})


class _Load(_Reader):
    __slots__ = ("_name", "_receiver")

    def __init__(self, graph: FileGraph, name: str, receiver: Node) -> None:
        super().__init__(graph)
        self._name = name
        self._receiver = receiver

    def members_of(self, receivers: Atoms) -> None:
        if TOO_MANY in receivers:
            self.add({TOO_MANY})
        self._take(self.graph.members(receivers, self._name))

    def items_of(self, containers: Atoms) -> None:
        name = self._name
        instances: list[Atom] = []
        for container in containers:
            kind = container & KIND
            if kind in INSTANCES:
                instances.append(container)
            elif kind == TOO_MANY:
                self.add({TOO_MANY})
            elif kind == MAPPING and name == Name.ITERATED:
                self.read(container, name)
            elif kind in CONTAINERS and name in (Name.ITERATED, Name.ANY_KEY):
                self.read(container, Name.EVERY_ITEM)
            elif kind in CONTAINERS:
                self.read(container, name)
                self.read(container, Name.ANY_KEY)
        if instances:
            self._take(
                self.graph.members(instances, name if name == Name.ITERATED else Name.INDEXED)
            )

    def _take(self, members: set[Atom]) -> None:
        """Add the members that are values, and read the slots of the others."""
        values: set[Atom] = set()
        for member in members:
            kind = member & KIND
            if kind < PROPERTY:
                values.add(member)
            elif kind == UNDECLARED:
                self._undeclared(member)
            elif kind != ATTRIBUTE:
                self.read(member, Name.VALUE)
            elif self.is_new(member):
                self.graph.slot(member & OWNER, Name.VALUE).listen(partial(self._held_by, member))
                if member & BOUND:
                    self.read(member, Name.OWN)
        self.add(values)

    def _held_by(self, attribute: Atom, held: Atoms) -> None:
        """Take in a class's variable: bind a function to the instance, and ask a descriptor."""
        values: set[Atom] = set()
        mark = attribute & FROM_TEST
        for atom in held:
            kind = atom & KIND
            getters = self.graph.members((atom | mark,), Name.GET) if kind in INSTANCES else ()
            for getter in (atom | mark,) if kind == PROPERTY else getters:
                self.read(getter, Name.VALUE)
                if attribute & BOUND:
                    self._give_receiver(getter)
            if attribute & BOUND and kind == FUNCTION and not atom & BOUND_BITS:
                values.add(atom | BOUND | mark)
                self._give_receiver(atom)
            elif not getters and kind <= TOO_MANY:
                values.add(atom if kind == TOO_MANY else atom | mark)
        self.add(values)

    def _give_receiver(self, function: Atom) -> None:
        index = "1" if function & BOUND else "0"
        if self.is_new((index, function & OWNER)):
            self._receiver.listen(self.graph.outlet(function & OWNER, index))

    def _undeclared(self, holder: Atom) -> None:
        if self.is_new(holder):
            if "*" not in self._name:
                self.read(holder, self._name)
            record = self.graph.record(holder)
            if not isinstance(record, Shape) or record.is_object or record.has_unseen_base:
                self.graph.slot(holder & OWNER, Name.PARENTS).listen(self.members_of)


class _Store:
    def __init__(self, graph: FileGraph, name: str, value: Node) -> None:
        self._graph = graph
        self._name = name
        self._value = value
        self._seen: set[tuple[Owner, str]] = set()

    def in_members(self, receivers: Atoms) -> None:
        graph, name = self._graph, self._name
        for receiver in receivers:
            for member in graph.nearest_member(receiver, name):
                kind = member & KIND
                if kind == UNDECLARED:
                    self._write(member & OWNER, name)
                elif kind in (FIELD, ATTRIBUTE):
                    self._write(member & OWNER, Name.OWN if member & BOUND else Name.VALUE)
        for setter in graph.members(receivers, Name.SETTER + name):
            self._write(setter & OWNER, "1" if setter & BOUND else "0")

    def in_items(self, containers: Atoms) -> None:
        for container in containers:
            if container & KIND in CONTAINERS and not container & FROZEN:
                self._write(container & OWNER, self._name)
                if self._name != Name.ITERATED:
                    self._write(container & OWNER, Name.EVERY_ITEM)

    def _write(self, owner: Owner, name: str) -> None:
        if (owner, name) not in self._seen:
            self._seen.add((owner, name))
            self._value.listen(self._graph.outlet(owner, name))


class _Call(_Reader):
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
                instance = callee & ~(KIND | BOUND_BITS) | _INSTANCE_OF[kind]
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
                if signature.untyped >> index & 1 and (
                    is_named or position <= index < signature.positional
                ):
                    items = graph.slot(owner, name if is_named else str(index - position))
                    items.listen(graph.outlet(function, str(index)))
            if is_named:
                graph.slot(owner, Name.PARENTS).listen(
                    partial(self._unpack, function, signature, position)
                )
                if signature.keywords:
                    graph.outlet(signature.keywords, Name.PARENTS)({container})
            elif signature.rest:
                for name in (Name.ANY_KEY, Name.EVERY_ITEM):
                    graph.slot(owner, Name.EVERY_ITEM).listen(graph.outlet(signature.rest, name))


def _give_arguments(node: Node, count: int, callees: Atoms) -> None:
    node.add({bound(each, count) if CLASS <= each & KIND <= OVERRIDE else each for each in callees})


def _drop_classes(node: Node, atoms: Atoms) -> None:
    node.add({atom for atom in atoms if atom & KIND not in CLASSES})


def _recast(node: Node, kinds: dict[int, int], atoms: Atoms) -> None:
    node.add({atom & ~KIND | kinds[atom & KIND] for atom in atoms if atom & KIND in kinds})
