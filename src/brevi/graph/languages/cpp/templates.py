"""Deduces template arguments, and chooses among the specializations of a class.

A *pattern* is a type with *free* variables. Deducing the pattern `vector<T*>` from the type
`vector<int*>` binds `T` to `int`.
"""

from __future__ import annotations

from collections.abc import Collection

from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.qualifiers import Qualifiers, is_dependent, is_unknown
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    Bindings,
    Constant,
    Deferred,
    External,
    Instance,
    Symbol,
    TypeVariable,
    Value,
    is_nominal,
)


class Templates(Qualifiers):
    def deduce(
        self, pattern: Value, actual: Value, free: Collection[Value], bound: Bindings
    ) -> Assignable:
        """Bind the `free` variables so that the pattern is the actual type, qualifiers and all."""
        wanted, given = self.peel(pattern), self.peel(actual)
        if is_unknown(wanted.type) or is_unknown(given.type):
            return MAYBE
        if wanted.reference and wanted.reference != given.reference:
            return NO
        if wanted.is_const and not given.is_const:
            return NO
        if wanted.type in free:
            found = self.qualified(given.type, given.is_const and not wanted.is_const)
            earlier = bound.setdefault(wanted.type, found)
            return YES if earlier is found else self.deduce(earlier, found, (), bound)
        if wanted.is_const != given.is_const:
            return NO
        return self.deduce_type(wanted.type, given.type, free, bound)

    def deduce_type(
        self, wanted: Value, given: Value, free: Collection[Value], bound: Bindings
    ) -> Assignable:
        if wanted is given and not wanted.variables:
            return YES
        if type(wanted) is not type(given) or wanted.head != given.head:
            is_open = type(wanted) is External or type(given) is External
            return (
                MAYBE if is_open or (type(wanted) is Constant) != (type(given) is Constant) else NO
            )
        if type(wanted) is Constant:
            return YES
        worst = YES
        for ours, theirs in zip(self.arguments(wanted), self.arguments(given), strict=False):
            worst = min(worst, self.deduce(ours, theirs, free, bound))
        return worst

    @memoised(())
    def deducible(self, pattern: Value) -> tuple[Value, ...]:
        """The variables that an argument can bind. `T` in `Box<T>::Item` is not one."""
        if type(pattern) is TypeVariable:
            return (pattern,)
        if not pattern.variables or type(pattern) is Deferred:
            return ()
        return tuple([each for part in pattern.parts for each in self.deducible(self.plain(part))])

    def arguments(self, value: Value) -> tuple[Value, ...]:
        """The arguments of a template's instance, with the defaults of those left out."""
        if type(value) is not Instance or not value.head.declaration.type_parameters:
            return value.parts
        bindings = self.evaluator.generics.bindings(value)
        packs = [
            each
            for each in bindings
            if is_nominal(each) and names.PACK in each.head.declaration.modifiers
        ]
        filled = tuple([each for key, each in bindings.items() if key not in packs])
        return filled if len(filled) > len(value.parts) else value.parts

    @memoised(())
    def _specializations(self, primary: Symbol) -> tuple[tuple[Symbol, Value], ...]:
        """A template's specializations, each with the pattern that it is for."""
        if not primary.declaration.type_parameters or primary.unit.standard:
            return ()
        found: list[tuple[Symbol, Value]] = []
        for each in self.files.provided(names.specialization_key(primary.declaration.name)):
            pattern = self.evaluator.value(each.unit, each.declaration.type)
            if pattern.head is primary and c.INACTIVE not in each.declaration.modifiers:
                found.append((each, pattern))
        return tuple(found)

    def specialized(self, instance: Value) -> Value:
        """The class that an instance of a template gets its members from."""
        if type(instance) is not Instance or not instance.head.declaration.type_parameters:
            return instance
        return self._specialized(instance) if self._specializations(instance.head) else instance

    @memoised(UNKNOWN)
    def _specialized(self, instance: Instance) -> Value:
        generics = self.evaluator.generics
        if instance is generics.generic_instance(instance.head):
            return instance
        certain: list[tuple[Value, Value]] = []
        is_open = False
        for symbol, pattern in self._specializations(instance.head):
            own = generics.generic_instance(symbol)
            bound: Bindings = {}
            fit = self.deduce_type(pattern, instance, own.parts, bound)
            if fit is YES and names.CONSTRAINED not in symbol.declaration.modifiers:
                certain.append((self.values.substitute(own, bound), pattern))
            elif fit is not NO:
                is_open = True
        best = [
            each
            for each, ours in certain
            if all(
                [
                    self.deduce_type(theirs, ours, theirs.variables, {}) is YES
                    for _, theirs in certain
                ]
            )
        ]
        if best:
            return best[0]
        is_open = is_open or any([is_dependent(self.plain(each)) for each in instance.parts])
        return UNKNOWN if certain or is_open else instance
