"""Type parameters, their arguments, and the types that wait for them."""

from __future__ import annotations

from brevi.graph.facts import Flag, Kind
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Alias,
    Bindings,
    Class,
    Deferred,
    External,
    Instance,
    Intersection,
    Nominal,
    Symbol,
    TypeVariable,
    Union,
    Value,
)

_NOT_CONCRETE = frozenset({Alias, TypeVariable, Deferred, Union, Intersection})


class Generics(Component):
    def declared_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        indexes = symbol.declaration.type_parameters
        if not indexes:
            return ()
        return tuple([self.values.make(TypeVariable, symbol.unit.symbol(i)) for i in indexes])

    def enclosing_parameters(self, symbol: Symbol) -> tuple[Nominal, ...]:
        declaration = symbol.declaration
        if not declaration.owner:
            return ()
        if declaration.kind not in Kind.CLASSES:
            return self._visible_inside(symbol.owner)
        if declaration.flags & Flag.STATIC:
            return ()
        return tuple(
            [
                variable
                for variable in self._visible_inside(symbol.owner)
                if variable.head.declaration.kind == Kind.TYPE_PARAMETER
            ]
        )

    @memoised(())
    def _visible_inside(self, symbol: Symbol) -> tuple[Nominal, ...]:
        rules = self.evaluator.rules
        variables = rules.captured(symbol) + rules.type_parameters(symbol)
        if symbol.declaration.kind in Kind.CLASSES:
            return (*variables, self.values.make(TypeVariable, symbol))
        return variables

    def generic_instance(self, symbol: Symbol) -> Instance:
        """An instance as its own class sees it, with each type parameter for its argument."""
        rules = self.evaluator.rules
        parts = rules.captured(symbol) + rules.type_parameters(symbol)
        return self.values.make(Instance, symbol, parts)

    def apply(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """An instance of the type that a name evaluated to."""
        if type(named) is not Class:
            named = self.unalias(named)
        if type(named) is Class:
            instance = named.parts[0]
            if arguments and (type(instance) is Instance or type(instance) is Alias):
                captured = len(self.evaluator.rules.captured(instance.head))
                parts = instance.parts[:captured] + arguments
                return self.values.make(type(instance), instance.head, parts)
            return instance
        if type(named) is External:
            return self.values.make(External, named.head, arguments) if arguments else named
        if type(named) is Union:
            return self.values.union([self.apply(each, arguments) for each in named.parts])
        if named is NULL:
            return named
        return self.evaluator.calls.constructed(named)

    @memoised({})
    def bindings(self, value: Nominal) -> Bindings:
        """What the parts of an instance, an alias or a function give each type variable."""
        rules = self.evaluator.rules
        symbol = value.head
        variables = rules.captured(symbol)
        if symbol.declaration.kind not in Kind.FUNCTIONS:
            variables += rules.type_parameters(symbol)
        bindings: Bindings = dict(zip(variables, value.parts, strict=False))
        for variable in variables:
            given = bindings.get(variable)
            if given is None or (
                given is UNKNOWN and type(value) is Instance and not variable.head.declaration.value
            ):
                bindings[variable] = self.default(variable, bindings)
        return bindings

    def default(self, variable: Nominal, bindings: Bindings) -> Value:
        """What a type parameter is when nothing gives it an argument."""
        symbol = variable.head
        ref = symbol.declaration.value or symbol.declaration.type
        if not ref:
            return UNKNOWN
        value = self.evaluator.value(symbol.unit, ref)
        if type(value) is Instance and self.evaluator.assignability.is_root(value.head):
            return UNKNOWN
        return self.values.substitute(value, {variable: UNKNOWN, **bindings})

    def bound(self, variable: Nominal) -> Value:
        symbol = variable.head
        if symbol.declaration.kind == Kind.TYPE_PARAMETER:
            return self.evaluator.value(symbol.unit, symbol.declaration.type)
        return self.evaluator.fragments.extended(symbol)

    def unalias(self, value: Value) -> Value:
        """The value behind aliases, variables and properties. Type variables stay."""
        return self._unaliased(value) if type(value) is Alias else value

    @memoised(UNKNOWN)
    def _unaliased(self, alias: Alias) -> Value:
        symbol = alias.head
        value = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if value.variables:
            value = self.values.substitute(value, self.bindings(alias))
        return self.unalias(value)

    def concrete(self, value: Value) -> Value:
        """The value with its aliases opened, its computations done and its variables bounded."""
        return self._concrete(value) if type(value) in _NOT_CONCRETE else value

    @memoised(UNKNOWN)
    def _concrete(self, value: Value) -> Value:
        if type(value) is Alias:
            return self.concrete(self._unaliased(value))
        if type(value) is TypeVariable:
            return self.concrete(self.bound(value))
        if type(value) is Deferred:
            computed = self.evaluator.rules.compute(value)
            return value if computed is value else self.concrete(computed)
        parts = [self.concrete(part) for part in value.parts]
        if type(value) is Union:
            return self.values.union(parts)
        return self.values.intersection([part for part in parts if part is not UNKNOWN])
