"""Finds the types of operators, and of the other expressions that are not calls."""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Operation
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.calls import Calls
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import (
    ARITHMETIC,
    Typed,
    is_class,
    is_unknown,
    lacks_arguments,
    standard_name,
)
from brevi.graph.languages.cpp.ranking import Arguments
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    Constant,
    Function,
    Instance,
    Intersection,
    Tuple,
    Unit,
    Value,
)

_INT: Final = ARITHMETIC.index("__int")


class Operators(Component):
    def __init__(self, evaluator: Evaluator, types: Classes, calls: Calls) -> None:
        super().__init__(evaluator)
        self._types = types
        self._calls = calls

    def evaluate_operation(self, unit: Unit, operation: Operation) -> Value:
        name, types = operation.name, self._types
        value = self.evaluator.value(unit, operation.operands[0])
        if name == ops.CAST:
            return value
        if name == ops.COMPLETE:
            written = types.peel(value)
            if not lacks_arguments(written.type):
                return value
            made = types.plain(self.evaluator.value(unit, operation.operands[1]))
            is_instance = made.head is written.type.head
            return types.qualified(made, written.is_const) if is_instance else value
        if name == ops.COPY:
            plain = types.plain(value)
            return plain.parts[0] if type(plain) is Constant else plain
        if name == ops.CONST_COPY:
            return types.qualified(types.plain(value), True)
        if name == ops.ADDRESS:
            target = types.peel(value)
            is_function = type(target.type) is Function or type(target.type) is Intersection
            return (
                value
                if is_function
                else types.pointer_to(types.qualified(target.type, target.is_const))
            )
        if name == ops.DEREFERENCE:
            return self._dereference(value)
        if name == ops.ITERATE:
            return self._element(value)
        if name == ops.UNPACK:
            return self._component(types.peel(value), int(operation.detail))
        operands = [self._calls.typed(unit, each) for each in operation.operands]
        if name == ops.INDEX:
            return self._pointee(operands[0].type) or self._calls.invoke(
                value, "operator[]", *operands[1:]
            )
        if name == ops.LOGIC and not self._is_overloaded(unit, operation.detail, operands):
            return self.evaluator.builtin("__bool")
        if name == ops.CHOICE:
            return self._common(operands[0].type, operands[1].type)
        return self._arithmetic(unit, operation.detail, value, operands)

    def _is_overloaded(self, unit: Unit, operator: str, operands: list[Typed]) -> bool:
        name, left = f"operator{operator}", operands[0].type
        if not any([is_class(each.type) and not standard_name(each.type) for each in operands]):
            return False
        is_member = is_class(left) and self._types.find(left, name) is not None
        functions = tuple(self._calls.adl.find(unit, name, operands))
        return is_member or self._calls.fits(functions, Arguments(tuple(operands)))

    def _pointee(self, type_: Value) -> Value | None:
        is_from_c = type(type_) is Instance and type_.head.unit.facts.language == "c"
        return type_ if is_from_c else self._types.pointee(type_)

    def _dereference(self, value: Value) -> Value:
        return self._pointee(self._types.plain(value)) or self._calls.invoke(value, "operator*")

    def _element(self, value: Value) -> Value:
        if type(value) is Tuple:
            return self._types.plain(value.parts[0]) if value.parts else UNKNOWN
        found = self._pointee(self._types.plain(value))
        return found or self._dereference(self._calls.invoke(value, "begin"))

    def _component(self, whole: Typed, position: int) -> Value:
        type_ = whole.type
        if standard_name(type_) == "tuple" or type_.head == "std::variant":
            parts = list(type_.parts)
        elif type(type_) is not Instance:
            return UNKNOWN
        else:
            members = [self._types.own(type_, each) for each in self.files.member_names(type_.head)]
            parts = [
                each
                for each in members
                if type(each) is Alias
                and each.head.declaration.kind == Kind.FIELD
                and not each.head.declaration.flags & Flag.STATIC
            ]
        return (
            self._types.qualified(parts[position], whole.is_const)
            if position < len(parts)
            else UNKNOWN
        )

    def _common(self, one: Value, other: Value) -> Value:
        ours, theirs = standard_name(one), standard_name(other)
        if ours in ARITHMETIC and theirs in ARITHMETIC:
            return self.evaluator.builtin(max(ours, theirs, key=ARITHMETIC.index))
        if is_unknown(one) or ours == names.NULL_POINTER or type(one) is Constant:
            return other if is_class(other) or theirs == names.POINTER else UNKNOWN
        if is_class(other) and not is_class(one):
            return other
        source, target = self._types.pointee(one), self._types.pointee(other)
        if source is not None and target is not None:
            source, target = self._types.plain(source), self._types.plain(target)
            if type(source) is Instance and target in self._types.ancestors(source):
                return other
        return one

    def _arithmetic(self, unit: Unit, operator: str, left: Value, operands: list[Typed]) -> Value:
        kinds = [each.type for each in operands]
        if any([is_class(each) for each in kinds]):
            name = f"operator{operator}"
            result = self._calls.invoke(left, name, *operands[1:])
            if result is not UNKNOWN:
                return result
            functions = tuple(self._calls.adl.find(unit, name, operands))
            return self._calls.common_result(functions, Arguments(tuple(operands)))
        pointers = [each for each in kinds if standard_name(each) == names.POINTER]
        if pointers:
            return pointers[0] if len(pointers) == 1 else self.evaluator.builtin("__long")
        ranks = [_INT]
        for each in kinds[:1] if operator in ("<<", ">>") else kinds:
            if standard_name(each) in ARITHMETIC:
                ranks.append(ARITHMETIC.index(standard_name(each)))
            elif type(each) is not Instance or names.SCOPED in each.head.declaration.modifiers:
                return UNKNOWN
        return self.evaluator.builtin(ARITHMETIC[max(ranks)])
