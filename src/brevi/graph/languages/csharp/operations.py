"""Evaluates C#'s operators, and the calls that the compiler adds for `await` or `foreach`."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.csharp import ops
from brevi.graph.languages.csharp.conversions import (
    WIDER,
    Conversions,
    is_value_type,
    present,
)
from brevi.graph.languages.csharp.lambdas import is_function
from brevi.graph.languages.csharp.names import ARRAY, DECONSTRUCT, INDEXER, MATRIX, OPERATOR
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    Function,
    Instance,
    Unit,
    Value,
    conjuncts,
    standard_name,
)

_PROMOTIONS: Final = ("Decimal", "Double", "Single", "UInt64", "Int64", "UInt32")


class Operations(Component):
    def __init__(self, evaluator: Evaluator, conversions: Conversions) -> None:
        super().__init__(evaluator)
        self._conversions = conversions

    def evaluate(self, unit: Unit, operation: Operation) -> Value:
        evaluator, conversions, name = self.evaluator, self._conversions, operation.name
        if name == ops.JOIN:
            return conversions.common(evaluator.each(unit, operation.operands))
        value = conversions.plain(evaluator.value(unit, operation.operands[0]))
        if name == ops.VARIABLE:
            return value
        if name == ops.TASK:
            is_void = standard_name(value) == "Void"
            return evaluator.builtin("Task") if is_void else evaluator.builtin("Task`1", (value,))
        if value is UNKNOWN:
            return value
        if name == ops.NON_NULL:
            return present(value)
        if name == ops.NULLABLE:
            lifts = is_value_type(value) and standard_name(value) not in ("Nullable", "Void")
            return evaluator.builtin("Nullable`1", (value,)) if lifts else value
        if name == ops.AWAIT:
            return self._awaited(value, unit)
        if name == ops.ITERATE:
            return self._element(value, unit)
        if name == ops.INDEX:
            return self._indexed(value, unit, operation.operands[1:])
        if name == ops.UNPACK:
            position, _, count = operation.detail.partition("/")
            return self._component(present(value), int(position), int(count))
        return self._arithmetic(value, unit, operation)

    def _awaited(self, value: Value, unit: Unit) -> Value:
        if standard_name(value) in ("Task", "ValueTask"):
            return value.parts[0] if value.parts else self.evaluator.builtin("Void")
        invoke = self.evaluator.calls.invoke
        return invoke(invoke(value, "GetAwaiter", unit), "GetResult", unit)

    def _element(self, value: Value, unit: Unit) -> Value:
        element = self._conversions.element(value)
        if element is not UNKNOWN:
            return element
        enumerator = self.evaluator.calls.invoke(value, "GetEnumerator", unit)
        return self.evaluator.members.get(enumerator, "Current")

    def _indexed(self, value: Value, unit: Unit, indexes: tuple[int, ...]) -> Value:
        if indexes and standard_name(self.evaluator.value(unit, indexes[0])) == "Range":
            return value
        if standard_name(value) in (ARRAY, MATRIX) and value.parts:
            return value.parts[0]
        return self.evaluator.calls.invoke(value, INDEXER, unit, *indexes)

    def _component(self, value: Value, position: int, count: int) -> Value:
        if type(value) is not Instance:
            return UNKNOWN
        if standard_name(value) in ("ValueTuple", "Tuple", "KeyValuePair"):
            return value.parts[position] if position < len(value.parts) else UNKNOWN
        members = self.evaluator.members
        for method in conjuncts(members.get(value, DECONSTRUCT)):
            if isinstance(method, Function) and len(method.head.declaration.parameters) == count:
                parameter = method.head.declaration.parameters[position]
                return self.evaluator.overloads.formal_type(method, parameter)
        components = value.head.declaration.parameters
        return (
            members.get(value, components[position].name) if len(components) == count else UNKNOWN
        )

    def _arithmetic(self, left: Value, unit: Unit, operation: Operation) -> Value:
        evaluator, operator = self.evaluator, OPERATOR.key(operation.detail)
        right = self._conversions.plain(evaluator.value(unit, operation.operands[1]))
        names = [standard_name(present(left)), standard_name(present(right))]
        if operation.detail == "+" and "String" in names:
            return evaluator.builtin("String")
        if names[0] in WIDER and names[1] in WIDER:
            return evaluator.builtin(next((n for n in _PROMOTIONS if n in names), "Int32"))
        for holder in (left, right):
            if type(holder) is Instance and is_function(evaluator.members.get(holder, operator)):
                return evaluator.calls.invoke(holder, operator, unit, *operation.operands)
        is_enum = type(left) is Instance and left.head.declaration.kind == Kind.ENUM
        return left if is_enum or names[0] == "Boolean" else UNKNOWN
