"""Java's rules of binding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Free, Operation
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.conversions import Conversions, is_primitive, standard_name
from brevi.graph.languages.java.modules import Packages
from brevi.graph.languages.java.names import ARRAY, CONSTRUCTOR, METHOD, TYPE
from brevi.graph.resolve.hierarchy import Ancestor, last_occurrences
from brevi.graph.resolve.memo import remembered
from brevi.graph.resolve.rules import Rules
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Above,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    Variable,
    facets,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.assignability import Fit
    from brevi.graph.resolve.evaluator import Evaluator

_OF_OBJECT: Final = frozenset({"equals()", "hashCode()", "toString()"})
"""An interface may declare these without their counting as its abstract method."""


class JavaRules(Rules):
    constructors = (CONSTRUCTOR,)
    inherits_constructors = False
    overloads_by_type = True
    root = "Object"
    tuple_type = ARRAY

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._packages = Packages(evaluator)
        self._conversions = Conversions(evaluator)

    # Names

    def module(self, unit: Unit, specifier: str) -> Value:
        return self._packages.qualified(unit.folder, specifier)

    def module_member(self, module: Value, name: str) -> Value | None:
        if name.endswith(METHOD):
            return EXTERNAL_MEMBER
        return self._packages.member(module, name.removesuffix(TYPE))

    def names_a_type(self, member: str) -> bool:
        return member.endswith(TYPE) or (
            member[:1].isupper() and not member.isupper() and member.isidentifier()
        )

    def free(self, unit: Unit, name: Free) -> Value:
        """A member of an enclosing class, then an import, the package and `java.lang`."""
        key, members = name.name, self.evaluator.members
        from_unseen_base = None
        symbol = unit.symbol(name.declaration)
        while symbol.index:
            if symbol.declaration.kind in Kind.CLASSES:
                this = self.values.make(Variable, symbol)
                if self._has_member(symbol, key):
                    return members.get(this, key)
                if not key.endswith(TYPE):
                    from_unseen_base = from_unseen_base or members.find(this, key)
            symbol = symbol.owner
        found = self._in_file((unit, key))
        if key.endswith(METHOD):
            return found or from_unseen_base or self._from_unseen_import(unit)
        if key.endswith(TYPE):
            return found or self._undeclared(unit, key.removesuffix(TYPE), is_type=True)
        found = found or self._in_file((unit, key + TYPE))
        return found or self._undeclared(unit, key, is_type=self.names_a_type(key))

    def _has_member(self, symbol: Symbol, name: str) -> bool:
        """A class does not inherit what is private, nor the static methods of an interface."""
        member = self.evaluator.members.inherited((symbol, name, 0))
        for each in facets(member) if member else ():
            if not isinstance(each.head, Symbol) or each.head.owner is symbol:
                return True
            in_interface = each.head.owner.declaration.kind == Kind.INTERFACE
            withheld = Flag.PRIVATE | (Flag.STATIC if in_interface and name.endswith(METHOD) else 0)
            if not each.head.declaration.flags & withheld:
                return True
        return False

    def _undeclared(self, unit: Unit, name: str, *, is_type: bool) -> Value:
        """By convention, an external type or the first part of a package's name."""
        if name.islower():
            return self.values.make(Module, (name, unit.folder))
        return self.values.make(External, name) if is_type else UNKNOWN

    @remembered(None)
    def _in_file(self, key: tuple[Unit, str]) -> Value | None:
        """A name that no enclosing class has, in the order in which imports shadow."""
        unit, name = key
        found = self._by_name(unit, name)
        if found is not None or not name.endswith(TYPE):
            return found or self._on_demand(unit, name)
        simple, find = name.removesuffix(TYPE), self._packages.type
        return (
            find((unit.folder, unit.facts.namespace, simple))
            or self._on_demand(unit, name)
            or find((unit.folder, "java.lang", simple))
        )

    def _by_name(self, unit: Unit, name: str) -> Value | None:
        """What a file declares or imports singly."""
        module = unit.symbol(0)
        own = self.own_member(module, name)
        if own is None or self.files.member(module, name.removesuffix(TYPE)) is None:
            return own
        # A static import is listed in every namespace, and may bring nothing into this one.
        known = [each for each in facets(own) if each is not UNKNOWN]
        if not known or (name.endswith(TYPE) and own is EXTERNAL_MEMBER):
            return None
        return self.values.intersection(known)

    def _on_demand(self, unit: Unit, name: str) -> Value | None:
        """What the wildcards bring: the first type or field of a name, or all its methods."""
        members = self.evaluator.members
        found: list[Value] = []
        for source in self.evaluator.each(unit, tuple(unit.facts.wildcards)):
            if type(source) is Module and name.endswith(TYPE):
                key = (unit.folder, source.head[0], name.removesuffix(TYPE))
                if (type_ := self._packages.type(key)) is not None:
                    return type_
            elif type(source) is Class and members.inherited((source.parts[0].head, name, 0)):
                found.append(members.get(source, name))
        if not found:
            return None
        return self.values.intersection(found) if name.endswith(METHOD) else found[0]

    def _from_unseen_import(self, unit: Unit) -> Value:
        sources = self.evaluator.each(unit, tuple(unit.facts.wildcards))
        return EXTERNAL_MEMBER if any(type(each) is not Module for each in sources) else UNKNOWN

    @remembered(None)
    def builtin(self, name: str) -> Symbol | None:
        unit = self.evaluator.standard("java.lang")
        found = self.own_member(unit.symbol(0), name + TYPE) if unit else None
        return found.parts[0].head if type(found) is Class else None

    # Types

    def has_root(self, symbol: Symbol) -> bool:
        return not is_primitive(self.values.make(Instance, symbol))

    def order(self, lines: list[list[Ancestor]]) -> list[Ancestor]:
        """A class's method wins over an interface's."""
        merged = last_occurrences(lines)
        return sorted(
            merged, key=lambda each: each.instance.head.declaration.kind == Kind.INTERFACE
        )

    def fit(self, value: Value, wanted: Value) -> Fit | None:
        return self._conversions.fit(value, wanted)

    def convert(self, value: Value, wanted: Value) -> Value | None:
        value = self.evaluator.generics.concrete(value)
        converted = (
            self._conversions.boxed(value)
            if is_primitive(value)
            else self._conversions.unboxed(value)
        )
        return None if converted is value else converted

    def suits_better(self, argument: Value, one: Value, other: Value) -> bool:
        return self._conversions.suits_better(argument, one, other)

    def join(self, values: Sequence[Value]) -> Value:
        return self._conversions.boxed(self._conversions.common(values))

    def operate(self, unit: Unit, operation: Operation) -> Value:
        evaluator = self.evaluator
        name, subject = operation.name, operation.operands[0]
        if name == "result":
            signatures = self.function_type(evaluator.expected(unit, subject))
            return evaluator.calls.declared_result(signatures[0]) if signatures else UNKNOWN
        written = evaluator.value(unit, subject)
        if name == "reference":
            is_unseen = written is UNKNOWN or type(written) is External
            return evaluator.value(unit, operation.operands[1]) if is_unseen else written
        if name == "join":
            return self._conversions.common([written])
        value = evaluator.generics.concrete(written)
        if name == "arithmetic":
            right = evaluator.concrete(unit, operation.operands[1])
            return self._conversions.arithmetic(operation.detail, value, right)
        if name == "iterate":
            return self._element(value, unit)
        if name == "collect":
            return self._collected(written, evaluator.value(unit, operation.operands[1]), unit)
        return self._qualified_receiver(name, value)

    def _element(self, container: Value, unit: Unit) -> Value:
        invoke = self.evaluator.calls.invoke
        return invoke(invoke(container, "iterator" + METHOD, unit), "next" + METHOD, unit)

    def _collected(self, result: Value, stream: Value, unit: Unit) -> Value:
        """Put a stream's element where the description of a collector leaves a place for it."""
        name = standard_name(result)
        if name == "Element_":
            return self._element(stream, unit)
        if not name:
            return result
        parts = tuple([self._collected(part, stream, unit) for part in result.parts])
        return self.values.make(Instance, result.head, parts)

    def _qualified_receiver(self, keyword: str, value: Value) -> Value:
        """`Outer.this`, `Outer.super` or `Interface.super`."""
        if type(value) is not Class or type(value.parts[0]) is not Instance:
            return EXTERNAL
        symbol = value.parts[0].head
        this = self.values.make(Variable, symbol)
        if keyword == "this" or symbol.declaration.kind == Kind.INTERFACE:
            return this
        return self.values.make(Above, symbol, (this,))

    # Members and calls

    def is_visible(self, symbol: Symbol, unit: Unit) -> bool:
        flags = symbol.declaration.flags
        if symbol.unit is unit or symbol.unit.standard:
            return True
        if flags & Flag.PACKAGE_PRIVATE:
            return symbol.unit.facts.namespace == unit.facts.namespace
        return not flags & Flag.PRIVATE

    @remembered(())
    def function_type(self, wanted: Value) -> Sequence[Function]:
        """The one abstract method of a functional interface."""
        instance = facets(self.evaluator.generics.concrete(wanted))[0]
        if type(instance) is not Instance or instance.head.declaration.kind != Kind.INTERFACE:
            return ()
        name = self._abstract_method(instance.head)
        found = facets(self.evaluator.members.get(instance, name)) if name else ()
        return [each for each in found if isinstance(each, Function) and _is_abstract(each)]

    @remembered("")
    def _abstract_method(self, symbol: Symbol) -> str:
        names = {
            name: None
            for ancestor in self.evaluator.hierarchy.lineage(symbol).by_symbol
            for name in self.own_member_names(ancestor)
            if name.endswith(METHOD) and name not in _OF_OBJECT
        }
        abstract = [
            name
            for name in names
            for each in facets(self.evaluator.members.inherited((symbol, name, 0)) or UNKNOWN)
            if _is_abstract(each)
        ]
        return abstract[0] if len(abstract) == 1 else ""


def _is_abstract(member: Value) -> bool:
    return isinstance(member, Function) and bool(member.head.declaration.flags & Flag.ABSTRACT)


RULES: Final = JavaRules
