"""Resolves Swift's names, members and calls."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Final

from brevi.graph.expressions import Call, FreeName, Member, Operation, Ref
from brevi.graph.facts import Flag
from brevi.graph.languages.swift import names, ops
from brevi.graph.languages.swift.denotation import Denotations
from brevi.graph.languages.swift.lookup import Lookup
from brevi.graph.languages.swift.members import is_extension, labels_of
from brevi.graph.languages.swift.names import BOUND, FUNCTION, INITIALIZER, TYPE
from brevi.graph.languages.swift.operations import Operations
from brevi.graph.languages.swift.overloads import SwiftOverloads
from brevi.graph.languages.swift.subtyping import Subtyping
from brevi.graph.resolve.assignability import Assignable
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.hierarchy import Ancestor, classes_first
from brevi.graph.resolve.overloads import CallSite
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    UNKNOWN,
    Class,
    Deferred,
    Function,
    Instance,
    Intersection,
    Module,
    Nominal,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    class_symbol,
    conjuncts,
)

_OVERLOAD: Final = "#"
"""Separates a function's key from its labels, so that each overload overrides separately."""


class SwiftRules(Rules):
    constructors = (INITIALIZER,)
    inherits_constructors = False
    calling_a_class_creates = True
    call_member = "callAsFunction()"
    markers = ("AnyObject", "CaseIterable", "Error", "Int", "Sendable", "String")
    tuple_type = "Tuple"
    operation_evidence = ops.EVIDENCE

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._lookup = Lookup(evaluator)
        self._subtyping = Subtyping(evaluator)
        self.overloads = self._ranking = SwiftOverloads(evaluator)
        self._operations = Operations(evaluator, self._lookup)
        self._denotations = Denotations(evaluator, self._operations)

    # Names

    def denotation(self, unit: Unit, ref: Ref) -> Value:
        return self._denotations.of(unit, ref)

    def module(self, unit: Unit, specifier: str) -> Value:
        return self.values.make(Module, (specifier,))

    def module_files(self, module: Module) -> Sequence[str]:
        return self._lookup.modules.paths(module.head[0])

    def free(self, unit: Unit, name: FreeName) -> Value:
        return self._returning(unit, name.context, self._lookup.free(unit, name))

    @memoised(None)
    def builtin(self, name: str) -> Symbol | None:
        found = self._lookup.standard(TYPE.key(name))
        return class_symbol(found[0]) if found else None

    # Types

    def primary(self, fragment: Symbol) -> Symbol:
        return self._extended(fragment) if is_extension(fragment) else fragment

    @memoised(None)
    def _target(self, extension: Symbol) -> Symbol | None:
        value = self.evaluator.concrete(extension.unit, extension.declaration.type)
        return value.head if type(value) is Instance else None

    def _extended(self, extension: Symbol) -> Symbol:
        return self._target(extension) or extension

    @memoised(())
    def fragments(self, whole: Symbol) -> Sequence[Symbol]:
        offered = self.files.provided(names.extension_key(whole.declaration.name))
        others = [each for each in offered if each is not whole and self._extended(each) is whole]
        return (whole, *others)

    def type_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """An extension has its type's parameters, but its own for those that it constrains."""
        generics = self.evaluator.generics
        own = generics.declared_parameters(symbol)
        if not is_extension(symbol):
            return own
        whole = self._extended(symbol)
        if is_extension(whole):
            return ()
        by_name = {each.head.declaration.name: each for each in own}
        theirs = generics.generic_instance(whole).variables
        return tuple([by_name.get(each.head.declaration.name, each) for each in theirs])

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        return classes_first(lines)

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        return self._operations.evaluate_operation(unit, operation)

    def compute(self, pending: Deferred) -> Value:
        """An associated type: the conforming type's choice for it, or else its bound."""
        name, this = pending.head.detail, pending.parts[0]
        if type(this) is TypeVariable:
            for condition in self.evaluator.generics.declared_parameters(this.head):
                if condition.head.declaration.name == name:
                    return condition
        for instance in self._lookup.instances(this):
            if (given := self._lookup.associated((instance, name))) is not UNKNOWN:
                return given
            unit = instance.head.unit
            found = self._lookup.member((unit, self.values.class_of(this), TYPE.key(name)))
            if type(found) is Class and type(found.parts[0]) is not Deferred:
                return found.parts[0]
            for bound in self._lookup.candidates(unit, this, BOUND.key(name)):
                return bound
        return UNKNOWN

    def join(self, values: Sequence[Value]) -> Value:
        return self._operations.join(list(values))

    def assignable(self, value: Value, wanted: Value) -> Assignable | None:
        return self._subtyping.assignable(value, wanted)

    # Members and calls

    def member_in_context(self, unit: Unit, member: Member) -> Value:
        found = self._lookup.get(unit, self.evaluator.value(unit, member.receiver), member.name)
        return self._returning(unit, member.context, found)

    def _returning(self, unit: Unit, context: Ref, callee: Value) -> Value:
        node = unit.expressions[context]
        if type(callee) is Intersection and type(node) is Operation and node.name == ops.RETURNING:
            return self._ranking.returning(callee, self.evaluator.value(unit, node.operands[1]))
        return callee

    def own_member(self, symbol: Symbol, name: str) -> Value | None:
        if name == INITIALIZER:
            this = self.evaluator.generics.generic_instance(self.primary(symbol))
            return self.values.intersection(self._lookup.candidates(symbol.unit, this, name))
        key, _, labels = name.partition(_OVERLOAD)
        members = self.evaluator.fragments.members(symbol, key)
        found = [each for member in members for each in conjuncts(member)]
        if labels:
            found = [each for each in found if labels_of(each) == labels]
        return self.values.intersection(found) if found else None

    def own_member_names(self, symbol: Symbol) -> Sequence[str]:
        found: dict[str, None] = {}
        for key in self.evaluator.fragments.member_names(symbol):
            if FUNCTION.has(key) and key != INITIALIZER:
                for each in conjuncts(self.own_member(symbol, key) or UNKNOWN):
                    found[key + _OVERLOAD + labels_of(each)] = None
            elif not (TYPE.has(key) or BOUND.has(key)):
                found[key] = None
        return list(found)

    def override_key(self, method: Nominal) -> Hashable:
        return None  # An override may widen a parameter's type.

    def overrides(self, method: Nominal, base: Nominal) -> bool:
        return self._subtyping.overrides(method, base)

    def creation(self, cls: Symbol, unit: Unit, call: Call) -> Sequence[Symbol] | None:
        """The initialiser, if the type or one of its extensions declares it, or else the type."""
        this = self.evaluator.generics.generic_instance(cls)
        found = self._lookup.candidates(unit, this, INITIALIZER)
        functions = [each for each in found if isinstance(each, Function)]
        chosen = self.overloads.choose(functions, CallSite(unit, call))
        if len(chosen) > 1:
            is_ours = any(not each.head.unit.standard for each in chosen)
            return [each.head for each in chosen] if is_ours else []
        if chosen and chosen[0].head.declaration.id and self.primary(chosen[0].head.owner) is cls:
            return [chosen[0].head]
        return [] if is_extension(cls) else [cls]

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        return symbol.unit is unit or not symbol.declaration.flags & Flag.PRIVATE


RULES: Final = SwiftRules
