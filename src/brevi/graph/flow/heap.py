"""The heap holds what files share: the slots, and the records of functions and classes.

It also runs the rounds. Within a round, atoms move freely through the terms of each file. What they
send to a slot arrives at the start of the next round, together with what the files outside the
region published for that round.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from typing import Final, TypeAlias
from zlib import crc32

from brevi.graph.flow.atoms import (
    FROM_TEST,
    FUNCTION,
    INSTANCE,
    KIND,
    MAPPING,
    OVERRIDE,
    SEQUENCE,
    TOO_MANY,
    Atom,
    Owner,
)
from brevi.graph.flow.summary import Part, Publication, Shape, Signature, part_of_slot

MOST_OBJECTS: Final = 64
"""How many instances and classes a slot takes. One that would get more takes `TOO_MANY` instead."""
MOST_FUNCTIONS: Final = 256
"""The same for functions, of which one decorator or one registry may well be given hundreds."""
MOST_CONTAINERS: Final = 16

Atoms: TypeAlias = Set[Atom]
Listener: TypeAlias = Callable[[Atoms], None]
Place: TypeAlias = tuple[Owner, str]
"""A slot's owner and its name."""
Sent: TypeAlias = dict[Place, set[Atom]]

NO_ATOMS: Final[Atoms] = frozenset()
_GROUPS: Final = {FUNCTION: FUNCTION, OVERRIDE: FUNCTION, SEQUENCE: SEQUENCE, MAPPING: SEQUENCE}
_LIMITS: Final = {INSTANCE: MOST_OBJECTS, FUNCTION: MOST_FUNCTIONS, SEQUENCE: MOST_CONTAINERS}
_AFTER_THE_LAST_ROUND: Final = 1 << 30


class Outside:
    """What the files outside the region have published. In a cold build there are none."""

    def publications(self, owner: Owner, part: int) -> Sequence[Publication]:
        """Return those that have this `Part`."""
        return ()


def record_key(owner: Owner) -> int:
    """The key of an owner's record, as in `graph/reads.py`. A class's covers its relatives too."""
    return owner >> 8 & 0xFFFFFFFF


def slot_key(owner: Owner, name: str) -> int:
    return crc32(name.encode("utf-8", "surrogatepass") + b".", record_key(owner))


class Node:
    """A growing set of atoms, which tells its listeners of each gain.

    A set that is passed on never changes. So the many nodes that gain only once just share theirs.
    """

    __slots__ = ("_own", "atoms", "heap", "listeners")

    def __init__(self, heap: Heap, atoms: Atoms = NO_ATOMS) -> None:
        self.heap = heap
        self.atoms = atoms
        self._own: set[Atom] | None = None
        self.listeners: list[Listener] | None = None

    def add(self, atoms: Atoms) -> None:
        if not self.atoms:
            self.atoms = atoms
        elif atoms := atoms - self.atoms:
            if self._own is None:
                self.atoms = self._own = set(self.atoms)
            self._own.update(atoms)
        if atoms and self.listeners:
            for listener in self.listeners:
                self.heap.work.append((listener, atoms))

    def listen(self, listener: Listener) -> None:
        if self.listeners is None:
            self.listeners = [listener]
        else:
            self.listeners.append(listener)
        if self.atoms:
            self.heap.work.append((listener, self.atoms if self._own is None else set(self._own)))


class Slot(Node):
    __slots__ = ("_counts", "key")

    def __init__(self, heap: Heap, owner: Owner, name: str) -> None:
        super().__init__(heap)
        self.key = slot_key(owner, name)
        self._counts: dict[int, int] | None = None

    def arrive(self, atoms: Atoms) -> None:
        """Take all the atoms of one round. A marked atom adds nothing to its unmarked twin."""
        held = self.atoms
        new = {
            atom
            for atom in atoms - held
            if not (atom & FROM_TEST and (atom ^ FROM_TEST in held or atom ^ FROM_TEST in atoms))
        }
        is_small = self._counts is None and len(held) + len(new) <= MOST_CONTAINERS
        self.add(new if is_small else self._within_limits(new))

    def _within_limits(self, new: set[Atom]) -> set[Atom]:
        """Each group has its own limit. So what tests pass in cannot crowd out anything else."""
        if self._counts is None:
            self._counts = {group: len(its) for group, its in _grouped(self.atoms).items()}
        for group, its in _grouped(new).items():
            count = self._counts[group] = self._counts.get(group, 0) + len(its)
            if count > _LIMITS[group & KIND]:
                new.difference_update(its)
                if group in (INSTANCE, FUNCTION):
                    new.add(TOO_MANY)
        return new


def _grouped(atoms: Atoms) -> dict[int, list[Atom]]:
    groups: dict[int, list[Atom]] = {}
    for atom in atoms:
        groups.setdefault(_GROUPS.get(atom & KIND, INSTANCE) | atom & FROM_TEST, []).append(atom)
    return groups


class Heap:
    def __init__(self, outside: Outside) -> None:
        self.round = 0
        self.work: list[tuple[Listener, Atoms]] = []
        self._outside = outside
        self._records: dict[Owner, Signature | Shape | None] = {}
        self._heirs: dict[Owner, list[Owner]] = {}
        self._slots: dict[Place, Slot] = {}
        self._sent: Sent = {}
        self._unread: dict[Place, list[tuple[int, Sequence[Atom]]]] = {}
        """What was sent to each slot that no file has read so far. Most are never read."""
        self._arrivals: dict[int, dict[Slot, set[Atom]]] = {}

    def declare(self, owner: Owner, publication: Publication) -> None:
        """Add what a file declares, unless it is outside. Call it before anything is looked up."""
        if publication.record is not None:
            self._records[owner] = publication.record
        if publication.heirs:
            self._heirs.setdefault(owner, []).extend(publication.heirs)

    def record(self, owner: Owner) -> Signature | Shape | None:
        record = self._records.get(owner)
        if record is None and owner not in self._records:
            found = self._outside.publications(owner, Part.RECORD)
            record = self._records[owner] = found[0].record if found else None
        return record

    def shape(self, owner: Owner) -> Shape | None:
        record = self.record(owner)
        return record if isinstance(record, Shape) else None

    def heirs(self, owner: Owner) -> list[Owner]:
        found = self._outside.publications(owner, Part.HEIRS)
        others = [heir for each in found for heir in each.heirs]
        return sorted(self._heirs.get(owner, []) + others)

    def slot(self, owner: Owner, name: str) -> Slot:
        slot = self._slots.get((owner, name))
        if slot is None:
            slot = self._slots[owner, name] = Slot(self, owner, name)
            sent = self._unread.pop((owner, name), [])
            for each in self._outside.publications(owner, part_of_slot(name)):
                sent += each.slots.get(name, ())
            if sent:
                self._replay(slot, sent)
        return slot

    def send(self, place: Place, atoms: Atoms) -> None:
        """Send atoms to an owner's slot, where they arrive in the next round."""
        if (sent := self._sent.get(place)) is None:
            self._sent[place] = set(atoms)
        else:
            sent.update(atoms)

    def finish_round(self) -> Sent:
        """Move atoms through the terms until none gains any, and return what they have sent."""
        work = self.work
        while work:
            listener, atoms = work.pop()
            listener(atoms)
        return self._sent

    def start_round(self, from_other_heaps: Sequence[Sent] = ()) -> None:
        self.round += 1
        arrivals = self._arrivals.pop(self.round, {})
        for sent in (self._sent, *from_other_heaps):
            for place, atoms in sent.items():
                if (slot := self._slots.get(place)) is None:
                    self._unread.setdefault(place, []).append((self.round, tuple(atoms)))
                elif slot in arrivals:
                    arrivals[slot].update(atoms)
                else:
                    arrivals[slot] = atoms
        self._sent = {}
        for slot, atoms in arrivals.items():
            slot.arrive(atoms)

    def run(self) -> None:
        """Run rounds until nothing is on its way."""
        while self.finish_round() or self._arrivals:
            self.start_round()
        self.round = _AFTER_THE_LAST_ROUND

    def close(self) -> None:
        """Let go of the slots. They refer back to the heap, and collecting a cycle is slow."""
        for slot in self._slots.values():
            slot.listeners = None
        self._slots.clear()

    def _replay(self, slot: Slot, sent: list[tuple[int, Sequence[Atom]]]) -> None:
        """Bring a new slot up to the present round, and schedule what it gets later."""
        rounds: dict[int, set[Atom]] = {}
        for when, atoms in sent:
            rounds.setdefault(when, set()).update(atoms)
        for when in sorted(rounds):
            if when <= self.round:
                slot.arrive(rounds[when])
            else:
                self._arrivals.setdefault(when, {})[slot] = rounds[when]
