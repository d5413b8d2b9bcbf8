"""Evaluates the operations in `ops.py`."""

from __future__ import annotations

from brevi.graph.expressions import Operation
from brevi.graph.facts import Kind
from brevi.graph.languages.php import ops
from brevi.graph.languages.php.containers import Containers
from brevi.graph.languages.php.inheritance import Inheritance
from brevi.graph.languages.php.names import CONSTRUCTOR, INVOKE, PROMOTED, PROPERTY
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Union,
    Unit,
    Value,
    conjuncts,
    is_nominal,
    options,
)


class Operations(Component):
    def __init__(self, evaluator: Evaluator, inheritance: Inheritance) -> None:
        super().__init__(evaluator)
        self._containers = Containers(evaluator)
        self._inheritance = inheritance

    def evaluate(self, unit: Unit, operation: Operation) -> Value:
        name, detail, last = operation.name, operation.detail, operation.operands[-1]
        first = self.evaluator.value(unit, operation.operands[0])
        if name == ops.CALLABLE:
            return first
        if name == ops.ITERATE:
            return self._containers.item(first, unit)
        if name == ops.KEY:
            return self._containers.key(first)
        if name == ops.INDEX:
            return self._containers.entry(first, detail, unit)
        if name == ops.INVOKED:
            return self._invoked(first)
        if name == ops.LABEL:
            return self._promoted(first, detail)
        if name == ops.CLASS:
            return self.values.class_of(first)
        if name == ops.INSTANCE:
            classes = options(self.evaluator.generics.unalias(first))
            return self.values.union([c.parts[0] if type(c) is Class else UNKNOWN for c in classes])
        if name == ops.INHERITED and is_nominal(first):
            member, _, position = detail.partition(" ")
            first = self._inheritance.stated_above(first.head, member, position)
        if name in (ops.INHERITED, ops.FIRST, ops.STORE) and self._is_specific(first):
            return first
        second = self.evaluator.value(unit, last)
        if name == ops.ADD:
            return self._containers.added(first, second)
        if name == ops.TRAIT and is_nominal(first):
            return self._inheritance.from_traits((first.head, second, detail)) or EXTERNAL
        if name == ops.DOCUMENTED:
            return first if self._refines(first, second) else second
        return first if second is UNKNOWN else second

    def _promoted(self, cls: Value, name: str) -> Value:
        if type(cls) is not Class:
            return cls if type(cls) is External else UNKNOWN
        constructor = self.evaluator.members.get(cls.parts[0], CONSTRUCTOR)
        if type(constructor) is not Function:
            return UNKNOWN
        field = self._inheritance.own(constructor.head.owner, PROPERTY.key(name))
        is_promoted = type(field) is Alias and PROMOTED in field.head.declaration.modifiers
        return field if field and is_promoted else EXTERNAL

    def _is_specific(self, value: Value) -> bool:
        """Whether a type is more than a scalar, an array of anything, or an external result."""
        value = self.evaluator.generics.unalias(value)
        if type(value) in (Union, Tuple) or (type(value) is Instance and value.head.unit.standard):
            return any([self._is_specific(part) for part in value.parts])
        return (
            UNKNOWN not in conjuncts(value)
            and value is not NULL
            and not (type(value) is External and not value.head)
        )

    def _refines(self, documented: Value, native: Value) -> bool:
        """False if PHPDoc's type is stale, or wider than the declared type."""
        concrete, narrowing = self.evaluator.generics.concrete, self.evaluator.narrowing
        declared = [each for each in options(concrete(native)) if each is not NULL]
        if any([type(each) is not Instance or each.head.unit.standard for each in declared]):
            return True
        for option in options(documented):
            if type(option) is TypeVariable and option.head.declaration.kind == Kind.TYPE_PARAMETER:
                return concrete(option) is not UNKNOWN
            if any([narrowing.is_a(concrete(option), each) for each in declared]):
                return True
        return False

    def _invoked(self, callee: Value) -> Value:
        """Calling an object runs its `__invoke`."""
        found: list[Value] = []
        for option in options(self.evaluator.generics.concrete(callee)):
            method = (
                self.evaluator.members.find(option, INVOKE) if type(option) is Instance else None
            )
            if type(method) is Function:
                found.append(method)
        return self.values.union(found) if found else callee
