"""Joins types that are declared in several places: partial or reopened classes, extensions, impls.

Each place is a *fragment*: a class declaration with its own type parameters and its own `this`.
One fragment is the *primary* one, to which every name of the type evaluates. The language's rules
say which fragments belong together. This module restates their members in the primary one's terms:

    struct Bag<T>;                         the primary fragment
    impl<U> Bag<U> { fn top(&self) -> U }  another fragment, whose U becomes the primary one's T
"""

from __future__ import annotations

from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    Bindings,
    Function,
    Instance,
    Symbol,
    TypeVariable,
    Value,
    conjuncts,
)


class Fragments(Component):
    def member(self, primary: Symbol, name: str) -> Value | None:
        """Return the overloads from all fragments, or else the first member of that name."""
        found = self.members(primary, name)
        if len(found) > 1 and self.evaluator.overloads.are_separate:
            functions = [each for each in found if isinstance(conjuncts(each)[0], Function)]
            return self.values.intersection(functions) if functions else found[0]
        return found[0] if found else None

    def members(self, primary: Symbol, name: str) -> list[Value]:
        """Return what each fragment declares under a name."""
        found: list[Value] = []
        for fragment in self.evaluator.rules.fragments(primary):
            ref = self.files.member(fragment, name)
            if ref is not None and (member := self.evaluator.members.evaluate(fragment.unit, ref)):
                found.append(self.translate(member, fragment, primary))
        return found

    def member_names(self, primary: Symbol) -> list[str]:
        fragments = self.evaluator.rules.fragments(primary)
        return list({name: None for each in fragments for name in self.files.member_names(each)})

    def extended(self, fragment: Symbol) -> Instance:
        """Return the type that a fragment adds to, with the fragment's own type parameters."""
        parts = self.evaluator.generics.generic_instance(fragment).parts
        return self.values.make(Instance, self.evaluator.rules.primary(fragment), parts)

    def translate(self, value: Value, fragment: Symbol, primary: Symbol) -> Value:
        if fragment is primary or not value.variables:
            return value
        return self.values.substitute(value, self._bindings((fragment, primary)))

    @memoised({})
    def _bindings(self, key: tuple[Symbol, Symbol]) -> Bindings:
        fragment, primary = key
        ours = self.extended(fragment).parts
        theirs = self.evaluator.generics.generic_instance(primary).parts
        bindings: Bindings = {
            a: b for a, b in zip(ours, theirs, strict=False) if type(a) is TypeVariable
        }
        bindings[self.values.make(TypeVariable, fragment)] = self.values.make(TypeVariable, primary)
        return bindings
