"""Which Java values may be passed for which types, as overload resolution needs to know."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Final

from brevi.graph.facts import Flag, Kind, Passing
from brevi.graph.languages.java.names import ARRAY, PRIMITIVES, primitive
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Fit
from brevi.graph.resolve.overloads import formals
from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import (
    EXTERNAL,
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


def _is_explicit(function: Function) -> bool:
    """Whether a function's result can be known before an overload is chosen for it."""
    declaration = function.head.declaration
    return all(formal.type for formal in declaration.parameters)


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
            # A described class lists all its supertypes, so only an unseen base can hide one.
            return None if self.evaluator.hierarchy.lineage(value.head).foreign else NO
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

    def _function(self, value: Value, wanted: Value) -> Fit:
        """Whether a lambda or a method reference can stand for an interface."""
        signatures = self.evaluator.rules.function_type(wanted)
        if not signatures:
            return MAYBE if self._may_be_functional(wanted) else NO
        if not isinstance(value, Function):
            return YES
        if value.head.declaration.kind == Kind.LAMBDA:
            return self._lambda(value, signatures[0])
        parameters = value.head.declaration.parameters
        extra = len(formals(signatures[0])) - len(parameters)
        is_variadic = bool(parameters) and parameters[-1].passing == Passing.REST
        # One extra parameter is the receiver.
        if extra not in (0, 1) and not (is_variadic and extra >= -1):
            return NO
        return self._result(value, signatures[0])

    def _may_be_functional(self, wanted: Value) -> bool:
        if type(wanted) is not Instance:
            return True
        is_interface = wanted.head.declaration.kind == Kind.INTERFACE
        return is_interface and bool(self.evaluator.hierarchy.lineage(wanted.head).foreign)

    def _lambda(self, value: Function, wanted: Function) -> Fit:
        declaration = value.head.declaration
        if not declaration.flags & Flag.INFERRED:
            return MAYBE  # a reference to a method that cannot be seen
        forbidden = Flag.GIVES_VALUE if self._gives_nothing(wanted) else Flag.GIVES_NOTHING
        if len(declaration.parameters) != len(formals(wanted)) or declaration.flags & forbidden:
            return NO
        if not _is_explicit(value) or not declaration.type:
            return YES
        fit = self._result(value, wanted)
        return YES if fit is MAYBE and declaration.flags & Flag.GIVES_VALUE else fit

    def _result(self, value: Function, wanted: Function) -> Fit:
        """Whether what a function returns will do, as far as `void` and primitives decide it."""
        if self._gives_nothing(wanted):
            return YES
        given, needed = self._result_type(value), self._result_type(wanted)
        if standard_name(given) == VOID:
            return NO
        if is_primitive(needed):
            return self.evaluator.assignability.fit(self.unboxed(given), needed)
        is_unseen = given is UNKNOWN or given is EXTERNAL
        return MAYBE if is_unseen and value.head.declaration.kind == Kind.LAMBDA else YES

    def _result_type(self, function: Function) -> Value:
        return self.evaluator.generics.concrete(self.evaluator.calls.declared_result(function))

    def _gives_nothing(self, function: Function) -> bool:
        return standard_name(self._result_type(function)) == VOID

    def suits_better(self, argument: Value, one: Value, other: Value) -> bool:
        """A lambda prefers an interface that takes its result, unboxed and unwidened."""
        function_type = self.evaluator.rules.function_type
        ours, theirs = function_type(one), function_type(other)
        given = facets(argument)[0]
        if not (ours and theirs and isinstance(given, Function)) or self._gives_nothing(ours[0]):
            return False
        if self._gives_nothing(theirs[0]):
            return True
        if not _is_explicit(given):
            return False
        result, our_result, their_result = [
            self._result_type(each) for each in (given, ours[0], theirs[0])
        ]
        if is_primitive(our_result) != is_primitive(their_result):
            return type(result) is Instance and is_primitive(result) == is_primitive(our_result)
        fit = self.evaluator.assignability.fit
        return fit(our_result, their_result) is YES and fit(their_result, our_result) is NO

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
        if not distinct:
            return NULL if found else UNKNOWN
        if len(distinct) == 1:
            return self.boxed(distinct[0]) if NULL in found else distinct[0]
        known = [evaluator.generics.concrete(each) for each in distinct]
        are_numbers = all(is_primitive(self.unboxed(each)) for each in known)
        if are_numbers and any(map(is_primitive, known)):
            return reduce(partial(self.arithmetic, ""), known)
        known = [self.boxed(each) for each in known]
        if any(type(each) is not Instance for each in known):
            return UNKNOWN
        lineages = [evaluator.hierarchy.lineage(each.head).by_symbol for each in known]
        for symbol in lineages[0]:
            if all(symbol in lineage for lineage in lineages):
                return evaluator.hierarchy.view(known[0], symbol) or UNKNOWN
        return UNKNOWN
