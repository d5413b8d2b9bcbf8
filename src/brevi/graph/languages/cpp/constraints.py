"""Evaluates a template's constraints for its arguments: True, False, or None if unknown."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Builtin, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.conversions import EXACT, IMPOSSIBLE, Conversions
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import ARITHMETIC, Typed, is_class, standard_name
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    Alias,
    Bindings,
    Class,
    External,
    Instance,
    Symbol,
    Unit,
    Value,
)

_DEPTH_LIMIT: Final = 24
_REALS: Final = frozenset(ARITHMETIC[-3:])
_INTEGERS: Final = frozenset(ARITHMETIC) - _REALS
_UNSIGNED: Final = frozenset(
    {each for each in _INTEGERS if "unsigned" in each}
    | {"__bool", "__char8_t", "__char16_t", "__char32_t"}
)
_CATEGORIES: Final = {
    "integral": _INTEGERS,
    "floating_point": _REALS,
    "arithmetic": _INTEGERS | _REALS,
    "unsigned": _UNSIGNED,
    "unsigned_integral": _UNSIGNED,
    "signed": (_INTEGERS | _REALS) - _UNSIGNED,
    "signed_integral": _INTEGERS - _UNSIGNED,
    "void": frozenset({"__void"}),
    "pointer": frozenset({names.POINTER}),
    "enum": frozenset({"enum"}),
    "class": frozenset({"class"}),
}
"""The library's traits and concepts of one type, without `is_` and `_v`."""
_CONSTANTS: Final = {"std::true_type": True, "std::false_type": False}
_NEED_ARRAY_TYPES: Final = ("pointer", "same", "same_as")
"""These traits tell a string literal's array from a pointer, which types here do not."""


class Constraints(Component):
    def __init__(self, evaluator: Evaluator, types: Classes, conversions: Conversions) -> None:
        super().__init__(evaluator)
        self._types = types
        self._conversions = conversions

    def hold(self, template: Symbol, bindings: Bindings, depth: int = 0) -> bool | None:
        ref = self.files.member(template, names.REQUIRES)
        return self._holds(template.unit, ref or 0, bindings, depth)

    def _holds(self, unit: Unit, ref: Ref, bindings: Bindings, depth: int) -> bool | None:
        node = unit.expressions[ref]
        if type(node) is not Operation or depth > _DEPTH_LIMIT:
            return None
        if node.name in (ops.TRAIT, ops.VALUE):
            if type(unit.expressions[node.operands[0]]) is Builtin:
                return True
            name, *arguments = [
                self.values.substitute(each, bindings)
                for each in self.evaluator.each(unit, node.operands)
            ]
            if node.name == ops.VALUE:
                return self._value(self._types.plain(name))
            return self._trait(name, arguments, depth)
        verdicts = [self._holds(unit, each, bindings, depth + 1) for each in node.operands]
        if node.name == ops.NOT:
            return None if verdicts[0] is None else not verdicts[0]
        decisive = node.name == ops.ANY
        return decisive if decisive in verdicts else None if None in verdicts else not decisive

    def _value(self, trait: Value) -> bool | None:
        """Evaluate `Trait<T>::value`. A project's trait is followed to its standard base class."""
        if type(trait) is Instance and self._types.find(trait, "value") is None:
            *ours, trait = self._types.ancestors(trait)
            if not all([type(each) is Instance for each in ours]):
                return None
        if type(trait) is External and trait.head in _CONSTANTS:
            return _CONSTANTS[trait.head]
        return self._of_library(trait, list(trait.parts))

    def _trait(self, name: Value, arguments: list[Value], depth: int) -> bool | None:
        if type(name) is Class:
            return True  # the type of a constant parameter, which is no concept
        if type(name) is not Alias:
            return self._of_library(name, arguments)
        variables = self.evaluator.generics.declared_parameters(name.head)
        return self.hold(name.head, dict(zip(variables, arguments, strict=False)), depth + 1)

    def _of_library(self, trait: Value, arguments: list[Value]) -> bool | None:
        if type(trait) is not External:
            return None
        name = trait.head.removeprefix("std::").removeprefix("is_").removesuffix("_v")
        types = [self._types.plain(each) for each in arguments]
        kinds = [self._category(each) for each in types]
        if not all(kinds) or (name in _NEED_ARRAY_TYPES and any(map(self._types.is_text, types))):
            return None
        if len(types) == 1 and name in _CATEGORIES:
            return kinds[0] in _CATEGORIES[name]
        if len(types) == 2 and name in ("same", "same_as"):
            return self._types.same_type(*types)
        if len(types) == 2 and name in ("convertible", "convertible_to"):
            return self._converts(*types)
        if len(types) == 2 and name in ("constructible", "constructible_from"):
            # An explicit constructor or conversion may do what no implicit one does.
            return self._converts(*types[::-1]) or (None if "class" in kinds else False)
        if len(types) == 2 and name in ("base_of", "derived_from"):
            base, derived = types if name == "base_of" else types[::-1]
            return kinds == ["class", "class"] and self._derives(derived, base)
        return None

    def _category(self, type_: Value) -> str:
        if type(type_) is not Instance or type_.head.unit.facts.language == "c":
            return ""
        if type_.head.declaration.kind == Kind.ENUM:
            return "enum"
        return "class" if is_class(type_) else standard_name(type_)

    def _converts(self, given: Value, wanted: Value) -> bool | None:
        cost = self._conversions.cost(Typed(given), Typed(wanted))
        if cost == IMPOSSIBLE and standard_name(wanted) and is_class(wanted):
            return None  # the stubs leave out most constructors
        return None if cost < EXACT else cost < IMPOSSIBLE

    def _derives(self, derived: Value, base: Value) -> bool | None:
        if standard_name(base):
            return None  # the stubs leave out most of the library's inheritance
        verdicts = [self._types.same_type(each, base) for each in self._types.ancestors(derived)]
        return True if True in verdicts else None if None in verdicts else False
