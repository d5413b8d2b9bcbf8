"""Represents Rust's types as values, and matches one against another.

An `Instance` of a trait stands for some type that implements it: `dyn T`, `impl T` or a bound. Its
parts are the trait's arguments, without `Self`, and then a `Binding` for each `Item = X`. A *local*
type is one that the project declares.
"""

from __future__ import annotations

from typing import Final, TypeGuard

from brevi.graph.facts import Kind
from brevi.graph.languages.rust import names
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Atom,
    Bindings,
    External,
    Function,
    Instance,
    Intersection,
    Type,
    TypeVariable,
    Value,
    Values,
)

MIXED: Final = Atom("mixed")
"""The type of branches with different types, which must coerce to some trait object."""


class Binding(Type[str]):
    """The value of an associated type."""

    __slots__ = ()


class Projection(Type[str]):
    """An associated type that is not known yet. The parts are the type and the trait."""

    __slots__ = ()


class Qualified(Type[None]):
    """`<T as Trait>`."""

    __slots__ = ()


def is_unknown(value: Value) -> bool:
    return value is UNKNOWN or value is EXTERNAL or value is EXTERNAL_MEMBER


def is_trait(value: Value) -> TypeGuard[Instance]:
    return type(value) is Instance and value.head.declaration.kind == Kind.INTERFACE


def is_abstract(value: Value) -> bool:
    """Whether a type is known only by its bounds."""
    return type(value) in (TypeVariable, Projection, Intersection) or is_trait(value)


def is_local(value: Value) -> TypeGuard[Instance]:
    return type(value) is Instance and not value.head.unit.standard


def mentions_local(value: Value) -> bool:
    return is_local(value) or any([mentions_local(part) for part in value.parts])


def matches(pattern: Value, value: Value, bindings: Bindings) -> bool:
    """Whether a type may match a pattern. Binds the pattern's unknown variables in `bindings`."""
    if type(pattern) is TypeVariable and pattern in bindings:
        if is_unknown(bindings[pattern]):
            bindings[pattern] = value
        return True
    if is_unknown(pattern) or is_unknown(value) or type(pattern) is Projection:
        return True
    if type(pattern) is Intersection:
        return any([matches(each, value, bindings) for each in pattern.parts])
    if type(value) is Intersection:
        return any([matches(pattern, each, bindings) for each in value.parts])
    if type(pattern) is not type(value):
        return False
    if pattern.head != value.head:
        return value.head == names.INTEGER and pattern.head in names.INTEGERS
    if pattern.head is None and len(pattern.parts) != len(value.parts):
        return False
    pairs = zip(pattern.parts, value.parts, strict=False)
    return all([matches(ours, theirs, bindings) for ours, theirs in pairs])


def merged(values: Values, one: Value, other: Value, clash: Value | None = None) -> Value:
    """Fill the unknown parts of one type from another. A conflict gives `clash`, if it is set."""
    if one is other or is_unknown(other):
        return one
    if is_unknown(one) or (type(one) is External and one.head == names.INTEGER):
        return other
    if isinstance(one, Function):
        return one
    if type(one) is not type(other) or one.head != other.head:
        keeps = is_abstract(one) or other.head == names.INTEGER
        return one if clash is None or keeps else other if is_abstract(other) else clash
    parts = [merged(values, a, b, clash) for a, b in zip(one.parts, other.parts, strict=False)]
    longer = max(one.parts, other.parts, key=len)
    return values.make(type(one), one.head, (*parts, *longer[len(parts) :]))
