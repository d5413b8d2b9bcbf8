"""Which of several signatures a call means."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from brevi.graph.expressions import SPREAD, Call
from brevi.graph.facts import Formal, Passing
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Fit
from brevi.graph.resolve.memo import remembered
from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Intersection,
    Method,
    Symbol,
    Unit,
    Value,
    Variable,
    facets,
)


class Candidate(NamedTuple):
    function: Function
    types: list[Value]
    """The type that it wants for each argument."""


def formals(function: Function) -> tuple[Formal, ...]:
    """The parameters that are left for a call to fill."""
    parameters = function.head.declaration.parameters
    if type(function) is Method and parameters and parameters[0].passing == Passing.POSITION:
        return parameters[1:]
    return parameters


def match(parameters: tuple[Formal, ...], call: Call) -> tuple[list[Formal | None], bool]:
    """The parameter that takes each argument, and whether their numbers and names agree."""
    taken: list[Formal | None] = []
    position = 0
    spread = False
    for index in range(len(call.arguments)):
        label = call.labels[index] if call.labels else ""
        formal = None
        if label == SPREAD:
            spread = True
        elif label:
            formal = _by_keyword(parameters, label)
        elif position < len(parameters) and parameters[position].passing <= Passing.REST:
            formal = parameters[position]
            position += formal.passing == Passing.POSITION
        taken.append(formal)
    if spread:
        return taken, True
    missing = [
        formal
        for formal in parameters[position:]
        if not formal.optional
        and formal.passing in (Passing.POSITION, Passing.KEYWORD)
        and formal.name not in call.labels
    ]
    return taken, not missing and None not in taken


def _by_keyword(parameters: tuple[Formal, ...], keyword: str) -> Formal | None:
    for formal in parameters:
        if formal.passing == Passing.KEYWORD_REST or (
            formal.name == keyword and formal.passing != Passing.REST
        ):
            return formal
    return None


def _is_variadic(function: Function) -> bool:
    parameters = function.head.declaration.parameters
    return bool(parameters) and parameters[-1].passing == Passing.REST


class Overloads(Part):
    def choose(self, signatures: Sequence[Function], unit: Unit, call: Call) -> list[Function]:
        """The signature that is called: several if it cannot be told, none if none fits."""
        if self.evaluator.rules.overloads_by_type:
            return self._most_specific(signatures, unit, call)
        return [signatures[0] if len(signatures) == 1 else self._first(signatures, unit, call)]

    def choose_for(
        self, callee: Value, signatures: Sequence[Function], unit: Unit, call: Call
    ) -> list[Function]:
        """As `choose`. But if an external library adds overloads to the callee, a fit must be certain."""
        chosen = self.choose(signatures, unit, call)
        if not self.evaluator.rules.overloads_by_type or not chosen:
            return chosen
        if type(callee) is Intersection and any(type(part) is External for part in callee.parts):
            return [each for each in chosen if self._fit_of(each, unit, call) is YES]
        if (
            len(chosen) == 1
            and call.arguments
            and not call.new
            and self._has_unseen_bases(chosen[0].head.owner)
        ):
            return [each for each in chosen if self._fit_of(each, unit, call) is not NO]
        return chosen

    def _has_unseen_bases(self, symbol: Symbol) -> bool:
        return bool(symbol.declaration.bases and self.evaluator.hierarchy.lineage(symbol).foreign)

    def _fit_of(self, function: Function, unit: Unit, call: Call) -> Fit:
        arguments = self.evaluator.each(unit, call.arguments)
        fit = self._fit(arguments, self._spread_types(function, len(arguments)), convert=True)
        if fit is not YES and _is_variadic(function):
            return max(fit, self._fit(arguments, self._declared_types(function), convert=True))
        return fit

    def formal_type(self, function: Function, formal: Formal | None) -> Value:
        """The type of a parameter, with the function's own type parameters left open."""
        if formal is None or not formal.type:
            return UNKNOWN
        value = self.evaluator.value(function.head.unit, formal.type)
        if value.variables and function.parts:
            return self.values.substitute(value, self.evaluator.generics.bindings(function))
        return value

    def _first(self, signatures: Sequence[Function], unit: Unit, call: Call) -> Function:
        matched = [(each, match(formals(each), call)) for each in signatures]
        by_count = [(each, taken) for each, (taken, agrees) in matched if agrees]
        if len(by_count) > 1:
            arguments = self.evaluator.each(unit, call.arguments)
            for function, taken in by_count:
                types = [self.formal_type(function, formal) for formal in taken]
                if self._fit(arguments, types, convert=False) is not NO:
                    return function
        return by_count[0][0] if by_count else signatures[0]

    def _most_specific(
        self, signatures: Sequence[Function], unit: Unit, call: Call
    ) -> list[Function]:
        """Try without conversions, then with them, then with variable arity."""
        rules = self.evaluator.rules
        usable = [each for each in signatures if match(formals(each), call)[1]]
        if len(usable) > 1:
            usable = [each for each in usable if rules.is_visible(each.head, unit)]
        if len(usable) < 2:
            return usable
        arguments = self.evaluator.each(unit, call.arguments)
        fixed = [
            Candidate(each, self._declared_types(each))
            for each in usable
            if len(formals(each)) == len(arguments)
        ]
        variadic = [
            Candidate(each, self._spread_types(each, len(arguments)))
            for each in usable
            if _is_variadic(each)
        ]
        possible: list[Function] = []
        for candidates, convert in ((fixed, False), (fixed, True), (variadic, True)):
            fits = [
                (each, self._fit(arguments, each.types, convert=convert)) for each in candidates
            ]
            certain = [each for each, fit in fits if fit is YES]
            # A candidate that may fit matters unless one that does fit would win over it.
            contenders = [
                each
                for each, fit in fits
                if fit is not NO
                and not any([self._beats(other, each, arguments) for other in certain])
            ]
            possible += [each.function for each in self._unbeaten(contenders, arguments)]
            if certain:
                break
        return list(dict.fromkeys(possible))

    def _unbeaten(self, contenders: list[Candidate], arguments: Sequence[Value]) -> list[Candidate]:
        """Drop a contender when another is better and fits whenever it does."""
        fit = self.evaluator.assignability.fit
        return [
            each
            for each in contenders
            if not any(
                [
                    self._beats(other, each, arguments)
                    and all(
                        [
                            ours is theirs or fit(argument, ours) is YES
                            for argument, ours, theirs in zip(
                                arguments, other.types, each.types, strict=False
                            )
                        ]
                    )
                    for other in contenders
                ]
            )
        ]

    def _beats(self, one: Candidate, other: Candidate, arguments: Sequence[Value]) -> bool:
        return (
            one is not other
            and self._as_specific(one, other, arguments)
            and not self._as_specific(other, one, arguments)
        )

    def _as_specific(self, one: Candidate, other: Candidate, arguments: Sequence[Value]) -> bool:
        rules, fit = self.evaluator.rules, self.evaluator.assignability.fit
        for index, (ours, theirs) in enumerate(zip(one.types, other.types, strict=False)):
            if ours is theirs or fit(ours, theirs) is YES:
                continue
            argument = arguments[index] if index < len(arguments) else UNKNOWN
            if not rules.suits_better(argument, ours, theirs):
                return False
        return True

    def _fit(self, arguments: Sequence[Value], types: Sequence[Value], *, convert: bool) -> Fit:
        assignability, rules = self.evaluator.assignability, self.evaluator.rules
        worst = YES
        for argument, wanted in zip(arguments, types, strict=False):
            fit = assignability.fit(argument, wanted)
            if fit is not YES and convert and (converted := rules.convert(argument, wanted)):
                fit = max(fit, assignability.fit(converted, wanted))
            if fit is NO:
                return NO
            if fit is MAYBE:
                worst = MAYBE
        return worst

    @remembered([])
    def _declared_types(self, function: Function) -> list[Value]:
        types = [self.formal_type(function, formal) for formal in formals(function)]
        if _is_variadic(function):
            types[-1] = self.evaluator.builtin(self.evaluator.rules.tuple_type, (types[-1],))
        return types

    def _spread_types(self, function: Function, count: int) -> list[Value]:
        """One more type than there are arguments, so that calls with none can be ranked."""
        types = [self.formal_type(function, formal) for formal in formals(function)]
        return types + types[-1:] * (count + 1 - len(types))

    def not_overridden(self, functions: list[Value]) -> list[Value]:
        """The first of each signature, in a list that runs from a type to its ancestors."""
        counts = [len(each.head.declaration.parameters) for each in functions]
        first: dict[Hashable, Value] = {}
        for function, count in zip(functions, counts, strict=True):
            first.setdefault(self.erasure(function) if counts.count(count) > 1 else count, function)
        return list(first.values())

    def erasure(self, function: Value) -> Hashable:
        """What two overloads have in common when one overrides the other."""
        assert isinstance(function, Function)
        return tuple([self._erased(type_) for type_ in self._declared_types(function)])

    def _erased(self, value: Value) -> Hashable:
        rules = self.evaluator.rules
        if type(value) is Variable or value is UNKNOWN:
            value = facets(self.evaluator.generics.concrete(value))[0]
            if value is UNKNOWN:
                return rules.builtin(rules.root)
        if (
            type(value) is Instance
            and value.parts
            and value.head is rules.builtin(rules.tuple_type)
        ):
            return (self._erased(value.parts[0]),)
        return value.head if type(value) in (Instance, External) else value
