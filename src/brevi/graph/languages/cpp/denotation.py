"""Finds the declaration behind a C++ name that no macro replaces.

Evaluation may give a prototype, a field under `const` or a type that waits for a template's
arguments. A use must end at the definition, the field or the member of the primary template.
"""

from __future__ import annotations

from brevi.graph.expressions import FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.c import names as c
from brevi.graph.languages.c.includes import Includes
from brevi.graph.languages.c.library import has_function
from brevi.graph.languages.cpp import names, ops
from brevi.graph.languages.cpp.calls import Calls
from brevi.graph.languages.cpp.definitions import Definitions
from brevi.graph.languages.cpp.members import Classes
from brevi.graph.languages.cpp.overloads import Overloads
from brevi.graph.languages.cpp.qualifiers import functions_in, is_class, is_unknown, standard_name
from brevi.graph.languages.cpp.scopes import Scopes
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    Deferred,
    External,
    Module,
    Symbol,
    Unit,
    Value,
)


class Denotations(Component):
    def __init__(
        self,
        evaluator: Evaluator,
        types: Classes,
        scopes: Scopes,
        overloads: Overloads,
        definitions: Definitions,
        calls: Calls,
        includes: Includes,
    ) -> None:
        super().__init__(evaluator)
        self._types = types
        self._scopes = scopes
        self._overloads = overloads
        self._definitions = definitions
        self._calls = calls
        self._includes = includes

    def of(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation and node.name == ops.OPERATOR:
            return self._operator(unit, node)
        is_import = type(node) is Operation and node.name == ops.OVERLOADS
        value = self._found(
            unit, node.operands[0] if type(node) is Operation and is_import else ref
        )
        if functions := self._overloads.distinct(functions_in(value)):
            if all([each.head.unit.standard for each in functions]):
                return EXTERNAL
            if is_import or len(functions) == 1:
                return self.values.union([self._calls.defined(unit, each) for each in functions])
            return UNKNOWN
        while type(value) is Alias and value.head.unit.standard and value.parts:
            value = value.parts[0]  # a qualifier
        if type(value) is Alias and value.head.declaration.kind != Kind.ALIAS:
            return self.evaluator.declared(self._definitions.of_variable(unit, value.head))
        return UNKNOWN if type(value) is Class and type(value.parts[0]) is Deferred else value

    def redeclared(self, prototype: Symbol) -> Value:
        unit, definitions = prototype.unit, self._definitions
        is_function = prototype.declaration.kind in Kind.FUNCTIONS
        found = (definitions.of_function if is_function else definitions.of_variable)(
            unit, prototype
        )
        if found is None:
            return UNKNOWN
        return EXTERNAL if found is prototype else self.evaluator.declared(found)

    def _found(self, unit: Unit, ref: Ref) -> Value:
        """A template's argument is parsed as a type, so a name that is no type may be a value."""
        node = unit.expressions[ref]
        if type(node) is FreeName:
            plain = names.TYPE.name(node.name)
            found = self._scopes.find(unit, node.context, node.name)
            found = found or self._scopes.find(unit, node.context, plain)
            if found is EXTERNAL:  # A header that was read as C may declare a C++ variable.
                for each in self._includes.visible(unit, c.name_key(plain)):
                    return self.redeclared(each)
            return found or (EXTERNAL if has_function(plain) else UNKNOWN)
        if type(node) is not Member or not names.TYPE.has(node.name):
            return self.evaluator.value(unit, ref)
        owner = self._types.named(self.evaluator.value(unit, node.receiver))
        member = self._member(unit, owner, node.name)
        is_type = member is not UNKNOWN and type(member) is not External
        return member if is_type else self._member(unit, owner, names.TYPE.name(node.name))

    def _member(self, unit: Unit, owner: Value, key: str) -> Value:
        if type(owner) is Module:
            return self._scopes.member(unit, owner.head[0], key)
        return self._types.member(owner, key)

    def _operator(self, unit: Unit, operation: Operation) -> Value:
        name = f"operator{operation.detail}"
        left = self._calls.typed(unit, operation.operands[0])
        if is_unknown(left.type):
            return UNKNOWN
        operands = [left, *[self._calls.typed(unit, each) for each in operation.operands[1:]]]
        is_own = any([is_class(each.type) and not standard_name(each.type) for each in operands])
        return self._calls.operator(unit, name, operands) if is_own else UNKNOWN
