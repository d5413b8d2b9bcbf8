"""Finds what a called name means in C#: a method, an extension method or a delegate.

The arguments take part in the lookup. `items.Add(1, 2)` means the type's own `Add` if one takes
two numbers. Otherwise the search goes on to extension methods, from the nearest namespace outward.
"""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.expressions import Call
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.csharp.conversions import Conversions
from brevi.graph.languages.csharp.lambdas import Lambdas, is_function
from brevi.graph.languages.csharp.names import ON_TYPE
from brevi.graph.languages.csharp.scopes import Scopes
from brevi.graph.resolve.assignability import YES
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads import CallSite, Candidate, Ranking
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    BoundMethod,
    Class,
    External,
    Function,
    FunctionVariable,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    conjuncts,
    standard_name,
)


class Callees(Component):
    def __init__(
        self,
        evaluator: Evaluator,
        scopes: Scopes,
        conversions: Conversions,
        lambdas: Lambdas,
        ranking: Ranking,
    ) -> None:
        super().__init__(evaluator)
        self._scopes = scopes
        self._conversions = conversions
        self._lambdas = lambdas
        self._ranking = ranking

    def free(self, scope: Symbol, name: str, call: Call) -> Value:
        found = self._scopes.find(scope, name, is_called=True)
        if not is_function(found):
            return (
                found if type(found) in (Alias, External) or found is UNKNOWN else self.held(found)
            )
        return self._as_callee(self._applicable(found, scope.unit, call)) or EXTERNAL_MEMBER

    def member(self, receiver: Value, name: str, scope: Symbol, call: Call) -> Value:
        evaluator, unit = self.evaluator, scope.unit
        type_ = self._conversions.plain(receiver)
        if type_ is UNKNOWN:
            return UNKNOWN
        if name == "Invoke" and self._lambdas.signature(type_):
            return receiver if type(receiver) is Alias else self.held(type_)
        found = evaluator.members.get(receiver, name)
        own: list[Candidate] = []
        if is_function(found):
            own = self._applicable(self._reachable(found, type_), unit, call)
            if any([each.applies is YES for each in own]):
                return self._as_callee(own) or UNKNOWN
        elif self._lambdas.signature(found):
            return found if type(found) is Alias else self.held(found)
        if type(type_) is not Class and type(type_) is not Module:
            own += self._extensions(type_, name, scope, call)
        if own:
            return self._as_callee(own) or UNKNOWN
        if is_function(found):
            return EXTERNAL_MEMBER
        return EXTERNAL_MEMBER if found is UNKNOWN and type(type_) is Instance else found

    def on_type(self, cls: Value, name: str, scope: Symbol, call: Call) -> Value | None:
        """Find a static method that an `extension` block adds to a type."""
        extended = cls.parts[0] if type(cls) is Class else cls
        for group in self._scopes.extensions((scope, ON_TYPE.key(name))):
            own = [each for each in group if self._extended(each.head).head == extended.head]
            if found := self._as_callee(self._ranking.best(own, CallSite(scope.unit, call))):
                return found
        return None

    def extension_property(self, receiver: Value, offered: Sequence[Symbol]) -> Value | None:
        """The code compiles, so if only one such property suits the receiver, it is in scope."""
        type_ = receiver.parts[0] if type(receiver) is Class else receiver
        reference = self._conversions.reference
        found = [each for each in offered if reference((type_, self._extended(each))) is YES]
        return self.evaluator.declared(found[0]) if len(found) == 1 else None

    def _extended(self, member: Symbol) -> Value:
        return self.evaluator.value(member.unit, member.declaration.bases[0])

    def held(self, value: Value) -> Value:
        """Return a delegate as a function in a variable, so that calling it is indirect."""
        for each in self.evaluator.calls.signatures(value)[:1]:
            return self.values.in_variable(each)
        return self.values.make(FunctionVariable, self.evaluator.rules.builtin("Delegate"))

    def _reachable(self, methods: Value, type_: Value) -> Value:
        """Prefer statics on a class. On an instance, drop its interfaces' default methods."""
        is_class = (
            type(type_) is Instance
            and type_.head.declaration.kind != Kind.INTERFACE
            and not (
                type_.head.unit.standard or self.evaluator.hierarchy.mro(type_.head).unseen_bases
            )
        )
        kept = [
            each
            for each in conjuncts(methods)
            if isinstance(each, Function)
            and not (is_class and each.head.owner.declaration.kind == Kind.INTERFACE)
        ]
        wanted = Flag.STATIC if type(type_) is Class else 0
        # A property may have its type's name, so an instance method is kept if there is no static.
        alike = [each for each in kept if each.head.declaration.flags & Flag.STATIC == wanted]
        return self.values.intersection(alike if wanted and alike else kept)

    def _applicable(self, methods: Value, unit: Unit, call: Call) -> list[Candidate]:
        functions = [each for each in conjuncts(methods) if isinstance(each, Function)]
        return self._ranking.best(functions, CallSite(unit, call))

    def _as_callee(self, found: list[Candidate]) -> Value | None:
        return self.values.intersection([each.function for each in found]) if found else None

    def _extensions(self, type_: Value, name: str, scope: Symbol, call: Call) -> list[Candidate]:
        """Search outward, and stop at the first namespace in which one is sure to apply."""
        found: list[Candidate] = []
        for group in self._scopes.extensions((scope, name)):
            methods: list[Function] = [
                self.values.make(BoundMethod, each.head, (*each.parts, type_))
                for each in group
                if each.head.declaration.parameters and self._takes(each, type_)
            ]
            best = self._ranking.best(methods, CallSite(scope.unit, call))
            found += [
                each for each in best if all([each.function is not e.function for e in found])
            ]
            if any([each.applies is YES for each in best]):
                break
        return found

    def _takes(self, extension: Function, receiver: Value) -> bool:
        """Return whether the receiver certainly has the type that the method extends."""
        formal = extension.head.declaration.parameters[0]
        generics, conversions = self.evaluator.generics, self._conversions
        wanted = self._ranking.formal_type(extension, formal)
        for bound in conjuncts(generics.concrete(wanted)):
            bare = self.values.make(type(bound), bound.head) if bound.parts else bound
            if standard_name(bound) != "Object" and (
                receiver is EXTERNAL or conversions.reference((receiver, bare)) is not YES
            ):
                return False
        return wanted is not UNKNOWN
