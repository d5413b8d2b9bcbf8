"""Finds what a use of a macro stands for: a value, one of its own arguments, or a type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brevi.graph.expressions import NOTHING, Call, FreeName, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import ARITHMETIC, Typed, functions_in
from brevi.graph.languages.cpp.scopes import Scopes
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    Class,
    Constant,
    Function,
    Instance,
    Symbol,
    Unit,
    Value,
)

_KEYWORDS: Final = (*ARITHMETIC, "__void")


class MacroTypes(Component):
    def __init__(
        self,
        evaluator: Evaluator,
        types: Classes,
        scopes: Scopes,
        includes: Includes,
        typed: Callable[[Unit, Ref], Typed],
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._scopes = scopes
        self._includes = includes
        self._typed = typed

    def constant(self, macro: Symbol) -> Value:
        return self._value(macro.unit, macro.declaration.type)

    def result(self, unit: Unit, call: Call, macro: Symbol) -> Value:
        position = self._forwarded(macro)
        if position is None:
            return self.constant(macro)
        return self._value(unit, (*call.arguments[position:], NOTHING)[0])

    def _value(self, unit: Unit, ref: Ref) -> Value:
        value = self.evaluator.value(unit, ref)
        if functions_in(value) or type(value) is Class:
            return value
        type_, is_const, reference = self._typed(unit, ref)
        if type(type_) is not Instance and type(type_) is not Constant:
            return UNKNOWN
        return self._types.wrap(reference, self._types.qualified(type_, is_const))

    @memoised(None)
    def _forwarded(self, macro: Symbol) -> int | None:
        """The position of the argument that a macro such as `TEXT(x)` expands to."""
        unit = macro.unit
        node = unit.expressions[macro.declaration.type]
        if type(node) is Call:
            inner = self.evaluator.value(unit, node.callee)
            position = None
            if type(inner) is Function and inner.head.declaration.kind == Kind.MACRO:
                position = self._forwarded(inner.head)
            if position is not None and position < len(node.arguments):
                node = unit.expressions[node.arguments[position]]
        return int(node.detail) if type(node) is Operation and node.name == ops.ARGUMENT else None

    def type_named(self, unit: Unit, scope: Ref, name: str) -> Value | None:
        """The type or the namespace that a one-word macro is an alias of."""
        for macro in self._includes.visible(unit, c.macro_key(name)):
            alias = macro.unit.expressions[macro.declaration.value]
            if self._includes.is_inactive(unit, macro):
                continue
            if type(alias) is not FreeName:
                return None
            if f"__{alias.name}" in _KEYWORDS:
                return self.values.class_of(self.evaluator.builtin(f"__{alias.name}"))
            return self._scopes.find(unit, scope, names.TYPE.key(alias.name))
        return None
