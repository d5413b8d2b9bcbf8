"""Finds the declarations behind Python's names, where those differ from the names' values.

Color.RED             is a Color, and denotes the field RED
cart.size = 3         denotes the property and its setter
Item(price=3)         `price` denotes a field if Item is a dataclass, and else a parameter
len(cart)             denotes `Cart.__len__`
"""

from __future__ import annotations

import builtins
import sys
from typing import Final

from brevi.graph.expressions import FreeName, Literal, Member, Operation, Ref, This
from brevi.graph.languages.python.names import DELETER, MAY_BE_DESCRIPTOR, SETTER, SPECIAL
from brevi.graph.languages.python.ops import METHODS
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Union,
    Unit,
    Value,
    class_symbol,
    is_installed,
    options,
)

FALLBACKS: Final = {
    "bool": "len",
    "contains": "iter",
    "format": "str",
    "iter": "getitem",
    "ne": "eq",
    "str": "repr",
    **{f"i{method}": method for method in METHODS.values()},
}
"""The special method that Python tries if a class lacks another."""
LATER: Final = {"enter": "exit", "aenter": "aexit"}
_STEPS: Final = {"iter": "__next__", "aiter": "__anext__"}


class Denotations(Component):
    def of(self, unit: Unit, ref: Ref) -> Value:
        evaluator = self.evaluator
        node = unit.expressions[ref]
        if type(node) is Member:
            value = self._member(evaluator.concrete(unit, node.receiver), node.name, unit)
            if value is EXTERNAL_MEMBER and type(unit.expressions[node.receiver]) is This:
                return UNKNOWN  # It may come from a library's base, or from the project's subclass.
        else:
            value = evaluator.value(unit, ref)
            if type(value) is External and type(name := origin(evaluator, unit, ref)) is FreeName:
                return value if hasattr(builtins, name.name) else UNKNOWN
        if type(value) is Module and (paths := evaluator.rules.module_files(value)):
            return evaluator.declared(self.files.unit(paths[0]).symbol(0))
        return value

    def _member(self, receiver: Value, key: str, unit: Unit) -> Value:
        if receiver is UNKNOWN or receiver is EXTERNAL:
            return receiver
        if key[:1] != "[":
            return self._unbound(receiver, key)
        if SPECIAL.has(key):
            methods: list[Value] = []
            for each in self._options(receiver):
                methods += self._special(each, SPECIAL.name(key), unit)
            return self.values.union(methods) if methods else UNKNOWN
        accessor = SETTER if SETTER.has(key) else DELETER
        found = list(options(self._unbound(receiver, accessor.name(key))))
        for each in tuple(found):
            if type(each) is Alias and each.head.declaration.members:
                found.append(self.evaluator.rules.own_member(each.head, accessor.prefix) or each)
        return self.values.union(found)

    def _options(self, value: Value) -> list[Value]:
        concrete = self.evaluator.generics.concrete
        value = concrete(value)
        if type(value) is not Union:
            return [value]
        return [concrete(each) for each in value.parts if each is not NULL]

    def _unbound(self, receiver: Value, name: str) -> Value:
        """A member as its class declares it, before a descriptor or an enum replaces it."""
        members, concrete = self.evaluator.members, self.evaluator.generics.concrete
        receiver = concrete(receiver)
        holder = concrete(receiver.parts[0]) if type(receiver) is Class else receiver
        if type(holder) is Union:
            found = [self._unbound(each, name) for each in holder.parts if each is not NULL]
            return self.values.union(found)
        own = members.inherited((holder.head, name, 0)) if type(holder) is Instance else None
        return own or members.get(receiver, name)

    def _special(self, value: Value, name: str, unit: Unit) -> list[Value]:
        if type(value) is not Instance or value.head.unit.standard:
            return []
        method = self.evaluator.members.inherited((value.head, f"__{name}__", 0))
        if method is None or (type(method) is Function and _is_default(method)):
            return self._special(value, FALLBACKS[name], unit) if name in FALLBACKS else []
        if name in LATER:
            return [method, *self._special(value, LATER[name], unit)]
        if name in _STEPS:
            iterator = self.evaluator.calls.invoke(value, f"__{name}__", unit)
            return [method, self._unbound(iterator, _STEPS[name])]
        return [method]

    def callees(self, callee: Value) -> list[Symbol]:
        """The `__call__` of what a variable holds, or the constructor that a class inherits."""
        found: list[Symbol] = []
        for option in self._options(callee):
            method: Value | None = None
            if type(option) is Instance:
                method = self.evaluator.members.inherited((option.head, "__call__", 0))
            elif (cls := class_symbol(option)) and not self.files.member(cls, "__init__"):
                method = self.evaluator.members.inherited((cls, "__init__", 1))
            if type(method) is Function:
                found.append(method.head)
        return found

    def keywords(self, callee: Value, label: str) -> Value:
        """The instance whose field a keyword argument sets, or an external for a parameter."""
        if callee is UNKNOWN:
            return UNKNOWN
        return self.values.union([self._keywords(each, label) for each in self._options(callee)])

    def _keywords(self, callee: Value, label: str) -> Value:
        evaluator = self.evaluator
        parameter = self.values.make(External, "parameter")
        if type(callee) is External:
            is_standard = callee.head.partition(".")[0] in sys.stdlib_module_names
            return parameter if is_standard or hasattr(builtins, callee.head) else UNKNOWN
        if type(callee) is Class:
            instance = evaluator.generics.concrete(callee.parts[0])
            if type(instance) is not Instance:
                return self._keywords(instance, label) if type(instance) is External else UNKNOWN
            if self._takes_field(instance, label):
                return instance
            signatures = evaluator.calls.constructors(instance.head)
        else:
            signatures = evaluator.calls.signatures(callee)
        for signature in signatures:
            if any([each.name == label for each in signature.head.declaration.parameters]):
                return parameter
        return UNKNOWN

    def _takes_field(self, instance: Instance, name: str) -> bool:
        """Whether the body of a class declares a field before any class declares a constructor."""
        rules = self.evaluator.rules
        for ancestor in self.evaluator.hierarchy.mro(instance.head).by_symbol:
            if any([rules.own_member(ancestor, each) is not None for each in rules.constructors]):
                return False
            member = rules.own_member(ancestor, name)
            if type(member) is Alias and MAY_BE_DESCRIPTOR in member.head.declaration.modifiers:
                return True
        return False

    def part_of_path(self, unit: Unit, operation: Operation) -> Value:
        """What one part of a dotted string names, if the whole string leads somewhere."""
        evaluator = self.evaluator
        found = [evaluator.value(unit, operation.operands[0])]
        if type(found[0]) is not Module:
            return UNKNOWN
        module, colon, _ = operation.detail.partition(":")
        names = operation.detail.replace(":", ".").split(".")
        modules = module.count(".") + 1 if colon else len(names) - 1
        for count in range(2, len(names) + 1):
            # A package's attribute may hide its submodule of the same name.
            step: Value = UNKNOWN
            if count <= modules and type(found[-1]) is Module:
                step = evaluator.rules.module(unit, ".".join(names[:count]))
            if type(step) is not Module:
                step = self._unbound(found[-1], names[count - 1])
            if step is UNKNOWN and not is_installed(evaluator.generics.concrete(found[-1])):
                return UNKNOWN
            found.append(EXTERNAL if step is UNKNOWN else step)
        index = unit.expressions[operation.operands[1]]
        assert type(index) is Literal
        return found[int(index.text)]


def _is_default(method: Function) -> bool:
    return method.head.unit.standard and method.head.owner.declaration.name == "object"
