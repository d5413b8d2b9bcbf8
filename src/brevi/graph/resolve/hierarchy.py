"""Computes a type's MRO (method resolution order): its ancestors, in the order of member lookup.

Each ancestor is stated in terms of the type's own parameters. A base is *unseen* if it is
external, unknown or computed, so that it may have any member.

    class Stack[T](Box[list[T]], lib.Base)
    the MRO is Stack[T], Box[list[T]], object; lib.Base is an unseen base
"""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.facts import Kind
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Bindings,
    Constant,
    Instance,
    Nominal,
    Symbol,
    Tuple,
    Value,
    conjuncts,
    options,
)


class Ancestor(NamedTuple):
    instance: Instance
    distance: int


class Mro(NamedTuple):
    ancestors: list[Ancestor]
    """The type itself comes first."""
    by_symbol: dict[Symbol, Instance]
    unseen_bases: tuple[Value, ...]


def last_occurrences(lines: list[list[Ancestor]]) -> list[Ancestor]:
    """Merge MROs depth first, and put a shared ancestor after all its descendants."""
    merged: dict[Symbol, Ancestor] = {}
    for line in lines:
        for ancestor in line:
            symbol = ancestor.instance.head
            merged[symbol] = merged.pop(symbol, ancestor)
    return list(merged.values())


def classes_first(lines: list[list[Ancestor]]) -> list[Ancestor]:
    """Merge as `last_occurrences` does, but let a class's member win over an interface's."""
    merged = last_occurrences(lines)
    return sorted(merged, key=lambda each: each.instance.head.declaration.kind == Kind.INTERFACE)


class Hierarchy(Component):
    @memoised(())
    def parents(self, symbol: Symbol) -> tuple[Value, ...]:
        found: list[Value] = []
        for fragment in self.evaluator.rules.fragments(symbol):
            for ref in fragment.declaration.bases:
                written = self.evaluator.concrete(fragment.unit, ref)
                for option in options(
                    self.evaluator.fragments.translate(written, fragment, symbol)
                ):
                    found += [
                        self.as_instance(base) for base in conjuncts(option) if base is not NULL
                    ]
        return tuple(found)

    @memoised(Mro([], {}, (UNKNOWN,)))
    def mro(self, symbol: Symbol) -> Mro:
        generics, rules = self.evaluator.generics, self.evaluator.rules
        root = rules.builtin(rules.root) if rules.has_root(symbol) else None
        lines: list[list[Ancestor]] = []
        unseen_bases: list[Value] = []
        for parent in self.parents(symbol):
            if type(parent) is not Instance:
                unseen_bases.append(parent)
                continue
            inherited = self.mro(parent.head)
            bindings = generics.bindings(parent)
            unseen_bases += [
                self.values.substitute(base, bindings) for base in inherited.unseen_bases
            ]
            lines.append(
                [
                    Ancestor(self._substituted(instance, bindings), distance + 1)
                    for instance, distance in inherited.ancestors
                    if instance.head is not root and instance.head is not symbol
                ]
            )
        ancestors = [Ancestor(generics.generic_instance(symbol), 0)]
        if lines:
            ancestors += rules.order(lines) if len(lines) > 1 else lines[0]
        if root and root is not symbol and symbol.declaration.kind in Kind.CLASSES:
            ancestors.append(Ancestor(self.values.make(Instance, root), len(ancestors)))
        by_symbol = {ancestor.instance.head: ancestor.instance for ancestor in ancestors}
        return Mro(ancestors, by_symbol, tuple(dict.fromkeys(unseen_bases)))

    def as_instance(self, value: Value) -> Value:
        """Widen a literal or a tuple to an instance of its class. Other values stay."""
        if type(value) is Constant:
            return value.parts[0]
        if type(value) is Tuple:
            item = self.values.union(value.parts)
            return self.evaluator.builtin(self.evaluator.rules.tuple_type, (item,))
        return value

    def view(self, instance: Nominal, ancestor: Symbol) -> Nominal | None:
        """Upcast an instance to an ancestor, such as a `list[Cart]` to an `Iterable[Cart]`."""
        if instance.head is ancestor:
            return instance
        seen = self.mro(instance.head).by_symbol.get(ancestor)
        if seen is None or not seen.variables:
            return seen
        return self._substituted(seen, self.evaluator.generics.bindings(instance))

    def view_as_builtin(self, value: Value, name: str) -> Nominal | None:
        """Upcast a value to one of the language's own types, such as `Iterable`."""
        instance, symbol = self.as_instance(value), self.evaluator.rules.builtin(name)
        return self.view(instance, symbol) if symbol and type(instance) is Instance else None

    def _substituted(self, instance: Instance, bindings: Bindings) -> Instance:
        substituted = self.values.substitute(instance, bindings)
        assert type(substituted) is Instance
        return substituted
