"""The default policy, which takes the first overload that accepts the call's arguments."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import ClassVar, Final, NamedTuple

from brevi.graph.expressions import SPREAD, Call
from brevi.graph.facts import Parameter, Parameters, Passing
from brevi.graph.resolve.assignability import NO, YES, Assignable
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import UNKNOWN, BoundMethod, Function, Nominal, Unit, Value

UNMATCHED: Final = -1
"""The parameter index of an argument that no parameter takes."""


class CallSite(NamedTuple):
    unit: Unit
    call: Call
    callee: Value | None = None
    """It is None while the call's lambdas are being typed, when their bodies cannot be read yet."""


def parameters_of(function: Function) -> Parameters:
    """Return the parameters that a call has to fill. A bound method's receiver is left out."""
    parameters = function.head.declaration.parameters
    if type(function) is BoundMethod and parameters and parameters[0].passing == Passing.POSITION:
        return parameters[1:]
    return parameters


class Overloads(Component):
    are_separate: ClassVar[bool] = False
    """Whether each overload is a function of its own, and not one more signature of one body."""

    def choose(self, functions: Sequence[Function], site: CallSite) -> list[Function]:
        """Return the overload that is called.

        This policy always returns one, even if none applies. A subclass may return several if the
        choice is unclear, or none.
        """
        if len(functions) == 1:
            return [functions[0]]
        matches = [(each, self.match(each, site)) for each in functions]
        has_spread = SPREAD in site.call.labels
        usable = [(each, taken) for each, (taken, agrees) in matches if agrees or has_spread]
        if len(usable) > 1:
            arguments = self.evaluator.each(site.unit, site.call.arguments)
            for function, taken in usable:
                types = [self.formal_type(function, each) for each in taken]
                if self.all_pass(arguments, types, site) is not NO:
                    return [function]
        return [usable[0][0] if usable else functions[0]]

    def choose_for_reference(
        self, functions: Sequence[Function], unit: Unit, ref: int
    ) -> Sequence[Function]:
        """Return the overloads that a name means where it is used as a value and not called."""
        return () if self.are_separate else functions[:1]

    # Matching

    def match(self, function: Function, site: CallSite) -> tuple[list[Parameter | None], bool]:
        """Return each argument's parameter, and whether the call has no extra or missing one."""
        parameters, labels = self.parameters(function, site), site.call.labels
        taken: list[int] = []
        found: list[Parameter | None] = []
        position = 0
        for label in labels or ("",) * len(site.call.arguments):
            index = self.parameter_for(label, position, parameters, site.call, taken)
            if index == position and parameters[index].passing != Passing.REST:
                position += 1
            taken.append(index)
            found.append(None if index == UNMATCHED else parameters[index])
        if UNMATCHED in taken:
            return found, False
        for index in range(position, len(parameters)):
            parameter = parameters[index]
            if not (parameter.optional or index in taken or self.may_omit(function, parameter)):
                return found, False
        return found, True

    def parameters(self, function: Function, site: CallSite) -> Parameters:
        """Return the parameters as the caller sees them."""
        return parameters_of(function)

    def parameter_for(
        self, label: str, position: int, parameters: Parameters, call: Call, taken: list[int]
    ) -> int:
        """Return the index of the next argument's parameter. `position` is the first free one."""
        if not label:
            is_free = position < len(parameters) and parameters[position].passing <= Passing.REST
            return position if is_free else UNMATCHED
        for index, each in enumerate(parameters if label != SPREAD else ()):
            if each.passing == Passing.KEYWORD_REST or (
                each.name == label and (each.passing != Passing.REST or self.are_separate)
            ):
                return index
        return UNMATCHED

    def may_omit(self, function: Function, parameter: Parameter) -> bool:
        """Return whether a call may leave out a parameter that has no default of its own."""
        return parameter.passing in (Passing.REST, Passing.KEYWORD_REST)

    # Filtering

    def formal_type(self, function: Function, parameter: Parameter | None) -> Value:
        """Return a parameter's type. The function's own type parameters stay in it."""
        if parameter is None or not parameter.type:
            return UNKNOWN
        value = self.evaluator.value(function.head.unit, parameter.type)
        if value.variables and function.parts:
            return self.values.substitute(value, self.evaluator.generics.bindings(function))
        return value

    def formal_types(self, function: Function) -> list[Value]:
        return [self.formal_type(function, each) for each in parameters_of(function)]

    def passes(self, argument: Value, wanted: Value, site: CallSite) -> Assignable:
        """Return whether an argument can be passed for a parameter of the wanted type."""
        return self.evaluator.assignability.assignable(argument, wanted)

    def all_pass(
        self, arguments: Sequence[Value], types: Sequence[Value], site: CallSite
    ) -> Assignable:
        worst = YES
        for argument, wanted in zip(arguments, types, strict=False):
            worst = min(worst, self.passes(argument, wanted, site))
            if worst is NO:
                break
        return worst

    # Overriding

    def erasure(self, function: Value) -> Hashable:
        """Return a key that two overloads share if one overrides the other."""
        return None

    def not_overridden(self, functions: list[Nominal]) -> list[Nominal]:
        """Keep one function for each erasure. The list runs from a type to its ancestors."""
        return functions
