"""Decides whether a value may be used where a type is wanted.

The answer is YES, NO or MAYBE, because much of a program is unknown or outside the project. Types
are compared by their heads, so `list[int]` is assignable to `Iterable[str]`. A language that needs
more says so in `Rules.assignable`.

    class Tea(Item)          Tea to Item: YES       Item to Tea: NO
    class Mug(lib.Thing)     Mug to lib.Other: MAYBE, since `lib.Thing` may extend it
"""

from __future__ import annotations

from collections import Counter
from enum import IntEnum
from typing import Final

from brevi.graph.facts import Flag, Kind, interface_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Class,
    Constant,
    Deferred,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    Union,
    Value,
)


class Assignable(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


NO: Final = Assignable.NO
MAYBE: Final = Assignable.MAYBE
YES: Final = Assignable.YES


class Assignability(Component):
    def assignable(self, value: Value, wanted: Value) -> Assignable:
        if value is wanted and value is not UNKNOWN:
            return YES
        return self._assignable((value, wanted))

    @memoised(MAYBE)
    def _assignable(self, key: tuple[Value, Value]) -> Assignable:
        concrete = self.evaluator.generics.concrete
        value, wanted = concrete(key[0]), concrete(key[1])
        if type(value) is Union:
            answers = {self.assignable(option, wanted) for option in value.parts}
            return MAYBE if len(answers) > 1 else min(answers, default=YES)
        if type(wanted) is Union:
            return max([self.assignable(value, option) for option in wanted.parts], default=NO)
        if type(wanted) is Intersection:
            return min([self.assignable(value, part) for part in wanted.parts])
        if type(value) is Intersection:
            return max([self.assignable(part, wanted) for part in value.parts])
        ruled = self.evaluator.rules.assignable(value, wanted)
        return self.by_head(value, wanted) if ruled is None else ruled

    def by_head(self, value: Value, wanted: Value) -> Assignable:
        if wanted is UNKNOWN or value is wanted:
            return YES
        if value is UNKNOWN or type(value) is Deferred or type(wanted) is Deferred:
            return MAYBE
        if type(wanted) is Instance and self.is_root(wanted.head):
            return YES
        if type(value) is External or type(wanted) is External:
            return self._with_external(value, wanted)
        if value is NULL or wanted is NULL or type(wanted) is Constant:
            return NO
        if type(value) is Class and type(wanted) is Class:
            return self.assignable(value.parts[0], wanted.parts[0])
        if type(wanted) is Tuple:
            return self._as_tuple(value, wanted)
        if isinstance(wanted, Function) or isinstance(value, Function) or type(value) is Class:
            return self._as_callable(value, wanted)
        value = self.evaluator.hierarchy.as_instance(value)
        if type(value) is Instance and type(wanted) is Instance:
            return self._as_instance(value, wanted)
        return NO if type(value) is Instance else MAYBE

    def is_root(self, symbol: Symbol) -> bool:
        return symbol.unit.standard and symbol.declaration.name == self.evaluator.rules.root

    def _with_external(self, value: Value, wanted: Value) -> Assignable:
        if type(value) is type(wanted) and value.head and value.head == wanted.head:
            return YES
        if type(value) is Instance:
            unseen = self.evaluator.hierarchy.mro(value.head).unseen_bases
            if any(type(base) is External and base.head == wanted.head for base in unseen):
                return YES
        return MAYBE

    def _as_tuple(self, value: Value, wanted: Value) -> Assignable:
        if type(value) is not Tuple:
            container = self.evaluator.hierarchy.as_instance(wanted)
            return min(self.assignable(value, container), MAYBE)
        if len(value.parts) != len(wanted.parts):
            return NO
        pairs = zip(value.parts, wanted.parts, strict=True)
        return min([self.assignable(item, type_) for item, type_ in pairs], default=YES)

    def _as_callable(self, value: Value, wanted: Value) -> Assignable:
        calls = self.evaluator.calls
        if type(value) is Class or self.evaluator.rules.function_type(wanted):
            return MAYBE if type(value) is Class or calls.signatures(value) else NO
        if type(wanted) is Instance and self._is_structural(wanted.head):
            return self._by_members(value, wanted)
        return NO

    def _as_instance(self, value: Instance, wanted: Instance) -> Assignable:
        mro = self.evaluator.hierarchy.mro(value.head)
        if wanted.head in mro.by_symbol:
            return YES
        if self._is_structural(wanted.head):
            return self._by_members(value, wanted)
        if UNKNOWN in mro.unseen_bases or (mro.unseen_bases and wanted.head.unit.standard):
            return NO if wanted.head.declaration.flags & Flag.FINAL else MAYBE
        return NO

    def _is_structural(self, symbol: Symbol) -> bool:
        declaration = symbol.declaration
        if declaration.flags & Flag.STRUCTURAL:
            return True
        return self.evaluator.rules.structural and not declaration.flags & Flag.FINAL

    def _by_members(self, value: Value, wanted: Instance) -> Assignable:
        """Compare only the members' names, so the best answer is usually MAYBE."""
        members = self.evaluator.members
        required = self.required_members(wanted.head)
        for name in required:
            if members.find(value, name) is None:
                return NO
        return MAYBE if required or wanted.head.declaration.kind != Kind.OBJECT else YES

    @memoised(())
    def required_members(self, symbol: Symbol) -> tuple[str, ...]:
        """Return the names of the members that a structural type requires."""
        rules = self.evaluator.rules
        required: dict[str, None] = {}
        for ancestor in self.evaluator.hierarchy.mro(symbol).by_symbol:
            if self.is_root(ancestor):
                continue
            for name in rules.own_member_names(ancestor):
                member = rules.own_member(ancestor, name) if name.isidentifier() else None
                if member is not None and not _is_optional(member):
                    required[name] = None
        return tuple(required)

    @memoised({})
    def interfaces_by_rarest_member(self, name: str) -> dict[str, list[Symbol]]:
        """Group the interfaces that are filed under `name` by the rarest member that each requires.

        Hundreds may start with `Close`, and a type need only be compared with a few of them.
        """
        interfaces = self.files.provided(interface_key(self.evaluator.language, name))
        counts = Counter([each for one in interfaces for each in self.required_members(one)])
        groups: dict[str, list[Symbol]] = {}
        for interface in interfaces:
            rarest = min(self.required_members(interface), key=counts.__getitem__, default=name)
            groups.setdefault(rarest, []).append(interface)
        return groups


def _is_optional(member: Value) -> bool:
    return isinstance(member.head, Symbol) and bool(member.head.declaration.flags & Flag.OPTIONAL)
