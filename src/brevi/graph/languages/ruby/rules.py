"""Ruby's rules of binding. Every member has a context, so all lookups come through here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import FreeName, Member, Operation
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.dispatch import Dispatch
from brevi.graph.languages.ruby.operations import Operations, is_implicit
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import EXTERNAL, Module, Symbol, Unit, Value, options

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator


class RubyRules(Rules):
    constructors = ("initialize",)
    static_prefix = names.SINGLETON
    has_fragments = True
    markers = ("Struct", "Data", "Object", "Singleton", "Forwardable")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._dispatch = Dispatch(evaluator)
        self._constants = self._dispatch.constants
        self._operations = Operations(evaluator, self._dispatch)

    def module(self, unit: Unit, specifier: str) -> Value:
        path = self._dispatch.features.find((unit.folder, specifier))
        return self.values.make(Module, (path,)) if path else EXTERNAL

    def module_files(self, module: Value) -> Sequence[str]:
        paths: tuple[str, ...] = module.head
        return paths

    def module_member(self, module: Value, name: str) -> Value | None:
        return None

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._constants.free(unit, name)

    def builtin(self, name: str) -> Symbol | None:
        return None

    def captured(self, symbol: Symbol) -> tuple[Value, ...]:
        return ()

    def primary(self, fragment: Symbol) -> Symbol:
        return self._constants.primary(fragment)

    def fragments(self, whole: Symbol) -> Sequence[Symbol]:
        return self._constants.fragments(whole)

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        """The methods alone, without the variables and the notes that are kept beside them."""
        listed = super().own_member_names(symbol)
        return [
            name
            for name in listed
            if "@" not in name and not (name[0] == "<" and name[1:2].isalpha())
        ]

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return self._operations.evaluate(unit, operation)

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        receiver, name = self.evaluator.value(unit, member.receiver), member.name
        if name.startswith("::"):
            found = [self._constants.within(each, name[2:], unit) for each in options(receiver)]
            return self.values.union(found)
        return self._dispatch.callee(receiver, name, unit, implicit=is_implicit(unit, member))


RULES: Final = RubyRules
