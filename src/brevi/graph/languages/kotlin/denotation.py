"""Finds the declaration that a Kotlin name denotes, where that is not simply its value.

typealias Carts = List<Cart>      `Carts` has the value of a list, but denotes the alias
Cart(total = 1)                   `total` denotes the property that the constructor declares
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Call, FreeName, Import, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.java.names import METHOD, TYPE
from brevi.graph.languages.kotlin import ops
from brevi.graph.languages.kotlin.names import PROPERTY
from brevi.graph.languages.kotlin.packages import Packages
from brevi.graph.languages.kotlin.tower import Place
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads import CallSite
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Module,
    Unit,
    Value,
    class_symbol,
    conjuncts,
)

_INVOKE: Final = METHOD.key("invoke")


def _is_invoke(value: Value) -> bool:
    return isinstance(value, Function) and value.head.declaration.name == "invoke"


class Denotations(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._names = Packages(evaluator, keeps_aliases=True)

    def of(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation:
            return self._of_operation(unit, node, ref)
        value = self.evaluator.value(unit, ref)
        if type(node) is Import:
            holder = self._names.qualified((unit, node.module))
            return next(iter(self._names.within(unit, holder, TYPE.key(node.name))), value)
        if type(value) is Intersection:
            return UNKNOWN  # the overload is not known
        if _is_invoke(value) and isinstance(node, (FreeName, Member)) and node.name != _INVOKE:
            return self._invoked(unit, node)
        if type(node) is FreeName:
            if type(value) is Class or type(value) is External:
                return self._alias(unit, TYPE.name(METHOD.name(node.name)), value)
            if node.context and type(value) in (Module, Alias):
                place = Place(self.evaluator, unit, node.context)
                if type(value) is Alias:
                    return EXTERNAL if value is place.local else value
                # A name that is not found is taken for a package's, but a receiver may have it.
                return UNKNOWN if UNKNOWN in place.receivers else value
        return EXTERNAL if type(value) is Instance else value  # such as an enum's `entries`

    def _invoked(self, unit: Unit, callee: FreeName | Member) -> Value:
        """Return the property or the object whose `invoke` a call runs."""
        rules, name = self.evaluator.rules, METHOD.name(callee.name)
        if Place(self.evaluator, unit, callee.context).local is not None:
            return EXTERNAL
        if isinstance(callee, Member):
            return rules.member_in_context(unit, Member(callee.receiver, name, callee.context))
        return rules.free(unit, FreeName(name, callee.declaration, callee.context))

    def _alias(self, unit: Unit, name: str, value: Value) -> Value:
        symbol = class_symbol(value)
        if name[:1].isupper() and (symbol is None or symbol.declaration.name != name):
            for level in self._names.levels((unit, TYPE.key(name)))[:1]:
                return level.members[0]
        return value

    def _of_operation(self, unit: Unit, node: Operation, ref: Ref) -> Value:
        evaluator = self.evaluator
        if node.name == ops.ARGUMENT:
            call = unit.expressions[node.operands[0]]
            assert type(call) is Call
            return self._named_property(unit, call, node.detail)
        value = evaluator.value(unit, node.operands[0])
        functions = [each for each in conjuncts(value) if isinstance(each, Function)]
        if node.name == ops.INVOKED:
            is_invoked = _is_invoke(value) or type(value) is Alias
            return evaluator.value(unit, node.operands[1]) if is_invoked else UNKNOWN
        if len(functions) > 1:  # `a::b`
            chosen = evaluator.overloads.choose_for_reference(functions, unit, ref)
            return chosen[0] if len(chosen) == 1 else UNKNOWN
        return value

    def _named_property(self, unit: Unit, call: Call, name: str) -> Value:
        """A label names a property in a call of a primary constructor or of a generated `copy`."""
        evaluator = self.evaluator
        callee = evaluator.value(unit, call.callee)
        if callee is UNKNOWN:
            node = unit.expressions[call.callee]
            is_copy = isinstance(node, (Member, FreeName)) and node.name == METHOD.key("copy")
            return UNKNOWN if is_copy or call.new else EXTERNAL
        functions = [each for each in conjuncts(callee) if isinstance(each, Function)]
        created = evaluator.calls.created(callee) if type(callee) is Class else None
        if type(created) is Instance:
            if created.head.declaration.kind == Kind.INTERFACE:  # an annotation that Java declares
                return evaluator.members.get(created, METHOD.key(name))
            functions = list(evaluator.calls.constructors(created.head))
            functions = evaluator.overloads.choose(functions, CallSite(unit, call, callee))
        generated = [each.head.owner for each in functions if not each.head.declaration.id]
        if len(functions) > 1:
            return UNKNOWN if generated else EXTERNAL
        found = evaluator.rules.own_member(generated[0], PROPERTY.key(name)) if generated else None
        return found or EXTERNAL
