"""Finds the signatures with which a value can be called.

A *signature* is a `Function` value. A plain function has one, an overloaded function has several,
and a callable object has those of its call member. So for `adder = Adder()` in Python, the
signatures of `adder` are those of `Adder.__call__`. `invocation.py` applies them to arguments.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import NOTHING, Call, Ref
from brevi.graph.facts import NEW_MEMBER, Kind, Passing
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.invocation import Invocation
from brevi.graph.resolve.overloads.policy import parameters_of
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    BoundSuper,
    Class,
    Function,
    Instance,
    Intersection,
    Symbol,
    TypeVariable,
    Union,
    Unit,
    Value,
    conjuncts,
    options,
)

_NO_ARGUMENTS: Final = Call(NOTHING)


class Calls(Component):
    @memoised(())
    def signatures(self, callee: Value) -> tuple[Function, ...]:
        """Return a value's signatures, in the order in which they are tried."""
        callee = self.evaluator.generics.concrete(callee)
        if isinstance(callee, Function):
            return self._overloads(callee)
        if type(callee) is Instance:
            member = self.evaluator.members.find(callee, self.evaluator.rules.call_member)
            return self.signatures(member) if member is not None else ()
        if type(callee) is Intersection or type(callee) is Union:
            return tuple([each for part in callee.parts for each in self.signatures(part)])
        return ()

    def _overloads(self, function: Function) -> tuple[Function, ...]:
        """Return a function's overloads or its annotated type, or else its own signature."""
        symbol = function.head
        if not symbol.declaration.value:
            return (function,)
        stated = self.evaluator.value(symbol.unit, symbol.declaration.value)
        stated = self.values.substitute(stated, self.evaluator.generics.bindings(function))
        found = [
            self.values.make(type(function), each.head, each.parts)
            for part in conjuncts(stated)
            for each in ((part,) if part.head is symbol else self.signatures(part))
        ]
        return tuple(found) or (function,)

    def construct_signatures(self, value: Value) -> tuple[Function, ...]:
        """Return the signatures for applying `new` to an object that is not a class."""
        found: list[Function] = []
        for part in conjuncts(self.evaluator.generics.concrete(value)):
            if type(part) is Instance:
                member = self.evaluator.members.find(part, NEW_MEMBER)
                found += self.signatures(member) if member is not None else ()
        return tuple(found)

    def constructed(self, value: Value) -> Value:
        """Return an instance of a computed class, such as the result of a mixin."""
        found: list[Value] = []
        for part in conjuncts(self.evaluator.generics.concrete(value)):
            if type(part) is Class:
                found.append(part.parts[0])
            elif isinstance(part, Function):
                found.append(self.evaluator.rules.made_by(part))
            else:
                found += [
                    self.declared_result(each) for each in self.construct_signatures(part)[:1]
                ]
        return self.values.intersection(found)

    def created(self, cls: Value) -> Value:
        """Return the instance that a class creates. For `super`, it is one of the parent."""
        instance = self.evaluator.generics.concrete(cls.parts[0])
        if type(instance) is BoundSuper:
            parents = self.evaluator.hierarchy.parents(instance.head)
            is_class = parents and (
                type(parents[0]) is not Instance
                or parents[0].head.declaration.kind != Kind.INTERFACE
            )
            return parents[0] if is_class else EXTERNAL
        return instance

    @memoised(())
    def constructors(self, symbol: Symbol) -> tuple[Function, ...]:
        """Return a class's constructors, in terms of its own type parameters."""
        rules = self.evaluator.rules
        for name in rules.constructors:
            member = rules.own_member(symbol, name)
            if member is None and rules.inherits_constructors:
                member = self.evaluator.members.inherited((symbol, name, 1))
            if member is not None:
                return self.signatures(rules.bind(member, self.values.make(TypeVariable, symbol)))
        return ()

    def expected_result(self, wanted: Value) -> Value:
        """Return what a lambda must return if it is passed for a type."""
        signatures = self.evaluator.rules.function_type(wanted)
        return self.declared_result(signatures[0]) if signatures else UNKNOWN

    def declared_result(self, function: Function) -> Value:
        """Return a function's result type. The function's own type parameters stay in it."""
        symbol = function.head
        value = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if value.variables and function.parts:
            return self.values.substitute(value, self.evaluator.generics.bindings(function))
        return value

    def invoke(self, receiver: Value, method: str, unit: Unit, *arguments: Ref) -> Value:
        """Return the result of an implicit call, such as that of `__getitem__` in `a[0]`."""
        call = Call(NOTHING, arguments) if arguments else _NO_ARGUMENTS
        callee = self.evaluator.members.get(receiver, method)
        return Invocation(self.evaluator, unit, call, NOTHING).result(callee)

    def parameter_type(self, expected: Value, position: int) -> Value:
        """Return the type of a lambda's parameter, given the type expected of the lambda."""
        found: list[Value] = []
        for option in options(self.evaluator.generics.concrete(expected)):
            for signature in self.evaluator.rules.function_type(option):
                parameters = parameters_of(signature)
                if parameters and (
                    position < len(parameters) or parameters[-1].passing == Passing.REST
                ):
                    parameter = parameters[min(position, len(parameters) - 1)]
                    found.append(self.evaluator.overloads.formal_type(signature, parameter))
                    break
        return self.values.union(found) if found else UNKNOWN
