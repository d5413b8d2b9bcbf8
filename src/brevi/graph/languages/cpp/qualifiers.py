"""Separates a type from its `const` and its reference.

The front end stores qualifiers as aliases, which the shared resolver looks through. `peel` reads
them:

    const Cart&    __lvalue<__const<Cart>>    Typed(Cart, is_const=True, reference=LVALUE)
"""

from __future__ import annotations

from typing import Final, NamedTuple, TypeGuard

from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.cpp import names
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    Constant,
    Deferred,
    External,
    Function,
    Instance,
    Symbol,
    TypeVariable,
    Value,
    conjuncts,
)

_INTEGERS: Final = (
    "bool char signed_char unsigned_char short unsigned_short wchar_t char8_t char16_t char32_t"
    " int unsigned long unsigned_long long_long unsigned_long_long"
)
ARITHMETIC: Final = tuple(f"__{each}" for each in f"{_INTEGERS} float double long_double".split())
"""In the order of the usual conversions."""


class Typed(NamedTuple):
    type: Value
    is_const: bool = False
    reference: str = ""
    """`names.LVALUE`, `names.RVALUE`, or nothing."""


def standard_name(value: Value) -> str:
    if type(value) is Constant:
        value = value.parts[0]
    if type(value) is not Instance or not value.head.unit.standard:
        return ""
    name: str = value.head.declaration.name
    return name


def functions_in(value: Value | None) -> tuple[Function, ...]:
    if value is None:
        return ()
    return tuple([each for each in conjuncts(value) if type(each) is Function])


def is_class(value: Value) -> TypeGuard[Instance]:
    return (
        type(value) is Instance
        and value.head.declaration.kind != Kind.ENUM
        and not standard_name(value).startswith("__")
    )


def is_unknown(value: Value) -> bool:
    """Whether too little is known of a type to tell it from any other."""
    kind = type(value)
    return value is UNKNOWN or kind is Deferred or (kind is External and not value.head)


def is_dependent(value: Value) -> bool:
    return type(value) is TypeVariable or type(value) is Deferred


def lacks_arguments(value: Value) -> TypeGuard[Instance]:
    """Whether a class template is named without its arguments, as in `Box box(item)`."""
    return (
        type(value) is Instance
        and bool(value.head.declaration.type_parameters)
        and all([each is UNKNOWN for each in value.parts])
    )


def _may_be_declared_as(one: Value, other: Value) -> bool:
    """Whether one class is a forward declaration that may refer to the other."""
    if type(one) is not Instance or type(other) is not Instance:
        return False
    ours, theirs = one.head.declaration, other.head.declaration
    return bool(ours.name == theirs.name and (ours.flags | theirs.flags) & c.PROTOTYPE)


class Qualifiers(Component):
    def peel(self, value: Value) -> Typed:
        return (
            self._peel(value) if type(value) is Alias or type(value) is Deferred else Typed(value)
        )

    @memoised(Typed(UNKNOWN))
    def _peel(self, value: Alias | Deferred) -> Typed:
        if isinstance(value, Deferred):
            computed = self.evaluator.rules.compute(value)
            return Typed(value) if computed is value else self.peel(computed)
        symbol: Symbol = value.head
        name = symbol.declaration.name
        if symbol.unit.standard and name in names.QUALIFIERS:
            inner = self.peel(value.parts[0] if value.parts else UNKNOWN)
            if name == names.CONST:
                return inner if inner.reference else Typed(inner.type, True)
            return (
                inner
                if inner.reference == names.LVALUE
                else Typed(inner.type, inner.is_const, name)
            )
        meaning = self.evaluator.value(symbol.unit, symbol.declaration.type)
        if meaning.variables:
            meaning = self.values.substitute(meaning, self.evaluator.generics.bindings(value))
        return self.peel(meaning)

    def plain(self, value: Value) -> Value:
        return self.peel(value).type

    def wrap(self, name: str, value: Value) -> Value:
        return (
            UNKNOWN
            if value is UNKNOWN
            else self.values.make(Alias, self.evaluator.rules.builtin(name), (value,))
        )

    def qualified(self, value: Value, is_const: bool) -> Value:
        return self.wrap(names.CONST, value) if is_const else value

    def pointer_to(self, value: Value) -> Value:
        return self.values.make(Instance, self.evaluator.rules.builtin(names.POINTER), (value,))

    def pointee(self, value: Value) -> Value | None:
        return value.parts[0] if standard_name(value) == names.POINTER and value.parts else None

    def is_text(self, value: Value) -> bool:
        return standard_name(self.plain(self.pointee(value) or UNKNOWN)) == "__char"

    def same(self, one: Value, other: Value) -> bool | None:
        """Whether two types, with their qualifiers, are the same. None if that is not known."""
        ours, theirs = self.peel(one), self.peel(other)
        if ours.reference != theirs.reference or ours.is_const != theirs.is_const:
            return False
        return self.same_type(ours.type, theirs.type)

    def same_type(self, one: Value, other: Value) -> bool | None:
        if is_unknown(one) or is_unknown(other):
            return None
        if one is other:
            return True
        if type(one) is TypeVariable and type(other) is TypeVariable:
            return True if one.head.declaration.name == other.head.declaration.name else None
        if (type(one) is Constant) != (type(other) is Constant):
            return None
        if type(one) is External and type(other) is External:
            if one.head.removeprefix("std::") != other.head.removeprefix("std::"):
                return None
        elif type(one) is not type(other) or one.head != other.head:
            is_open = type(one) is External or type(other) is External
            return None if is_open or _may_be_declared_as(one, other) else False
        verdicts = [self.same(a, b) for a, b in zip(one.parts, other.parts, strict=False)]
        return False if False in verdicts else None if None in verdicts else True
