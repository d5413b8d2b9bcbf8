"""Implements C#'s implicit conversions, as far as overload resolution needs them.

There are three tests, each wider than the last. `same` accepts only identity. `reference` adds
base types and boxing, such as `string` to `object`. `implicit` adds numeric, nullable and
user-defined conversions, such as `int` to `long?`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.csharp.names import (
    ARRAY,
    CONTRAVARIANT,
    CONVERSION,
    COVARIANT,
    MATRIX,
    VALUE_TYPE,
)
from brevi.graph.resolve.assignability import MAYBE, NO, YES, Assignable
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    NULL,
    UNKNOWN,
    Constant,
    External,
    Function,
    Instance,
    Intersection,
    TypeVariable,
    Union,
    Value,
    conjuncts,
    standard_name,
)

_SUFFIXES: Final = frozenset({"Attribute", "EventArgs", "Exception", "Stream"})
"""By .NET's naming rules, a type whose name ends in one of these extends it."""
_REAL: Final = "Single Double Decimal"
WIDER: Final = {
    name: frozenset(wider.split())
    for name, wider in {
        "SByte": f"Int16 Int32 Int64 {_REAL}",
        "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
        "Int16": f"Int32 Int64 {_REAL}",
        "UInt16": f"Int32 UInt32 Int64 UInt64 {_REAL}",
        "Char": f"UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
        "Int32": f"Int64 {_REAL}",
        "UInt32": f"Int64 UInt64 {_REAL}",
        "Int64": _REAL,
        "UInt64": _REAL,
        "Single": "Double",
        "Double": "",
        "Decimal": "",
    }.items()
}


def is_value_type(value: Value) -> bool:
    if type(value) is TypeVariable and VALUE_TYPE in value.head.declaration.modifiers:
        return True
    return type(value) is Instance and value.head.declaration.kind in (Kind.STRUCT, Kind.ENUM)


def present(value: Value) -> Value:
    """Return the type without its `?`."""
    return value.parts[0] if standard_name(value) == "Nullable" and value.parts else value


class Conversions(Component):
    def plain(self, value: Value) -> Value:
        """Return a value's type. A type parameter stays one."""
        value = self.evaluator.generics.unalias(value)
        if type(value) is Constant:
            return value.parts[0]
        if type(value) is TypeVariable and value.head.declaration.kind in Kind.CLASSES:
            return self.evaluator.generics.concrete(value)
        return UNKNOWN if value is EXTERNAL_MEMBER or type(value) is Union else value

    @memoised(MAYBE)
    def implicit(self, key: tuple[Value, Value]) -> Assignable:
        given, wanted = self.evaluator.generics.unalias(key[0]), self.plain(key[1])
        value, target = self.plain(given), present(wanted)
        if value is NULL:
            return NO if is_value_type(wanted) and target is wanted else YES
        if target is not wanted:
            value = present(value)
        name = standard_name(target)
        if name in WIDER.get(standard_name(value), ()):
            return YES
        if type(given) is Constant:
            is_enum = type(target) is Instance and target.head.declaration.kind == Kind.ENUM
            if given.head == "$":
                if name in ("FormattableString", "IFormattable"):
                    return YES
            elif (name in WIDER and name != "Char") or (is_enum and given.head == "0"):
                return YES
        if name == "ValueTuple" and value.head is target.head:
            pairs = zip(value.parts[:-1], target.parts[:-1], strict=False)
            return min([self.implicit(pair) for pair in pairs], default=YES)
        fit = self.reference((value, target))
        if fit is NO:
            return max(self._declared(value, value, target), self._declared(target, value, target))
        return fit

    def _declared(self, holder: Value, value: Value, wanted: Value) -> Assignable:
        """Try the `implicit operator`s that `holder` declares."""
        if type(holder) is not Instance:
            return NO
        best, evaluator = NO, self.evaluator
        for operator in conjuncts(evaluator.members.get(holder, CONVERSION)):
            if isinstance(operator, Function) and operator.head.declaration.parameters:
                source = evaluator.overloads.formal_type(
                    operator, operator.head.declaration.parameters[0]
                )
                widens = standard_name(source) in WIDER.get(standard_name(value), ())
                into = YES if widens else self.reference((value, source))
                result = evaluator.calls.declared_result(operator)
                best = max(best, min(into, self.reference((result, wanted))))
        return best

    @memoised(MAYBE)
    def reference(self, key: tuple[Value, Value]) -> Assignable:
        """An extension method's receiver may take only these conversions."""
        value, wanted = self.plain(key[0]), self.plain(key[1])
        if standard_name(wanted) == "Object":
            return NO if standard_name(value) == "Void" else YES
        if value is UNKNOWN or wanted is UNKNOWN:
            return MAYBE
        if type(wanted) is Intersection:
            return min([self.reference((value, part)) for part in wanted.parts])
        if type(value) is Intersection:
            return max([self.reference((part, wanted)) for part in value.parts])
        if type(value) is TypeVariable:
            if self.same(value, wanted) is YES:
                return YES
            return self.reference((self.evaluator.generics.bound(value), wanted))
        if type(value) is External:
            return self._external(value, wanted)
        if type(value) is not Instance or type(wanted) is TypeVariable:
            return NO
        if value.head is wanted.head:
            return self._arguments(value, wanted)
        hierarchy = self.evaluator.hierarchy
        mro = hierarchy.mro(value.head)
        if wanted.head not in mro.by_symbol and not mro.unseen_bases:
            # The stubs leave out interfaces such as `IParsable`.
            is_vague = type(wanted) is External and (not wanted.head or _is_interface(wanted.head))
            return MAYBE if is_vague and value.head.unit.standard and wanted.parts else NO
        # A type may implement one interface with several arguments, so each parent is tried.
        bindings = self.evaluator.generics.bindings(value)
        parents = [self.values.substitute(each, bindings) for each in hierarchy.parents(value.head)]
        return max([self.reference((each, wanted)) for each in parents], default=NO)

    def _external(self, value: External, wanted: Value) -> Assignable:
        """A library's type cannot extend one of the project's, nor one that is sealed."""
        if type(wanted) is External:
            if not value.head or value.head != wanted.head:
                return MAYBE
            pairs = zip(value.parts, wanted.parts, strict=False)
            return min([self.reference(pair) for pair in pairs], default=YES)
        if type(wanted) is not Instance or not wanted.head.unit.standard:
            return NO
        declaration = wanted.head.declaration
        if declaration.name in _SUFFIXES and value.head.endswith(declaration.name):
            return YES
        is_sealed = declaration.flags & Flag.FINAL or declaration.kind in (Kind.STRUCT, Kind.TYPE)
        return NO if value.head and is_sealed else MAYBE

    def _arguments(self, value: Instance, wanted: Value) -> Assignable:
        worst = YES
        variables = self.evaluator.generics.variables(value.head)
        for variable, ours, theirs in zip(variables, value.parts, wanted.parts, strict=False):
            modifiers = variable.head.declaration.modifiers
            fit = self.same(ours, theirs)
            if fit is not YES and COVARIANT in modifiers and not is_value_type(ours):
                fit = self.reference((ours, theirs))
            elif fit is not YES and CONTRAVARIANT in modifiers and not is_value_type(theirs):
                fit = self.reference((theirs, ours))
            worst = min(worst, fit)
        return worst

    def same(self, one: Value, other: Value) -> Assignable:
        one, other = self.plain(one), self.plain(other)
        if one is UNKNOWN or other is UNKNOWN:
            return MAYBE
        if one is EXTERNAL or other is EXTERNAL:
            is_ours = [type(e) is Instance and not e.head.unit.standard for e in (one, other)]
            return NO if any(is_ours) else MAYBE
        if type(one) is TypeVariable and type(other) is TypeVariable:
            # Each part of a partial type has its own declaration of the type's parameters.
            return YES if one.head.declaration.name == other.head.declaration.name else NO
        if type(one) is not type(other) or one.head != other.head:
            return NO
        count = len(one.parts) - (standard_name(one) == "ValueTuple")
        pairs = zip(one.parts[:count], other.parts, strict=False)
        return min([self.same(a, b) for a, b in pairs], default=YES)

    def common(self, values: Sequence[Value]) -> Value:
        """Return the one of several types to which all the others convert."""
        types = [each for each in dict.fromkeys(map(self.plain, values)) if each is not NULL]
        known = [each for each in types if each is not UNKNOWN]
        if len(known) == 1:
            return known[0]
        for candidate in known:
            if all([self.implicit((each, candidate)) is YES for each in known]):
                return candidate
        return UNKNOWN

    def element(self, collection: Value) -> Value:
        """Return the type that `foreach` takes from a value."""
        evaluator = self.evaluator
        for value in conjuncts(evaluator.generics.concrete(self.plain(collection))):
            if standard_name(value) in (ARRAY, MATRIX, "Span", "ReadOnlySpan") and value.parts:
                return value.parts[0]
            for name in ("IEnumerable`1", "IAsyncEnumerable`1"):
                if type(value) is Instance and (interface := evaluator.rules.builtin(name)):
                    seen = evaluator.hierarchy.view(value, interface)
                    if seen is not None and seen.parts:
                        return seen.parts[0]
        return UNKNOWN


def _is_interface(name: str) -> bool:
    return name.startswith("I") and name[1:2].isupper()
