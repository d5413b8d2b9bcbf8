"""The policy of languages whose overloads are separate functions: the most specific one wins."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import ClassVar

from brevi.graph.expressions import Ref
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.overloads.policy import CallSite, Overloads
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Nominal,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    conjuncts,
)


class Candidate:
    def __init__(self, function: Function, parameters: list[Parameter]) -> None:
        self.function = function
        self.declaration = function.head.declaration
        self.parameters = parameters
        """The parameter that takes each argument."""
        self.arguments: Sequence[Value] = ()
        self.declared: list[Value] = []
        """The type of each argument's parameter, as it is declared."""
        self.types: list[Value] = []
        """The same types as they are compared, which may be after type inference."""
        self.is_variadic = is_variadic(function)
        self.applies = YES


def is_variadic(function: Function) -> bool:
    parameters = function.head.declaration.parameters
    return bool(parameters) and parameters[-1].passing == Passing.REST


def type_parameter_count(symbol: Symbol) -> int:
    """Return how many type arguments a call takes. A constructor takes those of its class."""
    is_constructor = symbol.declaration.kind == Kind.CONSTRUCTOR
    return len((symbol.owner if is_constructor else symbol).declaration.type_parameters)


class Ranking(Overloads):
    are_separate: ClassVar[bool] = True

    def best(self, functions: Sequence[Function], site: CallSite) -> list[Candidate]:
        """Match, filter and rank the overloads, and return the candidates that remain."""
        return self.rank(self.applicable(self.matching(functions, site), site, ()), site)

    # Matching

    def matching(self, functions: Sequence[Function], site: CallSite) -> list[Candidate]:
        found: list[Candidate] = []
        count = len(site.call.type_arguments)
        for function in functions:
            if not count or count == type_parameter_count(function.head):
                taken, agrees = self.match(function, site)
                if agrees and self.is_accessible(function.head, site.unit):
                    found.append(Candidate(function, [each for each in taken if each is not None]))
        return found

    def is_accessible(self, function: Symbol, unit: Unit) -> bool:
        return True

    # Filtering

    def applicable(
        self, candidates: list[Candidate], site: CallSite, arguments: Sequence[Value]
    ) -> list[Candidate]:
        """Keep the candidates that may accept `arguments`, which default to the call's own."""
        if candidates and not arguments:
            arguments = [self.argument(site.unit, ref) for ref in site.call.arguments]
        for each in candidates:
            each.arguments = arguments
            each.types = each.declared = [
                self.formal_type(each.function, p) for p in each.parameters
            ]
            each.applies = self.check(each, site)
        return [each for each in candidates if each.applies is not NO]

    def argument(self, unit: Unit, ref: Ref) -> Value:
        return self.evaluator.value(unit, ref)

    def check(self, candidate: Candidate, site: CallSite) -> Assignable:
        """Return whether a candidate applies. A policy may adjust the candidate's types here."""
        return self.all_pass(candidate.arguments, candidate.types, site)

    # Ranking

    def rank(self, candidates: list[Candidate], site: CallSite) -> list[Candidate]:
        """Keep the candidates that no other beats."""
        if len(candidates) < 2:
            return candidates
        certain = [each for each in candidates if each.applies is YES]
        # An uncertain candidate stays only if it could beat every candidate that surely applies.
        left = certain + [
            each
            for each in candidates
            if each.applies is MAYBE and all([self.may_beat(each, other) for other in certain])
        ]
        return [
            each
            for each in left
            if not any([other is not each and self.beats(other, each, site) for other in left])
        ] or left

    def may_beat(self, one: Candidate, other: Candidate) -> bool:
        return self.as_specific(one, other) is not NO

    def beats(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        if self.as_specific(one, other) is not YES:
            return False
        if self.as_specific(other, one) is YES:
            return self.wins_tie(one, other, site)
        return self.applies_whenever(one, other, site)

    def applies_whenever(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        """Return whether `one` is sure to apply if `other` does."""
        if one.applies is not YES:
            for argument, ours, theirs in zip(one.arguments, one.types, other.types, strict=False):
                if not self.same(ours, theirs) and self.passes(argument, ours, site) is not YES:
                    return False
        return True

    def as_specific(self, one: Candidate, other: Candidate) -> Assignable:
        worst = YES
        # A policy may add one type that has no argument, such as that of the receiver.
        arguments = [*one.arguments, UNKNOWN]
        for argument, ours, theirs in zip(arguments, one.types, other.types, strict=False):
            if worst is not NO and not self.same(ours, theirs):
                worst = min(worst, self.suits_as_well(argument, ours, theirs))
        return worst

    def same(self, one: Value, other: Value) -> bool:
        return one is other

    def suits_as_well(self, argument: Value, one: Value, other: Value) -> Assignable:
        """Return whether a parameter type suits an argument at least as well as another does."""
        return self.evaluator.assignability.assignable(one, other)

    def wins_tie(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        """Decide between two candidates whose types suit the arguments equally well."""
        return False

    # Overriding

    def not_overridden(self, functions: list[Nominal]) -> list[Nominal]:
        counts = [len(each.head.declaration.parameters) for each in functions]
        kept: dict[Hashable, Nominal] = {}
        for function, count in zip(functions, counts, strict=True):
            key = self.erasure(function) if counts.count(count) > 1 else count
            first = kept.setdefault(key, function)
            if first.head.unit.standard and self._restates(function, first):
                kept[key] = function
        return list(kept.values())

    def _restates(self, function: Nominal, library: Nominal) -> bool:
        """Return whether a project's method redeclares a library's abstract one, and so wins."""
        if function.head.unit.standard or not library.head.declaration.flags & Flag.ABSTRACT:
            return False
        assert isinstance(function, Function)
        assert isinstance(library, Function)
        result = self.evaluator.calls.declared_result
        return result(function) is result(library)

    def erasure(self, function: Value) -> Hashable:
        if not isinstance(function, Function):
            return None  # a property
        return tuple([self._erased(type_) for type_ in self.signature(function)])

    @memoised([])
    def signature(self, function: Function) -> list[Value]:
        """Return the parameter types. A variadic parameter has an array type."""
        types = self.formal_types(function)
        if is_variadic(function):
            types[-1] = self.evaluator.builtin(self.evaluator.rules.tuple_type, (types[-1],))
        return types

    def _erased(self, value: Value) -> Hashable:
        rules = self.evaluator.rules
        if type(value) is TypeVariable or value is UNKNOWN:
            value = conjuncts(self.evaluator.generics.concrete(value))[0]
            if value is UNKNOWN:
                return rules.builtin(rules.root)
        if (
            type(value) is Instance
            and value.parts
            and value.head is rules.builtin(rules.tuple_type)
        ):
            return (self._erased(value.parts[0]),)
        return value.head if type(value) in (Instance, External) else value
