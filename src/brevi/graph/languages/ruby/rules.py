"""Ruby's rules for resolving names. Every `Member` has a context, so `dispatch.py` finds it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.edges import Edge
from brevi.graph.expressions import FreeName, Import, Member, Operation, Ref
from brevi.graph.languages.ruby import core, names, ops, overriding
from brevi.graph.languages.ruby.dispatch import Dispatch
from brevi.graph.languages.ruby.operations import Operations, is_implicit
from brevi.graph.languages.ruby.summariser import RubySummariser
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.missing import ANY_NAME
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.summariser import Summariser
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Module,
    Nominal,
    Symbol,
    Unit,
    Value,
    options,
)


class RubyRules(Rules):
    constructors = ("initialize",)
    static_prefix = names.SINGLETON.prefix
    modules_are_files = True
    operation_evidence = ops.EVIDENCE
    has_fragments = True
    markers = ("Struct", "Data", "Object", "Singleton", "Forwardable")

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.dispatch = Dispatch(evaluator)
        self._constants = self.dispatch.constants
        self._operations = Operations(evaluator, self.dispatch)

    def summarise(self, unit: Unit) -> Summariser:
        return RubySummariser(self.evaluator, unit, self.dispatch)

    def module(self, unit: Unit, specifier: str) -> Value:
        path = self.dispatch.features.find((unit.folder, specifier))
        return self.values.make(Module, (path,)) if path else EXTERNAL

    def missing_name(self, unit: Unit, ref: Ref, node: Import) -> str:
        is_lost = node.module.startswith(".") and self.module(unit, node.module) is EXTERNAL
        return ANY_NAME if is_lost else ""

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._constants.held(self._constants.free(unit, name))

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is FreeName:
            return self._constants.free(unit, node)
        if type(node) is Member and node.name.startswith("::"):
            return self.values.union(self._within(unit, node))
        value = self.evaluator.value(unit, ref)
        if value is EXTERNAL and type(node) is Member and node.name not in core.KERNEL:
            # A gem may mix the project's modules into `self`, or pass a call on to a query's class.
            receiver = self.evaluator.value(unit, node.receiver)
            is_query = receiver.head == "Array" and bool(receiver.parts)
            return UNKNOWN if is_query or is_implicit(unit, node) else value
        return value

    def _within(self, unit: Unit, member: Member) -> list[Value]:
        scopes = options(self.evaluator.value(unit, member.receiver))
        return [self._constants.within(each, member.name[2:], unit) for each in scopes]

    def captured(self, symbol: Symbol) -> tuple[Nominal, ...]:
        return ()

    def primary(self, fragment: Symbol) -> Symbol:
        return self._constants.primary(fragment)

    def fragments(self, primary: Symbol) -> Sequence[Symbol]:
        return self._constants.fragments(primary)

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        """The names of the methods, without the variables and lists that are stored beside them."""
        listed = super().own_member_names(symbol)
        return [
            name
            for name in listed
            if "@" not in name and not (name[0] == "<" and name[1:2].isalpha())
        ]

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        return False  # A list of bases cannot say which comes first, so `conformances` decides.

    def conformances(self, unit: Unit) -> Sequence[Edge]:
        return list(overriding.overrides(self.dispatch.ancestry, unit))

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return self._operations.evaluate(unit, operation)

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        receiver, name = self.evaluator.value(unit, member.receiver), member.name
        if name.startswith("::"):
            return self.values.union(map(self._constants.held, self._within(unit, member)))
        return self.dispatch.callee(receiver, name, unit, implicit=is_implicit(unit, member))


RULES: Final = RubyRules
