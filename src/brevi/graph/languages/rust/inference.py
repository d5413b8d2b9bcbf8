"""Infers what a Rust call returns, and what it expects of its arguments.

A *pattern* is a type from a signature, with type variables in it. The variables start unknown, and
`infer` fills them in from values. In `items.map(|x| x.id)`, the receiver binds `Self`, which gives
`x` its type, and the closure's result then binds the `B` of `Fn(Item) -> B`.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Call, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.rust.terms import (
    Binding,
    Projection,
    is_abstract,
    is_trait,
    is_unknown,
    mentions_local,
    merged,
)
from brevi.graph.languages.rust.traits import Traits
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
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
    standard_name,
)

_DEPTH_LIMIT: Final = 8


class Inference(Component):
    def __init__(self, evaluator: Evaluator, traits: Traits) -> None:
        super().__init__(evaluator)
        self._traits = traits

    def instantiate(self, callee: Value) -> tuple[Symbol | None, Bindings]:
        """The function, struct or variant that a value is, with bindings for its type variables."""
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
                return UNKNOWN if callee.parts or self._may_return_local(unit, call) else EXTERNAL
            signature = self.signature(self.evaluator.generics.unalias(callee))
            return signature.parts[1] if signature else UNKNOWN
        result = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if not result.variables:
            return result
        self._read_arguments(unit, call, callee, bindings, len(call.arguments))
        result = self._traits.normalize(result, bindings)
        if type(result) is External and symbol.declaration.name == "new":
            return (
                UNKNOWN if symbol.unit.standard and self._may_return_local(unit, call) else result
            )
        if symbol.unit.standard and self._gets_range(unit, call, symbol):
            whole = self._traits.type_of(symbol.owner, bindings)
            if standard_name(whole) == "Slice":
                return self.values.make(Instance, result.head, (whole,))
        if standard_name(result) == "Collected" and not is_unknown(result.parts[0]):
            return self.complete(result.parts[0], result)
        return result

    def _gets_range(self, unit: Unit, call: Call, method: Symbol) -> bool:
        if method.declaration.name not in ("get", "get_mut") or not call.arguments:
            return False
        return standard_name(self.evaluator.value(unit, call.arguments[0])).startswith("Range")

    def _may_return_local(self, unit: Unit, call: Call) -> bool:
        """Whether an external function is given a project's type, which it may return."""
        if call.type_arguments or any([each in unit.facts.expected for each in call.arguments]):
            return True
        return any(map(mentions_local, self.evaluator.each(unit, call.arguments)))

    def argument(self, unit: Unit, call: Call, position: int, result: Ref) -> Value:
        callee = self.evaluator.value(unit, call.callee)
        symbol, bindings = self._given(unit, call, callee)
        parameters = (
            symbol.declaration.parameters[int(type(callee) is BoundMethod) :] if symbol else ()
        )
        if symbol is None or position >= len(parameters):
            return UNKNOWN
        pattern = self.evaluator.value(symbol.unit, parameters[position].type)
        if pattern.variables:
            returned = self.evaluator.value(symbol.unit, symbol.declaration.type)
            self.infer(returned, self.evaluator.expected(unit, result), bindings)
            self._read_arguments(unit, call, callee, bindings, position)
            if (
                type(pattern) is TypeVariable
                and pattern in bindings
                and is_unknown(bindings[pattern])
            ):
                pattern = self._traits.type_of(pattern.head, {})
        return self._traits.normalize(pattern, bindings)

    def filled(self, container: Value, unit: Unit, call: Call) -> Value:
        """A container's type, completed by a call that inserts into it."""
        callee = self.evaluator.value(unit, call.callee)
        symbol, bindings = self._given(unit, call, callee)
        if symbol is None or not symbol.declaration.parameters:
            return container
        self._read_arguments(unit, call, callee, bindings, len(call.arguments))
        own = self.evaluator.value(symbol.unit, symbol.declaration.parameters[0].type)
        own = self._traits.normalize(own, bindings)
        if standard_name(own) == "Entry" and type(container) is Instance:
            own = self.values.make(Instance, container.head, own.parts)
        return merged(self.values, container, own)

    def _given(self, unit: Unit, call: Call, callee: Value) -> tuple[Symbol | None, Bindings]:
        symbol, bindings = self.instantiate(callee)
        if symbol is not None and call.type_arguments:
            written = self.evaluator.each(unit, call.type_arguments)
            bindings.update(self._traits.bindings(symbol, written))
        return symbol, bindings

    def _read_arguments(
        self, unit: Unit, call: Call, callee: Value, bindings: Bindings, before: int
    ) -> None:
        """Infer from the arguments. From position `before` on, contextual ones are skipped."""
        symbol = class_symbol(callee) or callee.head
        assert type(symbol) is Symbol
        parameters = symbol.declaration.parameters[int(type(callee) is BoundMethod) :]
        for position, (parameter, ref) in enumerate(zip(parameters, call.arguments, strict=False)):
            if position < before or ref not in unit.facts.expected:
                pattern = self.evaluator.value(symbol.unit, parameter.type)
                if self.has_unbound(pattern, bindings):
                    self.infer(pattern, self.evaluator.value(unit, ref), bindings)

    def has_unbound(self, pattern: Value, bindings: Bindings) -> bool:
        return any([_has_gap(bindings.get(each, each)) for each in pattern.variables])

    def infer(self, pattern: Value, value: Value, bindings: Bindings, depth: int = 0) -> None:
        """Fill the gaps in `bindings`, given that a value is of the pattern's type."""
        if is_unknown(value) or depth > _DEPTH_LIMIT or not self.has_unbound(pattern, bindings):
            return
        if type(pattern) is TypeVariable:
            was_unknown = is_unknown(bindings[pattern])
            bindings[pattern] = merged(self.values, bindings[pattern], value)
            if was_unknown:
                self.infer(self._traits.type_of(pattern.head, {}), value, bindings, depth + 1)
        elif type(pattern) is Intersection:
            for part in pattern.parts:
                self.infer(part, value, bindings, depth + 1)
        elif standard_name(pattern) == "Fn" and len(pattern.parts) == 2:
            given = self._traits.normalize(pattern.parts[0], bindings)
            self.infer(pattern.parts[1], self._returned(value, given, depth), bindings, depth + 1)
        elif is_trait(pattern):
            self._infer_from_trait(pattern, value, bindings, depth + 1)
        elif type(pattern) is not Projection:
            for step in self._traits.autoderef(value):
                if type(step) is type(pattern) and step.head == pattern.head:
                    for ours, theirs in zip(pattern.parts, step.parts, strict=False):
                        self.infer(ours, theirs, bindings, depth + 1)
                    break

    def _infer_from_trait(
        self, trait: Instance, value: Value, bindings: Bindings, depth: int
    ) -> None:
        seen = self._traits.view(value, trait.head)
        for position, part in enumerate(trait.parts):
            if type(part) is Binding:
                self.infer(
                    part.parts[0], self._traits.project((value, part.head, trait)), bindings, depth
                )
            elif seen is not None and position < len(seen.parts):
                self.infer(part, seen.parts[position], bindings, depth)

    def _returned(self, function: Value, given: Value, depth: int) -> Value:
        symbol, bindings = self.instantiate(function)
        if symbol is None:
            signature = self.signature(function)
            return signature.parts[1] if signature else UNKNOWN
        for parameter, argument in zip(symbol.declaration.parameters, given.parts, strict=False):
            self.infer(
                self.evaluator.value(symbol.unit, parameter.type), argument, bindings, depth + 1
            )
        return self._traits.type_of(symbol, bindings)

    def signature(self, type_: Value) -> Value | None:
        """The `Fn` that a type is, or points to."""
        for step in self._traits.autoderef(type_):
            for bound in self._traits.bounds(step) if is_abstract(step) else ():
                if standard_name(bound) == "Fn" and len(bound.parts) == 2:
                    return bound
        return None

    def complete(self, stated: Value, value: Value) -> Value:
        """Fill in each `_` of a stated type from a value of that type."""
        if type(stated) is Tuple and type(value) is Tuple and len(stated.parts) == len(value.parts):
            items = tuple(map(self.complete, stated.parts, value.parts))
            return self.values.make(Tuple, stated.head, items)
        if standard_name(value) != "Collected" or not stated.parts:
            return merged(self.values, stated, value)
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
        return merged(self.values, stated, filled) if name else stated


def _has_gap(value: Value) -> bool:
    return is_unknown(value) or any([_has_gap(part) for part in value.parts])
