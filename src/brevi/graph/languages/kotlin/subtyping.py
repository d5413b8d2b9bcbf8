"""Decides whether a Kotlin value has a type. Unlike Java's rule, it compares type arguments.

The facts do not keep variance, so a type argument rules a value out only if it is assignable in
neither direction. For a `List<Item>`, a `List<Tea>` is YES, a `List<Any>` is MAYBE, and a
`List<String>` is NO.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.conversions import Conversions
from brevi.graph.languages.java.names import ARRAY
from brevi.graph.languages.kotlin.names import EXPECT, FUNCTION, RECEIVER_FUNCTION
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.overloads import parameters_of
from brevi.graph.resolve.values import (
    NEVER,
    NULL,
    UNKNOWN,
    BoundMethod,
    Class,
    Constant,
    External,
    Function,
    Instance,
    Intersection,
    Module,
    TypeVariable,
    Union,
    Value,
    options,
    standard_name,
)

_INTEGERS: Final = ("Integer", "Long", "Short", "Byte")
_DEPTH: Final = 3


def has_receiver(type_: Value) -> bool:
    return standard_name(type_).rstrip("0123456789") == RECEIVER_FUNCTION


def is_function_type(type_: Value) -> bool:
    name = standard_name(type_)
    return name[-1:].isdigit() and name.startswith((FUNCTION, RECEIVER_FUNCTION))


def _may_be_aliased(one: Value, other: Value) -> bool:
    """An `expect` class may be a platform's class under another name."""
    return any(
        type(a) is Instance
        and EXPECT in a.head.declaration.modifiers
        and (
            type(b) is External
            or (
                type(b) is Instance
                and b.head.unit.standard
                and not b.head.declaration.flags & Flag.FINAL
            )
        )
        for a, b in ((one, other), (other, one))
    )


class Subtyping(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._conversions = Conversions(evaluator)

    def plain(self, value: Value) -> Value:
        """Expand aliases and box primitives. A type variable stays one."""
        value = self.evaluator.generics.unalias(value)
        if type(value) is Union:
            value = self.common(value.parts)
        if type(value) is Module:
            return UNKNOWN
        return self._conversions.boxed(value.parts[0] if type(value) is Constant else value)

    def common(self, values: Sequence[Value]) -> Value:
        """Return the nearest type that all the values have."""
        unalias = self.evaluator.generics.unalias
        found = [each for value in values for each in options(unalias(value))]
        distinct = list(dict.fromkeys([self.plain(each) for each in found if each is not NULL]))
        if len(distinct) < 2:
            return distinct[0] if distinct else NULL if found else NEVER
        if all([type(each) is Instance and each.head is distinct[0].head for each in distinct]):
            return max(distinct, key=lambda each: sum([p is not UNKNOWN for p in each.parts]))
        return self._conversions.common(distinct)

    def completed(self, tested: Value, value: Value) -> Value:
        """In `outcome is Done`, the type's arguments follow from those of the value."""
        if type(tested) is not Instance or tested.parts:
            return tested
        generic = self.evaluator.generics.generic_instance(tested.head)
        goal = InferenceContext(generic.parts)
        self.evaluator.inference.unify(generic, value, goal)
        parts = [goal.candidates.get(each, [UNKNOWN])[0] for each in generic.parts]
        return self.values.make(Instance, tested.head, tuple(parts))

    def assignable(self, value: Value, wanted: Value) -> Assignable:
        return self._fit((value, wanted, 0))

    @memoised(MAYBE)
    def _fit(self, key: tuple[Value, Value, int]) -> Assignable:
        given, needed, depth = key
        value, wanted = self.plain(given), self.plain(needed)
        if wanted is UNKNOWN:
            return YES if depth else MAYBE
        if value is wanted or value is NULL or value is NEVER or depth > _DEPTH:
            return YES
        if type(given) is Constant and standard_name(wanted) in _INTEGERS:
            return YES
        if type(wanted) is TypeVariable:
            return self._fit((value, self.evaluator.generics.bound(wanted), depth + 1))
        if type(wanted) is Intersection:
            return min([self._fit((value, part, depth)) for part in wanted.parts])
        if standard_name(wanted) == "Object":
            return YES
        if type(value) is TypeVariable:
            return self._fit((self.evaluator.generics.bound(value), wanted, depth))
        if type(value) is Intersection:
            return max([self._fit((part, wanted, depth)) for part in value.parts])
        if isinstance(value, Function) or type(value) is Class:
            return self._callable(value, wanted)
        if type(value) is Instance and type(wanted) is Instance:
            if (seen := self.evaluator.hierarchy.view(value, wanted.head)) is not None:
                return self._arguments(seen, wanted, depth)
            if is_function_type(value) and self.evaluator.rules.function_type(wanted):
                return self._as_function(value, wanted)
        elif type(value) is type(wanted) is External and value.head and value.head == wanted.head:
            return self._arguments(value, wanted, depth)
        fit = self.evaluator.assignability.assignable(value, wanted)
        return MAYBE if fit is NO and _may_be_aliased(value, wanted) else fit

    def _arguments(self, value: Value, wanted: Value, depth: int) -> Assignable:
        worst = YES
        for ours, theirs in zip(value.parts, wanted.parts, strict=False):
            fit = self._fit((ours, theirs, depth + 1))
            is_doubtful = fit is NO and not self._may_widen(value, ours, theirs)
            if is_doubtful and self._fit((theirs, ours, depth + 1)) is NO:
                return NO
            worst = min(worst, max(fit, MAYBE))
        return worst

    def _may_widen(self, holder: Value, one: Value, other: Value) -> bool:
        """An `Int` may have been inferred from a literal, which suits any type of integer."""
        ours, theirs = standard_name(self.plain(one)), standard_name(self.plain(other))
        return ours == "Integer" and theirs in _INTEGERS and standard_name(holder) != ARRAY

    def _as_function(self, value: Value, wanted: Value) -> Assignable:
        """A function type converts to another of the same arity, or to a functional interface."""
        if is_function_type(wanted):
            return YES if len(value.parts) == len(wanted.parts) else NO
        signature = self.evaluator.rules.function_type(wanted)[0]
        return MAYBE if len(parameters_of(signature)) == len(value.parts) - 1 else NO

    def _callable(self, value: Value, wanted: Value) -> Assignable:
        """Decide for a lambda or a callable reference."""
        signatures = self.evaluator.rules.function_type(wanted)
        if not signatures:
            return MAYBE if type(wanted) is External else NO
        count = len(parameters_of(signatures[0]))
        if not isinstance(value, Function) or value.head.declaration.kind != Kind.LAMBDA:
            return self._reference(value, count + has_receiver(wanted))
        count -= bool(signatures[0].head.declaration.flags & Flag.TAKES_RECEIVER)
        declaration = value.head.declaration
        written = len(declaration.parameters) - bool(declaration.flags & Flag.TAKES_RECEIVER)
        return YES if written == count or (written, count) == (0, 1) else NO

    def _reference(self, value: Value, count: int) -> Assignable:
        """Compare only the arity. Defaults may be left out, and a receiver may be added."""
        functions = [value] if isinstance(value, Function) else []
        if type(value) is Class and type(value.parts[0]) is Instance:
            functions += self.evaluator.calls.constructors(value.parts[0].head)
        best = NO if functions else MAYBE
        for each in functions:
            parameters = parameters_of(each)
            is_member = type(each) is BoundMethod or each.head.declaration.kind == Kind.METHOD
            if count == len(parameters):
                return YES
            if sum([not p.optional for p in parameters]) <= count <= len(parameters) + is_member:
                best = MAYBE
        return best

    def is_as_specific(self, one: Value, other: Value) -> Assignable:
        """Return whether one parameter type is at least as specific as another."""
        ours, theirs = self.plain(one), self.plain(other)
        if standard_name(ours) == "Integer" and standard_name(theirs) in _INTEGERS:
            return YES
        function_type = self.evaluator.rules.function_type
        if is_function_type(ours) != is_function_type(theirs):
            if function_type(ours) and function_type(theirs):
                return YES if is_function_type(ours) else NO
        elif is_function_type(ours):
            return YES
        fit = self.assignable(ours, theirs)
        return NO if fit is MAYBE and self.assignable(theirs, ours) is YES else fit
