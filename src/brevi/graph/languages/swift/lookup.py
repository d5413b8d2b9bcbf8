"""Looks up a name, bare or after a dot, using the labels that it is called with.

A bare name is tried on `self`, on each enclosing type, and then among the globals. For `total(of:
x)`, a method that accepts the label `of` wins. For `total(x)`, if no method accepts the call, a
property that holds a closure is tried next.
"""

from __future__ import annotations

from typing import Final, TypeGuard

from brevi.graph.expressions import NOTHING, Call, FreeName
from brevi.graph.facts import Kind
from brevi.graph.languages.swift import names
from brevi.graph.languages.swift.associated_types import AssociatedTypes
from brevi.graph.languages.swift.members import is_extension
from brevi.graph.languages.swift.names import FUNCTION, STATIC, TYPE
from brevi.graph.languages.swift.subtyping import unwrapped
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.overloads import CallSite
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Module,
    Tuple,
    TypeVariable,
    Union,
    Unit,
    Value,
    conjuncts,
    options,
)

_LIBRARIES: Final = ("Swift", "Foundation")
_UNLISTED_RESULT: Final = "UnlistedResult"
"""With this alias, a type in a stub gives the result of all the methods that it does not list."""


class Lookup(AssociatedTypes):
    # Bare names

    def free(self, unit: Unit, node: FreeName) -> Value:
        name, scope = node.name, unit.symbol(node.declaration)
        receiver = self.evaluator.value(unit, node.context)
        if node.context and (found := self.member((unit, receiver, name))) is not None:
            return found
        while scope.index:
            if scope.declaration.kind in Kind.CLASSES:
                this = self.values.class_of(self.values.make(TypeVariable, scope))
                if (found := self.member((unit, this, name))) is not None:
                    return found
            if is_extension(scope) and "." in scope.declaration.name:
                whole = self.evaluator.rules.primary(scope)
                if whole.declaration.owner:
                    outer = self.values.class_of(self.values.make(TypeVariable, whole.owner))
                    if (found := self.member((unit, outer, name))) is not None:
                        return found
            scope = scope.owner
        return self.top_level(unit, name, "")

    def top_level(self, unit: Unit, spelling: str, module: str) -> Value:
        name = TYPE.name(spelling).partition("(")[0]
        if "(" in spelling:
            functions = self.globals(unit, FUNCTION.key(name), module)
            if usable := [each for each in functions if self._accepts(each, spelling)]:
                return self._overloads(usable, spelling)
        for key in (TYPE.key(name),) if TYPE.has(spelling) else (name, TYPE.key(name)):
            if found := self.globals(unit, key, module):
                return found[0]
        if name in ("Any", "AnyObject"):
            return UNKNOWN
        if "(" not in spelling and not module and not unit.standard:
            own = self.modules.target(unit.folder).name
            if name == own or name in _LIBRARIES or name in self.modules.imports(unit):
                return self.values.make(Module, (name,))
        if TYPE.has(spelling) or name[:1].isupper():
            return self._external_type(name)
        functions = [] if "(" in spelling else self.globals(unit, FUNCTION.key(name), module)
        return self.values.intersection(functions) if functions else EXTERNAL

    def globals(self, unit: Unit, key: str, module: str) -> list[Value]:
        offered = [] if unit.standard else self.files.provided(names.global_key(key))
        found = [
            self.evaluator.declared(each)
            for each in self.modules.nearest(offered, unit)
            if not module or self.modules.target(each.unit.folder).name == module
        ]
        if found:
            return found
        # Libraries share names, so a file sees only the stubs that it imports. A stub sees itself.
        own = unit.symbol(0).declaration.name.removesuffix(".swift")
        imported = [own] if unit.standard else self.modules.imports(unit)
        return list(self.standard(key, (*_LIBRARIES, *imported)))

    def standard(self, key: str, libraries: tuple[str, ...] = _LIBRARIES) -> tuple[Value, ...]:
        for name in libraries:
            unit = self.evaluator.standard(name)
            if unit and (ref := self.files.member(unit.symbol(0), names.global_key(key))):
                return options(self.evaluator.value(unit, ref))
        return ()

    @memoised(UNKNOWN)
    def _external_type(self, name: str) -> Value:
        """An external type. If the project extends it, the first extension represents it."""
        for each in self.files.provided(names.extension_key(name)):
            if each.declaration.name == name and not self.globals(each.unit, TYPE.key(name), ""):
                return self.values.class_of(self.values.make(Instance, each))
        return self.values.class_of(self.values.make(External, name))

    # Members

    def get(self, unit: Unit, receiver: Value, name: str) -> Value:
        if receiver is UNKNOWN or receiver is EXTERNAL:
            return receiver
        if type(receiver) is Module:
            return self.top_level(unit, name, receiver.head[0])
        if (found := self.member((unit, receiver, name))) is not None:
            return found
        value = self.evaluator.generics.concrete(unwrapped(self.evaluator, receiver))
        if type(value) is Class:
            value = self.evaluator.generics.concrete(value.parts[0])
            outer = value.head if type(value) is External else ""
            if type(value) is Instance and is_extension(value.head):
                outer = value.head.declaration.name
            inner = TYPE.name(name).partition("(")[0]
            if outer and inner[:1].isupper():
                return self._external_type(f"{outer}.{inner}")
        value = self.evaluator.hierarchy.as_instance(conjuncts(value)[0])
        if type(value) is Instance:
            mro = self.evaluator.hierarchy.mro(value.head)
            is_method = "(" in name and name[:1].islower()
            if is_method and (result := self.nested(unit, value, _UNLISTED_RESULT)):
                # A class is returned because a call of it gives an instance, for any arguments.
                return self.values.class_of(self.evaluator.generics.concrete(result.parts[0]))
            if mro.unseen_bases or any([each.unit.standard for each in mro.by_symbol]):
                return EXTERNAL
        return EXTERNAL if type(value) in (External, BoundSuper) else UNKNOWN

    @memoised(None)
    def member(self, key: tuple[Unit, Value, str]) -> Value | None:
        unit, receiver, spelling = key
        generics = self.evaluator.generics
        receiver = generics.unalias(receiver)
        if type(receiver) is Union:
            wrapped = unwrapped(self.evaluator, receiver)
            if type(wrapped) is Union:
                return None
            optional = self.evaluator.builtin("Optional", (wrapped,))
            found = self.member((unit, optional, spelling)) if NULL in receiver.parts else None
            return found or self.member((unit, wrapped, spelling))
        value = generics.concrete(receiver)
        if type(value) is Tuple:
            is_item = spelling.isdecimal() and len(spelling) < 3
            return (
                value.parts[int(spelling)] if is_item and int(spelling) < len(value.parts) else None
            )
        is_static = type(value) is Class
        this = value.parts[0] if is_static else receiver
        name = TYPE.name(spelling).partition("(")[0]
        if name == "init" and is_static:
            return value
        if TYPE.has(spelling):
            return self.nested(unit, this, name) if is_static else None
        side = STATIC if is_static else names.INSTANCE
        if "(" in spelling:
            functions = self.candidates(unit, this, side.key(FUNCTION.key(name)))
            if usable := [each for each in functions if self._accepts(each, spelling)]:
                return self._overloads(usable, spelling)
        properties = self.candidates(unit, this, side.key(name))
        if (
            properties
            and "(" in spelling
            and (method := self._called(unit, properties[0], spelling))
        ):
            return method
        if properties and not set(names.labels_of(spelling)) - {"", names.TRAILING}:
            return properties[0]
        if is_static and (nested := self.nested(unit, this, name)) is not None:
            return nested
        functions = (
            [] if "(" in spelling else self.candidates(unit, this, side.key(FUNCTION.key(name)))
        )
        return self.values.intersection(functions) if functions else None

    def _called(self, unit: Unit, held: Value, spelling: str) -> Value | None:
        """The `callAsFunction` methods of a property's value."""
        found = self.candidates(unit, held, self.evaluator.rules.call_member)
        usable = [each for each in found if self._accepts(each, spelling)]
        return self._overloads(usable, spelling) if usable else None

    def _accepts(self, function: Value, spelling: str) -> TypeGuard[Function]:
        if not isinstance(function, Function):
            return False
        call = Call(NOTHING, (), names.labels_of(spelling))
        return self.evaluator.overloads.match(function, CallSite(function.head.unit, call))[1]

    def _overloads(self, functions: list[Function], spelling: str) -> Value:
        is_awaited = spelling.endswith(names.AWAITED)
        suited = [
            each
            for each in functions
            if (names.ASYNC in each.head.declaration.modifiers) == is_awaited
        ]
        return self.values.intersection(suited + functions)
