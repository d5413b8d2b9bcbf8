"""Types that are declared in several places: partial and reopened classes, extensions, impls.

Each place is a *fragment*, a class declaration of its own, with its own type parameters and its
own `this`. One of them is the *whole*, which every name of the type evaluates to. The rules say
which belong together. Here the others' members and bases are put in the whole's terms:

    struct Bag<T>;                         the whole
    impl<U> Bag<U> { fn top(&self) -> U }  a fragment that extends Bag<U>, so U is the whole's T
"""

from __future__ import annotations

from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Bindings, Function, Symbol, TypeVariable, Value, conjuncts


class Fragments(Component):
    def member(self, whole: Symbol, name: str) -> Value | None:
        """The overloads of all fragments, or else the first member of the name."""
        found = self.members(whole, name)
        if len(found) > 1 and self.evaluator.rules.overloads_by_type:
            functions = [each for each in found if isinstance(conjuncts(each)[0], Function)]
            return self.values.intersection(functions) if functions else found[0]
        return found[0] if found else None

    def members(self, whole: Symbol, name: str) -> list[Value]:
        """What each fragment declares under a name."""
        found: list[Value] = []
        for fragment in self.evaluator.rules.fragments(whole):
            if (ref := self.files.member(fragment, name)) is not None:
                member = self.evaluator.value(fragment.unit, ref)
                found.append(self.translate(member, fragment, whole))
        return found

    def member_names(self, whole: Symbol) -> list[str]:
        fragments = self.evaluator.rules.fragments(whole)
        return list({name: None for each in fragments for name in self.files.member_names(each)})

    def translate(self, value: Value, fragment: Symbol, whole: Symbol) -> Value:
        if fragment is whole or not value.variables:
            return value
        return self.values.substitute(value, self._bindings((fragment, whole)))

    @memoised({})
    def _bindings(self, key: tuple[Symbol, Symbol]) -> Bindings:
        fragment, whole = key
        ours = self.evaluator.rules.extended(fragment).parts
        theirs = self.evaluator.generics.generic_instance(whole).parts
        bindings: Bindings = {
            a: b for a, b in zip(ours, theirs, strict=False) if type(a) is TypeVariable
        }
        bindings[self.values.make(TypeVariable, fragment)] = self.values.make(TypeVariable, whole)
        return bindings
