"""Java's overload policy (JLS 15.12.2).

It tries three phases: without boxing, with boxing, and with variable arity. The first phase in
which a candidate is sure to apply is the last. So `remove(1)` means `remove(int)`, and never
`remove(Object)`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import NOTHING, Call
from brevi.graph.facts import Flag
from brevi.graph.languages.java.conversions import Conversions
from brevi.graph.languages.java.lambdas import Lambdas
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads.policy import CallSite, parameters_of
from brevi.graph.resolve.overloads.ranking import Candidate, Ranking, is_variadic
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Unit,
    Value,
    conjuncts,
)

_MANY: Final = 8


class JavaOverloads(Ranking):
    def __init__(self, evaluator: Evaluator, conversions: Conversions, lambdas: Lambdas) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._lambdas = lambdas

    def choose(self, functions: Sequence[Function], site: CallSite) -> list[Function]:
        unit, call, callee = site
        chosen = [each for each in functions if _takes(each, len(call.arguments))]
        if len(chosen) > 1:
            chosen = [each for each in chosen if self.evaluator.rules.is_visible(each.head, unit)]
        if len(chosen) > 1:
            chosen = list(
                self._by_phase((tuple(chosen), self.evaluator.each(unit, call.arguments)))
            )
        if callee is None:
            return chosen
        # A library or an unseen base class may have a better overload, so the types must agree.
        if type(callee) is Intersection and External in [type(each) for each in callee.parts]:
            return [each for each in chosen if self._applies(each, site) is YES]
        if len(chosen) == 1 and call.arguments and not call.new:
            owner = chosen[0].head.owner
            if owner.declaration.bases and self.evaluator.hierarchy.mro(owner).unseen_bases:
                return [] if self._applies(chosen[0], site) is NO else chosen
        return chosen

    def choose_for_reference(
        self, functions: Sequence[Function], unit: Unit, ref: int
    ) -> Sequence[Function]:
        """Treat `Cart::add` as a call with the parameter types of the expected interface."""
        for wanted in self._lambdas.function_type(self.evaluator.expected(unit, ref)):
            types = tuple(self.signature(wanted))
            # The first of the types may be that of the receiver.
            methods = [e for e in functions if types and not e.head.declaration.flags & Flag.STATIC]
            for group, arguments in ((functions, types), (methods, types[1:])):
                usable = tuple([each for each in group if _takes(each, len(arguments))])
                if usable and (found := self._by_phase((usable, arguments))):
                    return found
            break
        return ()

    @memoised(())
    def _by_phase(self, key: tuple[tuple[Function, ...], tuple[Value, ...]]) -> Sequence[Function]:
        functions, arguments = key
        # Only the types matter, so all calls with these types share the answer.
        site = CallSite(functions[0].head.unit, Call(NOTHING))
        functions = self._plausible(functions, arguments[0]) if arguments else functions
        fixed = [each for each in functions if len(parameters_of(each)) == len(arguments)]
        variadic = [each for each in functions if is_variadic(each)]
        possible: dict[Function, None] = {}
        for phase, group in enumerate((fixed, fixed, variadic), start=1):
            candidates = [Candidate(each, []) for each in group]
            for each in candidates:
                each.arguments = arguments
                each.types = self._types(each.function, len(arguments), spread=phase == 3)
                each.applies = self._strictly(each) if phase == 1 else self.check(each, site)
            applicable = [each for each in candidates if each.applies is not NO]
            possible.update({each.function: None for each in self.rank(applicable, site)})
            if YES in [each.applies for each in applicable]:
                break
        return tuple(possible)

    def _plausible(self, functions: tuple[Function, ...], first: Value) -> tuple[Function, ...]:
        """Drop the overloads for other classes of the project, of which a visitor has hundreds."""
        if len(functions) < _MANY:
            return functions
        first = self.evaluator.generics.concrete(first)
        if type(first) is not Instance or first.head.unit.standard:
            return functions
        mro = self.evaluator.hierarchy.mro(first.head)
        if mro.unseen_bases:
            return functions
        groups = self._by_first_class(functions)
        places = [place for cls in [None, *mro.by_symbol] for place in groups.get(cls, [])]
        return tuple([functions[place] for place in sorted(places)])

    @memoised({})
    def _by_first_class(self, functions: tuple[Function, ...]) -> dict[Symbol | None, list[int]]:
        """Group the overloads' indexes by the project's class that they take first, or by None."""
        groups: dict[Symbol | None, list[int]] = {}
        for place, function in enumerate(functions):
            types = [] if is_variadic(function) else self.signature(function)
            first = types[0] if types else UNKNOWN
            cls = first.head if type(first) is Instance and not first.head.unit.standard else None
            groups.setdefault(cls, []).append(place)
        return groups

    def _strictly(self, candidate: Candidate) -> Assignable:
        assignable = self.evaluator.assignability.assignable
        return min(map(assignable, candidate.arguments, candidate.types), default=YES)

    def _types(self, function: Function, count: int, *, spread: bool) -> list[Value]:
        """Spreading gives one type too many, so that calls without arguments can be ranked."""
        if not spread:
            return self.signature(function)
        types = self.formal_types(function)
        return types + types[-1:] * (count + 1 - len(types))

    def _applies(self, function: Function, site: CallSite) -> Assignable:
        arguments = self.evaluator.each(site.unit, site.call.arguments)
        found = self.all_pass(arguments, self._types(function, len(arguments), spread=True), site)
        if found is not YES and is_variadic(function):
            return max(found, self.all_pass(arguments, self.signature(function), site))
        return found

    def passes(self, argument: Value, wanted: Value, site: CallSite) -> Assignable:
        assignable = self.evaluator.assignability.assignable
        found = assignable(argument, wanted)
        if found is not YES and (converted := self._conversions.box_or_unbox(argument)):
            return max(found, assignable(converted, wanted))
        return found

    def suits_as_well(self, argument: Value, one: Value, other: Value) -> Assignable:
        found = self.evaluator.assignability.assignable(one, other)
        if found is MAYBE and argument is other and argument is not UNKNOWN:
            return NO  # nothing suits an argument better than its own type
        if found is YES or not isinstance(conjuncts(argument)[0], Function):
            return found
        if self._lambdas.suits_better(argument, one, other):
            return YES
        return found if self._lambdas.suits_better(argument, other, one) else MAYBE


def _takes(function: Function, count: int) -> bool:
    """Java has no defaults or labels, so the number of arguments is all that has to match."""
    declared = len(parameters_of(function))
    return count == declared or (count >= declared - 1 and is_variadic(function))
