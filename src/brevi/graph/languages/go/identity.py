"""Decides whether a Go method has the signature that an interface requires.

Go calls this *type identity*. The check errs towards yes: an unknown type or a type parameter
matches anything, and any two unnamed structs or interfaces match.

    Read(p []byte) (int, error)     satisfies     Read(buf []uint8) (n int, err error)
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Kind
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.overloads import parameters_of
from brevi.graph.resolve.values import (
    UNKNOWN,
    External,
    Function,
    Instance,
    Tuple,
    TypeVariable,
    Value,
)

_SYNONYMS: Final[dict[object, object]] = {"byte": "uint8", "rune": "int32"}
_DEPTH_LIMIT: Final = 8
"""Function types nested deeper than this are assumed to be the same."""


class Identity(Component):
    def same_method(self, method: Function, required: Function) -> bool:
        """An unexported name belongs to its package, so no other package can implement it."""
        is_exported = method.head.declaration.name[:1].isupper()
        if not is_exported and (
            method.head.unit.facts.namespace != required.head.unit.facts.namespace
        ):
            return False
        return self._same_signature(method, required, 0)

    def _same_signature(self, one: Function, other: Function, depth: int) -> bool:
        if [each.passing for each in parameters_of(one)] != [
            each.passing for each in parameters_of(other)
        ]:
            return False
        return self._all_same(self._types(one), self._types(other), depth)

    def _types(self, function: Function) -> list[Value]:
        """The types of the parameters, then those of the results."""
        types = self.evaluator.overloads.formal_types(function)
        if not function.head.declaration.type:
            return types
        result = self.evaluator.calls.declared_result(function)
        return [*types, *result.parts] if type(result) is Tuple else [*types, result]

    def _all_same(self, ours: Sequence[Value], theirs: Sequence[Value], depth: int) -> bool:
        return len(ours) == len(theirs) and all(
            [self._same(one, other, depth + 1) for one, other in zip(ours, theirs, strict=True)]
        )

    def _same(self, one: Value, other: Value, depth: int) -> bool:
        """Whether two types may be the same. A type parameter stands for any one type."""
        unalias = self.evaluator.generics.unalias
        one, other = unalias(one), unalias(other)
        if one is other or depth > _DEPTH_LIMIT or _is_open(one) or _is_open(other):
            return True
        if isinstance(one, Function) and isinstance(other, Function):
            return self._same_signature(one, other, depth)
        if _is_literal(one) or _is_literal(other):
            return _is_literal(one) and _is_literal(other)
        if type(one) is not type(other):
            return False
        same_name = _SYNONYMS.get(one.head, one.head) == _SYNONYMS.get(other.head, other.head)
        return same_name and self._all_same(one.parts, other.parts, depth)


def _is_open(value: Value) -> bool:
    return value is UNKNOWN or type(value) is TypeVariable


def _is_literal(value: Value) -> bool:
    """Whether a type is a struct or an interface without a name. Those are not compared."""
    if type(value) is External:
        return value.head == "any"
    return type(value) is Instance and value.head.declaration.kind == Kind.OBJECT
