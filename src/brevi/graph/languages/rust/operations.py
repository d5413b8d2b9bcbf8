"""Finds the types of Rust's fields, patterns and operators."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.inference import Inference
from brevi.graph.languages.rust.methods import GUARDS, Methods, Query
from brevi.graph.languages.rust.terms import is_abstract, is_local, is_unknown
from brevi.graph.languages.rust.traits import Traits
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Bindings,
    Class,
    External,
    Function,
    Instance,
    Symbol,
    Tuple,
    Unit,
    Value,
    standard_name,
)

_POINTERS: Final = (*GUARDS, "Box", "Rc", "Arc", "Pin", "Cow", "Pointer")


class Operations(Component):
    def __init__(
        self, evaluator: Evaluator, traits: Traits, methods: Methods, inference: Inference
    ) -> None:
        super().__init__(evaluator)
        self._traits = traits
        self._methods = methods
        self._inference = inference

    def value(self, named: Value) -> Value:
        """The type of a constant, a unit struct, a unit variant or a function used as a value."""
        if isinstance(named, Function):
            return self.values.in_variable(named)
        if type(named) is Alias:
            symbol: Symbol = named.head
            is_member = symbol.owner.declaration.kind not in Kind.FUNCTIONS
            bindings = self._traits.bindings(symbol.owner, named.parts) if is_member else {}
            return self._traits.type_of(symbol, bindings)
        if type(named) is Class and type(instance := named.parts[0]) is Instance:
            return named if instance.head.declaration.parameters else instance
        return EXTERNAL if type(named) is External else named

    def field(self, receiver: Value, name: str) -> Value:
        for step in self._traits.autoderef(receiver):
            if type(step) is Tuple:
                return _item(step.parts, name)
            if type(step) is Instance and step.head.declaration.kind == Kind.STRUCT:
                bindings = self._traits.bindings(step.head, step.parts)
                if (found := self._field_type(step.head, name)) is not None:
                    return self._traits.normalize(found, bindings)
            if type(step) is External and not step.parts:
                return EXTERNAL
        return UNKNOWN

    def _field_type(self, holder: Symbol, name: str) -> Value | None:
        if name.startswith("-"):
            name = str(len(holder.declaration.parameters) + int(name))
        ref = self.files.member(holder, name)
        if ref is None:
            return None
        if (field := holder.unit.declared(ref)) is not None:
            ref = field.declaration.type
        return self.evaluator.value(holder.unit, ref)

    def shape(self, named: Value) -> tuple[Symbol | None, Bindings]:
        is_alias = type(named) is Class and type(named.parts[0]) is Alias
        return self._inference.instantiate(
            self.values.class_of(self._traits.apply(named, ())) if is_alias else named
        )

    def destructure(self, value: Value, shape: Value | None, name: str) -> Value:
        """A field of a value that matches a tuple, or the struct or variant that `shape` names."""
        if shape is None:
            return EXTERNAL if value is EXTERNAL else self.field(value, name)
        symbol, bindings = self.shape(shape)
        if symbol is None or (found := self._field_type(symbol, name)) is None:
            return UNKNOWN
        if value is EXTERNAL and found in bindings:
            return EXTERNAL
        self._inference.infer(self._traits.type_of(symbol, {}), value, bindings)
        return self._traits.normalize(found, bindings)

    def literal(self, unit: Unit, operation: Operation) -> Value:
        shape = self.evaluator.value(unit, operation.operands[0])
        symbol, bindings = self.shape(shape)
        if symbol is None:
            return EXTERNAL if type(shape) is External else UNKNOWN
        for name, ref in zip(operation.detail.split(), operation.operands[1:], strict=False):
            pattern = self._field_type(symbol, name) if bindings else None
            if pattern is not None and self._inference.has_unbound(pattern, bindings):
                self._inference.infer(pattern, self.evaluator.value(unit, ref), bindings)
        return self._traits.type_of(symbol, bindings)

    def propagate(self, value: Value) -> Value:
        is_foreign = type(value) is External and value.head.endswith("Result")
        if value.parts and (is_foreign or standard_name(value) in ("Option", "Result", "Poll")):
            return value.parts[0]
        return EXTERNAL if type(value) is External and not value.parts else UNKNOWN

    def associated(self, value: Value, name: str) -> Value:
        """The `Item` of what is iterated over, or the `Output` of what is awaited."""
        for step in self._traits.autoderef(value):
            if (found := self._traits.project((step, name, UNKNOWN))) is not UNKNOWN:
                return found
        return EXTERNAL if value is EXTERNAL else UNKNOWN

    def dereference(self, value: Value, is_repeated: bool) -> Value:
        """`&T` is treated as `T`, so `*` may leave a type unchanged."""
        steps = self._traits.autoderef(value)
        if standard_name(value) == "Pointer" and value.parts:
            return value.parts[0]
        goes_through = is_repeated or standard_name(value) in _POINTERS
        return steps[1] if len(steps) > 1 and goes_through else value

    def operator(self, unit: Unit, name: str, operands: tuple[Value, ...]) -> Value:
        left = operands[0]
        if (
            name == "index"
            and standard_name(operands[-1]).startswith("Range")
            and not is_local(left)
        ):
            return self._traits.autoderef(left)[-1]
        if name != "index" and not is_local(left) and not is_abstract(left):
            return UNKNOWN if any(map(is_local, operands)) or is_unknown(operands[-1]) else left
        method = self.operator_method(unit, name, operands)
        if isinstance(method, Function):
            return self._traits.type_of(method.head, self._inference.instantiate(method)[1])
        return EXTERNAL if method is EXTERNAL else UNKNOWN

    def operator_method(self, unit: Unit, name: str, operands: tuple[Value, ...]) -> Value:
        key, scope = names.VALUE.key(name), unit.symbol(0)
        return self._methods.find(Query(operands[0], key, scope, None, True, None, operands[1:]))


def _item(items: tuple[Value, ...], name: str) -> Value:
    is_number = name.lstrip("-").isdecimal() and len(name) < 6
    return items[int(name)] if is_number and -len(items) <= int(name) < len(items) else UNKNOWN
