"""Infers the type of a parameter from the calls of its method."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import SPREAD, Call
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.dispatch import Dispatch, symbol_of
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import NEVER, NULL, UNKNOWN, Bindings, Symbol, Unit, Value, options

_CALLER_LIMIT: Final = 30
"""A parameter takes no type from the calls of more files than this."""


class Parameters(Component):
    def __init__(self, evaluator: Evaluator, dispatch: Dispatch) -> None:
        super().__init__(evaluator)
        self._dispatch = dispatch

    def passed(self, cls: Value, detail: str) -> Value:
        """A parameter's type, if all the recorded calls pass the same class of the project."""
        symbol = symbol_of(cls)
        method, _, label = detail.rpartition(" ")
        if symbol is None:
            return UNKNOWN
        given = [
            self._argument(fragment.unit, call, label)
            for fragment in self._dispatch.constants.fragments(symbol)
            for call in self._calls(fragment, names.CALLS.key(method))
        ]
        if method == "initialize" or names.SINGLETON.has(method):
            sent = "new" if method == "initialize" else names.SINGLETON.name(method)
            given += self._given_to_class(symbol, sent, label)
        kinds = [each for each in options(self.values.union(given)) if each is not NULL]
        known = [each for each in kinds if each is not UNKNOWN]
        if len(known) != 1 or not _is_the_projects(known[0]):
            return UNKNOWN
        return known[0] if len(kinds) == 1 or method == "initialize" else UNKNOWN

    def _given_to_class(self, symbol: Symbol, method: str, label: str) -> list[Value]:
        key = names.SENDS.key(f"{symbol.declaration.name}.{method}")
        paths = [
            p
            for p in self.files.providers(key)
            if p == symbol.unit.path or not names.is_auxiliary(p)
        ]
        given: list[Value] = []
        for path in paths if len(paths) <= _CALLER_LIMIT else []:
            unit = self.files.unit(path)
            for call in self._calls(unit.symbol(0), key):
                called = symbol_of(self.evaluator.value(unit, call.callee))
                if called and self._dispatch.constants.primary(called) is symbol:
                    value = self._argument(unit, call, label)
                    bounds: Bindings = {
                        each: self.evaluator.generics.bound(each) for each in value.variables
                    }
                    given.append(self.values.substitute(value, bounds))
        return given

    def _calls(self, holder: Symbol, key: str) -> list[Call]:
        nodes = [holder.unit.expressions[each] for each in self.files.listed(holder, key)]
        return [each for each in nodes if type(each) is Call]

    def _argument(self, unit: Unit, call: Call, label: str) -> Value:
        for position, written in enumerate(call.labels):
            if written == SPREAD:
                return UNKNOWN
            if label == (written or str(position)):
                return self.evaluator.value(unit, call.arguments[position])
        return NEVER


def _is_the_projects(value: Value) -> bool:
    return isinstance(value.head, Symbol) or any([_is_the_projects(part) for part in value.parts])
