"""Finds the declaration that a name denotes, where the name's value would mislead.

    const sums = { net: cart.total }     `sums.net` holds `Cart.total`, but is no use of it
    tills: Record<string, Till>          `tills.front` is no use of `Till`
    Partial<Cart>                        its `total` is a use of `Cart.total`

The result is a value, as `resolve/denotation.py` expects. EXTERNAL stands for "no symbol".
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.expressions import (
    Annotated,
    FreeName,
    Import,
    IntersectionOf,
    Member,
    Operation,
    Ref,
    UnionOf,
)
from brevi.graph.facts import Kind
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.computed import ComputedTypes
from brevi.graph.languages.typescript.literals import EXPECTED
from brevi.graph.languages.typescript.names import (
    ADDED,
    EXPORTS,
    GETTER,
    GLOBAL,
    LITERAL,
    SETTER,
    TYPE,
)
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    Constant,
    Deferred,
    External,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    Union,
    Unit,
    Value,
    class_symbol,
    is_installed,
    options,
)

_ASSET: Final = re.compile(
    r"\.(?:json|css|s[ac]ss|less|styl|svg|png|jpe?g|gif|webp|avif|ico|woff2?|mp[34]|wasm|txt)(?:\?|$)"
)
"""The specifiers of files that can be imported, but declare no symbol."""


class Denotation(Component):
    def __init__(self, evaluator: Evaluator, computed: ComputedTypes) -> None:
        super().__init__(evaluator)
        self._computed = computed

    def of(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == ops.EITHER:
            found = [self.of(unit, each) for each in node.operands]
            return self.values.union([each for each in found if each is not UNKNOWN] or found)
        if type(node) is Operation and node.name == ops.SETTER:
            return self._setters(self.of(unit, node.operands[0]))
        if type(node) is Member:
            holder = unit.expressions[node.receiver]
            is_key = type(holder) is Annotated and holder.evidence == EXPECTED
            receiver = self.evaluator.value(unit, node.receiver)
            return self._member((receiver, node.name, is_key)) or UNKNOWN
        value, name = self.evaluator.value(unit, ref), origin(self.evaluator, unit, ref)
        if type(name) is FreeName and (type(value) is External or is_installed(value)):
            return self._global(name.name)
        if type(name) is UnionOf and name.options and unit.declared(name.options[0]):
            return self.of(unit, name.options[0])  # a function whose variable is assigned later
        if type(name) is not Import:
            return self._named(value)
        return (
            EXTERNAL if value is UNKNOWN and _ASSET.search(name.module) else self._exported(value)
        )

    def _global(self, name: str) -> Value:
        """A name that evaluates as the platform's, though the project may declare it too."""
        for path in self.files.providers(GLOBAL.key(name)):
            module = self.files.unit(path).symbol(0)
            return self.evaluator.rules.own_member(module, GLOBAL.key(name)) or UNKNOWN
        return EXTERNAL

    def _named(self, value: Value) -> Value:
        """The type of an enum is a union of its members, which has the enum as its base."""
        symbol = class_symbol(value)
        if symbol is None or symbol.declaration.kind != Kind.ALIAS or not symbol.declaration.bases:
            return value
        return self.evaluator.value(symbol.unit, symbol.declaration.bases[0])

    def _exported(self, value: Value) -> Value:
        """A module can export a value that has no name, as in `module.exports = { limit: 3 }`."""
        if type(value) is Alias and value.head.declaration.kind == Kind.ALIAS:
            return EXTERNAL
        is_plain = type(value) is Instance and value.head.declaration.kind != Kind.NAMESPACE
        return EXTERNAL if is_plain or type(value) in (Constant, Tuple) else self._named(value)

    def _with_getter(self, member: Value) -> Value:
        """Reading a property that `defineProperty` made is also a use of its getter."""
        if type(member) is not Alias or member.head.declaration.kind != Kind.PROPERTY:
            return member
        getter = self.evaluator.rules.own_member(member.head, GETTER)
        return self.values.union([member, getter]) if getter else member

    def _setters(self, member: Value) -> Value:
        getters = [each.head for each in options(member) if type(each) is Alias]
        own_member = self.evaluator.rules.own_member
        return self.values.union([own_member(each, SETTER) or EXTERNAL for each in getters])

    @memoised(UNKNOWN)
    def _member(self, key: tuple[Value, str, bool]) -> Value | None:
        """None if there is no such member. The flag says whether the name is a literal's key."""
        receiver, name, is_key = key
        if name == "constructor":
            return EXTERNAL
        evaluator = self.evaluator
        value = evaluator.hierarchy.as_instance(evaluator.generics.concrete(receiver))
        if type(value) is Union or type(value) is Intersection:
            found = [self._member((part, name, is_key)) for part in _needed(value)]
            present = [each for each in found if each is not None]
            return self.values.union(present) if present else None
        member = evaluator.members.find(value, name)
        if member is None:
            return None
        if type(value) is Deferred:
            source = self._computed.copied(value)
            if source is not None:
                return self._member((source, name, is_key))
            return UNKNOWN if self._computed.has_keys_of_a_type(value) else EXTERNAL
        if type(value) is not Instance or value.head.declaration.kind == Kind.NAMESPACE:
            return self._added(name) if type(member) is External else self._exported(member)
        mro = evaluator.hierarchy.mro(value.head)
        for owner in mro.by_symbol:
            if (ref := self.files.member(owner, name)) is not None:
                if is_key and LITERAL in owner.declaration.modifiers:
                    return UNKNOWN  # The expected type was inferred, perhaps from this literal.
                if _declares(owner, ref, name):
                    return self._with_getter(self._exported(member))
                return UNKNOWN if self._follows_a_type(owner, name) else EXTERNAL
        twins = [each for owner in mro.by_symbol for each in evaluator.rules.twins(owner)]
        if any([self.files.member(each, name) for each in twins]):
            return self._exported(member)
        for base in mro.unseen_bases:
            seen = self.values.substitute(base, evaluator.generics.bindings(value))
            if (inherited := self._member((seen, name, is_key))) is not None:
                return inherited
        return self._added(name)  # from an index signature, or left out of a stub

    def _follows_a_type(self, literal: Symbol, name: str) -> bool:
        """Whether a literal's key is also a member of its expected type, or of what it spreads."""
        declaration = literal.declaration
        related = self.evaluator.each(literal.unit, (declaration.type, *declaration.bases))
        found = self.values.union([self._member((each, name, True)) or UNKNOWN for each in related])
        return any([type(each) is Alias for each in options(found)])

    def _added(self, name: str) -> Value:
        """A member that its receiver does not declare. The project may have added it elsewhere."""
        return UNKNOWN if self.files.providers(ADDED.key(name)) else EXTERNAL


def _needed(value: Value) -> list[Value]:
    """The parts of a union or an intersection that matter: `(A | B) & A` is just `A`."""
    parts = set(value.parts)
    return [
        each
        for each in value.parts
        if each is not NULL and (type(each) is not Union or parts.isdisjoint(each.parts))
    ]


def _declares(owner: Symbol, ref: Ref, name: str) -> bool:
    """Whether an entry in a table of members stands for a declaration, and not for its value."""
    if owner.declaration.kind != Kind.OBJECT or EXPORTS in owner.declaration.modifiers:
        return True
    node = owner.unit.expressions[ref]
    declared = owner.unit.declared(node.parts[0] if type(node) is IntersectionOf else ref)
    return declared is not None and declared.declaration.name == TYPE.name(name)
