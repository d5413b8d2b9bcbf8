"""Infers the associated types that a conforming type does not state.

If a protocol requires `func load() -> Item` and a type declares `func load() -> Book`, that method
is the requirement's *witness*, and `Item` is `Book`.
"""

from __future__ import annotations

from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.members import Members, labels_of
from brevi.graph.languages.swift.subtyping import unwrapped
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import UNKNOWN, Class, Deferred, Function, Instance, Symbol, Value


class AssociatedTypes(Members):
    @memoised(UNKNOWN)
    def element(self, sequence: Instance) -> Value:
        for alias in self._written(sequence, names.TYPE.key("Element")):
            if type(alias) is Class and type(alias.parts[0]) is not Deferred:
                return alias.parts[0]
        makers = [
            *self._written(sequence, "makeIterator()"),
            *self._written(sequence, "makeAsyncIterator()"),
        ]
        iterator = self._result(makers[0]) if makers else sequence
        for step in self.candidates(sequence.head.unit, iterator, "next()"):
            return self._result(step)
        for each in self._written(sequence, names.FUNCTION.key(names.SUBSCRIPT)):
            if labels_of(each) == "(_:)":
                return self._result(each)
        return UNKNOWN

    @memoised(UNKNOWN)
    def associated(self, key: tuple[Instance, str]) -> Value:
        """An associated type, from the arguments of `some Store<Book>` or from a witness."""
        instance, name = key
        if instance.head.declaration.kind == Kind.INTERFACE:
            primary = [each.name for each in instance.head.declaration.parameters]
            return dict(zip(primary, instance.parts, strict=False)).get(name, UNKNOWN)
        if self._own((instance.head, names.TYPE.key(name))):
            return UNKNOWN
        for protocol in self.evaluator.hierarchy.mro(instance.head).by_symbol:
            if self.files.member(protocol, names.BOUND.key(name)) is not None:
                return self._witnessed(instance, protocol, name)
        return UNKNOWN

    def _witnessed(self, instance: Instance, protocol: Symbol, name: str) -> Value:
        for key in self.files.member_names(protocol):
            if names.TYPE.has(key) or names.BOUND.has(key):
                continue
            for required in self._own((protocol, key)):
                result = self._result(required.member)
                if type(result) is Deferred and result.head.detail == name:
                    labels = labels_of(required.member)
                    met = [e for e in self._written(instance, key) if labels_of(e) == labels]
                    if met and type(found := self._result(met[0])) is not Deferred:
                        return found
        return UNKNOWN

    def _written(self, instance: Instance, key: str) -> list[Value]:
        """The members that the project's own code gives a type."""
        return [
            self._substituted(each, instance, instance)
            for each in self._inherited((instance.head, key))
            if not each.primary.unit.standard
        ]

    def _result(self, member: Value) -> Value:
        """The non-optional type that a function returns or a property holds."""
        if isinstance(member, Function):
            member = self.evaluator.calls.declared_result(member)
        return unwrapped(self.evaluator, member)
