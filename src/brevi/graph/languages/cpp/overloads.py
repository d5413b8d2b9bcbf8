"""Which of several functions a call means, and what its template arguments are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.facts import Flag, Formal, Kind, Passing
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.conversions import (
    BY_USER,
    DOUBTFUL,
    ELLIPSIS,
    EXACT,
    IMPOSSIBLE,
    UNSURE,
    Conversions,
)
from brevi.graph.languages.cpp.names import Trait
from brevi.graph.languages.cpp.qualifiers import Typed, is_unknown
from brevi.graph.resolve.assignability import NO, YES
from brevi.graph.resolve.part import Part, remembered
from brevi.graph.resolve.values import (
    UNKNOWN,
    Bindings,
    Constant,
    External,
    Function,
    Instance,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from brevi.graph.languages.c.includes import Includes
    from brevi.graph.languages.cpp.definitions import Definitions
    from brevi.graph.resolve.evaluator import Evaluator

_OVERLOAD_LIMIT: Final = 200
"""Among more functions of one name than this, none is chosen."""


class Arguments(NamedTuple):
    values: tuple[Typed, ...] = ()
    types: tuple[Value, ...] = ()
    """The template arguments that are written."""
    receiver: Typed = Typed(UNKNOWN)
    is_open: bool = False
    """Whether a pack stands for any number of further ones."""


class Match(NamedTuple):
    function: Function
    bindings: Bindings
    wanted: list[Typed]
    costs: list[int]


def _is_template(function: Function) -> bool:
    return bool(function.head.declaration.type_parameters)


def _formal(formals: Sequence[Formal], position: int) -> Formal:
    return formals[min(position, len(formals) - 1)]


class Overloads(Part):
    def __init__(
        self, evaluator: Evaluator, types: Conversions, definitions: Definitions, includes: Includes
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._includes = includes
        self._definitions = definitions

    @remembered(())
    def choose(self, key: tuple[tuple[Function, ...], Arguments]) -> tuple[Match, ...]:
        """The best match: several if it cannot be told, none if none fits."""
        functions, arguments = key
        if len(functions) > _OVERLOAD_LIMIT:
            return ()
        usable = [each for each in self.distinct(functions) if self.takes(each, arguments)]
        matches = [self.match(each, arguments) for each in usable]
        viable = [each for each in matches if IMPOSSIBLE not in each.costs]
        best = [
            each
            for each in viable
            if not any([self._beats(other, each, arguments) for other in viable])
        ]
        built = [each for each in best if self._includes.is_built(each.function.head)]
        return tuple(built or best)

    @remembered(())
    def distinct(self, functions: tuple[Function, ...]) -> tuple[Function, ...]:
        """One declaration of each function: the one that gives its default arguments."""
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
        same = self._definitions.same_signature(one, other)
        if ours.flags & theirs.flags & c.PROTOTYPE or not (ours.flags | theirs.flags) & c.PROTOTYPE:
            return bool(same) and not (ours.flags | theirs.flags) & Trait.CONSTRAINED
        is_member = one.head.owner.declaration.kind in Kind.CLASSES
        return same is not False and (bool(same) or not is_member)

    def takes(self, function: Function, arguments: Arguments) -> bool:
        declaration = function.head.declaration
        if function.head.unit.facts.language == "c":
            return True
        if arguments.types and not (declaration.type_parameters or declaration.value):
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
        free = list(own[len(bound) :])
        if declaration.flags & Trait.FRIEND:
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
                costs.append(types.cost(values[position], wanted[position]))
        if not self._accepts_receiver(declaration.flags, arguments.receiver):
            costs.append(IMPOSSIBLE)
        special = evaluator.value(function.head.unit, declaration.value).parts
        verdicts = [types.same(a, b) for a, b in zip(special, arguments.types, strict=False)]
        if not all(verdicts):
            costs.append(IMPOSSIBLE if False in verdicts else UNSURE)
        return Match(function, bound, wanted, costs)

    def _accepts_receiver(self, flags: int, receiver: Typed) -> bool:
        if flags & Trait.ON_RVALUE and receiver.reference == names.LVALUE:
            return False
        return not receiver.is_const or bool(flags & (Trait.CONST | Flag.STATIC))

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
        if is_unknown(pattern) or is_unknown(given) or type(given) is Variable:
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
        return UNSURE if type(pattern) is Variable else cost

    def _beats(self, one: Match, other: Match, arguments: Arguments) -> bool:
        """Whether a function is the better one, and fits whenever the other does."""
        ours, theirs = one.function.head.declaration, other.function.head.declaration
        if one is other or ours.flags & Trait.CONSTRAINED:
            return False
        if not len(one.costs) == len(other.costs) == len(one.wanted) == len(other.wanted):
            return False  # one is a specialization that may be for other arguments
        is_better = False
        for position in range(len(one.costs)):
            order = self._order(one, other, position, arguments.values[position])
            if order < 0:
                return False
            is_better = is_better or order > 0
        differences = ours.flags ^ theirs.flags
        if differences & Trait.CONST and not (ours.flags | theirs.flags) & Flag.STATIC:
            if (
                not is_better
                and differences & Trait.ON_RVALUE
                and arguments.receiver.reference == names.RVALUE
            ):
                return bool(ours.flags & Trait.ON_RVALUE)
            return not ours.flags & Trait.CONST
        if differences & Trait.ON_RVALUE:
            return bool(ours.flags & Trait.ON_RVALUE)
        if is_better:
            return True
        if _is_template(one.function) != _is_template(other.function):
            return not _is_template(one.function)
        if any([a >= EXACT > b for a, b in zip(one.costs, other.costs, strict=True)]):
            return False
        return self._covers(other, one) and not self._covers(one, other)

    def _order(self, one: Match, other: Match, position: int, argument: Typed) -> int:
        """Above 0 if an argument suits one function better, below 0 if it may suit it worse.

        The code compiles, so two conversions that would tie cannot both be possible.
        """
        ours, theirs = one.costs[position], other.costs[position]
        left, right = one.wanted[position], other.wanted[position]
        if ours < EXACT:
            is_same = left.type is right.type and left.type is not UNKNOWN
            return self._binds_better(left, right, argument) if is_same else -1
        if theirs == DOUBTFUL:
            return 1 if ours <= BY_USER else -1
        if theirs == UNSURE:
            return -1 if ours != EXACT else int(not _is_template(one.function))
        return theirs - ours or self._binds_better(left, right, argument)

    def _binds_better(self, one: Typed, other: Typed, argument: Typed) -> int:
        """Of two references, a temporary prefers `&&`, and a variable the one without `const`."""
        if not (one.reference and other.reference):
            return 0
        if one.reference != other.reference and argument.reference == names.RVALUE:
            return 1 if one.reference == names.RVALUE else -1
        if (
            one.reference != other.reference
            and type(one.type) is not Variable
            and type(other.type) is not Variable
        ):
            return 1 if one.reference == names.LVALUE else -1
        return 0 if argument.is_const else int(other.is_const) - int(one.is_const)

    def _covers(self, general: Match, special: Match) -> bool:
        """Whether a template accepts whatever another does."""
        free = self.evaluator.rules.type_parameters(general.function.head)
        if self._is_variadic(special) and not self._is_variadic(general):
            return False
        bound: Bindings = {}
        for wide, narrow in zip(general.wanted, special.wanted, strict=True):
            if (
                wide.type.variables
                and self._types.deduce(wide.type, narrow.type, free, bound) is NO
            ):
                return False
            if narrow.type.variables and not wide.type.variables:
                return False
        return True

    def _is_variadic(self, match: Match) -> bool:
        return any(
            [each.passing == Passing.REST for each in match.function.head.declaration.parameters]
        )

    def result(self, match: Match) -> Value:
        return self.values.substitute(
            self.evaluator.calls.declared_result(match.function), match.bindings
        )
