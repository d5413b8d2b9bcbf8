"""Matches lambdas and method groups with delegate types.

A *method group* is a method's name used as a value, with all of its overloads. A lambda's body can
be read only once its parameters have types, so callers say with `reads_body` whether they have.

    Func<Item, int> price = item => item.Price;      `item` gets the type `Item`
    Action<string> log = Write;                      chooses the overload `Write(string)`
"""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.facts import Flag, Kind, Passing
from brevi.graph.languages.csharp.conversions import Conversions
from brevi.graph.languages.csharp.names import ASYNC, INVOKE
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Value,
    conjuncts,
    options,
    standard_name,
)


def is_function(value: Value) -> bool:
    return isinstance(conjuncts(value)[0], Function)


def lacks_types(value: Value) -> bool:
    """Whether a value is a lambda that has no type until a delegate gives its parameters theirs."""
    parameters = value.head.declaration.parameters if isinstance(value, Function) else ()
    return not all([each.type for each in parameters])


class Lambdas(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions) -> None:
        super().__init__(evaluator)
        self._conversions = conversions

    @memoised(())
    def signature(self, wanted: Value) -> Sequence[Function]:
        """The signature of a delegate type, or of the `D` in `Expression<D>`."""
        value = self.evaluator.generics.concrete(wanted)
        if standard_name(value) == "Expression" and value.parts:
            value = value.parts[0]
        if type(value) is not Instance or value.head.declaration.kind != Kind.TYPE:
            return ()
        found = self.evaluator.members.get(value, INVOKE)
        return [found] if isinstance(found, Function) else []

    def result(self, wanted: Value) -> Value:
        """What the delegate types that may be expected of a lambda return, if they agree."""
        calls = self.evaluator.calls
        found = {calls.declared_result(s) for each in options(wanted) for s in self.signature(each)}
        return found.pop() if len(found) == 1 else UNKNOWN

    def assignable(self, value: Value, wanted: Value, *, reads_body: bool) -> Assignable:
        signatures = self.signature(wanted)
        if not signatures:
            if wanted is UNKNOWN or type(wanted) is External:
                return MAYBE
            is_general = standard_name(wanted) in (
                "Object",
                "Delegate",
                "Expression",
                "LambdaExpression",
            )
            return YES if is_general and not lacks_types(value) else NO
        best = NO
        for each in conjuncts(value):
            if not isinstance(each, Function):
                continue
            if each.head.declaration.kind == Kind.LAMBDA:
                best = self._lambda(each, signatures[0], reads_body)
            elif standard_name(wanted) != "Expression":
                best = max(best, self._method(each, signatures[0]))
        return best

    def _lambda(self, value: Function, wanted: Function, reads_body: bool) -> Assignable:
        declaration, formal_type = value.head.declaration, self.evaluator.overloads.formal_type
        ours, theirs = declaration.parameters, wanted.head.declaration.parameters
        if len(ours) != len(theirs) and not (ours and ours[0].passing == Passing.REST):
            return NO
        for a, b in zip(ours, theirs, strict=False):
            if (
                a.type
                and self._conversions.same(formal_type(value, a), formal_type(wanted, b)) is NO
            ):
                return NO
        needed = self.evaluator.calls.declared_result(wanted)
        name = standard_name(needed)
        is_async = ASYNC in declaration.modifiers
        is_task = name in ("Task", "ValueTask")
        if name == "Void" or (is_async and is_task and not needed.parts):
            return NO if declaration.flags & Flag.RETURNS_VALUE else YES
        if is_async and not is_task:
            return YES if needed is UNKNOWN else NO
        if declaration.flags & Flag.RETURNS_VOID:
            return NO
        if not reads_body:
            return YES
        given = self.evaluator.calls.declared_result(value)
        if is_async:
            if not given.parts:
                return MAYBE if given is UNKNOWN else NO
            given, needed = given.parts[0], needed.parts[0]
        if standard_name(self._conversions.plain(given)) == "Void":
            return NO
        if needed is UNKNOWN and given is not UNKNOWN:
            return YES
        return self._conversions.implicit((given, needed))

    def _method(self, value: Function, wanted: Function) -> Assignable:
        ours, theirs = value.head.declaration.parameters, wanted.head.declaration.parameters
        if value.head.unit.standard:
            return MAYBE
        result, formal_type = (
            self.evaluator.calls.declared_result,
            self.evaluator.overloads.formal_type,
        )
        voids = [standard_name(result(each)) == "Void" for each in (value, wanted)]
        if len(ours) != len(theirs) or voids[0] != voids[1]:
            return NO
        if value.head.declaration.type_parameters:
            return YES
        pairs = [
            (formal_type(wanted, b), formal_type(value, a))
            for a, b in zip(ours, theirs, strict=True)
        ]
        pairs += [] if voids[0] else [(result(value), result(wanted))]
        return NO if any([self._conversions.reference(pair) is NO for pair in pairs]) else YES

    def converted(self, group: Value, wanted: Value) -> Value:
        """The one of a method's overloads that becomes a delegate of the wanted type."""
        fitting = [
            (each, signature)
            for option in options(wanted)
            for signature in self.signature(option)
            for each in conjuncts(group)
            if isinstance(each, Function) and self._method(each, signature) is not NO
        ]
        exact = [
            (each, signature)
            for each, signature in fitting
            if self._same_parameters(each, signature)
        ]
        found = {each for each, _ in exact or fitting}
        return found.pop() if len(found) == 1 else UNKNOWN

    def _same_parameters(self, value: Function, wanted: Function) -> bool:
        """Whether two functions take exactly the same types."""
        formal_type, same = self.evaluator.overloads.formal_type, self._conversions.same
        pairs = zip(
            value.head.declaration.parameters, wanted.head.declaration.parameters, strict=False
        )
        return all([same(formal_type(value, a), formal_type(wanted, b)) is YES for a, b in pairs])

    def preference(self, value: Value, one: Value, other: Value, *, reads_body: bool) -> int | None:
        """1 if a function suits the first type better, -1 if the second, None if unknown."""
        ours, theirs = self.signature(one), self.signature(other)
        if not ours or not theirs:
            return None if External in (type(one), type(other)) else bool(ours) - bool(theirs)
        result, conversions = self.evaluator.calls.declared_result, self._conversions
        first, second, function = result(ours[0]), result(theirs[0]), conjuncts(value)[0]
        if first is second:
            return 0
        if not reads_body or not isinstance(function, Function):
            return None
        if "Void" in (standard_name(first), standard_name(second)):
            return -1 if standard_name(first) == "Void" else 1
        given = result(function)
        if conversions.same(first, second) is YES:
            return 0
        exact = [conversions.same(given, each) for each in (first, second)]
        if YES in exact:
            return 1 if exact[0] is YES else -1
        if MAYBE in exact:
            return None
        return (
            conversions.implicit((first, second)) // YES
            - conversions.implicit((second, first)) // YES
        )
