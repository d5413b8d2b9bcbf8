"""Finds the declaration behind a Swift name, an argument's label, a subscript or an operator."""

from __future__ import annotations

from brevi.graph.expressions import Call, FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names, ops
from brevi.graph.languages.swift.operations import Operations
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads import CallSite
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Unit,
    Value,
    conjuncts,
    is_nominal,
)


class Denotations(Component):
    def __init__(self, evaluator: Evaluator, operations: Operations) -> None:
        super().__init__(evaluator)
        self._operations = operations

    def of(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name in (ops.LABEL, ops.SUBSCRIPT, ops.OPERATOR):
            return self._operation(unit, node)
        value = self.evaluator.value(unit, ref)
        if isinstance(value, Function) and names.CASE in value.head.declaration.modifiers:
            key = names.STATIC.key(value.head.declaration.name)
            case = self.files.declared(value.head.owner, key)
            return self.evaluator.declared(case) if case else UNKNOWN
        if type(value) is Class and isinstance(node, (FreeName, Member)):
            # A type parameter evaluates to its argument, and `init` to its type.
            named, written = value.parts[0], names.TYPE.name(node.name).partition("(")[0]
            if is_nominal(named) and named.head.declaration.name != written:
                return EXTERNAL
        return value

    def _operation(self, unit: Unit, operation: Operation) -> Value:
        call = unit.expressions[operation.operands[0]]
        if operation.name == ops.OPERATOR:
            functions = self._operations.operator_functions(unit, operation)
            return functions[0] if len(functions) == 1 else UNKNOWN
        assert type(call) is Call
        callee = self.evaluator.value(unit, call.callee)
        if operation.name == ops.LABEL:
            return self._field(unit, call, callee, operation.detail)
        functions = [each for each in conjuncts(callee) if isinstance(each, Function)]
        chosen = self.evaluator.overloads.choose(functions, CallSite(unit, call, callee))
        return chosen[0] if len(chosen) == 1 else UNKNOWN

    def _field(self, unit: Unit, call: Call, callee: Value, label: str) -> Value:
        """A label names a field only in a call of a struct's memberwise initialiser."""
        made = self.evaluator.calls.created(callee) if type(callee) is Class else callee
        if type(made) is not Instance or made.head.declaration.kind != Kind.STRUCT:
            return UNKNOWN if made is UNKNOWN else EXTERNAL
        struct = made.head
        chosen = self.evaluator.rules.creation(struct, unit, call) or ()
        if len(chosen) > 1:
            return UNKNOWN
        own = self.files.declared(struct, names.INITIALIZER)
        is_memberwise = own is not None and not own.declaration.id
        field = self.files.declared(struct, label) if is_memberwise and struct in chosen else None
        return self.evaluator.declared(field) if field else EXTERNAL
