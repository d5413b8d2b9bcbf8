"""Binds type parameters to their arguments, and makes values concrete.

A declaration *captures* the type variables of the declarations around it, so a method of `Box[T]`
captures `T` and the class's `Self`. A value's parts are their arguments, and its *bindings* pair
the two up. A *concrete* value is one whose members can be looked up directly.

    class Box[T: Item]      bindings(Box[Tea]) is {T: Tea}, and concrete(T) is Item
    type Tray = Box[Tea]    concrete(Tray) is Box[Tea]
"""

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
        variables = self.variables(symbol)
        if symbol.declaration.kind in Kind.CLASSES:
            return (*variables, self.values.make(TypeVariable, symbol))
        return variables

    def generic_instance(self, symbol: Symbol) -> Instance:
        """Return an instance whose type arguments are its class's own parameters: `Box[T]`."""
        return self.values.make(Instance, symbol, self.variables(symbol))

    def variables(self, symbol: Symbol) -> tuple[Nominal, ...]:
        """Return the type variables that a declaration captures, and then its own."""
        return self.evaluator.rules.captured(symbol) + self.evaluator.rules.type_parameters(symbol)

    def apply(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """Return an instance of the type that a name evaluated to, with these arguments."""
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
        """Map each type variable of an instance, alias or function to its argument."""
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
        """Return the argument of a type parameter that is given none: its default or bound."""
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
        """Return the type behind aliases, variables and properties. Type variables stay."""
        return self._unaliased(value) if type(value) is Alias else value

    @memoised(UNKNOWN)
    def _unaliased(self, alias: Alias) -> Value:
        symbol = alias.head
        value = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if value.variables:
            value = self.values.substitute(value, self.bindings(alias))
        if type(value) is Union:
            # If `X = A | X` kept its last option, every walk over its options would be endless.
            return self.values.union([self.unalias(option) for option in value.parts])
        return self.unalias(value)

    def concrete(self, value: Value) -> Value:
        """Expand aliases, evaluate computed types, and replace type variables by their bounds."""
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
