"""Kotlin's overload policy. It ranks the functions on one level of the tower (see `tower.py`).

It also serves Java's calls of Kotlin functions that have defaults or `suspend`. Java's policy
decides all other calls in Java files.
"""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.expressions import SPREAD, Builtin, Call, Literal, Operation
from brevi.graph.facts import Flag, Kind, Parameter, Parameters, Passing
from brevi.graph.languages.java.names import ARRAY, METHOD
from brevi.graph.languages.kotlin.names import ANY_ARGUMENTS, OVERRIDE, SUSPEND, TRAILING
from brevi.graph.languages.kotlin.packages import closeness
from brevi.graph.languages.kotlin.subtyping import Subtyping
from brevi.graph.resolve.assignability import NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads.policy import UNMATCHED, CallSite, Overloads, parameters_of
from brevi.graph.resolve.overloads.ranking import Candidate, Ranking, type_parameter_count
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    BoundMethod,
    External,
    Function,
    Instance,
    Symbol,
    Unit,
    Value,
    conjuncts,
)


class KotlinOverloads(Ranking):
    def __init__(self, evaluator: Evaluator, subtyping: Subtyping, java: Overloads) -> None:
        super().__init__(evaluator)
        self._subtyping = subtyping
        self._java = java

    def choose(self, functions: Sequence[Function], site: CallSite) -> list[Function]:
        if site.unit.facts.language == "java":
            if not any([_differs_in_java(each) for each in functions]):
                return self._java.choose(functions, site)
        elif len(functions) == 1:
            return list(functions)
        return [each.function for each in self.best(functions, site)]

    def choose_for_reference(
        self, functions: Sequence[Function], unit: Unit, ref: int
    ) -> Sequence[Function]:
        return self._java.choose_for_reference(functions, unit, ref)

    # Matching

    def parameters(self, function: Function, site: CallSite) -> Parameters:
        """Java passes a continuation, and `@JvmOverloads` drops the last optional parameters."""
        parameters = parameters_of(function)
        if site.unit.facts.language != "java":
            return parameters
        if SUSPEND in function.head.declaration.modifiers:
            parameters = (*parameters, Parameter("continuation"))
        extra = len(parameters) - len(site.call.arguments)
        if extra <= 0 or any([each.passing == Passing.REST for each in parameters]):
            return parameters
        omitted = [each for each in parameters if each.optional][-extra:]
        return tuple([each for each in parameters if each not in omitted])

    def parameter_for(
        self, label: str, position: int, parameters: Parameters, call: Call, taken: list[int]
    ) -> int:
        if label == TRAILING:
            last = len(parameters) - 1
            is_free = parameters and last not in taken and parameters[last].passing != Passing.REST
            return last if is_free else UNMATCHED
        if label == SPREAD:
            is_rest = position < len(parameters) and parameters[position].passing == Passing.REST
            return position if is_rest else UNMATCHED
        index = super().parameter_for(label, position, parameters, call, taken)
        if index == UNMATCHED and label:
            return super().parameter_for(ANY_ARGUMENTS, position, parameters, call, taken)
        return index

    def may_omit(self, function: Function, parameter: Parameter) -> bool:
        declared = function.head.declaration.parameters
        return parameter in declared and self._inherits_default(
            (function.head, declared.index(parameter))
        )

    @memoised(False)
    def _inherits_default(self, key: tuple[Symbol, int]) -> bool:
        """An override cannot restate a default, so look for it in the overridden function."""
        symbol, index = key
        ours = symbol.declaration
        if OVERRIDE not in ours.modifiers or symbol.owner.declaration.kind not in Kind.CLASSES:
            return False
        owner = self.evaluator.rules.primary(symbol.owner)
        inherited = self.evaluator.members.inherited((owner, METHOD.key(ours.name), 1))
        for each in [e.head for e in conjuncts(inherited or UNKNOWN) if isinstance(e, Function)]:
            theirs = each.declaration.parameters
            if [p.passing for p in theirs] == [p.passing for p in ours.parameters] and (
                theirs[index].optional or self._inherits_default((each, index))
            ):
                return True
        return False

    # Filtering

    def applicable(
        self, candidates: list[Candidate], site: CallSite, arguments: Sequence[Value]
    ) -> list[Candidate]:
        """A library's `Keys.NAME` is first taken to be a `Keys`, and then to be of any type."""
        found = super().applicable(candidates, site, arguments)
        arguments = candidates[0].arguments if candidates and not found else ()
        if any(map(_is_constant, arguments)):
            doubted = [UNKNOWN if _is_constant(each) else each for each in arguments]
            return super().applicable(candidates, site, doubted)
        return found

    def check(self, candidate: Candidate, site: CallSite) -> Assignable:
        function, labels, worst = candidate.function, site.call.labels, YES
        for position, parameter in enumerate(candidate.parameters):
            if parameter.name == ANY_ARGUMENTS:
                continue
            argument, wanted = candidate.arguments[position], candidate.types[position]
            if (
                parameter.passing == Passing.REST
                and labels
                and labels[position] not in ("", SPREAD)
            ):
                wanted = self.evaluator.builtin(ARRAY, (wanted,))  # a named vararg takes an array
            worst = min(worst, self.passes(argument, wanted, site))
            if worst is NO or (argument is NULL and self._refuses_null(function, parameter)):
                return NO
        if type(function) is BoundMethod:
            candidate.types.append(self.formal_type(function, candidate.declaration.parameters[0]))
        return worst

    def _refuses_null(self, function: Function, parameter: Parameter) -> bool:
        if not _is_own(function) or _is_nullable(function, parameter):
            return False
        return type(self.evaluator.value(function.head.unit, parameter.type)) is Instance

    def passes(self, argument: Value, wanted: Value, site: CallSite) -> Assignable:
        return self._subtyping.assignable(argument, wanted)

    # Ranking

    def suits_as_well(self, argument: Value, one: Value, other: Value) -> Assignable:
        return self._subtyping.is_as_specific(one, other)

    def may_beat(self, one: Candidate, other: Candidate) -> bool:
        plain = self._subtyping.plain
        for argument, ours, theirs in zip(one.arguments, one.types, other.types, strict=False):
            if plain(argument).head == plain(theirs).head != plain(ours).head:
                return False  # nothing suits an argument better than its own type
        return super().may_beat(one, other)

    def wins_tie(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        if one.applies is not other.applies:
            return one.applies is YES
        if _is_own(one.function) and _is_own(other.function):
            for ref, a, b in zip(
                site.call.arguments, one.parameters, other.parameters, strict=True
            ):
                if _is_nullable(one.function, a) != (theirs := _is_nullable(other.function, b)):
                    # `T` beats `T?` only for a literal: any other argument may be null.
                    return theirs and type(site.unit.expressions[ref]) in (Builtin, Literal)
        return self._priority(one, site.unit) > self._priority(other, site.unit)

    def _priority(self, candidate: Candidate, unit: Unit) -> tuple[object, ...]:
        symbol, parameters = candidate.function.head, candidate.declaration.parameters
        is_member = symbol.owner.declaration.kind in Kind.CLASSES
        return (
            not type_parameter_count(symbol),
            not any([each.passing == Passing.REST for each in parameters]),
            -len(parameters),
            len(self.evaluator.hierarchy.mro(symbol.owner).ancestors) if is_member else 0,
            closeness(unit, symbol),
            -symbol.index if symbol.unit.standard else 0,
        )


def is_extension(value: Value) -> bool:
    head = value.head
    return isinstance(head, Symbol) and bool(head.declaration.flags & Flag.TAKES_RECEIVER)


def _differs_in_java(function: Function) -> bool:
    declaration = function.head.declaration
    defaults = [each.optional and each.passing != Passing.REST for each in declaration.parameters]
    return any(defaults) or SUSPEND in declaration.modifiers


def _is_constant(value: Value) -> bool:
    if type(value) is not External:
        return False
    holder, _, name = value.head.rpartition(".")
    return name.isupper() or holder.rpartition(".")[2][:1].isupper()


def _is_nullable(function: Function, parameter: Parameter) -> bool:
    return type(function.head.unit.expressions[parameter.type]) is Operation


def _is_own(function: Function) -> bool:
    """Only the project's own Kotlin says which parameters take null."""
    unit = function.head.unit
    return not unit.standard and unit.facts.language == "kotlin"
