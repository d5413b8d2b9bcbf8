"""Java's rules of binding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Free, Operation
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.conversions import Conversions, is_primitive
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
        key = name.name
        hidden = None
        symbol = unit.symbol(name.declaration)
        while symbol.index:
            if symbol.declaration.kind in Kind.CLASSES:
                if self.evaluator.members.inherited((symbol, key, 0)) is not None:
                    return self.evaluator.members.get(self.values.make(Variable, symbol), key)
                if not key.endswith(TYPE):
                    hidden = hidden or self.evaluator.members.find(
                        self.values.make(Variable, symbol), key
                    )
            symbol = symbol.owner
        found = self._in_file((unit, key))
        if found is None and not key.endswith((METHOD, TYPE)):
            found = self._in_file((unit, key + TYPE))
        if found is not None or key.endswith(METHOD):
            return found or hidden or self._from_unseen_import(unit)
        key = key.removesuffix(TYPE)
        if self.names_a_type(key) or (key[:1].isupper() and name.name != key):
            return self.values.make(External, key)
        return self.values.make(Module, (key, unit.folder)) if key.islower() else UNKNOWN

    @remembered(None)
    def _in_file(self, key: tuple[Unit, str]) -> Value | None:
        unit, name = key
        members = self.evaluator.members
        own = self.own_member(unit.symbol(0), name)
        known = [each for each in facets(own) if each is not UNKNOWN] if own else []
        if known and not (name.endswith(TYPE) and own is EXTERNAL_MEMBER):
            return self.values.intersection(known)
        simple = name.removesuffix(TYPE)
        if simple != name and (
            found := self._packages.type((unit.folder, unit.facts.namespace, simple))
        ):
            return found
        overloads: list[Value] = []
        for source in self.evaluator.each(unit, tuple(unit.facts.wildcards)):
            found = None
            if type(source) is Module and simple != name:
                found = self._packages.type((unit.folder, source.head[0], simple))
            elif type(source) is Class and members.inherited((source.parts[0].head, name, 0)):
                found = members.get(source, name)
            if found is not None and not name.endswith(METHOD):
                return found
            overloads += [found] if found else []
        if overloads:
            return self.values.intersection(overloads)
        return self._packages.type((unit.folder, "java.lang", simple)) if simple != name else None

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
            return UNKNOWN if type(written) is External else written
        if name == "join":
            return self._conversions.common([written])
        value = evaluator.generics.concrete(written)
        if name == "arithmetic":
            right = evaluator.concrete(unit, operation.operands[1])
            return self._conversions.arithmetic(operation.detail, value, right)
        if name == "iterate":
            iterator = evaluator.calls.invoke(value, "iterator" + METHOD, unit)
            return evaluator.calls.invoke(iterator, "next" + METHOD, unit)
        if type(value) is not Class or type(value.parts[0]) is not Instance:
            return EXTERNAL
        symbol = value.parts[0].head
        this = self.values.make(Variable, symbol)
        if name == "this" or symbol.declaration.kind == Kind.INTERFACE:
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
