"""What a Rust call returns, and what it expects of a closure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Call, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.rust.terms import (
    Binding,
    Projection,
    completed,
    is_abstract,
    is_open,
    is_trait,
    mentions_ours,
    standard_name,
)
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Bindings,
    BoundMethod,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    class_symbol,
)

if TYPE_CHECKING:
    from brevi.graph.languages.rust.traits import Traits
    from brevi.graph.resolve.evaluator import Evaluator

_DEPTH_LIMIT: Final = 8


class Inference(Component):
    def __init__(self, evaluator: Evaluator, traits: Traits) -> None:
        super().__init__(evaluator)
        self._traits = traits

    def opened(self, callee: Value) -> tuple[Symbol | None, Bindings]:
        """The function, struct or variant that a value is, and the variables of its signature."""
        if type(callee) is Class and type(callee.parts[0]) is Instance:
            instance = callee.parts[0]
            return instance.head, self._traits.bindings(instance.head, instance.parts)
        if not isinstance(callee, Function):
            return None, {}
        symbol: Symbol = callee.head
        has_owner = symbol.declaration.kind in (Kind.METHOD, Kind.CONSTRUCTOR)
        outer = self._traits.bindings(symbol.owner, callee.parts) if has_owner else {}
        return symbol, {**outer, **self._traits.bindings(symbol)}

    def result(self, unit: Unit, call: Call) -> Value:
        callee = self.evaluator.value(unit, call.callee)
        symbol, bindings = self._given(unit, call, callee)
        if symbol is None:
            if type(callee) is External:
                return UNKNOWN if callee.parts or self._hands_over(unit, call) else EXTERNAL
            signature = self.signature(self.evaluator.generics.unalias(callee))
            return signature.parts[1] if signature else UNKNOWN
        result = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if not result.variables:
            return result
        self._read_arguments(unit, call, callee, bindings, len(call.arguments))
        result = self._traits.settle(result, bindings)
        if type(result) is External and symbol.declaration.name == "new":
            return UNKNOWN if symbol.unit.standard and self._hands_over(unit, call) else result
        if symbol.unit.standard and self._gets_range(unit, call, symbol):
            whole = self._traits.type_of(symbol.owner, bindings)
            if standard_name(whole) == "Slice":
                return self.values.make(Instance, result.head, (whole,))
        if standard_name(result) == "Collected" and not is_open(result.parts[0]):
            return self.complete(result.parts[0], result)
        return result

    def _gets_range(self, unit: Unit, call: Call, method: Symbol) -> bool:
        if method.declaration.name not in ("get", "get_mut") or not call.arguments:
            return False
        return standard_name(self.evaluator.value(unit, call.arguments[0])).startswith("Range")

    def _hands_over(self, unit: Unit, call: Call) -> bool:
        """Whether an external function is given something of the project's, which it may return."""
        if call.type_arguments or any([each in unit.facts.expected for each in call.arguments]):
            return True
        return any(map(mentions_ours, self.evaluator.each(unit, call.arguments)))

    def argument(self, unit: Unit, call: Call, position: int, result: Ref) -> Value:
        callee = self.evaluator.value(unit, call.callee)
        symbol, bindings = self._given(unit, call, callee)
        formals = (
            symbol.declaration.parameters[int(type(callee) is BoundMethod) :] if symbol else ()
        )
        if symbol is None or position >= len(formals):
            return UNKNOWN
        pattern = self.evaluator.value(symbol.unit, formals[position].type)
        if pattern.variables:
            returned = self.evaluator.value(symbol.unit, symbol.declaration.type)
            self.learn(returned, self.evaluator.expected(unit, result), bindings)
            self._read_arguments(unit, call, callee, bindings, position)
            if type(pattern) is TypeVariable and pattern in bindings and is_open(bindings[pattern]):
                pattern = self._traits.type_of(pattern.head, {})
        return self._traits.settle(pattern, bindings)

    def filled(self, container: Value, unit: Unit, call: Call) -> Value:
        """A container's type, with what a call of its method or its entry's puts into it."""
        callee = self.evaluator.value(unit, call.callee)
        symbol, bindings = self._given(unit, call, callee)
        if symbol is None or not symbol.declaration.parameters:
            return container
        self._read_arguments(unit, call, callee, bindings, len(call.arguments))
        own = self.evaluator.value(symbol.unit, symbol.declaration.parameters[0].type)
        own = self._traits.settle(own, bindings)
        if standard_name(own) == "Entry" and type(container) is Instance:
            own = self.values.make(Instance, container.head, own.parts)
        return completed(self.values, container, own)

    def _given(self, unit: Unit, call: Call, callee: Value) -> tuple[Symbol | None, Bindings]:
        symbol, bindings = self.opened(callee)
        if symbol is not None and call.type_arguments:
            written = self.evaluator.each(unit, call.type_arguments)
            bindings.update(self._traits.bindings(symbol, written))
        return symbol, bindings

    def _read_arguments(
        self, unit: Unit, call: Call, callee: Value, bindings: Bindings, before: int
    ) -> None:
        """From position `before` on, those that depend on what is expected are not looked at."""
        symbol = class_symbol(callee) or callee.head
        assert type(symbol) is Symbol
        formals = symbol.declaration.parameters[int(type(callee) is BoundMethod) :]
        for position, (formal, ref) in enumerate(zip(formals, call.arguments, strict=False)):
            if position < before or ref not in unit.facts.expected:
                pattern = self.evaluator.value(symbol.unit, formal.type)
                if self.concerns(pattern, bindings):
                    self.learn(pattern, self.evaluator.value(unit, ref), bindings)

    def concerns(self, pattern: Value, bindings: Bindings) -> bool:
        return any([_has_gap(bindings.get(each, each)) for each in pattern.variables])

    def learn(self, pattern: Value, value: Value, bindings: Bindings, depth: int = 0) -> None:
        """Fill the gaps in `bindings`, given that a value is of the pattern's type."""
        if is_open(value) or depth > _DEPTH_LIMIT or not self.concerns(pattern, bindings):
            return
        if type(pattern) is TypeVariable:
            was_open = is_open(bindings[pattern])
            bindings[pattern] = completed(self.values, bindings[pattern], value)
            if was_open:
                self.learn(self._traits.type_of(pattern.head, {}), value, bindings, depth + 1)
        elif type(pattern) is Intersection:
            for part in pattern.parts:
                self.learn(part, value, bindings, depth + 1)
        elif standard_name(pattern) == "Fn" and len(pattern.parts) == 2:
            given = self._traits.settle(pattern.parts[0], bindings)
            self.learn(pattern.parts[1], self._returned(value, given, depth), bindings, depth + 1)
        elif is_trait(pattern):
            self._learn_of_trait(pattern, value, bindings, depth + 1)
        elif type(pattern) is not Projection:
            for step in self._traits.steps(value):
                if type(step) is type(pattern) and step.head == pattern.head:
                    for ours, theirs in zip(pattern.parts, step.parts, strict=False):
                        self.learn(ours, theirs, bindings, depth + 1)
                    break

    def _learn_of_trait(
        self, trait: Instance, value: Value, bindings: Bindings, depth: int
    ) -> None:
        seen = self._traits.view(value, trait.head)
        for position, part in enumerate(trait.parts):
            if type(part) is Binding:
                self.learn(
                    part.parts[0], self._traits.project((value, part.head, trait)), bindings, depth
                )
            elif seen is not None and position < len(seen.parts):
                self.learn(part, seen.parts[position], bindings, depth)

    def _returned(self, function: Value, given: Value, depth: int) -> Value:
        symbol, bindings = self.opened(function)
        if symbol is None:
            signature = self.signature(function)
            return signature.parts[1] if signature else UNKNOWN
        for formal, argument in zip(symbol.declaration.parameters, given.parts, strict=False):
            self.learn(
                self.evaluator.value(symbol.unit, formal.type), argument, bindings, depth + 1
            )
        return self._traits.type_of(symbol, bindings)

    def signature(self, type_: Value) -> Value | None:
        """The `Fn` that a type is, or points to."""
        for step in self._traits.steps(type_):
            for bound in self._traits.bounds(step) if is_abstract(step) else ():
                if standard_name(bound) == "Fn" and len(bound.parts) == 2:
                    return bound
        return None

    def complete(self, stated: Value, value: Value) -> Value:
        """A type that has `_` in it, given a value of it."""
        if type(stated) is Tuple and type(value) is Tuple and len(stated.parts) == len(value.parts):
            items = tuple(map(self.complete, stated.parts, value.parts))
            return self.values.make(Tuple, stated.head, items)
        if standard_name(value) != "Collected" or not stated.parts:
            return completed(self.values, stated, value)
        item, name = value.parts[1], standard_name(stated)
        parts: tuple[Value, ...] = (item,)
        if name in ("Option", "Result") and item.parts:
            inner = self.values.make(Instance, value.head, (UNKNOWN, item.parts[0]))
            return self.values.make(
                Instance, stated.head, (self.complete(stated.parts[0], inner), *stated.parts[1:])
            )
        if name.endswith("Map"):
            parts = item.parts if type(item) is Tuple else ()
        filled = self.values.make(type(stated), stated.head, parts)
        return completed(self.values, stated, filled) if name else stated


def _has_gap(value: Value) -> bool:
    return is_open(value) or any([_has_gap(part) for part in value.parts])
