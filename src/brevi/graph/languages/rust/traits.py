"""Finds what a Rust type implements: its bounds, its impls and its associated types.

A *bound* is a trait that a type variable is known to implement. A *projection* is an associated
type, such as `I::Item`. To *normalize* a type is to substitute its variables and evaluate its
projections: with `I` bound to `Iter<Cart>`, `Option<I::Item>` becomes `Option<Cart>`.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.facts import Kind
from brevi.graph.languages import stub_names
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.terms import (
    Binding,
    Projection,
    is_abstract,
    is_local,
    is_trait,
    is_unknown,
    matches,
)
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    Bindings,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    TypeVariable,
    Value,
    conjuncts,
    standard_name,
)

_LIMIT: Final = 32
"""The most supertraits, and the most steps of `Deref`, that are followed."""


class Impl(NamedTuple):
    symbol: Symbol
    bindings: Bindings
    """The values of its type parameters, for the type that it was found for."""
    trait: Value | None


class Traits(Component):
    def bindings(self, symbol: Symbol, arguments: tuple[Value, ...] = ()) -> Bindings:
        variables = self.evaluator.generics.declared_parameters(symbol)
        given = [each for each in arguments if type(each) is not Binding]
        return dict(zip(variables, given + [UNKNOWN] * len(variables), strict=False))

    def type_of(self, symbol: Symbol, bindings: Bindings) -> Value:
        return self.normalize(self.evaluator.value(symbol.unit, symbol.declaration.type), bindings)

    def apply(self, named: Value, arguments: tuple[Value, ...]) -> Value:
        """The type that a path stands for, with these arguments or the defaults."""
        if type(named) is External:
            return self.values.make(External, named.head, arguments) if arguments else named
        if type(named) is not Class:
            return UNKNOWN
        type_ = named.parts[0]
        if type_.parts or not isinstance(type_, Instance | Alias):
            return type_
        symbol: Symbol = type_.head
        if is_trait(type_):
            return self.values.make(Instance, symbol, arguments)
        bindings = self.bindings(symbol, arguments)
        for variable in self.evaluator.generics.declared_parameters(symbol)[len(arguments) :]:
            default = self.evaluator.value(symbol.unit, variable.head.declaration.value)
            bindings[variable] = self.values.substitute(default, bindings)
        if type(type_) is Alias:
            return self.type_of(symbol, bindings)
        return self.values.make(Instance, symbol, tuple(bindings.values()))

    def normalize(self, value: Value, bindings: Bindings) -> Value:
        if not value.variables:
            return value
        if type(value) is TypeVariable:
            return bindings.get(value, value)
        parts = tuple([self.normalize(part, bindings) for part in value.parts])
        if parts == value.parts:
            return value
        if type(value) is Projection:
            return self.project((parts[0], value.head, parts[1]))
        return self.values.make(type(value), value.head, parts)

    # Bounds

    @memoised(())
    def bounds(self, type_: Value) -> tuple[Value, ...]:
        """The traits that an abstract type is known to implement, with their supertraits."""
        found: list[Value] = []
        if type(type_) is TypeVariable:
            found += conjuncts(self.type_of(type_.head, {}))
        elif type(type_) is Projection:
            base, trait = type_.parts
            if is_trait(trait) and (declared := self.files.declared(trait.head, type_.head)):
                found += conjuncts(self.type_of(declared, self.trait_bindings(base, trait)))
            for each in self.bounds(base):
                if type(each) is Binding and each.head == names.BOUND.key(type_.head):
                    found += conjuncts(each.parts[0])
        elif is_abstract(type_):
            found += conjuncts(type_)
        for bound in found:
            if type(bound) is Intersection:
                found += bound.parts
            elif is_trait(bound) and len(found) < _LIMIT:
                bases = self.evaluator.each(bound.head.unit, bound.head.declaration.bases)
                bindings = self.trait_bindings(type_, bound)
                found += [self.values.substitute(each, bindings) for each in bases]
        return tuple(dict.fromkeys(found))

    def trait_bindings(self, type_: Value, trait: Instance) -> Bindings:
        return self.bindings(trait.head, (type_, *trait.parts))

    def view(self, type_: Value, trait: Symbol) -> Value | None:
        """A trait with the arguments of the type's impl for it, if there is exactly one."""
        found = [each for each in self.bounds(type_) if each.head is trait] or [
            self.normalize(each.trait, each.bindings)
            for each in self.impls(type_)
            if each.trait is not None and each.trait.head is trait
        ]
        return found[0] if len(found) == 1 else None

    @memoised(True)
    def may_implement(self, key: tuple[Value, Value]) -> bool:
        """False only if a missing impl is certain, as it is for a trait of the project."""
        type_, trait = key
        if standard_name(trait) == "Fn" and type(type_) is Instance and not is_trait(type_):
            boxed = type_.parts if standard_name(type_) == "Box" else ()
            return any([self.may_implement((each, trait)) for each in boxed])
        is_telling = is_local(trait) or standard_name(trait) in ("Iterator", "Future", "Fn")
        if is_unknown(type_) or not is_trait(trait) or not is_telling:
            return True
        if not is_local(trait) and (type(type_) is External or isinstance(type_, Function)):
            return True
        if any([each.head is trait.head for each in self.bounds(type_)]):
            return True
        is_plain = type_.head in names.PRIMITIVES or type_.head == names.INTEGER
        if is_plain and self.files.providers(names.generated_key(trait.head.declaration.name)):
            return True  # a macro writes its impls, as is usual for numbers
        return any(
            [
                each.trait is not None and each.trait.head is trait.head and self.holds(each)
                for each in self.impls(type_) + self.blankets(type_)
            ]
        )

    def holds(self, impl: Impl) -> bool:
        """Whether the bounds of an impl may be met."""
        for variable, value in impl.bindings.items():
            assert type(variable) is TypeVariable
            for bound in conjuncts(self.type_of(variable.head, {})):
                if not self.may_implement((value, bound)):
                    return False
        return True

    # Impls

    @memoised(())
    def impls(self, type_: Value) -> tuple[Impl, ...]:
        """The impls whose self type matches a type."""
        if type(type_) is Instance:
            written = [type_.head.declaration.name]
        elif type(type_) is External and type_.head:
            name = type_.head.rpartition("::")[2]
            written = sorted(names.INTEGERS) if name == names.INTEGER else [name]
        elif type(type_) is Intersection:
            return tuple([impl for each in type_.parts for impl in self.impls(each)])
        else:
            written = [names.TUPLE] if type(type_) is Tuple else []
        return tuple([impl for each in written for impl in self._matching(each, type_)])

    @memoised(())
    def blankets(self, type_: Value) -> tuple[Impl, ...]:
        """The blanket impls. Those for `&T` only forward calls, so they are left out."""
        found = self._matching(names.ANY_TYPE, type_)
        return tuple([i for i in found if not names.borrow_in(i.symbol.declaration)])

    def _matching(self, written: str, type_: Value) -> list[Impl]:
        found: list[Impl] = []
        for symbol in self._offered(written):
            bindings, declaration = self.bindings(symbol), symbol.declaration
            pattern = self.evaluator.value(symbol.unit, declaration.type)
            if not is_unknown(pattern) and matches(pattern, type_, bindings):
                traits = self.evaluator.each(symbol.unit, declaration.bases)
                found.append(Impl(symbol, bindings, traits[0] if traits else None))
        return found

    @memoised(())
    def _offered(self, written: str) -> tuple[Symbol, ...]:
        found: list[Symbol] = []
        spellings = [written]
        for spelling in spellings:
            for symbol in self.files.provided(names.impl_key(spelling)):
                if symbol.declaration.kind != Kind.ALIAS:
                    found.append(symbol)
                elif symbol.declaration.name not in spellings:
                    spellings.append(symbol.declaration.name)
        for unit in filter(None, map(self.evaluator.standard, stub_names("rust"))):
            found += self.files.provided_by(unit, names.impl_key(written))
        return tuple([each for each in dict.fromkeys(found) if each.declaration.kind != Kind.ALIAS])

    # Associated types

    @memoised(UNKNOWN)
    def project(self, key: tuple[Value, str, Value]) -> Value:
        """An associated type of a type. The trait that declares it may be unknown."""
        type_, name, trait = key
        if is_unknown(type_):
            return UNKNOWN
        bounds = self.bounds(type_)
        for bound in bounds:
            for part in bound.parts:
                if type(part) is Binding and part.head == name:
                    return part.parts[0]
        for bound in bounds:
            is_meant = not is_local(trait) or bound.head is trait.head
            if is_meant and is_trait(bound) and self.files.declared(bound.head, name):
                return self.values.make(Projection, name, (type_, bound))
        for impls in (self.impls(type_), self.blankets(type_) if is_local(trait) else ()):
            found = {
                self.type_of(declared, each.bindings)
                for each in impls
                if each.trait is not None
                and (each.trait.head is trait.head if is_local(trait) else True)
                and (declared := self.files.declared(each.symbol, name))
            }
            if found:
                return found.pop() if len(found) == 1 else UNKNOWN
        return self.values.make(Projection, name, (type_, trait)) if bounds else UNKNOWN

    @memoised(())
    def autoderef(self, type_: Value) -> tuple[Value, ...]:
        """A type, and each that it dereferences to."""
        found = [type_]
        while len(found) < _LIMIT and (target := self._target(found[-1])) is not None:
            if target in found:
                break
            found.append(target)
        return tuple(found)

    def _target(self, type_: Value) -> Value | None:
        traits = [*self.bounds(type_), *[each.trait or UNKNOWN for each in self.impls(type_)]]
        if any([standard_name(each) == "Deref" for each in traits]):
            return self.project((type_, "Target", UNKNOWN))
        return None
