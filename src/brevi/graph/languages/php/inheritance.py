"""Finds the members that a class has from its traits, its parents and its `@mixin` tags.

The order is the class's own code, its traits, its parents, and last its `@method` tags:

    /** @method save() */ class Cart extends Base { use Saves; }
    $cart->save()       the trait's `save` if it has one, else Base's, else the tag's
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Flag
from brevi.graph.languages.php.names import DOCUMENTED, MIXINS, TRAIT, TRAITS, user_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    NEVER,
    UNKNOWN,
    Alias,
    Class,
    Function,
    Instance,
    Symbol,
    TypeVariable,
    Value,
    options,
)

_USER_LIMIT: Final = 4
"""A member that a trait's users declare in more places than this is left unresolved."""


class Inheritance(Component):
    def own(self, symbol: Symbol, name: str) -> Value | None:
        """A trait's members are copied into the class, where they come before inherited ones."""
        ref = self.files.member(symbol, name)
        member = None if ref is None else self.evaluator.value(symbol.unit, ref)
        member = None if member is NEVER else member  # A framework's member may not apply.
        if member is not None and not _is_documented(member):
            return member
        traits = self.files.member(symbol, TRAITS)
        if traits is not None and not name.startswith("@"):
            used = self.evaluator.value(symbol.unit, traits)
            copied = self.from_traits((symbol, used, name))
            if copied is not None and (member is None or _is_written(copied)):
                return copied
        if member is not None:
            # A `@method` tag may only restate a method that is inherited.
            above = self.evaluator.members.inherited((symbol, name, 1))
            if above is not None and _is_written(above):
                return None
        return member

    @memoised(None)
    def from_traits(self, key: tuple[Symbol, Value, str]) -> Value | None:
        """A member of one of the traits. An abstract one is skipped, so that any other wins."""
        user, traits, name = key
        for trait in options(traits):
            if type(trait) is Instance:
                member = self.own(trait.head, name)
                if member is not None and not _has_flag(member, Flag.ABSTRACT):
                    return self._seen_from(user, trait, member)
        return None

    @memoised(())
    def member_names(self, symbol: Symbol) -> tuple[str, ...]:
        """The keys of a class's methods, properties and constants, with those of its traits."""
        found = [name for name in self.files.member_names(symbol) if name[:1] != "@"]
        traits = self.files.member(symbol, TRAITS)
        for trait in options(self.evaluator.value(symbol.unit, traits)) if traits else ():
            if type(trait) is Instance:
                found += self.member_names(trait.head)
        return tuple(dict.fromkeys(found))

    def through(self, parent: Value, child: Symbol, name: str) -> Value | None:
        """A member of one base, in the child's terms."""
        if type(parent) is not Instance:
            return None
        member = self.evaluator.members.inherited((parent.head, name, 0))
        return None if member is None else self._seen_from(child, parent, member)

    def _seen_from(self, child: Symbol, base: Instance, member: Value) -> Value:
        bindings = dict(self.evaluator.generics.bindings(base))
        bindings[self.values.make(TypeVariable, base.head)] = self.values.make(TypeVariable, child)
        return self.values.substitute(member, bindings)

    def stated_above(self, symbol: Symbol, name: str, position: str) -> Value:
        """The type that a base states for a property, or for a method's parameter or result."""
        evaluator = self.evaluator
        member = evaluator.members.inherited((symbol, name, 1))
        if type(member) is Alias:
            is_hidden = member.head.declaration.flags & Flag.PRIVATE
            return UNKNOWN if is_hidden else evaluator.generics.unalias(member)
        if type(member) is not Function or _has_flag(member, Flag.PRIVATE):
            return UNKNOWN
        if position:
            parameters = member.head.declaration.parameters[int(position) :]
            return evaluator.overloads.formal_type(member, parameters[0]) if parameters else UNKNOWN
        return (
            UNKNOWN if _has_flag(member, Flag.INFERRED) else evaluator.calls.declared_result(member)
        )

    def from_users(self, receiver: Value, name: str) -> Value | None:
        """Inside a trait, `$this` is an instance of one of the classes that use it."""
        if type(receiver) is not TypeVariable or TRAIT not in receiver.head.declaration.modifiers:
            return None
        evaluator, trait = self.evaluator, receiver.head
        found: dict[object, Value] = {}
        for user in self.files.provided(user_key(trait.declaration.name)):
            if trait in evaluator.hierarchy.mro(user).by_symbol:
                member = evaluator.members.find(self.values.make(TypeVariable, user), name)
                if member is not None:
                    found.setdefault(member.head, member)
        return self.values.union(found.values()) if 0 < len(found) <= _USER_LIMIT else None

    def mixed_in(self, receiver: Value, name: str) -> Value | None:
        evaluator = self.evaluator
        instance = evaluator.generics.concrete(
            receiver.parts[0] if type(receiver) is Class else receiver
        )
        if (
            type(instance) is not Instance
            or evaluator.members.inherited((instance.head, MIXINS, 0)) is None
        ):
            return None
        for mixin in options(evaluator.members.get(instance, MIXINS)):
            if (member := evaluator.members.find(mixin, name)) is not None:
                return member
        return None


def _is_written(member: Value) -> bool:
    """Whether a method is in the project's code, and not in a tag or a library."""
    is_described = type(member) is Function and member.head.unit.standard
    return not is_described and not _is_documented(member)


def _is_documented(member: Value) -> bool:
    return type(member) is Function and DOCUMENTED in member.head.declaration.modifiers


def _has_flag(member: Value, flag: int) -> bool:
    return type(member) is Function and bool(member.head.declaration.flags & flag)
