"""Which of several signatures a call means."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mypy_extensions import mypyc_attr

from brevi.graph.expressions import SPREAD, Call
from brevi.graph.facts import Flag, Parameter, Passing
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    BoundMethod,
    External,
    Function,
    Instance,
    Intersection,
    Nominal,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    conjuncts,
)


class Candidate(NamedTuple):
    function: Function
    types: list[Value]
    """The type that it wants for each argument."""


def parameters_of(function: Function) -> tuple[Parameter, ...]:
    """The parameters that are left for a call to fill."""
    parameters = function.head.declaration.parameters
    if type(function) is BoundMethod and parameters and parameters[0].passing == Passing.POSITION:
        return parameters[1:]
    return parameters


def match(parameters: tuple[Parameter, ...], call: Call) -> tuple[list[Parameter | None], bool]:
    """The parameter that takes each argument, and whether their numbers and names agree."""
    taken: list[Parameter | None] = []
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


def _by_keyword(parameters: tuple[Parameter, ...], keyword: str) -> Parameter | None:
    for formal in parameters:
        if formal.passing == Passing.KEYWORD_REST or (
            formal.name == keyword and formal.passing != Passing.REST
        ):
            return formal
    return None


def _is_variadic(function: Function) -> bool:
    parameters = function.head.declaration.parameters
    return bool(parameters) and parameters[-1].passing == Passing.REST


def _takes(function: Function, count: int) -> bool:
    """Whether a function accepts so many arguments, where none has a default or a keyword."""
    declared = len(parameters_of(function))
    return count == declared or (count >= declared - 1 and _is_variadic(function))


@mypyc_attr(allow_interpreted_subclasses=True)
class Overloads(Component):
    def choose(self, signatures: Sequence[Function], unit: Unit, call: Call) -> list[Function]:
        """The signature that is called: several if it cannot be told, none if none fits."""
        if (ruled := self.evaluator.rules.choose(signatures, unit, call)) is not None:
            return ruled
        if self.evaluator.rules.overloads_by_type:
            return self._most_specific(signatures, unit, call)
        return [signatures[0] if len(signatures) == 1 else self._first(signatures, unit, call)]

    def choose_for(
        self, callee: Value, signatures: Sequence[Function], unit: Unit, call: Call
    ) -> list[Function]:
        """As `choose`, but wary of the overloads that an external library may add."""
        if (ruled := self.evaluator.rules.choose(signatures, unit, call)) is not None:
            return ruled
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
        return bool(symbol.declaration.bases and self.evaluator.hierarchy.mro(symbol).unseen_bases)

    def _fit_of(self, function: Function, unit: Unit, call: Call) -> Assignable:
        arguments = self.evaluator.each(unit, call.arguments)
        fit = self._fit(arguments, self._spread_types(function, len(arguments)), convert=True)
        if fit is not YES and _is_variadic(function):
            return max(fit, self._fit(arguments, self._declared_types(function), convert=True))
        return fit

    def formal_type(self, function: Function, formal: Parameter | None) -> Value:
        """The type of a parameter, with the function's own type parameters left open."""
        if formal is None or not formal.type:
            return UNKNOWN
        value = self.evaluator.value(function.head.unit, formal.type)
        if value.variables and function.parts:
            return self.values.substitute(value, self.evaluator.generics.bindings(function))
        return value

    def _first(self, signatures: Sequence[Function], unit: Unit, call: Call) -> Function:
        matched = [(each, match(parameters_of(each), call)) for each in signatures]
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
        count = len(call.arguments)
        usable = [each for each in signatures if _takes(each, count)]
        if len(usable) > 1:
            usable = [each for each in usable if self.evaluator.rules.is_visible(each.head, unit)]
        if len(usable) < 2:
            return usable
        return list(self._best((tuple(usable), self.evaluator.each(unit, call.arguments))))

    def referred(self, functions: Sequence[Function], wanted: Function) -> Sequence[Function]:
        """The overloads that a method reference may mean when it stands for a signature."""
        types = tuple(self._declared_types(wanted))
        on_first = [each for each in functions if not each.head.declaration.flags & Flag.STATIC]
        found: list[Function] = []
        # The first of the wanted parameters may be the receiver.
        for candidates, arguments in ((functions, types), (on_first if types else (), types[1:])):
            usable = tuple([each for each in candidates if _takes(each, len(arguments))])
            found = found or list(self._best((usable, arguments)))
        return found

    @memoised(())
    def _best(self, key: tuple[tuple[Function, ...], tuple[Value, ...]]) -> tuple[Function, ...]:
        """Try without conversions, then with them, then with variable arity."""
        functions, arguments = key
        fixed = [
            Candidate(each, self._declared_types(each))
            for each in functions
            if len(parameters_of(each)) == len(arguments)
        ]
        variadic = [
            Candidate(each, self._spread_types(each, len(arguments)))
            for each in functions
            if _is_variadic(each)
        ]
        possible: list[Function] = []
        for candidates, convert in ((fixed, False), (fixed, True), (variadic, True)):
            fits = [
                (each, self._fit(arguments, each.types, convert=convert)) for each in candidates
            ]
            certain = [each for each, fit in fits if fit is YES]
            # The code compiles, so a candidate that may fit matters only if it would then win.
            contenders = certain + [
                each
                for each, fit in fits
                if fit is MAYBE
                and all([self._specific(each, other, arguments) is not NO for other in certain])
            ]
            possible += [
                each.function
                for each in contenders
                if not any([self._displaces(other, each, arguments) for other in contenders])
            ]
            if certain:
                break
        return tuple(dict.fromkeys(possible))

    def _displaces(self, one: Candidate, other: Candidate, arguments: Sequence[Value]) -> bool:
        """Whether a candidate is the better one, and fits whenever the other does."""
        if (
            one is other
            or self._specific(one, other, arguments) is not YES
            or self._specific(other, one, arguments) is YES
        ):
            return False
        for argument, ours, theirs in zip(arguments, one.types, other.types, strict=False):
            if ours is not theirs and self._fit([argument], [ours], convert=True) is not YES:
                return False
        return True

    def _specific(self, one: Candidate, other: Candidate, arguments: Sequence[Value]) -> Assignable:
        """Whether a candidate is at least as specific as another."""
        rules, assignability = self.evaluator.rules, self.evaluator.assignability
        worst = YES
        for argument, ours, theirs in zip(
            (*arguments, UNKNOWN), one.types, other.types, strict=False
        ):
            fit = YES if ours is theirs else assignability.assignable(ours, theirs)
            if fit is MAYBE and argument is theirs and argument is not UNKNOWN:
                return NO  # nothing suits an argument better than its own type
            if fit is not YES and isinstance(conjuncts(argument)[0], Function):
                if rules.suits_better(argument, ours, theirs):
                    fit = YES
                elif not rules.suits_better(argument, theirs, ours):
                    fit = MAYBE
            if fit is NO:
                return NO
            worst = min(worst, fit)
        return worst

    def _fit(
        self, arguments: Sequence[Value], types: Sequence[Value], *, convert: bool
    ) -> Assignable:
        assignability, rules = self.evaluator.assignability, self.evaluator.rules
        worst = YES
        for argument, wanted in zip(arguments, types, strict=False):
            fit = assignability.assignable(argument, wanted)
            if fit is not YES and convert and (converted := rules.convert(argument, wanted)):
                fit = max(fit, assignability.assignable(converted, wanted))
            if fit is NO:
                return NO
            if fit is MAYBE:
                worst = MAYBE
        return worst

    @memoised([])
    def _declared_types(self, function: Function) -> list[Value]:
        types = [self.formal_type(function, formal) for formal in parameters_of(function)]
        if _is_variadic(function):
            types[-1] = self.evaluator.builtin(self.evaluator.rules.tuple_type, (types[-1],))
        return types

    def _spread_types(self, function: Function, count: int) -> list[Value]:
        """One more type than there are arguments, so that calls with none can be ranked."""
        types = [self.formal_type(function, formal) for formal in parameters_of(function)]
        return types + types[-1:] * (count + 1 - len(types))

    def not_overridden(self, functions: list[Nominal]) -> list[Nominal]:
        """One function for each signature, from a list that runs from a type to its ancestors."""
        counts = [len(each.head.declaration.parameters) for each in functions]
        kept: dict[Hashable, Nominal] = {}
        for function, count in zip(functions, counts, strict=True):
            key = self.erasure(function) if counts.count(count) > 1 else count
            first = kept.setdefault(key, function)
            if first.head.unit.standard and self._restates(function, first):
                kept[key] = function
        return list(kept.values())

    def _restates(self, function: Nominal, library: Nominal) -> bool:
        """Of two abstract methods that are inherited side by side, the project's is the target."""
        if function.head.unit.standard or not library.head.declaration.flags & Flag.ABSTRACT:
            return False
        assert isinstance(function, Function)
        assert isinstance(library, Function)
        result = self.evaluator.calls.declared_result
        return result(function) is result(library)

    def erasure(self, function: Value) -> Hashable:
        """What two overloads have in common when one overrides the other."""
        if not isinstance(function, Function):
            return None  # a property
        return tuple([self._erased(type_) for type_ in self._declared_types(function)])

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
