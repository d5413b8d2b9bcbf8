"""Looks up a member of an atom in the shapes of its class's ancestors and heirs.

An exact instance has the members of its MRO. `self` may be of any *heir*, or subclass, so it also
has what those override or add. That is how a mixin finds the methods of the classes that use it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from brevi.graph.flow.atoms import (
    ATTRIBUTE,
    BOUND,
    CLASS,
    FIELD,
    FROM_TEST,
    FUNCTION,
    IN_TEST,
    INSTANCE,
    KIND,
    METHOD,
    OVERRIDE,
    OWNER,
    SUBCLASS,
    SUBINSTANCE,
    SUPER,
    UNDECLARED,
    Atom,
    Owner,
)
from brevi.graph.flow.heap import MOST_FUNCTIONS, Heap
from brevi.graph.flow.summary import Name, Shape

_VARIABLES: Final = (FIELD, ATTRIBUTE)


class Members:
    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._found: dict[str, dict[Atom, tuple[Atom, ...]]] = {}
        self._added: dict[Owner, dict[str, list[Atom]]] = {}

    def of(self, receivers: Iterable[Atom], name: str) -> set[Atom]:
        """Return all their members of a name or a pattern. A method comes back as a function."""
        known = self._found.setdefault(name, {})
        found: set[Atom] = set()
        for receiver in receivers:
            members = known.get(receiver)
            if members is None:
                members = known[receiver] = self._look_up(receiver, name)
            found.update(members)
        return found

    def of_one(self, receiver: Atom, name: str) -> tuple[Atom, ...]:
        """Return one receiver's members, the nearest first."""
        self.of((receiver,), name)
        return self._found[name][receiver]

    def _look_up(self, receiver: Atom, name: str) -> tuple[Atom, ...]:
        if receiver & KIND > OVERRIDE:
            return ()
        owner, shape = receiver & OWNER, self._heap.shape(receiver & OWNER)
        members = self._declared(receiver & KIND, shape, name) if shape else []
        if not members and (name[:1] != "[" or name == Name.PARENTS):
            # A hierarchy of classes keeps such members at its root.
            holder = shape.ancestors[-1] if shape and not shape.is_object else owner
            members = [holder | UNDECLARED]
        return tuple([each | receiver & FROM_TEST for each in members])

    def _declared(self, kind: int, shape: Shape, name: str) -> list[Atom]:
        owner = shape.ancestors[0]
        on_class = kind in (CLASS, SUBCLASS)
        if on_class and name[:1] != "[":
            name = shape.static_prefix + name
        members: list[Atom] = []
        has_heirs = kind in (SUBINSTANCE, SUBCLASS)
        for each in self._matching(name, shape, has_heirs) if "*" in name else (name,):
            if kind == SUPER:
                own = self._following(owner, each)
            else:
                own = self._inherited(shape.ancestors, each)
            members += [_bind(member, on_class, FUNCTION) for member in own]
            added = self._added_by_heirs(shape).get(each, ()) if has_heirs else ()
            if len(added) <= MOST_FUNCTIONS:
                is_override = bool(own) and own[0] & KIND in (METHOD, FUNCTION)
                function_kind = OVERRIDE if is_override else FUNCTION
                members += [_bind(member, on_class, function_kind) for member in added]
        return members

    def _matching(self, pattern: str, shape: Shape, has_heirs: bool) -> list[str]:
        prefix, _, suffix = pattern.partition("*")
        names = {name for each in self._shapes(shape.ancestors) for name in each.members}
        names.update(self._added_by_heirs(shape) if has_heirs else ())
        return sorted(
            name
            for name in names
            if name.startswith(prefix) and name[len(prefix) :].endswith(suffix) and name[:1] != "["
        )

    def _inherited(self, ancestors: Sequence[Owner], name: str) -> list[Atom]:
        """The first declaration of a name. A variable also has what later ancestors assign."""
        found: list[Atom] = []
        for shape in self._shapes(ancestors):
            members = shape.members.get(name)
            if members is None:
                continue
            if found:
                found += [each for each in members if each & KIND == FIELD]
            elif members and members[0] & KIND in _VARIABLES:
                found += members
            else:
                return list(members)
        return found

    def _following(self, owner: Owner, name: str) -> list[Atom]:
        heirs = [heir for heir in self._heap.heirs(owner) if heir & IN_TEST == owner & IN_TEST]
        lines = [shape.ancestors for shape in self._shapes(heirs) if owner in shape.ancestors]
        return [a for line in lines for a in self._inherited(line[line.index(owner) + 1 :], name)]

    def _added_by_heirs(self, shape: Shape) -> dict[str, list[Atom]]:
        """The members of all heirs and their other bases. Of a test's, only marked variables."""
        owner = shape.ancestors[0]
        added = self._added.get(owner)
        if added is None:
            added = self._added[owner] = {}
            marks: dict[Owner, int] = {}
            for heir in self._shapes(self._heap.heirs(owner)):
                mark = FROM_TEST if heir.ancestors[0] & ~owner & IN_TEST else 0
                for each in heir.ancestors:
                    marks[each] = marks.get(each, mark) & mark
            for other in self._shapes(sorted(marks.keys() - shape.ancestors)):
                is_foreign = other.ancestors[0] & ~owner & IN_TEST
                for name, members in other.members.items():
                    for member in members:
                        if not is_foreign or member & KIND in _VARIABLES:
                            added.setdefault(name, []).append(member | marks[other.ancestors[0]])
        return added

    def _shapes(self, owners: Sequence[Owner]) -> list[Shape]:
        return [shape for owner in owners if (shape := self._heap.shape(owner)) is not None]

    def without_test_code(self, atom: Atom) -> Atom | None:
        """Return what production code may know of a value whose class a test declares."""
        shape = self._heap.shape(atom & OWNER)
        if shape is None or shape.is_object:
            return atom if shape else None
        kind = SUBINSTANCE if atom & KIND in (INSTANCE, SUBINSTANCE) else SUBCLASS
        return next((each | kind for each in shape.ancestors if not each & IN_TEST), None)


def _bind(member: Atom, on_class: bool, function_kind: int) -> Atom:
    kind = member & KIND
    if kind == METHOD:
        return member & ~KIND | function_kind | (0 if on_class else BOUND)
    if kind == ATTRIBUTE and not on_class:
        return member | BOUND
    return member & ~KIND | function_kind if kind == FUNCTION else member
