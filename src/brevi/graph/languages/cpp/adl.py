"""Argument-dependent lookup: finds functions in the namespaces of a call's argument types."""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import Typed, functions_in, standard_name
from brevi.graph.languages.cpp.scopes import Scopes, namespace_of
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import Function, Instance, Unit, Value


class ArgumentLookup(Component):
    def __init__(self, evaluator: Evaluator, types: Classes, scopes: Scopes) -> None:
        super().__init__(evaluator)
        self._types = types
        self._scopes = scopes

    def find(self, unit: Unit, name: str, arguments: Sequence[Typed]) -> list[Function]:
        namespaces = {
            each: None for argument in arguments for each in self._namespaces(argument.type)
        }
        return [
            it
            for each in namespaces
            for it in functions_in(self._scopes.associated((unit, each, name)))
        ]

    @memoised(())
    def _namespaces(self, type_: Value) -> tuple[str, ...]:
        if type(type_) is not Instance:
            return ()
        found = [each for part in type_.parts for each in self._namespaces(self._types.plain(part))]
        if not standard_name(type_).startswith("__"):
            ancestors = self._types.ancestors(type_)
            found += [namespace_of(each.head) for each in ancestors if type(each) is Instance]
        return tuple(dict.fromkeys(found))
