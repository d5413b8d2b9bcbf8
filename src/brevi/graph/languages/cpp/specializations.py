"""Chooses the body that a call of a template runs: its own, or an explicit specialization's.

A `template <>` is not an overload. It is looked for after the template itself has been chosen.
"""

from __future__ import annotations

from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.cpp.definitions import Definitions
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.ranking import Match
from brevi.graph.languages.cpp.scopes import SOURCES
from brevi.graph.resolve.assignability import NO
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    Bindings,
    External,
    Function,
    Instance,
    Symbol,
    Unit,
    Value,
)


class Specializations(Component):
    def __init__(
        self, evaluator: Evaluator, types: Classes, definitions: Definitions, includes: Includes
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._definitions = definitions
        self._includes = includes

    def body(self, unit: Unit, match: Match) -> Symbol | None:
        """The function that runs, or None if it cannot be told."""
        template: Symbol = match.function.head
        general = self._definitions.of_function(unit, template)
        if template.unit.standard or not (match.bindings or match.function.parts):
            return general
        found = self._definitions.specializations(template)
        verdicts = {each: self._is_for(each, match) for each in found}
        possible = [each for each in found if verdicts[each] is not False]
        has_body = general is not None and not general.declaration.flags & c.PROTOTYPE
        if has_body and not any([self._is_visible(unit, each) for each in possible]):
            return general
        certain = [each for each in possible if verdicts[each]]
        if not certain:
            return None if possible else general
        return max(certain, key=self._precedence)

    def _is_visible(self, unit: Unit, symbol: Symbol) -> bool:
        path = symbol.unit.path
        return not path.endswith(SOURCES) or self._includes.sees(unit, path)

    def _precedence(self, symbol: Symbol) -> tuple[bool, bool]:
        return self._includes.is_built(symbol), not symbol.declaration.flags & c.PROTOTYPE

    def _is_for(self, special: Symbol, match: Match) -> bool | None:
        given = self._arguments(special, match.function.head)
        if given is None:
            return False
        pairs = [(each, match.bindings.get(variable, UNKNOWN)) for variable, each in given.items()]
        if special.declaration.bases:
            owner = self._definitions.qualifier(special)
            pairs += zip(owner.parts, match.function.parts, strict=False)
        verdicts = [self._same(ours, theirs) for ours, theirs in pairs]
        return False if False in verdicts else None if None in verdicts or not pairs else True

    def _same(self, one: Value, other: Value) -> bool | None:
        """A dependency's type may be an alias of any type, except one of the project's classes."""
        kinds = self._types.plain(one), self._types.plain(other)
        is_ours = any([type(each) is Instance and not each.head.unit.standard for each in kinds])
        if is_ours and any([type(each) is External and each.head for each in kinds]):
            return False
        return self._types.same(one, other)

    def _arguments(self, special: Symbol, template: Symbol) -> Bindings | None:
        """A specialization's template arguments, or None if it belongs to another template."""
        evaluator, types = self.evaluator, self._types
        ours, theirs = special.declaration, template.declaration
        if not self._definitions.same_shape(ours, theirs):
            return None
        own = evaluator.rules.type_parameters(template)
        written = evaluator.value(special.unit, ours.value).parts
        given: Bindings = dict(zip(own, written, strict=False))
        free = [*own[len(given) :], *evaluator.rules.captured(template)]
        general, function = (
            self.values.make(Function, template),
            self.values.make(Function, special),
        )
        formal_type, result = evaluator.overloads.formal_type, evaluator.calls.declared_result
        pairs = [
            (formal_type(general, left), formal_type(function, right))
            for left, right in zip(theirs.parameters, ours.parameters, strict=False)
        ]
        implied: Bindings = {}
        for pattern, actual in (*pairs, (result(general), result(function))):
            if types.deduce(self.values.substitute(pattern, given), actual, free, implied) is NO:
                return None
        return {**{each: implied[each] for each in own if each in implied}, **given}
