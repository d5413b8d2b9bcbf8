"""Finds the function that `a.f()` or `T::f()` means.

An *inherent* impl has no trait. A *blanket* impl is for any type, as in `impl<T: Show> Log for T`.
A trait of the project counts only where it is in scope.

For `cart.total()` on an `Arc<Cart>`, `Arc<Cart>` is tried and then `Cart`. At each step the order
is: inherent impls, bounds, impls of traits for the type, and blanket impls.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.scopes import Scopes
from brevi.graph.languages.rust.terms import (
    MIXED,
    is_abstract,
    is_local,
    is_trait,
    is_unknown,
    matches,
    mentions_local,
)
from brevi.graph.languages.rust.traits import Impl, Traits
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    Bindings,
    BoundMethod,
    External,
    Function,
    Instance,
    Symbol,
    Value,
    standard_name,
)

GUARDS: Final = ("Ref", "RefMut", "MutexGuard", "RwLockReadGuard", "RwLockWriteGuard", "LazyLock")
"""These cannot be cloned, so `clone` on one is that of the value that it holds."""


class Query(NamedTuple):
    type: Value
    key: str
    scope: Symbol
    container: Symbol | None
    """The impl or the trait that holds the call."""
    is_method: bool = False
    trait: Value | None = None
    """The trait, if the call names it."""
    arguments: tuple[Value, ...] = ()
    borrow: str = ""
    """The kind of reference that the receiver, or else the first argument, is known to be."""


class Candidate(NamedTuple):
    member: Symbol
    bindings: Bindings
    impl: Impl


class Methods(Component):
    def __init__(self, evaluator: Evaluator, scopes: Scopes, traits: Traits) -> None:
        super().__init__(evaluator)
        self._scopes = scopes
        self._traits = traits

    @memoised(UNKNOWN)
    def find(self, query: Query) -> Value:
        steps = self._traits.autoderef(query.type) if query.is_method else (query.type,)
        for step in steps:
            if is_unknown(step) or step is MIXED:
                return EXTERNAL if step is EXTERNAL else UNKNOWN
            found = self._at(step, query)
            if found is not None and (step is not steps[0] or not self._wants_wrapper(found)):
                return found
        last = steps[-1]
        if is_local(last) or is_abstract(last):
            is_foreign = any([not is_local(each) for each in self._traits.bounds(last)])
            if not is_foreign:
                return UNKNOWN
            has_parts = any([each.parts for each in self._traits.bounds(last)])
            return EXTERNAL if query.is_method and not has_parts else EXTERNAL_MEMBER
        return EXTERNAL_MEMBER if last.parts else EXTERNAL

    def _wants_wrapper(self, found: Value) -> bool:
        """Whether a method takes `self: Pin<&mut Self>` or the like, so belongs to the target."""
        if type(found) is not BoundMethod or not found.head.declaration.parameters:
            return False
        method: Symbol = found.head
        own = self.evaluator.value(method.unit, method.declaration.parameters[0].type)
        is_wrapper = standard_name(own) in ("Pin", "Box", "Rc", "Arc")
        return is_wrapper and own is not self._traits.type_of(method.owner, {})

    def _at(self, step: Value, query: Query) -> Value | None:
        traits, wanted = self._traits, query.trait
        impls = traits.impls(step)
        if wanted is None:
            inherent = self._candidates([i for i in impls if i.trait is None], step, query)
            if inherent:
                return self._one(inherent, query)
        for bound in traits.bounds(step):
            is_meant = wanted is None or bound.head == wanted.head
            if is_meant and is_trait(bound) and (member := self._declared(bound.head, query)):
                return self.bound(member, traits.trait_bindings(step, bound), query.is_method)
        blankets = traits.blankets(step)
        ours = [each for each in blankets if not each.symbol.unit.standard]
        standard = [each for each in blankets if each.symbol.unit.standard]
        is_guard = standard_name(step) in GUARDS
        for group in (
            [i for i in impls if i.trait is not None],
            ours,
            [] if is_guard else standard,
        ):
            found = [
                c for c in self._candidates(group, step, query) if self._applies(c, step, query)
            ]
            if found:
                return self._one(found, query)
        return None

    def _declared(self, holder: Symbol, query: Query) -> Symbol | None:
        member = self.files.declared(holder, query.key)
        if member and query.is_method and not member.declaration.flags & Flag.TAKES_RECEIVER:
            return None
        return member

    def _candidates(self, impls: list[Impl], step: Value, query: Query) -> list[Candidate]:
        found: list[Candidate] = []
        for impl in impls:
            trait: Value = impl.trait or UNKNOWN
            if member := self._declared(impl.symbol, query):
                found.append(Candidate(member, impl.bindings, impl))
            elif is_trait(trait) and (member := self._declared(trait.head, query)):
                arguments = self._traits.normalize(trait, impl.bindings).parts
                seen = self._traits.bindings(trait.head, (step, *arguments))
                found.append(Candidate(member, seen, impl))
        return found

    def _applies(self, candidate: Candidate, step: Value, query: Query) -> bool:
        impl, wanted = candidate.impl, query.trait
        trait: Value = impl.trait or UNKNOWN
        is_static = not candidate.member.declaration.flags & Flag.TAKES_RECEIVER
        if is_static and names.borrow_in(impl.symbol.declaration):
            return False
        if wanted is not None:
            if not matches(self._traits.normalize(trait, impl.bindings), wanted, {}):
                return False
        elif is_local(trait) and not self._is_in_scope(trait, query):
            return False
        if impl.symbol.unit.standard:
            return self._traits.holds(impl)
        if trait.parts and not is_local(trait):
            # An external generic trait has unseen impls, so the arguments must match this one.
            if not self._takes(candidate, query):
                return False
            if not any(map(mentions_local, (step, *query.arguments, wanted or UNKNOWN))):
                return False
        return self._traits.holds(impl)

    def _is_in_scope(self, trait: Value, query: Query) -> bool:
        if (container := query.container) is not None:
            bases = self.evaluator.each(container.unit, container.declaration.bases)
            if any([each.head == trait.head for each in bases]):
                return True
        if not isinstance(trait, Instance | External) or is_unknown(trait):
            return False
        return self._scopes.sees((query.scope, trait))

    def _takes(self, candidate: Candidate, query: Query) -> bool:
        member = candidate.member
        bindings = {**candidate.bindings, **self._traits.bindings(member)}
        parameters = member.declaration.parameters[int(query.is_method) :]
        for parameter, argument in zip(parameters, query.arguments, strict=False):
            if not matches(self.evaluator.value(member.unit, parameter.type), argument, bindings):
                return False
        return self._traits.holds(candidate.impl._replace(bindings=bindings))

    def _one(self, found: list[Candidate], query: Query) -> Value:
        if len(found) > 1:
            found = [each for each in found if self._takes(each, query)] or found
            ranks = [self._rank(each, query) for each in found]
            found = [each for each, rank in zip(found, ranks, strict=True) if rank == min(ranks)]
        if len({each.member for each in found}) > 1:
            return EXTERNAL_MEMBER if all([c.member.unit.standard for c in found]) else UNKNOWN
        return self.bound(found[0].member, found[0].bindings, query.is_method)

    def _rank(self, candidate: Candidate, query: Query) -> tuple[bool, ...]:
        symbol, trait = candidate.impl.symbol, candidate.impl.trait
        types = [self._traits.type_of(symbol, {}), *(trait.parts if trait else ())]
        is_literal = any([e.head == names.INTEGER for e in (query.type, *query.arguments)])
        unbuilt = set(self._scopes.crates.unbuilt(symbol))
        around = set(self._scopes.crates.unbuilt(query.scope))
        borrow = names.borrow_in(symbol.declaration)
        # With `&self`, a reference to a `T` is already the receiver of the impl for `T`.
        own, given = candidate.member.declaration, query.borrow.removeprefix(names.OWNED)
        wanted = given if names.CONSUMES in own.modifiers else ""
        is_told = bool(query.borrow) and not own.flags & Flag.TAKES_RECEIVER
        return (
            symbol.unit.standard,
            trait is not None and not self._is_in_scope(trait, query),
            not unbuilt <= around,
            not unbuilt,
            names.UNBUILT in symbol.declaration.modifiers,
            borrow != wanted,
            is_told and names.borrow_in(own) != given,
            bool(borrow),
            is_literal and not any([each.head == "i32" for each in types]),
        )

    def bound(self, member: Symbol, bindings: Bindings, is_method: bool) -> Value:
        """A member, with the type arguments of its impl or trait."""
        if member.declaration.kind not in Kind.FUNCTIONS:
            return self.values.make(Alias, member, tuple(bindings.values()))
        return self.values.make(
            BoundMethod if is_method else Function, member, tuple(bindings.values())
        )

    def derived(self, query: Query) -> Value | None:
        """Resolve `<T as Default>::default()` when the impl comes from a derive or the library."""
        trait = query.trait
        if type(trait) is not Instance or is_local(trait) or query.arguments:
            return None
        member = self._declared(trait.head, query)
        seen = self._traits.trait_bindings(query.type, trait)
        return None if member is None else self.bound(member, seen, False)

    def of_trait(self, query: Query, expected: Value) -> Value | None:
        """Resolve `Trait::f(a)`, taking `Self` from the first argument or the expected type."""
        trait = query.type
        member = self.files.declared(trait.head, query.key) if is_trait(trait) else None
        if member is None and type(trait) is not External:
            return None
        takes_self = member is None or member.declaration.flags & Flag.TAKES_RECEIVER
        type_ = (*query.arguments, UNKNOWN)[0] if takes_self else expected
        for step in () if is_unknown(type_) else self._traits.autoderef(type_):
            found = self._at(step, query._replace(type=step, trait=trait))
            if found is not None:
                return found
        return (
            self.bound(member, self._traits.trait_bindings(type_, trait), False)
            if member and is_trait(trait)
            else None
        )
