"""Holds the nodes of one file, and records all that they read from the heap and send to it.

What a file reads tells which edits concern it, and what it sends becomes its publications.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import groupby
from typing import Final

from brevi.graph.flow.atoms import (
    CONTAINERS,
    FROM_TEST,
    IN_TEST,
    KIND,
    OWNER,
    TOO_MANY,
    Atom,
    Owner,
)
from brevi.graph.flow.heap import Atoms, Heap, Listener, Node, Place, Slot, record_key
from brevi.graph.flow.members import Members
from brevi.graph.flow.summary import (
    EMPTY,
    Arrivals,
    Key,
    Publication,
    Shape,
    Signature,
    Summary,
)

SENDS_PER_TERM: Final = 5
SENDS_PER_FILE: Final = 1000
"""A file may send this many atoms, and so many more for each term, before it is cut off.

Where everything flows everywhere, as among the expressions of an algebra system, time and memory
would otherwise grow much faster than the project.
"""


class FileGraph:
    def __init__(self, heap: Heap, members: Members, summary: Summary) -> None:
        self.heap = heap
        self.summary = summary
        self._slots: set[Slot] = set()
        self._records: set[Atom] = set()
        """The slots that it has read, and the atoms whose records it has."""
        self.nodes: dict[Key, Node] = {EMPTY: Node(heap)}
        self._members = members
        self._outlets: dict[Place, _Outlet] = {}
        self._allowance = SENDS_PER_FILE + SENDS_PER_TERM * len(summary.terms)
        self.last_round = 1 << 30
        """After this round it sends nothing. A whole round counts, so no order of work matters."""
        self._published: dict[Owner, Publication] = {}
        for owner, record in sorted(summary.records.items()):
            self._publication(owner).record = record
            for ancestor in record.ancestors[1:] if isinstance(record, Shape) else ():
                self._publication(ancestor).heirs.append(owner)
        for owner, publication in self._published.items():
            heap.declare(owner, publication)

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

    def spend(self, count: int) -> None:
        self._allowance -= count
        if self._allowance < 0:
            self.last_round = self.heap.round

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


class _Outlet:
    """The way from one file to one slot. It keeps the round in which each atom first arrives."""

    __slots__ = ("_graph", "_place", "rounds")

    def __init__(self, graph: FileGraph, place: Place) -> None:
        self.rounds: dict[Atom, int] = {}
        self._graph = graph
        self._place = place

    def send(self, atoms: Atoms) -> None:
        graph = self._graph
        if graph.heap.round > graph.last_round:
            return
        if graph.summary.is_test and not self._place[0] & IN_TEST:
            atoms = graph.leaving_tests(atoms)
        if self.rounds:
            atoms = {atom for atom in atoms if atom not in self.rounds}
        if atoms:
            self.rounds.update(dict.fromkeys(atoms, graph.heap.round + 1))
            graph.heap.send(self._place, atoms)
            graph.spend(len(atoms))

    def arrivals(self) -> Arrivals:
        runs = groupby(self.rounds, self.rounds.__getitem__)
        return [(when, sorted(atoms)) for when, atoms in runs]


class Reader(Node):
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
