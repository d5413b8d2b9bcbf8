"""Reads and writes the members of objects and the items of containers, as their atoms arrive."""

from __future__ import annotations

from functools import partial

from brevi.graph.flow.atoms import (
    ATTRIBUTE,
    BOUND,
    BOUND_BITS,
    CONTAINERS,
    FIELD,
    FROM_TEST,
    FROZEN,
    FUNCTION,
    INSTANCES,
    KIND,
    MAPPING,
    OWNER,
    PROPERTY,
    TOO_MANY,
    UNDECLARED,
    Atom,
    Owner,
)
from brevi.graph.flow.file_graph import FileGraph, Reader
from brevi.graph.flow.heap import Atoms, Node
from brevi.graph.flow.summary import (
    Name,
    Shape,
)


class Load(Reader):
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


class Store:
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
