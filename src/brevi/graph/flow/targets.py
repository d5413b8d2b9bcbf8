"""Turns the atoms that reached a file's unsettled sites into edges and uses."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Final, NamedTuple, TypeAlias

from brevi.graph.edges import FLOW, TEST_FLOW, Edge, EdgeKind
from brevi.graph.flow.atoms import (
    ATTRIBUTE,
    CLASS,
    FROM_TEST,
    FUNCTION,
    IN_TEST,
    INSTANCE,
    INSTANCES,
    KIND,
    METHOD,
    OWNER,
    PROPERTY,
    SUBCLASS,
    SUBINSTANCE,
    SUPER,
    TOO_MANY,
    UNDECLARED,
    Atom,
    Owner,
)
from brevi.graph.flow.file_graph import FileGraph
from brevi.graph.flow.heap import NO_ATOMS, Atoms
from brevi.graph.flow.summary import FlowSite, Key, Name, Op, Shape, Signature
from brevi.graph.uses import Role, UseRow

MOST_OVERRIDES: Final = 3
"""A site with more targets than this ends at the methods that they override."""

MOST_TARGETS: Final = 12
"""A member that still stands for more methods than this stays unsettled."""

_TARGETS: Final = frozenset({FUNCTION, PROPERTY, CLASS, SUBCLASS})
"""An `OVERRIDE` is none, because it comes with the method that it overrides."""


class Target(NamedTuple):
    kind: int
    """The kind of edge."""
    symbol: int
    evidence: str
    is_named: bool = True
    """False if the site names a variable or a parameter, and the target is only its value."""


_Found: TypeAlias = tuple[list[Target], list[Target]]
"""What a site calls or names, and the hooks that it runs without naming them."""
_NONE: Final[_Found] = ([], [])


class Targets:
    def __init__(self, graph: FileGraph) -> None:
        self.edges: set[Edge] = set()
        self.uses: set[UseRow] = set()
        self._graph = graph
        known: dict[object, _Found] = {}
        for site in graph.summary.sites:
            key = site.term, site.members, site.role
            if (found := known.get(key)) is None:
                found = known[key] = self._of_members(site) if site.members else self._of_call(site)
            if found[0]:
                self._add(site, site.role, found[0])
            if found[1]:
                self._add(site, Role.IMPLICIT, found[1])

    def _atoms(self, term: Key) -> Atoms:
        atoms = self._graph.nodes[term].atoms
        return NO_ATOMS if TOO_MANY in atoms else atoms

    def _add(self, site: FlowSite, role: int, targets: list[Target]) -> None:
        """As in resolution, what runs without being named has a use, but no edge."""
        for kind, symbol, evidence, is_named in targets:
            if symbol not in site.known:
                written = Role.CALL if role == Role.CALL_OF_LOCAL else role
                # A use that is no occurrence of the target's name is placed on the parenthesis.
                column = site.column if is_named else site.column + site.width
                self.uses.add((site.line, column, written, site.source, symbol, evidence))
                if role != Role.IMPLICIT:
                    self.edges.add(Edge(kind, site.line, site.source, symbol, evidence))

    def _of_call(self, site: FlowSite) -> _Found:
        graph, term = self._graph, self._graph.summary.terms[site.term]
        receivers = self._atoms(term.operands[0]) if term.op == Op.MEMBER else NO_ATOMS
        callees = self._atoms(site.term)
        if not (callees or receivers):
            return _NONE
        objects = [atom for atom in callees if atom & KIND in INSTANCES]
        is_parameter = term.op == Op.SLOT and term.name.isdecimal()
        kind = int(EdgeKind.CALLS_ARGUMENT if is_parameter else EdgeKind.CALLS)
        targets = self._targets(callees | graph.members(objects, Name.CALL), kind)
        named: set[int] = set()
        hooks: list[Atom] = []
        if term.op == Op.MEMBER:
            members = graph.members(receivers, term.name)
            named = {each.symbol for each in self._targets(members, kind)}
            if len(named) > MOST_TARGETS and "*" not in term.name:
                return _NONE
            if site.role == Role.CALL:
                hooks = self._hooks(term.name, receivers, members, is_write=False)
            else:
                named = set()  # A local holds the member.
        targets = [Target(*each[:3], each.symbol in named) for each in targets]
        return targets, _limited(self._targets(hooks, kind))

    def _of_members(self, site: FlowSite) -> _Found:
        graph, kind = self._graph, int(EdgeKind.REFERENCES)
        last = SUBINSTANCE if site.role == Role.IMPLICIT else SUPER
        lacking = [each for each in self._atoms(site.term) if each & KIND <= last]
        if not lacking:
            return _NONE
        members = graph.members(lacking, site.members[0])
        for tried, name in pairwise(site.members):
            lacking = [each for each in lacking if self._lacks(each, tried)]
            members |= graph.members(lacking, name)
        named = [each for each in members if each & KIND in (FUNCTION, PROPERTY)]
        hooks = self._hooks(site.members[-1], lacking, members, is_write=site.role == Role.WRITE)
        return _limited(self._targets(named, kind)), _limited(self._targets(hooks, kind))

    def _lacks(self, receiver: Atom, name: str) -> bool:
        return all(
            [each & KIND == UNDECLARED for each in self._graph.nearest_member(receiver, name)]
        )

    def _hooks(
        self, name: str, receivers: Collection[Atom], members: set[Atom], *, is_write: bool
    ) -> list[Atom]:
        """Return the accessors of the members' descriptors, and what supplies a missing member."""
        graph = self._graph
        held = [
            each | member & FROM_TEST
            for member in members
            if member & KIND == ATTRIBUTE
            for each in graph.slot(member & OWNER, Name.VALUE).atoms
        ]
        accessor = METHOD if is_write else PROPERTY
        found = [each & ~KIND | FUNCTION for each in held if each & KIND == accessor]
        if descriptors := [each for each in held if each & KIND in INSTANCES]:
            found += graph.members(descriptors, Name.SET if is_write else Name.GET)
        is_builtin = name.startswith("__")  # Every object has these.
        if not (is_write or is_builtin) and graph.members(receivers, Name.MISSING):
            for each in receivers:
                if each & KIND in INSTANCES and self._lacks(each, name):
                    shape = graph.record(each)
                    if isinstance(shape, Shape) and not shape.has_unseen_base:
                        found += graph.members((each & ~KIND | INSTANCE,), Name.MISSING)
        return found

    def _targets(self, atoms: Iterable[Atom], kind: int) -> list[Target]:
        is_test = self._graph.summary.is_test
        marks: dict[Owner, int] = {}
        for atom in atoms:
            if atom & KIND in _TARGETS and (is_test or not atom & IN_TEST):
                marks[atom & OWNER] = marks.get(atom & OWNER, FROM_TEST) & atom
        found: dict[tuple[int, int], int] = {}
        for owner, mark in (self._general(marks) if len(marks) > MOST_OVERRIDES else marks).items():
            record = self._graph.record(owner)
            if record is not None and record.symbol:
                key = int(EdgeKind.INSTANTIATES) if type(record) is Shape else kind, record.symbol
                found[key] = found.get(key, mark) & mark
        return [
            Target(*key, TEST_FLOW if mark and not is_test else FLOW) for key, mark in found.items()
        ]

    def _general(self, marks: dict[Owner, int]) -> dict[Owner, int]:
        """Replace each override by the first method of its family. A query finds it from there."""
        general: dict[Owner, int] = {}
        for owner, mark in marks.items():
            root = self._root(owner)
            general[root] = general.get(root, FROM_TEST) & mark
        return general

    def _root(self, method: Owner) -> Owner:
        signature = self._graph.record(method)
        if isinstance(signature, Signature) and signature.cls:
            cls = self._graph.record(signature.cls)
            for ancestor in cls.ancestors[:0:-1] if isinstance(cls, Shape) else ():
                for member in self._graph.nearest_member(ancestor | INSTANCE, signature.name):
                    if member & KIND in (FUNCTION, PROPERTY):
                        return member & OWNER
        return method


def _limited(targets: list[Target]) -> list[Target]:
    return targets if len(targets) <= MOST_TARGETS else []
