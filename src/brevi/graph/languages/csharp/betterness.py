"""Which of two applicable C# methods is the better one for a call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.facts import Flag
from brevi.graph.languages.csharp.applicability import Applicability, Applicable
from brevi.graph.languages.csharp.conversions import (
    WIDER,
    Conversions,
    present,
    standard_name,
)
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function
from brevi.graph.languages.csharp.names import OVERRIDE
from brevi.graph.resolve.assignability import MAYBE, YES
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    UNKNOWN,
    Atom,
    Instance,
    Symbol,
    Tuple,
    TypeVariable,
    Value,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_SPANS: Final = {"ReadOnlySpan": 2, "Span": 1}


class Betterness(Component):
    def __init__(
        self,
        evaluator: Evaluator,
        conversions: Conversions,
        lambdas: Lambdas,
        applicability: Applicability,
    ) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._lambdas = lambdas
        self._applicability = applicability

    def beats(self, one: Applicable, other: Applicable, arguments: list[Value]) -> bool:
        """Whether a candidate is the better one, and applies whenever the other does."""
        if one.fit is YES and self._hides(one.function.head, other.function.head):
            return True
        if self._hides(other.function.head, one.function.head):
            return False
        is_better = differs = False
        for argument, ours, theirs in zip(arguments, one.types, other.types, strict=True):
            if ours is theirs or self._conversions.same(ours, theirs) is YES:
                continue
            preference = self._preference(argument, ours, theirs)
            if preference is None or preference < 0:
                return False
            is_better, differs = is_better or preference > 0, True
            if one.fit is not YES and self._applicability.passes(argument, ours, True) is not YES:
                return False
        if is_better:
            return True
        if differs:
            return _defaults(one) == 0 < _defaults(other)
        if (ours_rank := _generality(one)) != (theirs_rank := _generality(other)):
            return ours_rank < theirs_rank
        are_expanded = one.is_expanded and other.is_expanded
        if are_expanded and (preference := self._container(self._rest(one), self._rest(other))):
            return preference > 0
        return sum(map(_detail, one.written)) > sum(map(_detail, other.written))

    def _rest(self, candidate: Applicable) -> Value:
        rest = candidate.function.head.declaration.parameters[-1]
        return self._applicability.written_type(candidate.function, rest)

    def _container(self, one: Value, other: Value) -> int:
        """Of two collections that the compiler would fill, a span is better, then the narrower."""
        ours, theirs = [_SPANS.get(standard_name(each), 0) for each in (one, other)]
        implicit = self._conversions.implicit
        return ours - theirs or implicit((one, other)) // YES - implicit((other, one)) // YES

    def _collection(self, items: Value, one: Value, other: Value) -> int | None:
        ours, theirs = self._conversions.element(one), self._conversions.element(other)
        if ours is UNKNOWN or theirs is UNKNOWN:
            return None
        if ours is theirs or not items.parts:
            return self._container(one, other)
        found = {self._preference(each, ours, theirs) for each in items.parts}
        return found.pop() if len(found) == 1 else None

    def _hides(self, one: Symbol, other: Symbol) -> bool:
        """A method that applies hides those of the base types, unless it only overrides one."""
        if OVERRIDE in one.declaration.modifiers or one.declaration.flags & Flag.TAKES_RECEIVER:
            return False
        if one.owner is other.owner:
            return OVERRIDE in other.declaration.modifiers
        whole = self.evaluator.rules.primary
        ours, theirs = whole(one.owner), whole(other.owner)
        return ours is not theirs and theirs in self.evaluator.hierarchy.mro(ours).by_symbol

    def _preference(self, argument: Value, one: Value, other: Value) -> int | None:
        conversions = self._conversions
        if is_function(argument):
            return self._lambdas.preference(argument, one, other, reads_body=True)
        if type(argument) is Tuple:
            return self._collection(argument, one, other)
        if type(argument) is not Atom or argument is UNKNOWN:
            exact = [conversions.same(argument, each) for each in (one, other)]
            if YES in exact:
                return 1 if exact[0] is YES else -1
            if MAYBE in exact and type(conversions.plain(argument)) is not Instance:
                return None
        down, up = conversions.implicit((one, other)), conversions.implicit((other, one))
        if (down is YES) != (up is YES):
            return 1 if down is YES else -1
        names = [standard_name(present(each)) for each in (one, other)]
        if names[0] in WIDER and names[1] in WIDER:
            return names[1].startswith(("U", "Byte")) - names[0].startswith(("U", "Byte"))
        return None if MAYBE in (down, up) else 0


def _defaults(candidate: Applicable) -> int:
    left = len(candidate.function.head.declaration.parameters) - len(candidate.types)
    return max(left - candidate.is_expanded, 0)


def _generality(candidate: Applicable) -> tuple[bool, bool, bool, int]:
    """Of overloads that want the same types, the generic one loses, then the one that stretches."""
    declaration = candidate.function.head.declaration
    declared = -len(declaration.parameters) if candidate.is_expanded else 0
    return (
        bool(declaration.type_parameters),
        candidate.is_expanded,
        _defaults(candidate) > 0,
        declared,
    )


def _detail(written: Value) -> int:
    """How much of a type is not left to type parameters."""
    return 0 if type(written) is TypeVariable else 1 + sum(map(_detail, written.parts))
