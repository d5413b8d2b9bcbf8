"""Looks up a name by climbing the compiler's tower of scopes.

For `receiver.name(...)` the levels are the receiver's members, then extensions: local ones, members
of each implicit receiver, and those that the file can name. For a bare `name(...)` they are the
locals, that whole tower for each implicit receiver from the innermost out, and then what the file
can name. The first level that has a function for the arguments wins.

An implicit receiver whose type is unknown is passed over.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brevi.graph.expressions import Call, FreeName, Member, Ref, TupleOf
from brevi.graph.facts import Kind
from brevi.graph.languages.java.names import ARRAY, METHOD, TYPE
from brevi.graph.languages.kotlin.names import EXTENSION
from brevi.graph.languages.kotlin.overloads import is_extension
from brevi.graph.languages.kotlin.packages import Level, Packages
from brevi.graph.languages.kotlin.receivers import Receivers
from brevi.graph.languages.kotlin.subtyping import Subtyping, has_receiver, is_function_type
from brevi.graph.resolve.assignability import NO
from brevi.graph.resolve.component import Component
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.overloads import CallSite, Ranking
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    NEVER,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Module,
    Unit,
    Value,
    conjuncts,
    standard_name,
)

_INVOKE: Final = "invoke"


class Place:
    """Holds where a name is written, and with which arguments."""

    def __init__(self, evaluator: Evaluator, unit: Unit, context: Ref) -> None:
        row = unit.expressions[context]
        assert type(row) is TupleOf
        scope, arguments, local = row.items
        call = unit.expressions[arguments]
        self.unit = unit
        self.receivers = evaluator.value(unit, scope).parts
        """The implicit receivers, innermost first. A class stands for its static members."""
        self.call = call if type(call) is Call else None
        """It is None if the name is not called."""
        self.local = evaluator.value(unit, local) if local else None
        """The local of that name, if there is one. `NEVER` means that no variable can be meant."""


class Tower(Component):
    def __init__(
        self, evaluator: Evaluator, packages: Packages, subtyping: Subtyping, overloads: Ranking
    ) -> None:
        super().__init__(evaluator)
        self._packages = packages
        self._subtyping = subtyping
        self._overloads = overloads
        self._receivers = Receivers(evaluator, subtyping)

    # Types

    def find_type(self, unit: Unit, name: FreeName) -> Value:
        """Search the enclosing classes and their ancestors, and then the file's scope."""
        symbol, members = unit.symbol(name.declaration), self.evaluator.members
        while symbol.index:
            if symbol.declaration.kind in Kind.CLASSES:
                cls = self.evaluator.declared(symbol)
                for holder in (cls.parts[0], self._packages.singleton(cls)):
                    if type(holder) is Instance and members.inherited((holder.head, name.name, 0)):
                        return members.get(holder, name.name)
            symbol = symbol.owner
        return self._in_file(unit, TYPE.name(name.name))

    def _in_file(self, unit: Unit, name: str) -> Value:
        """An undeclared name is an external type if it is capitalised, and else a package."""
        for level in self._packages.levels((unit, TYPE.key(name))):
            return level.members[0]
        if name[:1].isupper():
            return self.values.make(External, name)
        return self.values.make(Module, (name, unit.folder))

    # Bare names

    def free(self, unit: Unit, free: FreeName) -> Value:
        place, name = Place(self.evaluator, unit, free.context), free.name
        if METHOD.has(name):
            return self._free_call(place, METHOD.name(name))
        return self._variable(place, name) or self._in_file(unit, name)

    def _variable(self, place: Place, name: str) -> Value | None:
        for receiver in place.receivers:
            if receiver is not UNKNOWN and (found := self._property(place, receiver, name)):
                return found
        for level in self._packages.levels((place.unit, name)):
            return level.members[0]
        return None

    def _free_call(self, place: Place, name: str) -> Value:
        local = place.local
        if local is not None and (found := self._local_call(place, local)):
            return found
        for receiver in place.receivers:
            if receiver is not UNKNOWN and (found := self._call_on(place, receiver, name)):
                return found
        levels = self._packages.levels
        functions = levels((place.unit, METHOD.key(name)))
        types = () if functions and name[:1].islower() else levels((place.unit, TYPE.key(name)))
        cls = types[0].members[0] if types else None
        for level in functions:
            if found := self._create_or_call(place, level.members, cls):
                return found
            if EXTERNAL in level.members:
                return EXTERNAL_MEMBER
        if found := self._create_or_call(place, (), cls):
            return found
        for level in levels((place.unit, name)):
            if found := self._invoke(place, level.members[0]):
                return found
        if UNKNOWN in place.receivers and local is None and functions and functions[0].is_imported:
            return self._pick(place, self._receivers.bind(UNKNOWN, functions[0])) or cls or UNKNOWN
        if local is not None or UNKNOWN in place.receivers or place.call is None:
            return cls or UNKNOWN
        return cls or (self.values.make(External, name) if name[:1].isupper() else EXTERNAL_MEMBER)

    def _local_call(self, place: Place, local: Value) -> Value | None:
        if type(local) is Class:
            return local
        if not _are_functions(local):
            return self._invoke(place, local)
        for receiver in place.receivers:
            if found := self._pick(place, self._receivers.bind(receiver, Level(conjuncts(local)))):
                return found
        return self._create_or_call(place, conjuncts(local), None)

    # Names after a dot

    def member(self, unit: Unit, member: Member) -> Value:
        place, name = Place(self.evaluator, unit, member.context), member.name
        written = self.evaluator.value(unit, member.receiver)
        if type(written) is Module and (found := self._in_package(place, written, name)):
            return found
        receiver = self._subtyping.plain(written)
        if name == METHOD.key(_INVOKE) and isinstance(receiver, Function):
            return self._invoke(place, receiver) or UNKNOWN
        receivers = [receiver]
        if type(receiver) is Class:
            singleton = self._packages.singleton(receiver)
            receivers += [singleton] if singleton else []
            if place.call is None and METHOD.has(name):
                receivers.insert(0, receiver.parts[0])
        for each in receivers:
            if METHOD.has(name):
                found = self._call_on(place, each, METHOD.name(name), is_written=True)
            else:
                found = self._property(place, each, name)
            if found:
                return found
        if type(receiver) is External and name[:1].isupper() and receiver.head:
            return self.values.make(External, f"{receiver.head}.{METHOD.name(name)}")
        missing = self.evaluator.members.get(receiver, name)
        return missing if type(missing) is External else UNKNOWN

    def _in_package(self, place: Place, package: Module, name: str) -> Value | None:
        within, unit, simple = self._packages.within, place.unit, METHOD.name(name)
        found, types = within(unit, package, name), within(unit, package, TYPE.key(simple))
        if METHOD.has(name):
            return self._create_or_call(place, found, types[0] if types else None)
        if found or types:
            return (found or types)[0]
        return self._packages.qualified((unit, f"{package.head[0]}.{name}"))

    # One receiver

    def _property(self, place: Place, receiver: Value, name: str) -> Value | None:
        found = self._receivers.field((receiver, name, place.unit))
        if found is not None or type(receiver) is Class:
            return found
        for level in self._extensions(place, EXTENSION.key(name)):
            if found := self._receivers.bind_property(receiver, level):
                return found
        return None

    def _call_on(
        self, place: Place, receiver: Value, name: str, *, is_written: bool = False
    ) -> Value | None:
        receivers, unit = self._receivers, place.unit
        functions = receivers.functions((receiver, METHOD.key(name), unit))
        cls = receivers.nested(receiver, name) if name[:1].isupper() else None
        if (functions or cls) and (found := self._create_or_call(place, functions, cls)):
            return found
        held = None if name == _INVOKE else receivers.field((receiver, name, unit))
        if held is not None and (found := self._invoke(place, held)):
            return found
        if type(receiver) is Class:
            return None
        if place.local is not None and is_written and (found := self._local_on(place, receiver)):
            return found
        for level in self._extensions(place, METHOD.key(name)):
            if found := self._pick(place, receivers.bind(receiver, level)):
                return found
        if standard_name(receiver) == ARRAY:  # the stubs give an array a list's extensions
            for level in self._packages.levels((unit, METHOD.key(name)))[-1:]:
                as_list = self.evaluator.builtin("Iterable", receiver.parts)
                return self._pick(place, receivers.bind(as_list, level))
        if is_written and receiver is not UNKNOWN and place.local is not NEVER:
            held = self._variable(place, name)
            if held is not None and self._takes(held, receiver):
                return self._invoke(place, held)
        return None

    def _local_on(self, place: Place, receiver: Value) -> Value | None:
        local = place.local or UNKNOWN
        if _are_functions(local):
            return self._pick(place, self._receivers.bind(receiver, Level(conjuncts(local))))
        return self._invoke(place, local) if self._takes(local, receiver) else None

    def _takes(self, variable: Value, receiver: Value) -> bool:
        """Return whether a variable holds a function that can be called on this receiver."""
        type_ = self.evaluator.generics.concrete(variable)
        return (
            has_receiver(type_) and self._subtyping.assignable(receiver, type_.parts[0]) is not NO
        )

    def _extensions(self, place: Place, name: str) -> Sequence[Level]:
        declared = self._receivers.extensions((place.receivers, name))
        in_file = self._packages.levels((place.unit, name))
        return declared + in_file if declared else in_file

    # One level

    def _pick(self, place: Place, functions: Sequence[Function]) -> Value | None:
        if functions and place.call is not None:
            best = self._overloads.best(functions, CallSite(place.unit, place.call))
            functions = [each.function for each in best]
        return self.values.intersection(functions) if functions else None

    def _create_or_call(
        self, place: Place, members: Sequence[Value], cls: Value | None
    ) -> Value | None:
        """The functions of a name compete with the constructors of the class of that name."""
        functions = [each for each in members if type(each) is Function and not is_extension(each)]
        if cls is None or type(cls) is not Class:
            return self._pick(place, functions)
        instance = self.evaluator.calls.created(cls)
        if type(instance) is not Instance:
            return self._pick(place, functions)
        if type(cls.parts[0]) is Alias:
            cls = self.values.class_of(self.values.make(Instance, instance.head))
        is_visible = self.evaluator.rules.is_visible
        constructors = self.evaluator.calls.constructors(instance.head)
        found = self._pick(
            place, functions + [each for each in constructors if is_visible(each.head, place.unit)]
        )
        if found is not None:
            return found if any([each in functions for each in conjuncts(found)]) else cls
        singleton = self._packages.singleton(cls)
        if singleton and (found := self._call_on(place, singleton, _INVOKE)):
            return found
        # `Runnable { }` creates a functional interface from a lambda.
        return cls if self.evaluator.rules.function_type(instance) else None

    def _invoke(self, place: Place, variable: Value) -> Value | None:
        """Return what calling a variable runs, or None if it cannot be called."""
        if type(variable) is Class or place.local is NEVER:
            return None
        type_ = self.evaluator.generics.concrete(variable)
        if place.call is None:
            return variable
        is_named = type(variable) is Alias
        if isinstance(type_, Function):
            return variable if is_named else self.values.in_variable(type_)
        if type(type_) is not Instance:
            return None
        if is_function_type(type_):
            given = self.evaluator.each(place.unit, place.call.arguments)
            wanted = type_.parts[:-1]
            if has_receiver(type_) and len(given) == len(wanted) - 1:
                wanted = wanted[1:]
            if len(given) != len(wanted) or NO in map(self._subtyping.assignable, given, wanted):
                return None
            for each in self.evaluator.calls.signatures(type_):
                return variable if is_named else self.values.in_variable(each)
        return self._call_on(place, self._subtyping.plain(variable), _INVOKE)


def _are_functions(value: Value) -> bool:
    first = conjuncts(value)[0]
    return isinstance(first, Function) and first.head.declaration.kind == Kind.FUNCTION
