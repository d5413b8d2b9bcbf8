"""Computes the cost of converting a C++ argument to a parameter's type. Lower is better.

The costs follow the standard's ranks. A `char` argument is exact for `char`, promoted for `int`
and converted for `double`. A negative cost means that a type is not known well enough to tell.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Kind, Passing
from brevi.graph.languages.cpp import names
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.qualifiers import (
    ARITHMETIC,
    Typed,
    is_class,
    is_unknown,
    standard_name,
)
from brevi.graph.resolve.assignability import NO
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    Constant,
    External,
    Function,
    Instance,
    Intersection,
    Tuple,
    TypeVariable,
    Value,
    conjuncts,
)

UNSURE: Final = -1
DOUBTFUL: Final = -2
"""The argument converts by a user-defined conversion, if at all."""
EXACT: Final = 0
_QUALIFIED: Final = 1
_PROMOTED: Final = 2
_CONVERTED: Final = 3
"""Each step from a class to its base adds one to this."""
_TO_VOID: Final = 20
_TO_BOOL: Final = 21
BY_USER: Final = 30
ELLIPSIS: Final = 40
IMPOSSIBLE: Final = 50

_INT: Final = ARITHMETIC.index("__int")


def _is_open(value: Value) -> bool:
    """Return whether a type may be anything. C's facts do not tell a pointer from its target."""
    if type(value) is Instance:
        return bool(
            value.head.unit.facts.language == "c" and value.head.declaration.kind != Kind.STRUCT
        )
    return is_unknown(value) or type(value) is TypeVariable


def _is_library_class(value: Value) -> bool:
    """Return whether a `std::` name that the stubs omit is a class rather than an alias."""
    return (
        type(value) is External
        and value.head.startswith("std::")
        and not value.head.endswith(("_t", "type", "size", "pos", "off"))
    )


class Conversions(Component):
    def __init__(self, evaluator: Evaluator, types: Classes) -> None:
        super().__init__(evaluator)
        self._types = types

    def cost(self, argument: Typed, wanted: Typed) -> int:
        cost = self._cost((argument.type, wanted.type, True))
        if cost in (UNSURE, DOUBTFUL, IMPOSSIBLE) or not wanted.reference:
            return cost
        is_base = is_class(argument.type if type(wanted.type) is External else wanted.type)
        binds_directly = cost == EXACT or (is_base and cost < BY_USER)
        if wanted.reference == names.RVALUE:
            return IMPOSSIBLE if binds_directly and argument.reference == names.LVALUE else cost
        needs_copy = not binds_directly or argument.is_const or argument.reference == names.RVALUE
        return IMPOSSIBLE if needs_copy and not wanted.is_const else cost

    @memoised(UNSURE)
    def _cost(self, key: tuple[Value, Value, bool]) -> int:
        given, wanted, by_user = key
        if _is_open(given) or _is_open(wanted):
            return UNSURE
        cost = self._standard(given, wanted)
        if cost not in (DOUBTFUL, IMPOSSIBLE):
            return cost
        if not by_user:
            return IMPOSSIBLE
        costs = [cost]
        if is_class(wanted):
            costs += self._by_constructor(given, wanted)
        if is_class(given):
            for function in conjuncts(self._types.find(given, names.CONVERSION) or given):
                if (
                    type(function) is Function
                    and names.EXPLICIT not in function.head.declaration.modifiers
                ):
                    result = self._types.plain(self.evaluator.calls.declared_result(function))
                    costs.append(self._cost((result, wanted, False)))
        if any([UNSURE < each < IMPOSSIBLE for each in costs]):
            return BY_USER
        return DOUBTFUL if any([each < EXACT for each in costs]) else IMPOSSIBLE

    def _by_constructor(self, given: Value, wanted: Value) -> list[int]:
        if standard_name(wanted) == "function":
            is_callable = (
                type(conjuncts(given)[0]) is Function or self._types.pointee(given) is not None
            )
            is_functor = is_class(given) and self._types.find(given, "operator()") is not None
            return [EXACT] if is_functor or (is_callable and not self._types.is_text(given)) else []
        costs: list[int] = []
        for function in conjuncts(self._types.constructors(wanted) or wanted):
            if type(function) is not Function:
                continue
            declaration = function.head.declaration
            formals = declaration.parameters
            takes_one = all([each.optional or each.passing == Passing.REST for each in formals[1:]])
            if formals and takes_one and names.EXPLICIT not in declaration.modifiers:
                type_ = self._types.plain(
                    self.evaluator.overloads.formal_type(function, formals[0])
                )
                own = self.evaluator.rules.type_parameters(function.head)
                if not any([each in own for each in type_.variables]):
                    costs.append(self._cost((given, type_, False)))
                elif names.CONSTRAINED in declaration.modifiers or is_unknown(type_):
                    costs.append(UNSURE)
                elif type_ in own or self._types.deduce_type(type_, given, own, {}) is not NO:
                    costs.append(self._by_template(given, wanted))
        return costs

    def _by_template(self, given: Value, wanted: Value) -> int:
        """One smart pointer converts to another as the plain pointers do."""
        if standard_name(wanted).endswith("_ptr") and given.parts and wanted.parts:
            return self._pointers(given.parts[0], wanted.parts[0])
        return EXACT

    def _standard(self, given: Value, wanted: Value) -> int:
        ours, theirs = standard_name(given), standard_name(wanted)
        if type(given) is External or type(wanted) is External:
            return (
                EXACT
                if self._types.same_type(given, wanted)
                else self._with_external(given, wanted)
            )
        if type(given) is Tuple:
            return self._listed(given, wanted)
        if theirs in ARITHMETIC:
            return self._to_number(given, theirs)
        if (target := self._types.pointee(wanted)) is not None:
            if ours == names.NULL_POINTER or (type(given) is Constant and given.head == "0"):
                return _CONVERTED
            if isinstance(given, Function) or type(given) is Intersection:
                is_function = standard_name(self._types.plain(target)) == "__function"
                is_open = _is_open(self._types.plain(target))
                if is_function and given.head and given.head.declaration.kind == Kind.LAMBDA:
                    return BY_USER
                return EXACT if is_function else UNSURE if is_open else IMPOSSIBLE
            if type(given) is Instance and given.head.unit.facts.language == "c":
                return UNSURE
            source = self._types.pointee(given)
            return IMPOSSIBLE if source is None else self._pointers(source, target)
        if theirs == "__function":
            return UNSURE
        return self._to_base(given, wanted) if type(given) is Instance else IMPOSSIBLE

    def _with_external(self, given: Value, wanted: Value) -> int:
        """A library's name may be an alias of any of its types, but of none of the project's."""
        if type(given) is Instance and not given.head.unit.standard and is_class(given):
            for ancestor, distance in self._types.ancestors(given).items():
                if ancestor is wanted:
                    return _CONVERTED + distance
        if type(wanted) is Instance and not wanted.head.unit.standard:
            return IMPOSSIBLE
        if _is_library_class(wanted):
            is_related = type(given) is External or standard_name(given).endswith("stream")
            return UNSURE if is_related else DOUBTFUL
        if _is_library_class(given):
            return UNSURE if type(wanted) is External or is_class(wanted) else DOUBTFUL
        return IMPOSSIBLE if wanted.head == "va_list" and type(given) is not External else UNSURE

    def _listed(self, items: Value, wanted: Value) -> int:
        if standard_name(wanted) == "initializer_list":
            return EXACT
        if is_class(wanted):
            return BY_USER if standard_name(wanted) in ("vector", "map", "set") else UNSURE
        if len(items.parts) == 1:
            return self._cost((self._types.plain(items.parts[0]), wanted, False))
        return IMPOSSIBLE if items.parts and self._types.pointee(wanted) is None else UNSURE

    def _to_number(self, given: Value, wanted: str) -> int:
        ours = standard_name(given)
        if ours == wanted:
            return EXACT
        if ours in ARITHMETIC:
            is_small = ARITHMETIC.index(ours) < _INT and wanted == "__int"
            return (
                _PROMOTED if is_small or (ours, wanted) == ("__float", "__double") else _CONVERTED
            )
        if type(given) is Instance and given.head.declaration.kind == Kind.ENUM:
            if names.SCOPED in given.head.declaration.modifiers:
                return IMPOSSIBLE
            return _PROMOTED if wanted == "__int" else _CONVERTED
        return _TO_BOOL if wanted == "__bool" and ours == names.POINTER else IMPOSSIBLE

    def _pointers(self, source: Value, target: Value) -> int:
        given, wanted = self._types.peel(source), self._types.peel(target)
        if given.is_const and not wanted.is_const and not _is_open(wanted.type):
            return IMPOSSIBLE
        if _is_open(given.type) or _is_open(wanted.type):
            return UNSURE
        if standard_name(wanted.type) == "__void" != standard_name(given.type):
            return _TO_VOID
        if type(given.type) is External or type(wanted.type) is External:
            cost = self._standard(given.type, wanted.type)
            cost = IMPOSSIBLE if cost == DOUBTFUL else cost
        else:
            cost = self._to_base(given.type, wanted.type)
        return _QUALIFIED if cost == EXACT and given.is_const != wanted.is_const else cost

    def _to_base(self, given: Value, wanted: Value) -> int:
        if type(given) is not Instance:
            return IMPOSSIBLE
        cost = IMPOSSIBLE
        for ancestor, distance in self._types.ancestors(given).items():
            if is_unknown(ancestor) or type(ancestor) is TypeVariable:
                cost = UNSURE if is_class(wanted) else cost
            elif ancestor.head is wanted.head:
                same = self._types.same_type(ancestor, wanted)
                if same or (same is None and self._is_alike(ancestor, wanted)):
                    return min(_CONVERTED + distance, _TO_VOID - 1) if distance else EXACT
                cost = UNSURE if same is None else cost
        return cost

    def _is_alike(self, one: Value, other: Value) -> bool:
        """Arguments that are not types, such as an array's size, are not worked out."""
        return not one.variables and not other.variables
