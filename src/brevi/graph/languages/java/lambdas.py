"""Matches lambdas and method references with functional interfaces.

A *functional interface* has exactly one abstract method. A lambda fits it if the lambda has as many
parameters, and returns a value just when the method does. A lambda is *explicitly typed* if all its
parameters state a type. Only then can its result take part in choosing an overload.

    interface Test { boolean test(Item item); }
    Test cheap = item -> item.price() < 5;        `item` gets the type `Item` from `test`
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Flag, Kind, Passing
from brevi.graph.languages.java.conversions import Conversions, is_primitive
from brevi.graph.languages.java.names import METHOD, primitive
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.overloads import parameters_of
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Function,
    Instance,
    Symbol,
    Value,
    conjuncts,
    standard_name,
)

_VOID: Final = primitive("void")
_OF_OBJECT: Final = frozenset({("equals", 1), ("hashCode", 0), ("toString", 0)})
"""Methods of `Object`, with their arities. They never count as the one abstract method."""


class Lambdas(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions) -> None:
        super().__init__(evaluator)
        self._conversions = conversions

    @memoised(())
    def function_type(self, wanted: Value) -> Sequence[Function]:
        """The one abstract method of a functional interface."""
        instance = conjuncts(self.evaluator.generics.concrete(wanted))[0]
        if type(instance) is not Instance or instance.head.declaration.kind != Kind.INTERFACE:
            return ()
        name = self._abstract_method(instance.head)
        found = conjuncts(self.evaluator.members.get(instance, name)) if name else ()
        return [each for each in found if isinstance(each, Function) and _is_abstract(each)]

    def result_given(self, function: Function, types: Sequence[Value]) -> Value:
        """The result of a method reference. For `List::stream` it depends on the receiver."""
        evaluator, declaration = self.evaluator, function.head.declaration
        if declaration.kind == Kind.LAMBDA:
            return evaluator.calls.declared_result(function)
        if len(types) == len(declaration.parameters) + 1 and not declaration.flags & Flag.STATIC:
            on_receiver = evaluator.members.get(types[0], METHOD.key(declaration.name))
            for each in evaluator.calls.signatures(on_receiver):
                if each.head is function.head:
                    function = each
            types = types[1:]
        goal = InferenceContext(evaluator.rules.type_parameters(function.head))
        for parameter, type_ in zip(declaration.parameters, types, strict=False):
            evaluator.inference.unify(
                evaluator.overloads.formal_type(function, parameter), type_, goal
            )
        bindings = {variable: found[0] for variable, found in goal.candidates.items()}
        return self.values.substitute(evaluator.calls.declared_result(function), bindings)

    @memoised("")
    def _abstract_method(self, symbol: Symbol) -> str:
        names = {
            name: None
            for ancestor in self.evaluator.hierarchy.mro(symbol).by_symbol
            for name in self.evaluator.rules.own_member_names(ancestor)
            if METHOD.has(name)
        }
        abstract = [
            name
            for name in names
            for each in conjuncts(self.evaluator.members.inherited((symbol, name, 0)) or UNKNOWN)
            if _is_abstract(each)
        ]
        return abstract[0] if len(abstract) == 1 else ""

    def assignable(self, value: Value, wanted: Value) -> Assignable:
        """Whether a lambda or a method reference can stand for an interface."""
        signatures = self.function_type(wanted)
        if not signatures:
            return MAYBE if self._may_be_functional(wanted) else NO
        if not isinstance(value, Function):
            return YES
        if value.head.declaration.kind == Kind.LAMBDA:
            return self._lambda(value, signatures[0])
        parameters = value.head.declaration.parameters
        extra = len(parameters_of(signatures[0])) - len(parameters)
        is_variadic = bool(parameters) and parameters[-1].passing == Passing.REST
        # One extra parameter is the receiver.
        if extra not in (0, 1) and not (is_variadic and extra >= -1):
            return NO
        return self._result(value, signatures[0])

    def _may_be_functional(self, wanted: Value) -> bool:
        if type(wanted) is not Instance:
            return True
        is_interface = wanted.head.declaration.kind == Kind.INTERFACE
        return is_interface and bool(self.evaluator.hierarchy.mro(wanted.head).unseen_bases)

    def _lambda(self, value: Function, wanted: Function) -> Assignable:
        declaration = value.head.declaration
        if not declaration.flags & Flag.INFERRED:
            return MAYBE  # a reference to a method that was not found
        forbidden = Flag.RETURNS_VALUE if self._gives_nothing(wanted) else Flag.RETURNS_VOID
        if (
            len(declaration.parameters) != len(parameters_of(wanted))
            or declaration.flags & forbidden
        ):
            return NO
        if not _is_explicit(value) or not declaration.type:
            return YES
        verdict = self._result(value, wanted)
        return YES if verdict is MAYBE and declaration.flags & Flag.RETURNS_VALUE else verdict

    def _result(self, value: Function, wanted: Function) -> Assignable:
        """Whether a function's result fits. Only `void` and primitives are compared."""
        if self._gives_nothing(wanted):
            return YES
        given, needed = self._result_type(value), self._result_type(wanted)
        if standard_name(given) == _VOID:
            return NO
        if is_primitive(needed):
            return self.evaluator.assignability.assignable(self._conversions.unboxed(given), needed)
        is_unseen = given is UNKNOWN or given is EXTERNAL
        return MAYBE if is_unseen and value.head.declaration.kind == Kind.LAMBDA else YES

    def _result_type(self, function: Function) -> Value:
        return self.evaluator.generics.concrete(self.evaluator.calls.declared_result(function))

    def _gives_nothing(self, function: Function) -> bool:
        return standard_name(self._result_type(function)) == _VOID

    def suits_better(self, argument: Value, one: Value, other: Value) -> bool:
        """A lambda prefers an interface that takes its result, unboxed and unwidened."""
        ours, theirs = self.function_type(one), self.function_type(other)
        given = conjuncts(argument)[0]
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
        fits = self.evaluator.assignability.assignable
        return fits(our_result, their_result) is YES and fits(their_result, our_result) is NO


def _is_abstract(member: Value) -> bool:
    if not isinstance(member, Function) or not member.head.declaration.flags & Flag.ABSTRACT:
        return False
    declaration = member.head.declaration
    return (declaration.name, len(declaration.parameters)) not in _OF_OBJECT


def _is_explicit(function: Function) -> bool:
    """Whether a function's result can be known before an overload is chosen for it."""
    declaration = function.head.declaration
    return all(parameter.type for parameter in declaration.parameters)
