"""C#'s overload policy. `applicability.py` has its filter.

A lambda's parameters get their types from the overload, but its body may choose the overload. In
`Run(() => 1)`, only the body tells `Run(Func<int>)` from `Run(Func<string>)`. So a call is ranked
twice: first without reading any body, to type the parameters, and then with the bodies.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Final

from brevi.graph.expressions import Call, FreeName, Member, Ref
from brevi.graph.facts import Flag, Parameters
from brevi.graph.languages.csharp.applicability import Applicability
from brevi.graph.languages.csharp.conversions import WIDER, Conversions, present
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function
from brevi.graph.languages.csharp.names import BY_REFERENCE, EXPLICIT, OVERRIDE, PARTIAL
from brevi.graph.languages.csharp.namespaces import Namespaces
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads.policy import UNMATCHED, CallSite
from brevi.graph.resolve.overloads.ranking import Candidate, Ranking
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Atom,
    Bindings,
    BoundMethod,
    External,
    Function,
    Instance,
    Nominal,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    standard_name,
)

_SPANS: Final = {"ReadOnlySpan": 2, "Span": 1}


class CSharpOverloads(Ranking):
    def __init__(
        self, evaluator: Evaluator, conversions: Conversions, lambdas: Lambdas, spaces: Namespaces
    ) -> None:
        super().__init__(evaluator)
        self._conversions = conversions
        self._lambdas = lambdas
        self._namespaces = spaces
        self._applicability = Applicability(evaluator, conversions, lambdas)

    def choose(self, functions: Sequence[Function], site: CallSite) -> list[Function]:
        """Extension methods count only if none of the type's own methods is sure to apply."""
        if len(functions) == 1:
            return list(functions)
        found = self.best([each for each in functions if type(each) is not BoundMethod], site)
        if YES not in [each.applies for each in found]:
            found += self.best([each for each in functions if type(each) is BoundMethod], site)
        return [each.function for each in found]

    # Matching

    def parameter_for(
        self, label: str, position: int, parameters: Parameters, call: Call, taken: list[int]
    ) -> int:
        if label and BY_REFERENCE.name(label):
            return super().parameter_for(label, position, parameters, call, taken)
        agrees = position < len(parameters) and BY_REFERENCE.has(parameters[position].name) == bool(
            label
        )
        return position if agrees else UNMATCHED

    def is_accessible(self, function: Symbol, unit: Unit) -> bool:
        flags, home = function.declaration.flags, function.unit
        if flags & Flag.PRIVATE and home is not unit and not home.standard:
            return unit in [each.unit for each in self.evaluator.rules.fragments(function.owner)]
        if flags & Flag.PACKAGE_PRIVATE and not self._namespaces.trusts(home, unit):
            return False
        return EXPLICIT not in function.declaration.modifiers

    # Filtering

    def applicable(
        self, candidates: list[Candidate], site: CallSite, arguments: Sequence[Value]
    ) -> list[Candidate]:
        refs = site.call.arguments if candidates else ()
        given = [self._applicability.argument(site.unit, ref) for ref in refs]
        for position, argument in enumerate(given):
            if argument is EXTERNAL and len(candidates) > 1:
                wanted = [self.formal_type(e.function, e.parameters[position]) for e in candidates]
                given[position] = _constant(site.unit, refs[position], wanted)
        found = super().applicable(candidates, site, given)
        if all([each.function.head.unit.standard for each in found]):
            return found
        return [each for each in found if not _is_catch_all(each)]

    def check(self, candidate: Candidate, site: CallSite) -> Assignable:
        return self._applicability.check(candidate, site)

    def passes(self, argument: Value, wanted: Value, site: CallSite) -> Assignable:
        return self._applicability.passes(argument, wanted, reads_bodies=True)

    # Ranking

    def rank(self, candidates: list[Candidate], site: CallSite) -> list[Candidate]:
        if site.callee is None and candidates and any(map(is_function, candidates[0].arguments)):
            return candidates
        return super().rank(candidates, site)

    def may_beat(self, one: Candidate, other: Candidate) -> bool:
        return True  # a method of a derived class wins even if it is less specific

    def beats(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        ours, theirs = one.function.head, other.function.head
        if one.applies is YES and self._hides(ours, theirs):
            return True
        return not self._hides(theirs, ours) and super().beats(one, other, site)

    def _hides(self, one: Symbol, other: Symbol) -> bool:
        """An applicable method hides those of the base types, unless it is an override."""
        if OVERRIDE in one.declaration.modifiers or one.declaration.flags & Flag.TAKES_RECEIVER:
            return False
        if one.owner is other.owner:
            return OVERRIDE in other.declaration.modifiers
        ours, theirs = map(self.evaluator.rules.primary, (one.owner, other.owner))
        return ours is not theirs and theirs in self.evaluator.hierarchy.mro(ours).by_symbol

    def same(self, one: Value, other: Value) -> bool:
        return one is other or self._conversions.same(one, other) is YES

    def suits_as_well(self, argument: Value, one: Value, other: Value) -> Assignable:
        preference = self._preference(argument, one, other)
        return MAYBE if preference is None else YES if preference >= 0 else NO

    def _preference(self, argument: Value, one: Value, other: Value) -> int | None:
        """Return a positive number if `one` is the better conversion, and None if unknown."""
        conversions = self._conversions
        if is_function(argument):
            return self._lambdas.preference(argument, one, other, reads_body=True)
        if type(argument) is Tuple:
            return self._collection_preference(argument, one, other)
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
        if names[0] in WIDER and names[1] in WIDER:  # a signed type beats an unsigned one
            return names[1].startswith(("U", "Byte")) - names[0].startswith(("U", "Byte"))
        return None if MAYBE in (down, up) else 0

    def _collection_preference(self, items: Value, one: Value, other: Value) -> int | None:
        ours, theirs = self._conversions.element(one), self._conversions.element(other)
        if ours is UNKNOWN or theirs is UNKNOWN:
            return None
        if ours is theirs or not items.parts:
            return self._container_preference(one, other)
        found = {self._preference(each, ours, theirs) for each in items.parts}
        return found.pop() if len(found) == 1 else None

    def _container_preference(self, one: Value, other: Value) -> int:
        """The compiler prefers to fill a span, and otherwise the narrower collection."""
        ours, theirs = [_SPANS.get(standard_name(each), 0) for each in (one, other)]
        implicit = self._conversions.implicit
        return ours - theirs or (implicit((one, other)) is YES) - (implicit((other, one)) is YES)

    def wins_tie(self, one: Candidate, other: Candidate, site: CallSite) -> bool:
        if not all(map(self.same, one.types, other.types)):
            return _defaults(one) == 0 < _defaults(other) and self.applies_whenever(
                one, other, site
            )
        if _generality(one) != _generality(other):
            return _generality(one) < _generality(other)
        if one.is_variadic:
            written = self._applicability.written_type
            ours, theirs = [written(e.function, e.declaration.parameters[-1]) for e in (one, other)]
            if preference := self._container_preference(ours, theirs):
                return preference > 0
        return sum(map(_detail, one.declared)) > sum(map(_detail, other.declared))

    # Overriding

    def not_overridden(self, functions: list[Nominal]) -> list[Nominal]:
        """An explicit implementation has no name to be called by, so it hides no other method."""
        kept: dict[Hashable, Nominal] = {}
        for function in functions:
            modifiers = function.head.declaration.modifiers
            key = function if EXPLICIT in modifiers else self.erasure(function)
            first = kept.setdefault(key, function).head.declaration
            if PARTIAL in modifiers and PARTIAL in first.modifiers and first.flags & Flag.OVERLOAD:
                kept[key] = function  # the half of a partial method that has the body
        return list(kept.values())

    @memoised(())
    def _signature(self, function: Function) -> Hashable:
        """Type arguments are part of a signature, but the names of type parameters are not."""
        own = self.evaluator.rules.type_parameters(function.head)
        numbered: Bindings = {e: self.values.make(External, str(i)) for i, e in enumerate(own)}
        written, substitute = self._applicability.written_type, self.values.substitute
        return len(own), *[
            (BY_REFERENCE.has(each.name), substitute(written(function, each), numbered))
            for each in function.head.declaration.parameters
        ]

    def erasure(self, function: Value) -> Hashable:
        return self._signature(function) if isinstance(function, Function) else ()


def _constant(unit: Unit, ref: Ref, wanted: list[Value]) -> Value:
    """A library's `Level.Debug` is taken to be a `Level` if an overload asks for one."""
    node = unit.expressions[ref]
    if isinstance(node, Member) and isinstance(holder := unit.expressions[node.receiver], FreeName):
        for each in wanted:
            if type(each) is External and each.head == holder.name:
                return each
    return EXTERNAL


def _is_catch_all(candidate: Candidate) -> bool:
    """A stub's extension method with `params` stands for any arguments, so the project's wins."""
    function = candidate.function
    return type(function) is BoundMethod and function.head.unit.standard and candidate.is_variadic


def _defaults(candidate: Candidate) -> int:
    """Return how many default values the call would use."""
    left = len(candidate.declaration.parameters) - len(candidate.types)
    return max(left - candidate.is_variadic, 0)


def _generality(candidate: Candidate) -> tuple[bool, bool, bool, int]:
    """A generic method loses a tie, then one that expands `params`, then one that uses defaults."""
    declaration, expands = candidate.declaration, candidate.is_variadic
    count = -len(declaration.parameters) if expands else 0
    return bool(declaration.type_parameters), expands, _defaults(candidate) > 0, count


def _detail(declared: Value) -> int:
    """Return how many parts of a type are not type parameters."""
    return 0 if type(declared) is TypeVariable else 1 + sum(map(_detail, declared.parts))
