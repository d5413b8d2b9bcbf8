"""Associated types that a conforming type does not spell out."""

from __future__ import annotations

from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.members import Members, labels_of
from brevi.graph.languages.swift.overloads import unwrapped
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import UNKNOWN, Class, Deferred, Function, Instance, Symbol, Value


class Associations(Members):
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
        """What a protocol's brackets give for a name, or what a member that meets it shows."""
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
        """The members that the project's code gives a type."""
        return [
            self._as_seen(each, instance, instance)
            for each in self._inherited((instance.head, key))
            if not each.whole.unit.standard
        ]

    def _result(self, member: Value) -> Value:
        """What a function returns or a property holds, if it is there."""
        if isinstance(member, Function):
            member = self.evaluator.calls.declared_result(member)
        return unwrapped(self.evaluator, member)
