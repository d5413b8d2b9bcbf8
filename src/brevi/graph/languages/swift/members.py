"""Collects the members that a type has from itself, its extensions and its protocols.

A *fragment* is a type's declaration or one of its extensions. The *primary* fragment represents the
type. An extension with a `where` clause applies only to the values that meet it, so `[Cart]` has
the members of `extension Array where Element == Cart`, and `[Int]` does not.
"""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.modules import HIDDEN, Modules
from brevi.graph.languages.swift.names import TYPE
from brevi.graph.resolve.assignability import NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    BoundSuper,
    Class,
    Function,
    Instance,
    Nominal,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    conjuncts,
    is_nominal,
)


class Found(NamedTuple):
    member: Value
    fragment: Symbol
    primary: Symbol


def is_extension(symbol: Symbol) -> bool:
    return names.EXTENSION in symbol.declaration.modifiers


def _symbol_of(member: Value) -> Symbol | None:
    head = (member.parts[0] if type(member) is Class else member).head
    return head if isinstance(head, Symbol) else None


def labels_of(member: Value) -> str:
    parameters = member.head.declaration.parameters if isinstance(member, Function) else ()
    return names.callee("", tuple([each.name for each in parameters]))


class Members(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.modules = Modules(evaluator)

    def element(self, sequence: Instance) -> Value:
        """The element type of a project's sequence that does not state it."""
        raise NotImplementedError

    def nested(self, unit: Unit, this: Value, name: str) -> Value | None:
        """A nested type or a type parameter. A type's own are found without resolving its bases."""
        for instance in self.instances(this):
            if given := self._arguments(instance).get(name):
                return self.values.class_of(given)
            own = self._own((instance.head, TYPE.key(name)))
            for found in own or self._inherited((instance.head, TYPE.key(name))):
                if self._is_visible(found, unit):
                    return self._substituted(found, instance, this)
        return None

    def _arguments(self, instance: Nominal) -> dict[str, Value]:
        """An instance's type arguments, by their parameters' names."""
        bindings = self.evaluator.generics.bindings(instance).items()
        return {each.head.declaration.name: given for each, given in bindings if is_nominal(each)}

    def instances(self, this: Value) -> list[Instance]:
        """The types whose members a value has."""
        value = self.evaluator.generics.concrete(this)
        if type(value) is BoundSuper:
            found = list(self.evaluator.hierarchy.parents(value.head))[:1]
        else:
            found = [self.evaluator.hierarchy.as_instance(each) for each in conjuncts(value)]
        if type(this) is TypeVariable and is_extension(this.head):
            for condition in self.evaluator.generics.declared_parameters(this.head):
                if condition.head.declaration.name == "Self":
                    found = [*conjuncts(self.evaluator.generics.concrete(condition)), *found]
        return [each for each in found if type(each) is Instance]

    def candidates(self, unit: Unit, this: Value, key: str) -> list[Value]:
        """The members under a key that apply to a value. Those that hide others come first."""
        fragments: set[Symbol] = set()
        ranked: list[tuple[tuple[int, int], Value]] = []
        for instance in self.instances(this):
            is_concrete = instance.head.declaration.kind != Kind.INTERFACE
            for found in self._inherited((instance.head, key)):
                verdict = (
                    self._applies(found, instance, this) if self._is_visible(found, unit) else NO
                )
                if verdict is NO:
                    continue
                symbol = _symbol_of(found.member)
                is_abstract = symbol is not None and symbol.declaration.flags & Flag.ABSTRACT
                # A requirement is the target only where the conforming type is not known.
                rank = (YES - verdict, (1 if is_concrete else -1) if is_abstract else 0)
                member = self._substituted(
                    found, instance, this.parts[0] if type(this) is BoundSuper else this
                )
                ranked.append((rank, member))
                fragments.add(found.fragment)
        ranked.sort(key=lambda each: each[0])
        # An extension that is not certain to apply counts only if nothing else could be meant.
        spellings = [labels_of(member) for _, member in ranked]
        return [
            member
            for (rank, member), spelling in zip(ranked, spellings, strict=True)
            if not rank[0] or spellings.count(spelling) == 1 or len(fragments) == 1
        ]

    def _is_visible(self, found: Found, unit: Unit) -> bool:
        symbol = _symbol_of(found.member)
        if symbol is None or found.fragment.unit is unit or found.fragment.unit.standard:
            return True
        if symbol.declaration.flags & Flag.PRIVATE:
            return False
        if not is_extension(found.fragment) or self.modules.distance(symbol, unit) < HIDDEN:
            return True
        # A public extension's members are visible if any file of the module imports it.
        theirs = self.modules.target(found.fragment.unit.folder)
        if symbol.declaration.flags & Flag.PACKAGE_PRIVATE:
            return False
        if not is_extension(found.primary) and theirs == self.modules.target(
            found.primary.unit.folder
        ):
            return True
        return self._imports((self.modules.target(unit.folder).name, theirs.name))

    @memoised(False)
    def _imports(self, key: tuple[str, str]) -> bool:
        paths = self.files.providers(names.import_key(key[1]))
        return key[0] in [self.modules.target(each.rpartition("/")[0]).name for each in paths]

    def _applies(self, found: Found, instance: Instance, this: Value) -> Assignable:
        """Whether a value meets the `where` clause of an extension."""
        worst = YES
        if not is_extension(found.fragment) or this.head is found.fragment:
            return worst
        generics = self.evaluator.generics
        view = self.evaluator.hierarchy.view(instance, found.primary) or instance
        given = self._arguments(view)
        for condition in generics.declared_parameters(found.fragment):
            name = condition.head.declaration.name
            if name != "Self" or instance.head.declaration.kind != Kind.INTERFACE:
                value = this if name == "Self" else given.get(name, UNKNOWN)
                worst = min(worst, self.evaluator.assignability.assignable(value, condition))
        return worst

    def _substituted(self, found: Found, instance: Instance, this: Value) -> Value:
        if not found.member.variables:
            return found.member
        generics = self.evaluator.generics
        view = (
            self.evaluator.hierarchy.view(instance, found.primary)
            if found.primary is not instance.head
            else instance
        )
        bindings = dict(generics.bindings(view or instance))
        ours = generics.generic_instance(found.fragment).variables
        for variable, theirs in zip(
            ours, generics.generic_instance(found.primary).variables, strict=False
        ):
            given = bindings.get(theirs, UNKNOWN)
            if given is UNKNOWN and found.primary.unit.standard and not instance.head.unit.standard:
                given = (
                    self.element(instance) if theirs.head.declaration.name == "Element" else given
                )
            bindings[variable] = generics.default(variable, bindings) if given is UNKNOWN else given
        if found.fragment.declaration.kind != Kind.OBJECT:
            bindings[self.values.make(TypeVariable, found.fragment)] = this
        return self.values.substitute(found.member, bindings)

    @memoised(())
    def _own(self, key: tuple[Symbol, str]) -> tuple[Found, ...]:
        """The members of a type and its extensions. Those of constrained extensions come first."""
        primary, name = key
        found: list[Found] = []
        for fragment in self.evaluator.rules.fragments(primary):
            if (ref := self.files.member(fragment, name)) is not None:
                value = self.evaluator.value(fragment.unit, ref)
                members = (value,) if primary.declaration.kind == Kind.OBJECT else conjuncts(value)
                found += [Found(each, fragment, primary) for each in members]
        special = [
            each
            for each in found
            if is_extension(each.fragment) and each.fragment.declaration.type_parameters
        ]
        return (*special, *[each for each in found if each not in special])

    @memoised(())
    def _inherited(self, key: tuple[Symbol, str]) -> tuple[Found, ...]:
        found: list[Found] = []
        for ancestor in self.evaluator.hierarchy.mro(key[0]).by_symbol:
            found += self._own((ancestor, key[1]))
        return tuple(found)
