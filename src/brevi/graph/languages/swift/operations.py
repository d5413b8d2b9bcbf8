"""Finds the types of optionals, operators, loops, patterns and closures' parameters."""

from __future__ import annotations

from brevi.graph.expressions import Opcode, Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names, ops
from brevi.graph.languages.swift.lookup import Lookup
from brevi.graph.languages.swift.members import is_extension
from brevi.graph.languages.swift.subtyping import unwrapped
from brevi.graph.resolve.assignability import YES
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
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


class Operations(Component):
    def __init__(self, evaluator: Evaluator, lookup: Lookup) -> None:
        super().__init__(evaluator)
        self._lookup = lookup

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        evaluator, name, operands = self.evaluator, operation.name, operation.operands
        if name == ops.EXPECTED:
            wanted = options(unwrapped(evaluator, evaluator.expected(unit, operands[0])))
            return self.values.class_of(wanted[0]) if len(wanted) == 1 else UNKNOWN
        if name == ops.RESULT:
            return evaluator.calls.expected_result(evaluator.expected(unit, operands[0]))
        if name == ops.PARAMETER:
            return self._parameter(unit, operands[1], int(operation.detail))
        if name in (ops.ARITHMETIC, ops.INFIX):
            declared = self._operator(unit, operation)
            if declared is not None or name == ops.INFIX:
                return declared or UNKNOWN
        if name in (ops.JOIN, ops.ARITHMETIC, ops.COALESCE):
            return self._of_several(name, [evaluator.value(unit, each) for each in operands])
        value = evaluator.value(unit, operands[0])
        if name == ops.PAYLOAD:
            owner = evaluator.value(unit, operands[1])
            return self._payload(unit, value, owner, operation.detail)
        if name == ops.OPTIONAL:
            return value if value is UNKNOWN else self.values.union([value, NULL])
        if name == ops.UNWRAP:
            return unwrapped(evaluator, value)
        if name in (ops.LITERAL, ops.RETURNING):
            return value
        if name == ops.INSTANCE:
            return evaluator.generics.apply(value, ())
        if name == ops.RETURNED:
            return evaluator.calls.expected_result(value)
        if name in (ops.ITERATE, ops.UNPACK, ops.PART):
            return self._part(unit, unwrapped(evaluator, value), operation.detail or "element")
        return self._of_type(name, evaluator.generics.concrete(value))

    def operator_functions(self, unit: Unit, operation: Operation) -> list[Function]:
        """The declared operators that certainly take two operands."""
        evaluator, key = self.evaluator, names.FUNCTION.key(operation.detail)
        operands = evaluator.each(unit, operation.operands)
        found = self._lookup.globals(unit, key, "")
        for each in operands:
            found += self._lookup.candidates(unit, each, names.STATIC.key(key))
        functions: list[Function] = []
        for function in dict.fromkeys(found):
            if isinstance(function, Function) and len(function.head.declaration.parameters) == 2:
                pairs = zip(operands, evaluator.overloads.formal_types(function), strict=True)
                if all([evaluator.assignability.assignable(*each) is YES for each in pairs]):
                    functions.append(function)
        return functions

    def _operator(self, unit: Unit, operation: Operation) -> Value | None:
        """The result of the project's own operator for two operands, if it has one."""
        functions = self.operator_functions(unit, operation)
        results = {self.evaluator.calls.declared_result(each) for each in functions}
        if not results or any([each.variables for each in results]):
            return None
        return results.pop() if len(results) == 1 else UNKNOWN

    def _of_type(self, name: Opcode, value: Value) -> Value:
        if name == ops.ENUM_OF:
            if isinstance(value, Function) and names.CASE in value.head.declaration.modifiers:
                return self.values.make(Instance, value.head.owner)
            return UNKNOWN
        if type(value) is not Instance:
            return NULL
        if name == ops.AS_TYPE:
            items = tuple([self.evaluator.generics.apply(each, ()) for each in value.parts])
            return self.values.class_of(self.values.make(Instance, value.head, items))
        if name == ops.IF_EXTERNAL and is_extension(value.head):
            return self.values.make(External, value.head.declaration.name)
        is_protocol = name == ops.IF_PROTOCOL and value.head.declaration.kind == Kind.INTERFACE
        return value if is_protocol else NULL

    def _of_several(self, name: Opcode, values: list[Value]) -> Value:
        if name == ops.COALESCE:
            left = unwrapped(self.evaluator, values[0])
            if left is UNKNOWN:
                return values[1]
            is_optional = NULL in options(self.evaluator.generics.unalias(values[1]))
            return values[0] if is_optional else left
        if name == ops.ARITHMETIC:
            return values[1] if type(values[0]) is Constant else values[0]
        known = [each for each in values if each is not UNKNOWN and each is not NULL]
        return self.join(known)

    def join(self, values: list[Value]) -> Value:
        """The nearest common supertype of the values."""
        hierarchy = self.evaluator.hierarchy
        concrete = [self.evaluator.generics.concrete(each) for each in values]
        found = [each for each in concrete if type(each) is Instance]
        if len(set(found)) > 1 and len(found) == len(concrete):
            for ancestor in hierarchy.mro(found[0].head).by_symbol:
                if all([hierarchy.view(each, ancestor) is not None for each in found]):
                    return hierarchy.view(found[0], ancestor) or UNKNOWN
            return UNKNOWN
        return values[0] if values else UNKNOWN

    def _parameter(self, unit: Unit, closure: int, position: int) -> Value:
        """The type of a closure's parameter. Several may name the items of one tuple parameter."""
        evaluator = self.evaluator
        function = evaluator.value(unit, closure)
        count = len(function.head.declaration.parameters) if isinstance(function, Function) else 0
        found: list[Value] = []
        for each in evaluator.calls.signatures(evaluator.expected(unit, closure)):
            types = evaluator.overloads.formal_types(each)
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
                for parameter in each.head.declaration.parameters:
                    if parameter.name == "arrayLiteral":
                        return self.evaluator.overloads.formal_type(each, parameter)
            if (item := self._lookup.element(instance)) is not UNKNOWN:
                return item
        return UNKNOWN

    def _payload(self, unit: Unit, value: Value, owner: Value, case: str) -> Value:
        subject = unwrapped(self.evaluator, value)
        for each in (subject, owner):
            for function in self._lookup.candidates(
                unit, each, names.STATIC.key(names.FUNCTION.key(case))
            ):
                if isinstance(function, Function):
                    types = self.evaluator.overloads.formal_types(function)
                    return (
                        types[0] if len(types) == 1 else self.values.make(Tuple, None, tuple(types))
                    )
        return subject if case == "some" else UNKNOWN
