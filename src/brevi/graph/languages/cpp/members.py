"""Looks up the members of a class. A member hides all of the same name in its bases."""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.templates import Templates
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import (
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    Class,
    Computation,
    Deferred,
    External,
    Function,
    Instance,
    Nominal,
    Symbol,
    Value,
    conjuncts,
)

_RESULT: Final = names.TYPE.key("result")
"""How the stubs ask what a function or a lambda returns."""


class Classes(Templates):
    @memoised(())
    def bases(self, instance: Instance) -> tuple[Value, ...]:
        symbol: Symbol = instance.head
        found = self.evaluator.each(symbol.unit, symbol.declaration.bases)
        return tuple([self.presumed(self._substituted(each, instance)) for each in found])

    @memoised({})
    def ancestors(self, instance: Value) -> dict[Value, int]:
        """A class and all that it derives from, each with its distance."""
        found = {instance: 0}
        whole = self.specialized(instance)
        for base in self.bases(whole) if type(whole) is Instance else (UNKNOWN,):
            above = self.ancestors(base) if type(base) is Instance else {base: 0}
            for ancestor, distance in above.items():
                found.setdefault(ancestor, distance + 1)
        return found

    def _substituted(self, value: Value, instance: Nominal) -> Value:
        if not value.variables:
            return value
        return self.values.substitute(value, self.evaluator.generics.bindings(instance))

    def own(self, instance: Nominal, name: str) -> Value | None:
        symbol: Symbol = instance.head
        ref = self.files.member(symbol, name)
        if ref is None and name.isidentifier():
            ref = self.files.member(symbol, names.TYPE.key(name))
        return (
            None
            if ref is None
            else self._substituted(self.evaluator.value(symbol.unit, ref), instance)
        )

    def find(self, instance: Value, name: str) -> Value | None:
        return self._find((instance, name, False))

    def find_unqualified(self, instance: Value, name: str) -> Value | None:
        """Inside a template, a bare name is never taken from a base that depends on it."""
        return self._find((instance, name, bool(instance.variables)))

    @memoised(None)
    def _find(self, key: tuple[Value, str, bool]) -> Value | None:
        instance, name, skips_dependent = key
        instance = self.specialized(instance)
        if type(instance) is not Instance:
            return None
        own = self.own(instance, name)
        if own is not None:
            return own
        found: Value | None = None
        for base in self.bases(instance):
            if type(base) is Instance and not (skips_dependent and base.variables):
                member = self.find(base, name)
                if member is not None and (found is None or self._dominates(member, found)):
                    found = member
        return found

    def _dominates(self, one: Value, other: Value) -> bool:
        """With a virtual base, the member of the more derived class is the one that is meant."""
        ours, theirs = conjuncts(one)[0], conjuncts(other)[0]
        if type(ours) is not Function or type(theirs) is not Function:
            return False
        return theirs.head.owner in self.evaluator.hierarchy.mro(ours.head.owner).by_symbol

    def member(self, receiver: Value, name: str) -> Value:
        """A member of an object or of a type."""
        owner, is_const = self.presumed(receiver), self.peel(receiver).is_const
        if type(owner) is External:
            return self.evaluator.members.get(owner, name)
        if type(owner) is not Instance:
            return UNKNOWN
        found = self.find(owner, name)
        if found is None:
            return EXTERNAL_MEMBER if self._has_unseen_members(owner) else UNKNOWN
        return self.through_const(found) if is_const else found

    def through_const(self, member: Value) -> Value:
        if type(member) is not Alias or member.head.declaration.kind != Kind.FIELD:
            return member
        field = member.head.declaration
        is_exempt = names.MUTABLE in field.modifiers or field.flags & Flag.STATIC
        return self.qualified(member, not is_exempt)

    def _has_unseen_members(self, instance: Value) -> bool:
        return any(
            [
                type(each) is External or (type(each) is Instance and each.head.unit.standard)
                for each in self.ancestors(instance)
            ]
        )

    def nested(self, owner: Value, name: str) -> Value:
        """Look up `Owner::name`. A type that depends on template arguments is deferred."""
        if owner.variables and names.TYPE.has(name):
            computation = Computation(ops.DEPENDENT, (owner,), owner.variables, name)
            return self.values.class_of(self.values.make(Deferred, computation, owner.variables))
        if type(owner) is External:
            return self.values.make(External, names.TYPE.name(name))
        if type(owner) is Function and name == _RESULT:
            return self.values.class_of(self.evaluator.calls.declared_result(owner))
        if name == names.CONSTRUCTOR and type(owner) is Instance:
            return self.constructors(owner) or UNKNOWN
        return self.member(owner, name)

    def constructors(self, instance: Value) -> Value | None:
        whole = self.specialized(instance)
        return self.own(whole, names.CONSTRUCTOR) if type(whole) is Instance else UNKNOWN

    def computed(self, deferred: Deferred) -> Value:
        if deferred.variables:
            return deferred
        found = self.nested(self.plain(self._owner(deferred)), deferred.head.detail)
        return self.evaluator.generics.apply(found, ())

    def _owner(self, deferred: Deferred) -> Value:
        computation: Computation = deferred.head
        bindings = dict(zip(computation.variables, deferred.parts, strict=True))
        return self.values.substitute(computation.operands[0], bindings)

    def presumed(self, value: Value) -> Value:
        """A type, with a dependent `Box<T>::Item` looked up in the primary template."""
        plain = self.plain(value)
        return self._presumed(plain) if type(plain) is Deferred else plain

    @memoised(UNKNOWN)
    def _presumed(self, deferred: Deferred) -> Value:
        owner = self.presumed(self._owner(deferred))
        if type(owner) is not Instance:
            return deferred
        found = self.evaluator.generics.apply(self.member(owner, deferred.head.detail), ())
        return deferred if found is UNKNOWN else self.presumed(found)

    def named(self, value: Value) -> Value:
        """The type or the namespace that a name stands for."""
        return self.presumed(value.parts[0] if type(value) is Class else value)
