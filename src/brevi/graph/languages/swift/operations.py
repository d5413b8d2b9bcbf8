"""The types that optionals, loops, patterns and expectations give."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.lookup import Lookup
from brevi.graph.languages.swift.members import is_extension
from brevi.graph.languages.swift.overloads import unwrapped
from brevi.graph.resolve.assignability import YES
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Constant,
    External,
    Function,
    Instance,
    Tuple,
    Unit,
    Value,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator


class Operations(Component):
    def __init__(self, evaluator: Evaluator, lookup: Lookup) -> None:
        super().__init__(evaluator)
        self._lookup = lookup

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator, name, operands = self.evaluator, operation.name, operation.operands
        if name == "expected":
            wanted = options(unwrapped(evaluator, evaluator.expected(unit, operands[0])))
            return self.values.class_of(wanted[0]) if len(wanted) == 1 else UNKNOWN
        if name == "result":
            return self._returned(evaluator.expected(unit, operands[0]))
        if name == "splat":
            return self._parameter(unit, operands[1], int(operation.detail))
        if name in ("arithmetic", "infix"):
            declared = self._operator(unit, operation)
            if declared is not None or name == "infix":
                return declared or UNKNOWN
        if name in ("first", "arithmetic", "common", "coalesce"):
            return self._of_several(name, [evaluator.value(unit, each) for each in operands])
        value = evaluator.value(unit, operands[0])
        if name == "payload":
            owner = evaluator.value(unit, operands[1])
            return self._payload(unit, value, owner, operation.detail)
        if name == "optional":
            return value if value is UNKNOWN else self.values.union([value, NULL])
        if name == "unwrap":
            return unwrapped(evaluator, value)
        if name in ("literal", names.RETURNING):
            return value
        if name == "instance":
            return evaluator.generics.apply(value, ())
        if name == "returned":
            return self._returned(value)
        if name in ("iterate", "unpack", "part"):
            return self._part(unit, unwrapped(evaluator, value), operation.detail or "element")
        return self._of_type(name, evaluator.generics.concrete(value))

    def _operator(self, unit: Unit, operation: Operation) -> Value | None:
        """The result of the project's own operator for two operands, if it has one."""
        evaluator, key = self.evaluator, operation.detail + names.FUNCTION
        operands = evaluator.each(unit, operation.operands)
        found = self._lookup.globals(unit, key, "")
        for each in operands:
            found += self._lookup.candidates(unit, each, names.STATIC + key)
        results: set[Value] = set()
        for function in found:
            if isinstance(function, Function) and len(function.head.declaration.parameters) == 2:
                formals = function.head.declaration.parameters
                types = [evaluator.overloads.formal_type(function, each) for each in formals]
                if all(
                    [
                        evaluator.assignability.assignable(*p) is YES
                        for p in zip(operands, types, strict=True)
                    ]
                ):
                    results.add(evaluator.calls.declared_result(function))
        if not results or any([each.variables for each in results]):
            return None
        return results.pop() if len(results) == 1 else UNKNOWN

    def _of_type(self, name: str, value: Value) -> Value:
        if name == "case":
            is_case = isinstance(value, Function) and value.head.declaration.flags & names.CASE
            return self.values.make(Instance, value.head.owner) if is_case else UNKNOWN
        if type(value) is not Instance:
            return NULL
        if name == "spelled":
            items = tuple([self.evaluator.generics.apply(each, ()) for each in value.parts])
            return self.values.class_of(self.values.make(Instance, value.head, items))
        if name == "outside" and is_extension(value.head):
            return self.values.make(External, value.head.declaration.name)
        is_protocol = name == "protocol" and value.head.declaration.kind == Kind.INTERFACE
        return value if is_protocol else NULL

    def _of_several(self, name: str, values: list[Value]) -> Value:
        if name == "coalesce":
            left = unwrapped(self.evaluator, values[0])
            if left is UNKNOWN:
                return values[1]
            is_optional = NULL in options(self.evaluator.generics.unalias(values[1]))
            return values[0] if is_optional else left
        if name == "arithmetic":
            return values[1] if type(values[0]) is Constant else values[0]
        known = [each for each in values if each is not UNKNOWN and each is not NULL]
        return self.join(known)

    def join(self, values: list[Value]) -> Value:
        """The nearest type that all the values have."""
        evaluator = self.evaluator
        found = [evaluator.generics.concrete(each) for each in values]
        if len(set(found)) > 1 and all(type(each) is Instance for each in found):
            for ancestor in evaluator.hierarchy.mro(found[0].head).by_symbol:
                if all([evaluator.hierarchy.view(each, ancestor) is not None for each in found]):
                    return evaluator.hierarchy.view(found[0], ancestor) or UNKNOWN
            return UNKNOWN
        return values[0] if values else UNKNOWN

    def _returned(self, function: Value) -> Value:
        signatures = self.evaluator.calls.signatures(function)
        return self.evaluator.calls.declared_result(signatures[0]) if signatures else UNKNOWN

    def _parameter(self, unit: Unit, closure: int, position: int) -> Value:
        """A closure may name the items of its one parameter, if that is a tuple."""
        evaluator = self.evaluator
        count = len(evaluator.value(unit, closure).head.declaration.parameters)
        found: list[Value] = []
        for each in evaluator.calls.signatures(evaluator.expected(unit, closure)):
            types = [
                evaluator.overloads.formal_type(each, f) for f in each.head.declaration.parameters
            ]
            if len(types) == 1 and count > 1:
                found.append(self._part(unit, types[0], str(position)))
            elif position < len(types):
                found.append(types[position])
        return found[0] if len(set(found)) == 1 else UNKNOWN

    def _part(self, unit: Unit, value: Value, which: str) -> Value:
        if which.isdecimal():
            return self._lookup.get(unit, value, which)
        container = self.evaluator.rules.builtin("Sequence" if which == "element" else "Dictionary")
        for instance in self._lookup.instances(value):
            view = self.evaluator.hierarchy.view(instance, container) if container else None
            if view is not None and view.parts and view.parts[-1] is not UNKNOWN:
                return view.parts[0 if which == "key" else -1]
            for each in self.evaluator.calls.constructors(instance.head):
                for formal in each.head.declaration.parameters:
                    if formal.name == "arrayLiteral":
                        return self.evaluator.overloads.formal_type(each, formal)
            if (item := self._lookup.element(instance)) is not UNKNOWN:
                return item
        return UNKNOWN

    def _payload(self, unit: Unit, value: Value, owner: Value, case: str) -> Value:
        subject = unwrapped(self.evaluator, value)
        for each in (subject, owner):
            for function in self._lookup.candidates(
                unit, each, names.STATIC + case + names.FUNCTION
            ):
                if isinstance(function, Function):
                    formals = function.head.declaration.parameters
                    types = [self.evaluator.overloads.formal_type(function, f) for f in formals]
                    return (
                        types[0] if len(types) == 1 else self.values.make(Tuple, None, tuple(types))
                    )
        return subject if case == "some" else UNKNOWN
