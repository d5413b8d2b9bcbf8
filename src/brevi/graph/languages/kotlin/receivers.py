"""Finds the members of one receiver as Kotlin sees them, and the extensions that apply to it.

An extension is *bound* by adding the receiver as its last part, from which its type arguments are
inferred. A Java getter counts as a property.

    fun <T> List<T>.second(): T      bound to a `List<Item>`, it returns an `Item`
    file.name                        finds Java's `getName()`
"""

from __future__ import annotations

import re
from typing import Final

from brevi.graph import frameworks
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.names import METHOD, TYPE
from brevi.graph.languages.kotlin.overloads import is_extension
from brevi.graph.languages.kotlin.packages import Level, is_available
from brevi.graph.languages.kotlin.subtyping import Subtyping
from brevi.graph.resolve.assignability import MAYBE, YES
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.inference import InferenceContext
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Alias,
    BoundMethod,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Nominal,
    Symbol,
    Unit,
    Value,
    conjuncts,
    is_nominal,
)

_FIRST_WORD: Final = re.compile(r"^[a-z]+")
_PLAIN_GETTERS: Final = frozenset({"size", "length", "values", "name", "ordinal"})
_REPLACED: Final = frozenset(map(METHOD.key, ("split", "replace", "toArray")))
"""Methods of the JDK that Kotlin hides behind extensions of its own."""


class Receivers(Component):
    def __init__(self, evaluator: Evaluator, subtyping: Subtyping) -> None:
        super().__init__(evaluator)
        self._subtyping = subtyping

    def _declared(self, receiver: Value, name: str) -> list[Value]:
        """What the receiver's types declare or inherit, with nothing guessed for unseen bases."""
        members = self.evaluator.members
        type_ = receiver.parts[0] if type(receiver) is Class else receiver
        for each in conjuncts(self.evaluator.generics.concrete(type_)):
            if (type(each) is Instance or type(each) is BoundSuper) and members.inherited(
                (each.head, name, 0)
            ):
                return list(conjuncts(members.get(receiver, name)))
        return []

    def _is_accessible(self, receiver: Value, symbol: Symbol, unit: Unit) -> bool:
        is_static = bool(symbol.declaration.flags & Flag.STATIC)
        return (
            is_static == (type(receiver) is Class)
            and symbol.owner.declaration.kind != Kind.PROPERTY
            and self.evaluator.rules.is_visible(symbol, unit)
            and is_available(unit, symbol)
        )

    @memoised(())
    def functions(self, key: tuple[Value, str, Unit]) -> tuple[Value, ...]:
        receiver, name, unit = key
        return tuple(
            [
                each
                for each in self._declared(receiver, name)
                if isinstance(each, Function)
                and self._is_accessible(receiver, each.head, unit)
                and not (name in _REPLACED and each.head.unit.standard)
            ]
        )

    @memoised(None)
    def field(self, key: tuple[Value, str, Unit]) -> Value | None:
        """Look up a property, a field or a nested class, or else a Java getter."""
        receiver, name, unit = key
        for each in self._declared(receiver, name):
            if type(each) is not Alias or self._is_accessible(receiver, each.head, unit):
                return each
        if type(receiver) is Class:
            return self.nested(receiver, name)
        capitals = _FIRST_WORD.sub(lambda found: found[0].upper(), name)  # `url` for `getURL`
        for getter in dict.fromkeys(("get" + name[:1].upper() + name[1:], "get" + capitals, name)):
            for each in self._declared(receiver, METHOD.key(getter)):
                if isinstance(each, Function) and _is_getter(each.head, name):
                    return self.values.make(Alias, each.head, each.parts)
        return None

    def nested(self, receiver: Value, name: str) -> Value | None:
        return next(iter(self._declared(receiver, TYPE.key(name))), None)

    @memoised(())
    def extensions(self, key: tuple[tuple[Value, ...], str]) -> tuple[Level, ...]:
        """The extensions that each of some implicit receivers has as members."""
        receivers, name = key
        found = [
            tuple([each for each in self._declared(receiver, name) if is_extension(each)])
            for receiver in receivers
            if type(receiver) is not Class
        ]
        return tuple([Level(each) for each in found if each])

    def _applicable(self, receiver: Value, level: Level) -> list[Nominal]:
        """The extensions that accept a receiver, with the certain ones first.

        One is only likely if a type argument is unknown, or if one library's type would have to
        extend another. In the second case the file must import it by name, unless a framework knows
        the hierarchy. Such an import also suffices for a receiver of unknown type, if the file
        finds nothing else under that name.
        """
        sure: list[Nominal] = []
        likely: list[Nominal] = []
        for each in level.members:
            if is_nominal(each) and is_extension(each):
                wanted = self._receiver_type(each)
                assignable = self._subtyping.assignable(receiver, wanted)
                if assignable is YES:
                    sure.append(each)
                elif assignable is MAYBE and self._is_likely(receiver, wanted, level):
                    likely.append(each)
        return sure + likely

    def _is_likely(self, receiver: Value, wanted: Value, level: Level) -> bool:
        concrete = self.evaluator.generics.concrete
        receiver, wanted = concrete(receiver), concrete(wanted)
        if self.evaluator.narrowing.is_a(receiver, wanted):
            return True
        if type(wanted) is not External:
            return False
        if type(receiver) is Instance:
            bases = self.evaluator.hierarchy.mro(receiver.head).unseen_bases
        elif type(receiver) is External and receiver.head:
            bases = (receiver,)
        else:
            return level.is_imported and EXTERNAL not in level.members and not level.is_contested
        names = [each.head for each in bases if type(each) is External]
        return level.is_imported or any(
            frameworks.extends("kotlin", name, wanted.head) for name in names
        )

    def _receiver_type(self, extension: Nominal) -> Value:
        symbol = extension.head
        type_ = self.evaluator.value(symbol.unit, symbol.declaration.parameters[0].type)
        if not (type_.variables and extension.parts):
            return type_
        captured = self.evaluator.rules.captured(symbol)
        return self.values.substitute(type_, dict(zip(captured, extension.parts, strict=False)))

    def bind(self, receiver: Value, level: Level) -> tuple[Function, ...]:
        return self._bind((receiver, level))

    @memoised(())
    def _bind(self, key: tuple[Value, Level]) -> tuple[Function, ...]:
        receiver, level = key
        applicable = self._applicable(receiver, level)
        return tuple(
            [self.values.make(BoundMethod, e.head, (*e.parts, receiver)) for e in applicable]
        )

    def bind_property(self, receiver: Value, level: Level) -> Value | None:
        applicable = self._applicable(receiver, level)
        if not applicable:
            return None
        best = applicable[0]
        for each in applicable[1:]:
            if (
                self._subtyping.assignable(self._receiver_type(best), self._receiver_type(each))
                is not YES
            ):
                best = each
        own = self.evaluator.rules.type_parameters(best.head)
        goal = InferenceContext(own)
        self.evaluator.inference.unify(self._receiver_type(best), receiver, goal)
        inferred = [goal.candidates.get(each, [UNKNOWN])[0] for each in own]
        return self.values.make(Alias, best.head, (*best.parts, *inferred))


def _is_getter(symbol: Symbol, name: str) -> bool:
    """Whether a Java method is `getName()`, `isName()`, or one such as `size()`."""
    declaration = symbol.declaration
    if declaration.parameters or symbol.unit.facts.language == "kotlin":
        return False
    return declaration.name != name or name.startswith("is") or name in _PLAIN_GETTERS
