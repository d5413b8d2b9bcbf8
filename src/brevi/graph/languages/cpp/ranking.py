"""Decides which of two viable C++ functions is the better one.

It must be no worse for any argument, and better for one. In a tie, a plain function beats a
template, and `f(T*)` beats `f(T)`, because `f(T)` *covers* it: it accepts whatever `f(T*)` does.
"""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.facts import Flag, Passing
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.conversions import BY_USER, DOUBTFUL, EXACT, UNSURE
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import Typed, is_class
from brevi.graph.resolve.assignability import NO
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, Bindings, Function, TypeVariable, Value


class Arguments(NamedTuple):
    values: tuple[Typed, ...] = ()
    types: tuple[Value, ...] = ()
    """The template arguments that the call writes out."""
    receiver: Typed = Typed(UNKNOWN)
    is_open: bool = False
    """Whether a pack expansion stands for any number of further arguments."""
    unwritten: tuple[Value, ...] = ()
    """The parameters of a class template that are to be deduced from its constructor."""


class Match(NamedTuple):
    function: Function
    bindings: Bindings
    wanted: list[Typed]
    costs: list[int]
    is_doubtful: bool = False
    """Whether the function has constraints that may not hold."""


def _is_template(function: Function) -> bool:
    return bool(function.head.declaration.type_parameters)


class Ranking(Component):
    def __init__(self, evaluator: Evaluator, types: Classes) -> None:
        super().__init__(evaluator)
        self._types = types

    def beats(self, one: Match, other: Match, arguments: Arguments) -> bool:
        """Return whether `one` is the better function, and is viable whenever `other` is."""
        ours, theirs = one.function.head.declaration, other.function.head.declaration
        if one is other or one.is_doubtful:
            return False
        if not len(one.costs) == len(other.costs) == len(one.wanted) == len(other.wanted):
            return False  # one of them is a C function, whose parameters are not read
        is_better = False
        for position in range(len(one.costs)):
            order = self._order(one, other, position, arguments.values[position])
            if order < 0:
                return False
            is_better = is_better or order > 0
        differences = {*ours.modifiers} ^ {*theirs.modifiers}
        if names.CONST_METHOD in differences and not (ours.flags | theirs.flags) & Flag.STATIC:
            if (
                not is_better
                and names.ON_RVALUE in differences
                and arguments.receiver.reference == names.RVALUE
            ):
                return names.ON_RVALUE in ours.modifiers
            return names.CONST_METHOD not in ours.modifiers
        if names.ON_RVALUE in differences:
            return names.ON_RVALUE in ours.modifiers
        if is_better:
            return True
        if _is_template(one.function) != _is_template(other.function):
            return not _is_template(one.function)
        if any([a >= EXACT > b for a, b in zip(one.costs, other.costs, strict=True)]):
            return False
        is_stricter = names.CONSTRAINED in differences.intersection(ours.modifiers)
        return self._covers(other, one) and (is_stricter or not self._covers(one, other))

    def _order(self, one: Match, other: Match, position: int, argument: Typed) -> int:
        """Return above 0 if an argument suits `one` better, and below 0 if it may suit it worse.

        The code compiles, so two conversions that would tie cannot both be possible.
        """
        ours, theirs = one.costs[position], other.costs[position]
        left, right = one.wanted[position], other.wanted[position]
        if ours in (DOUBTFUL, BY_USER) or (ours > EXACT and not is_class(left.type)):
            argument = Typed(argument.type, False, names.RVALUE)  # a conversion makes a temporary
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
            and type(one.type) is not TypeVariable
            and type(other.type) is not TypeVariable
        ):
            return 1 if one.reference == names.LVALUE else -1
        return 0 if argument.is_const else int(other.is_const) - int(one.is_const)

    def _covers(self, general: Match, special: Match) -> bool:
        """Return whether one template accepts whatever another does."""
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
