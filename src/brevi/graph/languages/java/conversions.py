"""Implements Java's conversions: assignability, boxing, numeric promotion and common supertypes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Final

from brevi.graph.facts import Flag
from brevi.graph.languages.java.names import ARRAY, PRIMITIVES, primitive
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    External,
    Instance,
    Symbol,
    Union,
    Value,
    options,
    standard_name,
)

_BOXES: Final = {
    primitive(name): {"int": "Integer", "char": "Character"}.get(name, name.capitalize())
    for name in sorted(PRIMITIVES)
}
_UNBOXED: Final = {box: name for name, box in _BOXES.items()}
_PROMOTIONS: Final = tuple(map(primitive, ("double", "float", "long")))


def is_primitive(value: Value) -> bool:
    return standard_name(value) in _BOXES


class Conversions(Component):
    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        if value is UNKNOWN or (type(value) is External and not value.head):
            return YES if wanted is UNKNOWN or standard_name(wanted) == "Object" else MAYBE
        if is_primitive(value) or is_primitive(wanted):
            return None if is_primitive(value) and is_primitive(wanted) else NO
        if value is NULL:
            return YES
        if standard_name(value) == standard_name(wanted) == ARRAY:
            return self._arrays(value.parts[0], wanted.parts[0])
        if type(value) is External and type(wanted) is Instance:
            return self._external_as(value, wanted.head)
        if type(value) is Instance and type(wanted) is External and wanted.head:
            # A stub lists all of a class's supertypes, so only an unseen base can add one.
            return None if self.evaluator.hierarchy.mro(value.head).unseen_bases else NO
        return None

    def _arrays(self, element: Value, wanted: Value) -> Assignable:
        if is_primitive(element) or is_primitive(wanted):
            return YES if element is wanted else NO
        return self.evaluator.assignability.assignable(element, wanted)

    def _external_as(self, value: External, wanted: Symbol) -> Assignable | None:
        """A library cannot extend the project's types. A class without a package is generated."""
        if wanted.declaration.flags & Flag.FINAL or (
            not wanted.unit.standard and "." in value.head
        ):
            return NO
        return None

    def boxed(self, value: Value) -> Value:
        name = _BOXES.get(standard_name(value))
        return self.evaluator.builtin(name) if name else value

    def unboxed(self, value: Value) -> Value:
        name = _UNBOXED.get(standard_name(value))
        return self.evaluator.builtin(name) if name else value

    def box_or_unbox(self, value: Value) -> Value | None:
        value = self.evaluator.generics.concrete(value)
        converted = self.boxed(value) if is_primitive(value) else self.unboxed(value)
        return None if converted is value else converted

    def arithmetic(self, operator: str, left: Value, right: Value) -> Value:
        names = [standard_name(self.unboxed(left)), standard_name(self.unboxed(right))]
        if operator == "+" and "String" in names:
            return self.evaluator.builtin("String")
        if primitive("boolean") in names:
            return self.evaluator.builtin(primitive("boolean"))
        if not all(name in _BOXES for name in names):
            return UNKNOWN
        return self.evaluator.builtin(
            next((n for n in _PROMOTIONS if n in names), primitive("int"))
        )

    def common(self, values: Sequence[Value]) -> Value:
        """Return the nearest type that all the values have."""
        evaluator = self.evaluator
        if len(values) == 1 and type(values[0]) is not Union:
            return values[0]
        found = [each for value in values for each in options(evaluator.generics.unalias(value))]
        distinct = [each for each in dict.fromkeys(found) if each is not NULL]
        if not distinct:
            return NULL if found else UNKNOWN
        if len(distinct) == 1:
            return self.boxed(distinct[0]) if NULL in found else distinct[0]
        known = [evaluator.generics.concrete(each) for each in distinct]
        are_numbers = all(is_primitive(self.unboxed(each)) for each in known)
        if are_numbers and any(map(is_primitive, known)):
            return reduce(partial(self.arithmetic, ""), known)
        instances = [each for each in map(self.boxed, known) if type(each) is Instance]
        if len(instances) < len(known):
            return UNKNOWN
        mros = [evaluator.hierarchy.mro(each.head).by_symbol for each in instances]
        for symbol in mros[0]:
            if all(symbol in mro for mro in mros):
                return evaluator.hierarchy.view(instances[0], symbol) or UNKNOWN
        return UNKNOWN
