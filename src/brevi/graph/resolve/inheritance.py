"""Makes the edges of inheritance: extends, implements and overrides.

    class Tea(Item):        Tea extends Item
        def price(self):    Tea.price overrides Item.price

A method may also override one outside the project, which has no symbol for the edge to end at.
That edge ends at the method itself, and its evidence is the name of the outside type.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.edges import UNNAMED_BASE, Edge, EdgeKind
from brevi.graph.expressions import Declared
from brevi.graph.facts import Flag, Kind
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    Deferred,
    External,
    Function,
    Instance,
    Nominal,
    Symbol,
    Unit,
    Value,
    conjuncts,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_MOST_MAPPINGS: Final = 10


class Inheritance:
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.edges: set[Edge] = set()

    def resolve(self) -> None:
        facts = self.unit.facts
        for index, declaration in enumerate(facts.declarations):
            if declaration.kind in Kind.CLASSES:
                symbol = self.unit.symbol(index)
                self._inheritance(symbol)
                self._outside(symbol)
                if self.evaluator.rules.implements_implicitly(symbol):
                    self._structural(symbol)
        self.edges.update(self.evaluator.rules.conformances(self.unit))
        for ref in facts.expected:
            node = facts.expressions[ref]
            if type(node) is Declared:
                written = facts.declarations[node.declaration]
                # A function is like a literal if assignments give it members.
                if written.members and written.kind in (Kind.OBJECT, Kind.FUNCTION):
                    self._literal(self.unit.symbol(node.declaration), ref)

    def _inheritance(self, symbol: Symbol) -> None:
        evaluator = self.evaluator
        parents = [
            parent
            for parent in evaluator.hierarchy.parents(symbol)
            if type(parent) is Instance and not parent.head.unit.standard
        ]
        for index, parent in enumerate(parents):
            implements = parent.head.declaration.kind == Kind.INTERFACE != symbol.declaration.kind
            kind = EdgeKind.IMPLEMENTS if implements else EdgeKind.EXTENDS
            self._link(kind, symbol, symbol, parent.head, "declared")
            if not evaluator.rules.is_overridable(parent.head):
                continue
            # A method inherited from the first parent can implement one of a later parent.
            names = (
                self._all_names(parent.head) if index else evaluator.rules.own_member_names(symbol)
            )
            for name in names:
                if name not in evaluator.rules.constructors:
                    ours = evaluator.members.inherited((symbol, name, 0))
                    if not (index and self._is_inherited_by(parent.head, ours)):
                        theirs = evaluator.members.find(parent, name)
                        self._overrides(symbol, ours, theirs, "declared")

    def _is_inherited_by(self, parent: Symbol, member: Value | None) -> bool:
        """Whether a member is from one of the parent's own ancestors, and so overrides nothing."""
        head = member.head if member is not None else None
        ancestors = self.evaluator.hierarchy.mro(parent).by_symbol
        return isinstance(head, Symbol) and head.owner in ancestors

    def _outside(self, symbol: Symbol) -> None:
        """Mark the methods that may be called through a base from outside the project."""
        rules, mro = self.evaluator.rules, self.evaluator.hierarchy.mro(symbol)
        standard = [each for each in mro.by_symbol if each.unit.standard]
        unseen = self._outside_names(symbol)
        if not (standard or unseen) or not rules.is_overridable(symbol):
            return
        for name in self.evaluator.files.member_names(symbol):
            declaring = [
                each.declaration.name
                for each in standard
                if name in (each.declaration.members or {})
            ]
            if (bases := declaring or unseen) and name not in rules.constructors:
                self._expose(rules.own_member(symbol, name) or UNKNOWN, bases)

    def _outside_names(self, symbol: Symbol) -> list[str]:
        """Return the outside bases that may have any method. A stub may omit some."""
        hierarchy, rules = self.evaluator.hierarchy, self.evaluator.rules
        names: list[str] = []
        for ancestor in hierarchy.mro(symbol).by_symbol:
            for parent in () if ancestor.unit.standard else hierarchy.parents(ancestor):
                if type(parent) is External:
                    names.append(parent.head or UNNAMED_BASE)
                elif parent is UNKNOWN:
                    names.append(UNNAMED_BASE)
                elif type(parent) is Instance and parent.head.unit.standard:
                    names.append(parent.head.declaration.name)
        empty = ("", rules.root, *rules.markers)
        return [name for name in names if name.rpartition(".")[2] not in empty]

    def _expose(self, member: Value, bases: list[str]) -> None:
        kind = int(EdgeKind.OVERRIDES)
        for each in _methods(member, (Kind.PROPERTY,)):
            method = each.head.declaration
            is_hidden = method.flags & (Flag.PRIVATE | Flag.STATIC)
            if method.id and each.head.unit is self.unit and not is_hidden:
                self.edges.update([Edge(kind, method.line, method.id, method.id, b) for b in bases])

    def _structural(self, symbol: Symbol) -> None:
        """Link a type to the interfaces that it satisfies without naming them."""
        evaluator = self.evaluator
        names = self._all_names(symbol)
        mro = evaluator.hierarchy.mro(symbol)
        for name in names:
            groups = evaluator.assignability.interfaces_by_rarest_member(name)
            # An unseen base may have the rarest member.
            wanted = sorted(groups if mro.unseen_bases else groups.keys() & names.keys())
            for interface in [each for rarest in wanted for each in groups.get(rarest, [])]:
                if interface not in mro.by_symbol or (
                    interface is not symbol and not symbol.declaration.flags & Flag.STRUCTURAL
                ):
                    self._satisfy(symbol, names, interface)

    def _satisfy(self, symbol: Symbol, names: dict[str, None], interface: Symbol) -> None:
        evaluator = self.evaluator
        required = list(evaluator.assignability.required_members(interface))
        if evaluator.hierarchy.mro(symbol).unseen_bases:
            # An unseen base is assumed to have the members that a standard interface requires.
            required = [
                name for name in required if name in names or not self._is_standard(interface, name)
            ]
        if not all(name in names for name in required):
            return
        pairs = [
            (
                evaluator.members.inherited((symbol, name, 0)),
                evaluator.members.inherited((interface, name, 0)),
            )
            for name in required
        ]
        if all(
            ours and theirs and evaluator.rules.satisfies(ours, theirs) for ours, theirs in pairs
        ):
            self._link(EdgeKind.IMPLEMENTS, symbol, symbol, interface, "structural")
            for ours, theirs in pairs:
                self._overrides(symbol, ours, theirs, "structural")

    def _is_standard(self, symbol: Symbol, name: str) -> bool:
        member = self.evaluator.members.inherited((symbol, name, 0))
        return isinstance(member, Function) and member.head.unit.standard

    def _literal(self, literal: Symbol, ref: int) -> None:
        """The methods of an object literal implement those of the type expected of it."""
        evaluator = self.evaluator
        expected = evaluator.expected(self.unit, ref)
        for name, member in (literal.declaration.members or {}).items():
            if type(self.unit.expressions[member]) is Declared:
                ours = evaluator.value(self.unit, member)
                theirs = evaluator.members.find(expected, name)
                self._overrides(literal, ours, self._unmapped(theirs or UNKNOWN), "expected")

    def _unmapped(self, member: Value) -> Value:
        """A member of a mapped type is the member that it was made from."""
        for _ in range(_MOST_MAPPINGS):
            if type(member) is not Deferred:
                break
            member = self.evaluator.rules.compute(member)
        return member

    def _all_names(self, symbol: Symbol) -> dict[str, None]:
        return {
            name: None
            for ancestor in self.evaluator.hierarchy.mro(symbol).by_symbol
            for name in self.evaluator.rules.own_member_names(ancestor)
        }

    def _overrides(self, owner: Symbol, ours: Value | None, theirs: Value | None, how: str) -> None:
        if ours is None or theirs is None:
            return
        rules = self.evaluator.rules
        hidden = Flag.PRIVATE | Flag.STATIC if self.evaluator.overloads.are_separate else 0
        bases: dict[object, list[Nominal]] = {}
        for base in _methods(theirs, rules.overridable_variables):
            bases.setdefault(rules.override_key(base), []).append(base)
        for method in _methods(ours, rules.overridable_variables) if bases else ():
            for base in bases.get(rules.override_key(method), ()):
                if (
                    not base.head.declaration.flags & hidden
                    and rules.is_visible(base.head, method.head.unit)
                    and rules.overrides(method, base)
                ):
                    source, target = rules.primary(method.head), rules.primary(base.head)
                    declared = source.owner.declaration
                    if not source.declaration.id and declared.name == source.declaration.name:
                        source = source.owner  # such as a record's field, for its accessor
                    self._link(EdgeKind.OVERRIDES, owner, source, target, how)

    def _link(self, kind: int, owner: Symbol, source: Symbol, target: Symbol, how: str) -> None:
        if source is target or source.unit.standard or target.unit.standard:
            return
        if source.declaration.id and target.declaration.id:
            line = (source if source.unit is self.unit else owner).declaration.line
            self.edges.add(Edge(int(kind), line, source.declaration.id, target.declaration.id, how))


def _methods(member: Value, variables: tuple[str, ...]) -> list[Nominal]:
    return [
        each
        for option in options(member)
        for each in conjuncts(option)
        if isinstance(each, Function)
        or (type(each) is Alias and each.head.declaration.kind in variables)
    ]
