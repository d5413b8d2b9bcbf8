"""Evaluates Python's operators and statements through the special methods that they call.

For example, `for cart in carts` is ITERATE(carts): the result of `carts.__iter__().__next__()`.
"""

from __future__ import annotations

from itertools import pairwise

from brevi.graph.expressions import Operation
from brevi.graph.facts import Flag
from brevi.graph.languages.python import ops
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    BoundSuper,
    Class,
    External,
    Instance,
    Symbol,
    Tuple,
    Unit,
    Value,
    class_symbol,
    options,
)


class Operators(Component):
    def evaluate(self, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        first = evaluator.value(unit, operation.operands[0])
        match operation.name:
            case ops.ASSIGN:
                return self._assigned(first, evaluator.value(unit, operation.operands[1]))
            case ops.STORE:
                return self._stored(first, evaluator.value(unit, operation.operands[1]))
            case ops.FIELD:
                return self._field(
                    first, operation.detail, evaluator.value(unit, operation.operands[1])
                )
            case ops.MAPPING | ops.GETTER:
                return UNKNOWN
            case ops.RECEIVER:
                return evaluator.value(unit, operation.operands[1])
            case ops.SUPER if type(first) is Class and type(first.parts[0]) is Instance:
                receiver = evaluator.value(unit, operation.operands[1])
                return self.values.make(BoundSuper, first.parts[0].head, (receiver,))
        results = [
            self._apply(option, first, unit, operation)
            for option in options(evaluator.generics.concrete(first))
            if option is not NULL or operation.name == ops.BINARY
        ]
        return self.values.union(results)

    def _assigned(self, stated: Value, value: Value) -> Value:
        """The assigned value if it is a project's subtype of the stated type, else that type."""
        concrete = self.evaluator.generics.concrete
        given = concrete(value)
        instance, wanted = given, options(concrete(stated))
        if type(given) is Class:
            instance = given.parts[0]
            wanted = tuple([concrete(each.parts[0]) for each in wanted if type(each) is Class])
        if type(instance) is not Instance or instance.parts or instance.head.unit.standard:
            return stated
        for each in wanted:
            if self.evaluator.narrowing.is_a(instance, each):
                return given
        return stated

    def _stored(self, value: Value, attribute: Value) -> Value:
        """An attribute just after an assignment to it."""
        if type(attribute) is Alias and not attribute.head.declaration.flags & Flag.INFERRED:
            return self._assigned(attribute, value)
        return value

    def _field(self, cls: Value, name: str, assigned: Value) -> Value:
        """A field without an annotation keeps the one that a base class gives it."""
        symbol = class_symbol(cls)
        inherited = self.evaluator.members.inherited((symbol, name, 1)) if symbol else None
        if type(inherited) is not Alias:
            return assigned
        # A library's annotation does not bind the project, which may store a wrapper there.
        if inherited.head.declaration.flags & Flag.INFERRED or (
            inherited.head.unit.installed and self._is_own(assigned)
        ):
            is_vague = all(each is UNKNOWN or each is NULL for each in options(assigned))
            return self.values.union([assigned, inherited]) if is_vague else assigned
        return self._assigned(inherited, assigned)

    def _is_own(self, value: Value) -> bool:
        choices = options(self.evaluator.generics.concrete(value))
        return any([type(each) is Instance and not each.head.unit.standard for each in choices])

    def _apply(self, value: Value, written: Value, unit: Unit, operation: Operation) -> Value:
        calls = self.evaluator.calls
        name = operation.name
        if name == ops.INSTANCE:
            return self._instance_of(value)
        if type(value) is External and name != ops.BINARY:
            return UNKNOWN if value.parts or name != ops.ENTER else EXTERNAL
        receiver = written if value is self.evaluator.generics.concrete(written) else value
        if name == ops.SENT:
            return value.parts[1] if type(value) is Instance and len(value.parts) > 1 else UNKNOWN
        if name == ops.AWAIT:
            return self._awaited(value, unit)
        if name == ops.ENTER:
            if self.evaluator.members.find(value, "__enter__") not in (None, EXTERNAL):
                entered = calls.invoke(receiver, "__enter__", unit)
                if entered is not UNKNOWN:
                    return entered
            return self._awaited(calls.invoke(receiver, "__aenter__", unit), unit)
        if name == ops.KEY:
            is_typed = self._subclass_of(value, "TypedDict") is not None
            field = self.evaluator.members.find(value, operation.detail) if is_typed else None
            return field if type(field) is Alias else UNKNOWN
        if name == ops.INDEX:
            return self._index(value, unit, operation)
        if name in (ops.BINARY, ops.UPDATE):
            return self._binary(value, unit, operation)
        if name == ops.UNPACK and (item := self._item(value, operation.detail)):
            return item
        return self.element(value, unit, asynchronous=operation.detail == "async")

    def _instance_of(self, classes: Value) -> Value:
        if type(classes) is Tuple:
            concrete = self.evaluator.generics.concrete
            return self.values.union([self._instance_of(concrete(each)) for each in classes.parts])
        return self.evaluator.generics.apply(classes, ())

    def _awaited(self, value: Value, unit: Unit) -> Value:
        generator = self.evaluator.generics.concrete(
            self.evaluator.calls.invoke(value, "__await__", unit)
        )
        return generator.parts[-1] if type(generator) is Instance and generator.parts else UNKNOWN

    def element(self, value: Value, unit: Unit, *, asynchronous: bool = False) -> Value:
        calls = self.evaluator.calls
        if type(value) is Class:
            return value.parts[0] if self.is_enum(value.parts[0]) else UNKNOWN
        if asynchronous:
            step = calls.invoke(calls.invoke(value, "__aiter__", unit), "__anext__", unit)
            return self._awaited(step, unit)
        return calls.invoke(calls.invoke(value, "__iter__", unit), "__next__", unit)

    def is_enum(self, instance: Value) -> bool:
        return self._subclass_of(instance, "Enum") is not None

    def _subclass_of(self, instance: Value, standard: str) -> Symbol | None:
        """The ancestor just before a standard class in the MRO, or None if that is no base."""
        if type(instance) is not Instance:
            return None
        for subclass, base in pairwise(self.evaluator.hierarchy.mro(instance.head).by_symbol):
            if base.unit.standard and base.declaration.name == standard:
                return subclass
        return None

    def _item(self, value: Value, position: str) -> Value | None:
        """What a tuple, named or not, has at a position that is written as a number."""
        if not position.removeprefix("-").isdecimal():
            return None
        index = int(position)
        if type(value) is Tuple:
            return value.parts[index] if -len(value.parts) <= index < len(value.parts) else None
        if (record := self._subclass_of(value, "NamedTuple")) is not None:
            names = self.evaluator.rules.own_member_names(record)
            if 0 <= index < len(names):
                return self.evaluator.members.get(value, names[index])
        return None

    def _index(self, value: Value, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        keys = operation.operands[1:]
        if type(value) is Class:
            if self.is_enum(value.parts[0]):
                return value.parts[0]
            arguments = [evaluator.generics.apply(key, ()) for key in evaluator.each(unit, keys)]
            return self.values.class_of(evaluator.generics.apply(value, tuple(arguments)))
        if item := self._item(value, operation.detail):
            return item
        if operation.detail.isidentifier() and self._subclass_of(value, "TypedDict"):
            return evaluator.members.get(value, operation.detail)
        return evaluator.calls.invoke(value, "__getitem__", unit, *keys[:1])

    def _binary(self, left: Value, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        right = operation.operands[1]
        if operation.detail == "|" and (type(left) is Class or left is NULL):
            return self.values.union([left, evaluator.value(unit, right)])
        if type(left) is External:
            return UNKNOWN
        method = ops.METHODS.get(operation.detail, "")
        result = evaluator.calls.invoke(left, f"__{method}__", unit, right)
        is_vague = result is UNKNOWN or type(result) is External
        return left if is_vague and operation.name == ops.UPDATE else result
