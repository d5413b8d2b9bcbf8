"""Turns the atoms that reached a file's unsettled sites into edges and uses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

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
    OWNER,
    PROPERTY,
    SUBCLASS,
    SUPER,
    TOO_MANY,
    Atom,
    Owner,
)
from brevi.graph.flow.heap import Atoms
from brevi.graph.flow.solver import FileGraph
from brevi.graph.flow.summary import FlowSite, Name, Op, Shape, Signature
from brevi.graph.uses import Role, UseRow

MOST_OVERRIDES: Final = 3
"""A site with more targets than this ends at the methods that they override."""

MOST_TARGETS: Final = 12
"""A member that still has more targets than this stays unsettled."""

_TARGETS: Final = frozenset({FUNCTION, PROPERTY, CLASS, SUBCLASS})
"""An `OVERRIDE` is none, because it comes with the method that it overrides."""


class Target(NamedTuple):
    kind: int
    """The kind of edge."""
    symbol: int
    evidence: str


class Targets:
    def __init__(self, graph: FileGraph) -> None:
        self.edges: set[Edge] = set()
        self.uses: set[UseRow] = set()
        self._graph = graph
        known: dict[object, tuple[list[Target], list[Target]]] = {}
        for site in graph.summary.sites:
            atoms = graph.nodes[site.term].atoms
            if atoms and TOO_MANY not in atoms:
                key = site.term, site.members, site.role
                if key not in known:
                    find = self._of_members if site.members else self._of_call
                    known[key] = find(site, atoms)
                self._add(site, site.role, known[key][0])
                self._add(site, Role.IMPLICIT, known[key][1])

    def _add(self, site: FlowSite, role: int, targets: list[Target]) -> None:
        """As in resolution, what runs without being named has a use, but no edge."""
        for kind, symbol, evidence in targets:
            if symbol not in site.known:
                written = Role.CALL if role == Role.CALL_OF_LOCAL else role
                self.uses.add((site.line, site.column, written, site.source, symbol, evidence))
                if role != Role.IMPLICIT:
                    self.edges.add(Edge(kind, site.line, site.source, symbol, evidence))

    def _of_call(self, site: FlowSite, callees: Atoms) -> tuple[list[Target], list[Target]]:
        called: list[Atom] = []
        for atom in callees:
            called += self._graph.members(atom, Name.CALL) if atom & KIND in INSTANCES else (atom,)
        targets = self._targets(called, int(EdgeKind.CALLS))
        term = self._graph.summary.terms[site.term]
        return (_limited(targets) if term.op == Op.MEMBER else targets), []

    def _of_members(self, site: FlowSite, receivers: Atoms) -> tuple[list[Target], list[Target]]:
        """Return the methods and properties that the site names, and the hooks that it runs."""
        graph = self._graph
        named: list[Atom] = []
        hooks: list[Atom] = []
        for receiver in receivers:
            if receiver & KIND > SUPER or (site.role == Role.IMPLICIT and receiver & KIND >= CLASS):
                continue
            members: tuple[Atom, ...] = ()
            for name in site.members:
                members = members or graph.members(receiver, name)
            named += [each for each in members if each & KIND in (FUNCTION, PROPERTY)]
            if site.role != Role.IMPLICIT:
                hooks += self._hooks(receiver, members, site.role)
        kind = int(EdgeKind.REFERENCES)
        return _limited(self._targets(named, kind)), _limited(self._targets(hooks, kind))

    def _hooks(self, receiver: Atom, members: tuple[Atom, ...], role: int) -> list[Atom]:
        """Return the methods of the members' descriptors, or the one that supplies a member."""
        graph = self._graph
        found: list[Atom] = []
        if not members and role != Role.WRITE and receiver & KIND in INSTANCES:
            shape = graph.record(receiver)
            if isinstance(shape, Shape) and not shape.has_unseen_base:
                found += graph.members(receiver & ~KIND | INSTANCE, Name.MISSING)
        for member in members:
            if member & KIND == ATTRIBUTE:
                for held in graph.slot(member & OWNER, Name.VALUE).atoms:
                    if held & KIND in INSTANCES:
                        hook = Name.SET if role == Role.WRITE else Name.GET
                        found += graph.members(held | member & FROM_TEST, hook)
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
                for member in self._graph.members(ancestor | INSTANCE, signature.name):
                    if member & KIND in (FUNCTION, PROPERTY):
                        return member & OWNER
        return method


def _limited(targets: list[Target]) -> list[Target]:
    return targets if len(targets) <= MOST_TARGETS else []
