"""Which of the functions on one level of the tower a call means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from brevi.graph.expressions import SPREAD, Builtin, Call, Literal, Operation, Ref
from brevi.graph.facts import Flag, Kind, Parameter, Passing
from brevi.graph.languages.java.names import ARRAY, METHOD
from brevi.graph.languages.kotlin.names import ANY_ARGUMENTS, OVERRIDE, SUSPEND, TRAILING
from brevi.graph.languages.kotlin.packages import closeness
from brevi.graph.languages.kotlin.subtyping import Subtyping
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.overloads import parameters_of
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

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator


class Candidate(NamedTuple):
    function: Function
    types: list[Value]
    """The type that it wants for each argument, and last for its receiver."""
    fit: Assignable
    nullable: tuple[bool, ...]
    """For each argument, whether the parameter's type ends in `?`."""


def assign(parameters: tuple[Parameter, ...], call: Call) -> list[int]:
    """The index of the parameter that takes each argument, or -1."""
    taken: list[int] = []
    position, count = 0, len(parameters)
    for label in call.labels or [""] * len(call.arguments):
        if label == TRAILING:
            is_free = count and count - 1 not in taken and parameters[-1].passing != Passing.REST
            index = count - 1 if is_free else -1
        elif label and label != SPREAD:
            index = next((i for i, each in enumerate(parameters) if each.name == label), -1)
            if index < 0:
                index = next((i for i, each in enumerate(parameters) if _takes_any(each)), -1)
            else:
                position += index == position
        elif position < count:
            is_rest = parameters[position].passing == Passing.REST
            index = position if is_rest or not label else -1
            position += not is_rest
        else:
            index = -1
        taken.append(index)
    return taken


def _takes_any(formal: Parameter) -> bool:
    return formal.name == ANY_ARGUMENTS


def assign_in_java(parameters: tuple[Parameter, ...], call: Call) -> list[int]:
    """`@JvmOverloads` leaves out the last parameters that have defaults, wherever they stand."""
    count = len(call.arguments)
    if count >= len(parameters) or any([each.passing == Passing.REST for each in parameters]):
        return assign(parameters, call)
    optional = [index for index, each in enumerate(parameters) if each.optional]
    omitted = optional[count - len(parameters) :]
    return [index for index in range(len(parameters)) if index not in omitted][:count]


class Candidates(Component):
    def __init__(self, evaluator: Evaluator, subtyping: Subtyping) -> None:
        super().__init__(evaluator)
        self._subtyping = subtyping

    def best(self, functions: Sequence[Function], unit: Unit, call: Call) -> list[Function]:
        """None if none applies, and several if the types that would decide are not known."""
        usable = [found for each in functions if (found := self._candidate(each, unit, call))]
        if not usable and any(map(_is_constant, self.evaluator.each(unit, call.arguments))):
            usable = [found for e in functions if (found := self._candidate(e, unit, call, True))]
        if len(usable) > 1:
            certain = [each for each in usable if each.fit is YES]
            # The code compiles, so a candidate that may fit matters only if it would then win.
            usable = certain + [
                each
                for each in usable
                if each.fit is MAYBE and all([self._may_beat(each, c, unit, call) for c in certain])
            ]
            usable = [
                each
                for each in usable
                if not any([self._displaces(other, each, unit, call) for other in usable])
            ] or usable
        return [each.function for each in usable]

    def _candidate(
        self, function: Function, unit: Unit, call: Call, doubts_constants: bool = False
    ) -> Candidate | None:
        if call.type_arguments and len(call.type_arguments) != _generality(function.head):
            return None
        parameters = parameters_of(function)
        is_java = unit.facts.language == "java"
        if is_java and SUSPEND in function.head.declaration.modifiers:
            parameters = (*parameters, Parameter("continuation"))
        taken = assign_in_java(parameters, call) if is_java else assign(parameters, call)
        if -1 in taken:
            return None
        for index, formal in enumerate(parameters):
            if not formal.optional and index not in taken:
                from_end = index - len(parameters)
                if not self._inherits_default((function.head, from_end)):
                    return None
        formal_type, home = self.evaluator.overloads.formal_type, function.head.unit
        types = [formal_type(function, parameters[index]) for index in taken]
        declared = [parameters[index].type for index in taken]
        nullable = tuple([type(home.expressions[each]) is Operation for each in declared])
        worst = YES
        for position, wanted in enumerate(types):
            formal = parameters[taken[position]]
            if _takes_any(formal):
                continue
            label = call.labels[position] if call.labels else ""
            is_array = formal.passing == Passing.REST and label not in ("", SPREAD)
            needed = self.evaluator.builtin(ARRAY, (wanted,)) if is_array else wanted
            argument = self.evaluator.value(unit, call.arguments[position])
            if doubts_constants and _is_constant(argument):
                argument = UNKNOWN
            worst = min(worst, self._subtyping.assignable(argument, needed))
            refuses = argument is NULL and not nullable[position] and _is_own(function)
            if worst is NO or (refuses and self._is_class(home, declared[position])):
                return None
        if type(function) is BoundMethod:
            types.append(formal_type(function, function.head.declaration.parameters[0]))
        return Candidate(function, types, worst, nullable)

    def _is_class(self, unit: Unit, type_: Ref) -> bool:
        return type(self.evaluator.value(unit, type_)) is Instance

    @memoised(False)
    def _inherits_default(self, key: tuple[Symbol, int]) -> bool:
        """Defaults are written only where a function is first declared."""
        symbol, index = key
        declaration = symbol.declaration
        if (
            OVERRIDE not in declaration.modifiers
            or symbol.owner.declaration.kind not in Kind.CLASSES
        ):
            return False
        owner = self.evaluator.rules.primary(symbol.owner)
        above = self.evaluator.members.inherited((owner, METHOD.key(declaration.name), 1))
        for each in conjuncts(above or UNKNOWN):
            theirs = each.head.declaration.parameters if isinstance(each, Function) else ()
            if [p.passing for p in theirs] == [p.passing for p in declaration.parameters] and (
                theirs[index].optional or self._inherits_default((each.head, index))
            ):
                return True
        return False

    def _specific(self, one: Candidate, other: Candidate) -> Assignable:
        pairs = zip(one.types, other.types, strict=False)
        compare = self._subtyping.is_as_specific
        return min([YES if a is b else compare(a, b) for a, b in pairs], default=YES)

    def _may_beat(self, one: Candidate, other: Candidate, unit: Unit, call: Call) -> bool:
        """Nothing suits an argument better than its own type."""
        plain = self._subtyping.plain
        for argument, ours, theirs in zip(call.arguments, one.types, other.types, strict=False):
            head = plain(self.evaluator.value(unit, argument)).head
            if head == plain(theirs).head != plain(ours).head:
                return False
        return self._specific(one, other) is not NO

    def _displaces(self, one: Candidate, other: Candidate, unit: Unit, call: Call) -> bool:
        """Whether a candidate is the better one, and fits whenever the other does."""
        if one is other or self._specific(one, other) is not YES:
            return False
        if self._specific(other, one) is YES:
            if one.fit is not other.fit:
                return one.fit is YES
            # Only of a literal is it known that it is not null.
            for argument, lax, rival in zip(
                call.arguments, one.nullable, other.nullable, strict=True
            ):
                if lax != rival and _is_own(one.function) and _is_own(other.function):
                    return rival and type(unit.expressions[argument]) in (Builtin, Literal)
            return self._rank(one.function, unit) > self._rank(other.function, unit)
        for argument, ours, theirs in zip(call.arguments, one.types, other.types, strict=False):
            value = self.evaluator.value(unit, argument)
            if ours is not theirs and self._subtyping.assignable(value, ours) is not YES:
                return False
        return True

    def _rank(self, function: Function, unit: Unit) -> tuple[object, ...]:
        """What decides between two that want the same types."""
        symbol = function.head
        declaration, owner = symbol.declaration, symbol.owner
        is_member = owner.declaration.kind in Kind.CLASSES
        return (
            not _generality(symbol),
            not any([each.passing == Passing.REST for each in declaration.parameters]),
            -len(declaration.parameters),
            len(self.evaluator.hierarchy.mro(owner).ancestors) if is_member else 0,
            closeness(unit, symbol),
            -symbol.index if symbol.unit.standard else 0,
        )


def _is_constant(value: Value) -> bool:
    """A library's `Keys.NAME` is first taken for an object of its own type, but may be a string."""
    if type(value) is not External or not value.head:
        return False
    holder, _, name = value.head.rpartition(".")
    return name.isupper() or holder.rpartition(".")[2][:1].isupper()


def _is_own(function: Function) -> bool:
    """Whether it is the project's Kotlin, which alone says what may be null."""
    unit = function.head.unit
    return not unit.standard and unit.facts.language == "kotlin"


def _generality(symbol: Symbol) -> int:
    """How many type arguments a call of it has."""
    is_constructor = symbol.declaration.kind == Kind.CONSTRUCTOR
    return len((symbol.owner if is_constructor else symbol).declaration.type_parameters)


def is_extension(value: Value) -> bool:
    return isinstance(value.head, Symbol) and bool(
        value.head.declaration.flags & Flag.TAKES_RECEIVER
    )
