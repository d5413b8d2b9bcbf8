"""Narrows a value after a test of its type.

If `x` is a `Tea | Mug`, then after `isinstance(x, Tea)` it is a Tea, and otherwise a Mug. If it
passes a test for an unrelated type, it becomes the intersection of both types.
"""

from __future__ import annotations

from brevi.graph.expressions import GUARD_TYPE
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    NEVER,
    NULL,
    UNKNOWN,
    External,
    Instance,
    Value,
    conjuncts,
    options,
)


class Narrowing(Component):
    def narrow(self, value: Value, tested: Value, *, holds: bool) -> Value:
        concrete = self.evaluator.generics.concrete
        before = options(concrete(value))
        types = options(concrete(tested))
        if not holds:
            kept = [each for each in before if not any([self.is_a(each, t) for t in types])]
            return self.values.union(kept) if 0 < len(kept) < len(before) else value
        after: list[Value] = []
        for type_ in types:
            after += [each for each in before if self.is_a(each, type_)] or [
                self._as_well(before, type_)
            ]
        return value if tuple(after) == before else self.values.union(after)

    def _as_well(self, before: tuple[Value, ...], tested: Value) -> Value:
        """Narrow a value that passed a test for a type that it was not known to have."""
        known = [each for each in before if each is not NULL and each is not UNKNOWN]
        if len(known) != 1 or self.is_a(tested, known[0]):
            return tested
        if tested is UNKNOWN or tested is NEVER:
            return known[0]
        return self.values.intersection([known[0], tested])

    def guard(self, value: Value, verdict: Value, *, holds: bool) -> Value:
        """Narrow a value that was passed to a call, if the result, `verdict`, is a type guard."""
        guard = self.evaluator.rules.builtin(GUARD_TYPE)
        if type(verdict) is Instance and verdict.head is guard and verdict.parts:
            return self.narrow(value, verdict.parts[0], holds=holds)
        return value

    def is_a(self, value: Value, type_: Value) -> bool:
        """Return whether a value certainly has a type."""
        if value is type_:
            return value is not UNKNOWN
        hierarchy = self.evaluator.hierarchy
        for part in conjuncts(value):
            instance = hierarchy.as_instance(part)
            if type(instance) is External and type(type_) is External:
                return bool(instance.head) and instance.head == type_.head
            if (
                type(instance) is Instance
                and type(type_) is Instance
                and type_.head in hierarchy.mro(instance.head).by_symbol
            ):
                return True
        return False
