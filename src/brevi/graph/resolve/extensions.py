"""Functions that are called like methods of their first parameter's type."""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.resolve.assignability import MAYBE, YES, Fit
from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import Function, Method, Value


class Extensions(Part):
    def bind(
        self, receiver: Value, functions: Sequence[Function], least: Fit = YES
    ) -> Value | None:
        """Those that take the receiver, as overloads whose first parameter is taken.

        Pass `MAYBE` only where the code would not compile unless one of them applied.
        """
        fit = self.evaluator.assignability.fit
        fits = [
            (each, fit(receiver, self._receiver_type(each)))
            for each in functions
            if each.head.declaration.parameters
        ]
        fitting = [each for each, found in fits if found is YES]
        if not fitting and least is MAYBE:
            fitting = [each for each, found in fits if found is MAYBE]
        # The last part of a method is its receiver, from which type arguments are inferred.
        methods = [self.values.make(Method, each.head, (*each.parts, receiver)) for each in fitting]
        kept: list[Value] = [
            each for each in methods if not any([self._hides(other, each) for other in methods])
        ]
        return self.values.intersection(kept) if kept else None

    def _hides(self, one: Function, other: Function) -> bool:
        """Of two that differ only in their receivers, the more specific is called."""
        erasure, fit = self.evaluator.overloads.erasure, self.evaluator.assignability.fit
        if one is other or erasure(one) != erasure(other):
            return False
        ours, theirs = self._receiver_type(one), self._receiver_type(other)
        return fit(ours, theirs) is YES and fit(theirs, ours) is not YES

    def _receiver_type(self, function: Function) -> Value:
        first = function.head.declaration.parameters[0]
        return self.evaluator.overloads.formal_type(function, first)
