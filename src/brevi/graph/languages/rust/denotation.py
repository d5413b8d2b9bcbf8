"""Finds the declaration behind a Rust name, where evaluation gives only a type.

That is so for a field, an associated type and the method that an operator or a loop runs.
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.expressions import ClassOf, FreeName, Member, Operation, Ref
from brevi.graph.facts import Kind
from brevi.graph.languages.rust import names, ops
from brevi.graph.languages.rust.operations import Operations
from brevi.graph.languages.rust.scopes import Scopes
from brevi.graph.languages.rust.terms import Qualified, is_local, is_trait, is_unknown
from brevi.graph.languages.rust.traits import Traits
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Module,
    Symbol,
    Unit,
    Value,
    options,
    standard_name,
)

_STANDARD_MACROS: Final = re.compile(
    r"(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format(?:_args)?|cfg|column"
    r"|concat|dbg|env|file|line|matches|panic|stringify|todo|unimplemented|unreachable|vec)!"
)


class Denotations(Component):
    def __init__(
        self, evaluator: Evaluator, scopes: Scopes, traits: Traits, operations: Operations
    ) -> None:
        super().__init__(evaluator)
        self._scopes = scopes
        self._traits = traits
        self._operations = operations

    def of(self, unit: Unit, ref: Ref) -> Value:
        node = unit.expressions[ref]
        if type(node) is Operation:
            if node.name == ops.FIELD_OF:
                shape = self.evaluator.value(unit, node.operands[0])
                if (holder := self._operations.shape(shape)[0]) is not None:
                    return self._member(holder, node.detail) or UNKNOWN
                return EXTERNAL if type(shape) is External else UNKNOWN
            if node.name in (ops.OPERATOR, ops.INDEX, ops.ITERATE):
                return self._implicit(unit, node)
        elif type(node) is Member and (found := self._of_member(unit, node)):
            return found
        value = self.evaluator.value(unit, ref)
        if value is UNKNOWN and type(node) is FreeName and _STANDARD_MACROS.fullmatch(node.name):
            return EXTERNAL
        return self.values.union([self._inline_module(each) for each in options(value)])

    def _inline_module(self, value: Value) -> Value:
        """`mod name { ... }` is a symbol. A file's module has no name to rename."""
        if type(value) is not Module:
            return value
        scope = self._scopes.crates.scope(value)
        return self.evaluator.declared(scope) if scope.declaration.kind == Kind.NAMESPACE else value

    def _member(self, holder: Symbol, key: str) -> Value | None:
        member = self.files.declared(holder, key)
        return self.evaluator.declared(member) if member else None

    def _of_member(self, unit: Unit, member: Member) -> Value | None:
        context, key = unit.expressions[member.context], member.name
        assert type(context) is Operation
        receiver = self._scopes.holder(unit, member.receiver, key)
        if context.name == ops.FIELD:
            return self._field(receiver, key)
        if type(receiver) is External and key[:1].isupper() and not key.isupper():
            return EXTERNAL  # A library's variant or type. A constant may be from our own trait.
        if type(receiver) is not Class or context.name == ops.METHOD:
            return None
        type_ = receiver.parts[0]
        if type(type_) is Alias:
            type_ = self._traits.apply(receiver, ())
        if names.VALUE.has(key):
            return self._member(type_.head, key) if is_trait(type_) else None
        variant = self._scopes.member(self.values.class_of(type_), key)
        impl = unit.declared(context.operands[1])
        if impl is not None and self.files.declared(impl, key):
            is_self = unit.expressions[member.receiver] == ClassOf(impl.declaration.type)
            if is_self and impl.declaration.bases:
                type_ = self.evaluator.value(unit, impl.declaration.bases[0])
        return variant or self._associated_type(type_, key)

    def _field(self, receiver: Value, name: str) -> Value:
        steps = self._traits.autoderef(receiver)
        for step in steps:
            if is_local(step) and (field := self._member(step.head, name)):
                return field if step.head.declaration.kind == Kind.STRUCT else UNKNOWN
        last = steps[-1]
        is_foreign = (type(last) is External and not last.parts) or standard_name(last) == "Range"
        return EXTERNAL if is_foreign else UNKNOWN

    def _associated_type(self, type_: Value, name: str) -> Value:
        """As for the compiler, `Self::Item` is the trait's type and not the impl's."""
        if type(type_) is Qualified:
            type_ = type_.parts[1]
        if is_unknown(type_):
            return UNKNOWN
        impls = self._traits.impls(type_)
        giving = [
            each.trait for each in impls if each.trait and self.files.declared(each.symbol, name)
        ]
        traits = [*self._traits.bounds(type_), *giving]
        own = [self._member(each.head, name) for each in traits if is_trait(each)]
        found = {each for each in own if each}
        if len(found) == 1:
            return found.pop()
        is_foreign = type(type_) is External or any([type(each) is External for each in traits])
        return EXTERNAL if is_foreign and not found else UNKNOWN

    def _implicit(self, unit: Unit, operation: Operation) -> Value:
        """The method of a trait's impl that an operator or a `for` runs."""
        if not is_local(self.evaluator.value(unit, operation.operands[0])):
            return UNKNOWN
        operands = self.evaluator.each(unit, operation.operands)
        is_loop = operation.name == ops.ITERATE
        for name in ("into_iter", "next") if is_loop else (operation.detail or "index",):
            method = self._operations.operator_method(unit, name, operands)
            if isinstance(method, Function) and not method.head.unit.standard:
                owner = method.head.owner.declaration
                if owner.kind == Kind.OBJECT and owner.bases:
                    return method
        return UNKNOWN
