"""Which Java values may be passed for which types, as overload resolution needs to know."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.names import ARRAY, PRIMITIVES, primitive
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Fit
from brevi.graph.resolve.overloads import formals
from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Class,
    External,
    Function,
    Instance,
    Symbol,
    Union,
    Value,
    facets,
    options,
)

_BOXES: Final = {
    primitive(name): {"int": "Integer", "char": "Character"}.get(name, name.capitalize())
    for name in sorted(PRIMITIVES)
}
_UNBOXED: Final = {box: name for name, box in _BOXES.items()}
_PROMOTIONS: Final = tuple(map(primitive, ("double", "float", "long")))
VOID: Final = primitive("void")


def standard_name(value: Value) -> str:
    if type(value) is Instance and value.head.unit.standard:
        return value.head.declaration.name
    return ""


def is_primitive(value: Value) -> bool:
    return standard_name(value) in _BOXES


class Conversions(Part):
    def fit(self, value: Value, wanted: Value) -> Fit | None:
        if isinstance(value, Function) or type(value) is Class:
            return self._function(value, wanted)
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
            return self._as_external(value.head, wanted.head)
        return None

    def _arrays(self, element: Value, wanted: Value) -> Fit:
        if is_primitive(element) or is_primitive(wanted):
            return YES if element is wanted else NO
        return self.evaluator.assignability.fit(element, wanted)

    def _external_as(self, value: Value, wanted: Symbol) -> Fit | None:
        """A library cannot extend the project's types. A class without a package is generated."""
        if wanted.declaration.flags & Flag.FINAL or (
            not wanted.unit.standard and "." in value.head
        ):
            return NO
        return None

    def _as_external(self, symbol: Symbol, wanted: str) -> Fit | None:
        lineage = self.evaluator.hierarchy.lineage(symbol)
        if lineage.foreign:
            return None
        # The description of a standard class may leave out some of its supertypes.
        is_partial = wanted.startswith("java.") and any(
            each.unit.standard
            and not each.declaration.flags & Flag.FINAL
            and each.declaration.name != "Object"
            for each in lineage.by_symbol
        )
        return MAYBE if is_partial or "." not in wanted else NO

    def _function(self, value: Value, wanted: Value) -> Fit:
        if wanted is UNKNOWN or type(wanted) is External:
            return MAYBE
        signatures = self.evaluator.rules.function_type(wanted)
        if not signatures:
            is_open = (
                type(wanted) is Instance and self.evaluator.hierarchy.lineage(wanted.head).foreign
            )
            return MAYBE if is_open and wanted.head.declaration.kind == Kind.INTERFACE else NO
        if type(value) is Class:
            return YES
        declaration, count = value.head.declaration, len(formals(signatures[0]))
        gives_nothing = self.gives_nothing(signatures[0])
        if declaration.kind == Kind.LAMBDA:
            forbidden = Flag.GIVES_VALUE if gives_nothing else Flag.GIVES_NOTHING
            return (
                YES
                if len(declaration.parameters) == count and not declaration.flags & forbidden
                else NO
            )
        assert isinstance(value, Function)
        if self.gives_nothing(value) and not gives_nothing:
            return NO
        return YES if count - len(declaration.parameters) in (0, 1) else NO

    def gives_nothing(self, function: Function) -> bool:
        return standard_name(self.evaluator.calls.declared_result(function)) == VOID

    def suits_better(self, argument: Value, one: Value, other: Value) -> bool:
        """A lambda prefers an interface that takes its result, and takes it without boxing."""
        function_type, calls = self.evaluator.rules.function_type, self.evaluator.calls
        ours, theirs = function_type(one), function_type(other)
        given = facets(argument)[0]
        if not (ours and theirs and isinstance(given, Function)) or self.gives_nothing(ours[0]):
            return False
        if self.gives_nothing(theirs[0]):
            return True
        if given.head.declaration.kind == Kind.LAMBDA and given.head.declaration.parameters:
            return False
        results = [
            is_primitive(calls.declared_result(each)) for each in (given, ours[0], theirs[0])
        ]
        return results[0] == results[1] != results[2]

    def boxed(self, value: Value) -> Value:
        name = _BOXES.get(standard_name(value))
        return self.evaluator.builtin(name) if name else value

    def unboxed(self, value: Value) -> Value:
        name = _UNBOXED.get(standard_name(value))
        return self.evaluator.builtin(name) if name else value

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
        """The nearest type that all the values have."""
        evaluator = self.evaluator
        if len(values) == 1 and type(values[0]) is not Union:
            return values[0]
        found = [each for value in values for each in options(evaluator.generics.unalias(value))]
        distinct = [each for each in dict.fromkeys(found) if each is not NULL]
        if len(distinct) < 2:
            return (
                self.boxed(distinct[0])
                if distinct and NULL in found
                else found[0]
                if found
                else UNKNOWN
            )
        known = [evaluator.generics.concrete(each) for each in distinct]
        if all(is_primitive(self.unboxed(each)) for each in known) and any(
            map(is_primitive, known)
        ):
            return self.arithmetic("", known[0], known[1])
        known = [self.boxed(each) for each in known]
        if any(type(each) is not Instance for each in known):
            return UNKNOWN
        lineages = [evaluator.hierarchy.lineage(each.head).by_symbol for each in known]
        for symbol in lineages[0]:
            if all(symbol in lineage for lineage in lineages):
                return evaluator.hierarchy.view(known[0], symbol) or UNKNOWN
        return UNKNOWN
