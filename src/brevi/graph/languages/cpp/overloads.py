"""Chooses among C++ overloads, and deduces their template arguments.

A `Match` gives each argument the *cost* of its conversion (`conversions.py`), and `ranking.py`
compares the costs. For `f(1.5f)`, `f(double)` needs a promotion and beats `f(int)`.

C++ does not use `resolve/overloads/`. Its arguments are not plain values, since they carry
constness and a value category. Deduction and costing happen in one pass, whose bindings give the
result. And operators and conversions choose overloads without any `Call`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Declaration, Flag, Kind, Parameter, Passing
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.constraints import Constraints
from brevi.graph.languages.cpp.conversions import (
    ELLIPSIS,
    EXACT,
    IMPOSSIBLE,
    UNSURE,
    Conversions,
)
from brevi.graph.languages.cpp.definitions import Definitions, is_special
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import Typed, functions_in, is_unknown
from brevi.graph.languages.cpp.ranking import Arguments, Match, Ranking
from brevi.graph.resolve.assignability import NO, YES
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    Bindings,
    Constant,
    External,
    Function,
    Instance,
    TypeVariable,
    Value,
)

_OVERLOAD_LIMIT: Final = 200
"""If a name has more overloads than this, none is chosen."""


def _formal(formals: Sequence[Parameter], position: int) -> Parameter:
    return formals[min(position, len(formals) - 1)]


class Overloads(Component):
    def __init__(
        self, evaluator: Evaluator, types: Classes, definitions: Definitions, includes: Includes
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._includes = includes
        self._conversions = Conversions(evaluator, types)
        self._constraints = Constraints(evaluator, types, self._conversions)
        self._ranking = Ranking(evaluator, types)
        self._definitions = definitions

    @memoised(())
    def choose(self, key: tuple[tuple[Function, ...], Arguments]) -> tuple[Match, ...]:
        """Return the best match: several if that is unclear, and none if none is viable."""
        functions, arguments = key
        if len(functions) > _OVERLOAD_LIMIT:
            return ()
        matches = [self.match(each, arguments) for each in self.usable(functions, arguments)]
        viable = [each for each in matches if IMPOSSIBLE not in each.costs]
        best = [
            each
            for each in viable
            if not any([self._ranking.beats(other, each, arguments) for other in viable])
        ]
        built = [each for each in best if self._includes.is_built(each.function.head)]
        return tuple(built or best)

    def usable(self, functions: tuple[Function, ...], arguments: Arguments) -> list[Function]:
        """Return the functions that take this many arguments. A specialization is no overload."""
        found = [each for each in self.distinct(functions) if self._takes(each, arguments)]
        return [each for each in found if not is_special(each.head)]

    @memoised(())
    def distinct(self, functions: tuple[Function, ...]) -> tuple[Function, ...]:
        """Keep one declaration of each function: the one that gives its default arguments."""
        if len(functions) > _OVERLOAD_LIMIT:
            return functions
        kept: list[Function] = []
        for function in functions:
            for position, other in enumerate(kept):
                if self._redeclares(function, other):
                    kept[position] = max(other, function, key=self._precedence)
                    break
            else:
                kept.append(function)
        return tuple(kept)

    def _precedence(self, function: Function) -> tuple[bool, int]:
        declaration = function.head.declaration
        return self._includes.is_built(function.head), sum(
            [each.optional for each in declaration.parameters]
        )

    def _redeclares(self, one: Function, other: Function) -> bool:
        ours, theirs = one.head.declaration, other.head.declaration
        if len(ours.type_parameters) != len(theirs.type_parameters):
            return False
        if not self._definitions.same_conditions(one.head, other.head):
            return False
        same = self._definitions.same_signature(one, other)
        if ours.flags & theirs.flags & c.PROTOTYPE or not (ours.flags | theirs.flags) & c.PROTOTYPE:
            return bool(same) and names.CONSTRAINED not in ours.modifiers + theirs.modifiers
        is_member = one.head.owner.declaration.kind in Kind.CLASSES
        return same is not False and (bool(same) or not is_member)

    def _takes(self, function: Function, arguments: Arguments) -> bool:
        declaration = function.head.declaration
        if function.head.unit.facts.language == "c":
            return True
        if arguments.types and not declaration.type_parameters:
            return False
        formals, count = declaration.parameters, len(arguments.values)
        if count > len(formals) and not (formals and formals[-1].passing == Passing.REST):
            return False
        return arguments.is_open or all(
            [each.optional or each.passing == Passing.REST for each in formals[count:]]
        )

    def match(self, function: Function, arguments: Arguments) -> Match:
        evaluator, types, substitute = self.evaluator, self._types, self.values.substitute
        declaration = function.head.declaration
        own = evaluator.rules.type_parameters(function.head)
        bound: Bindings = dict(zip(own, arguments.types, strict=False))
        free = [*own[len(bound) :], *arguments.unwritten]
        if names.FRIEND in declaration.modifiers:
            free += function.variables
        values = arguments.values if declaration.parameters else ()
        formals = [_formal(declaration.parameters, position) for position in range(len(values))]
        written = [
            substitute(evaluator.overloads.formal_type(function, each), bound) for each in formals
        ]
        wanted = [types.peel(each) for each in written]
        deduced: dict[int, int] = {}
        for position, each in enumerate(wanted):
            if any([it in free for it in types.deducible(each.type)]):
                is_pack = formals[position].passing == Passing.REST
                deduced[position] = self._deduce(
                    each, values[position], free, {} if is_pack else bound
                )
        for variable in own:
            if variable not in bound:
                known = {**evaluator.generics.bindings(function), **bound}
                bound[variable] = evaluator.generics.default(variable, known)
        costs: list[int] = []
        for position, formal in enumerate(formals):
            if formal.name == "...":
                costs.append(ELLIPSIS)
            elif position in deduced:
                costs.append(deduced[position])
            else:
                wanted[position] = types.peel(substitute(written[position], bound))
                costs.append(self._conversions.cost(values[position], wanted[position]))
        if not self._accepts_receiver(declaration, arguments.receiver):
            costs.append(IMPOSSIBLE)
        holds: bool | None = True
        if names.CONSTRAINED in declaration.modifiers and IMPOSSIBLE not in costs:
            known = {**evaluator.generics.bindings(function), **bound}
            holds = self._constraints.hold(function.head, known)
        if holds is False:
            costs.append(IMPOSSIBLE)
        return Match(function, bound, wanted, costs, holds is None)

    def _accepts_receiver(self, method: Declaration, receiver: Typed) -> bool:
        if names.ON_RVALUE in method.modifiers and receiver.reference == names.LVALUE:
            return False
        return (
            not receiver.is_const
            or names.CONST_METHOD in method.modifiers
            or bool(method.flags & Flag.STATIC)
        )

    def _deduce(self, wanted: Typed, argument: Typed, free: list[Value], bound: Bindings) -> int:
        types, pattern = self._types, wanted.type
        given = argument.type.parts[0] if type(argument.type) is Constant else argument.type
        if pattern in free:
            if (
                wanted.reference == names.LVALUE
                and not wanted.is_const
                and argument.reference == names.RVALUE
            ):
                return IMPOSSIBLE
            if is_unknown(given):
                return EXACT
            keeps_const = argument.is_const and bool(wanted.reference) and not wanted.is_const
            earlier = types.plain(bound.setdefault(pattern, types.qualified(given, keeps_const)))
            return (
                IMPOSSIBLE
                if types.same_type(earlier, given) is False and type(given) is Instance
                else EXACT
            )
        if is_unknown(pattern) or is_unknown(given) or type(given) is TypeVariable:
            return UNSURE
        source, target = types.pointee(given), types.pointee(pattern)
        if source is not None and target is not None:
            if (
                types.peel(source).is_const
                and not types.peel(target).is_const
                and types.plain(target) not in free
            ):
                return IMPOSSIBLE
            given, pattern = types.plain(source), types.plain(target)
            if pattern in free:
                keeps_const = types.peel(source).is_const and not types.peel(target).is_const
                bound.setdefault(pattern, types.qualified(given, keeps_const))
                return EXACT
        if type(given) is not Instance:
            fit = types.deduce_type(pattern, given, free, bound)
            return EXACT if fit is YES else UNSURE
        cost = IMPOSSIBLE
        for ancestor, distance in types.ancestors(given).items():
            if is_unknown(ancestor) or (
                type(pattern) is External
                and (
                    type(ancestor) is External
                    or not pattern.head.startswith("std::")
                    or pattern.head.endswith("_t")
                )
            ):
                cost = UNSURE
            elif (
                ancestor.head is pattern.head
                and types.deduce_type(pattern, ancestor, free, bound) is not NO
            ):
                is_refused = (
                    wanted.reference == names.LVALUE and argument.is_const and not wanted.is_const
                )
                return IMPOSSIBLE if is_refused else distance and distance + 3
        return UNSURE if type(pattern) is TypeVariable else cost

    def deduced_class(self, bare: Instance, arguments: Arguments) -> Value:
        """Deduce a class template's arguments from those of its constructor."""
        if len(arguments.values) == 1 and arguments.values[0].type.head is bare.head:
            return arguments.values[0].type
        generic = self.evaluator.generics.generic_instance(bare.head)
        constructors = functions_in(self._types.constructors(generic))
        matches = self.choose((constructors, arguments._replace(unwritten=generic.parts)))
        if len(matches) != 1 or not all([each in matches[0].bindings for each in generic.parts]):
            return bare
        return self.values.substitute(generic, matches[0].bindings)

    def result(self, match: Match) -> Value:
        return self.values.substitute(
            self.evaluator.calls.declared_result(match.function), match.bindings
        )
