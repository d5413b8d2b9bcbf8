"""Looks up a member of a value.

For an instance, it finds the first ancestor that declares the name, and then substitutes the
receiver's type arguments into the member. If no ancestor does, the member may come from an unseen
base, from `Rules.missing_member`, or from a part of a library that its stub leaves out.

    class Box[T]: item: T      class Stack[U](Box[list[U]])
    `item` of a Stack[Tea] is found as T, inherited as list[U], and returned as list[Tea]
"""

from __future__ import annotations

from brevi.graph.expressions import IfFrom, IntersectionOf, Ref
from brevi.graph.facts import Kind
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    EXTERNAL,
    EXTERNAL_MEMBER,
    NEVER,
    NULL,
    UNKNOWN,
    Alias,
    BoundSuper,
    Class,
    Deferred,
    External,
    Function,
    Instance,
    Intersection,
    Module,
    Symbol,
    TypeVariable,
    Union,
    Unit,
    Value,
    conjuncts,
    is_installed,
    is_nominal,
    options,
)


class Members(Component):
    def get(self, receiver: Value, name: str) -> Value:
        if receiver is UNKNOWN or receiver is EXTERNAL:
            return receiver
        return self._find((receiver, name)) or UNKNOWN

    def find(self, receiver: Value, name: str) -> Value | None:
        """Return the member, or None if the receiver is known to have none of that name."""
        return self._find((receiver, name))

    def evaluate(self, unit: Unit, ref: Ref) -> Value | None:
        """Evaluate an entry of a member table. A conditional member that is `NEVER` is absent."""
        member = self.evaluator.value(unit, ref)
        if type(member) is Intersection and NEVER in member.parts:
            return self.values.intersection([each for each in member.parts if each is not NEVER])
        is_absent = member is NEVER and type(unit.expressions[ref]) in (IfFrom, IntersectionOf)
        return None if is_absent else member

    @memoised(UNKNOWN)
    def _find(self, key: tuple[Value, str]) -> Value | None:
        receiver, name = key
        generics = self.evaluator.generics
        if type(receiver) is Alias and (own := self._of_namespace(receiver.head, name)):
            return own
        receiver = generics.unalias(receiver)
        value = receiver if type(receiver) is Union else generics.concrete(receiver)
        if type(value) is Union:
            found = [self.find(option, name) for option in value.parts if option is not NULL]
            present = [member for member in found if member is not None]
            return self.values.union(present) if present else None
        # A receiver that is a type variable stays one, so `return self` keeps its subclass.
        return self._of(value, name, receiver if type(receiver) is TypeVariable else value)

    def _of_namespace(self, variable: Symbol, name: str) -> Value | None:
        """A variable may be a namespace too: `const app: app.Server; namespace app { ... }`."""
        if variable.declaration.kind != Kind.VARIABLE:
            return None
        rules = self.evaluator.rules
        holders = [] if variable.declaration.members is None else [variable]
        holders += rules.twins(variable) if variable.unit.installed else ()
        return next(filter(None, [rules.own_member(each, name) for each in holders]), None)

    def _of(self, value: Value, name: str, this: Value) -> Value | None:
        value = self.evaluator.hierarchy.as_instance(value)
        if type(value) is Instance:
            return self._of_instance(value, name, this, this)
        if type(value) is Module:
            return self.evaluator.rules.module_member(value, name)
        if type(value) is Class:
            return self._of_class(value, name)
        if type(value) is External:
            return self._of_external(value, name)
        if type(value) is BoundSuper:
            return self._of_super(value.head, name, value.parts[0], value.parts[0])
        if type(value) is Intersection:
            return self._of_intersection(value, name, this)
        if isinstance(value, Function):
            return self._of_function(value, name)
        if type(value) is Deferred:
            return self.evaluator.rules.missing_member(value, name)
        return None if value is NULL else UNKNOWN

    def _of_instance(self, instance: Instance, name: str, this: Value, via: Value) -> Value | None:
        """`this` replaces the `Self` type. `via` is the instance or class that is read from."""
        member = self.declared(instance, name, this, via)
        if member is None:
            return self._missing(instance, name, this, via)
        if self.files.bare and is_installed(member):
            return self.evaluator.rules.added_member(instance, name) or member
        return member

    def declared(self, instance: Instance, name: str, this: Value, via: Value) -> Value | None:
        """Return a member that the instance's type declares or inherits."""
        member = self.inherited((instance.head, name, 0))
        return None if member is None else self._specialized(member, instance, this, via)

    def _of_super(self, symbol: Symbol, name: str, this: Value, via: Value) -> Value | None:
        instance = self.evaluator.generics.generic_instance(symbol)
        member = self.inherited((symbol, name, 1))
        if member is None:
            return self._of_unseen_base(instance, name) or EXTERNAL
        return self._specialized(member, instance, this, via)

    def _specialized(self, member: Value, instance: Instance, this: Value, via: Value) -> Value:
        if member.variables:
            bindings = self.evaluator.generics.bindings(instance)
            if instance.head.declaration.kind in Kind.CLASSES:
                bindings = {**bindings, self.values.make(TypeVariable, instance.head): this}
            member = self.values.substitute(member, bindings)
        return self.evaluator.rules.bind(member, via)

    @memoised(UNKNOWN)
    def inherited(self, key: tuple[Symbol, str, int]) -> Value | None:
        """Look up a member in a type's MRO. The key's number is 1 to skip the type itself."""
        symbol, name, skipped = key
        rules = self.evaluator.rules
        found: list[Value] = []
        if not skipped and (own := rules.own_member(symbol, name)) is not None:
            if not self._is_overloadable(own):
                return own
            found += conjuncts(own)
        for ancestor, _ in self.evaluator.hierarchy.mro(symbol).ancestors[1:]:
            member = rules.own_member(ancestor.head, name)
            if member is None:
                continue
            if member.variables:
                this = self.values.make(TypeVariable, symbol)
                its_this = self.values.make(TypeVariable, ancestor.head)
                seen_as = this if symbol.declaration.kind in Kind.CLASSES else ancestor
                bindings = {**self.evaluator.generics.bindings(ancestor), its_this: seen_as}
                member = self.values.substitute(member, bindings)
            if not self._is_overloadable(member):
                return member
            found += conjuncts(member)
        if len(found) > 1:
            declared = [each for each in found if is_nominal(each)]
            return self.values.intersection(self.evaluator.overloads.not_overridden(declared))
        return found[0] if found else None

    def _is_overloadable(self, member: Value) -> bool:
        return self.evaluator.overloads.are_separate and isinstance(conjuncts(member)[0], Function)

    def _missing(self, instance: Instance, name: str, this: Value, via: Value) -> Value | None:
        return (
            self._of_unseen_base(instance, name)
            or self._of_twin(instance, name, this, via)
            or self.evaluator.rules.missing_member(via, name)
            or (EXTERNAL_MEMBER if self._is_from_library(instance.head) else None)
        )

    def _of_twin(self, instance: Instance, name: str, this: Value, via: Value) -> Value | None:
        hierarchy, rules = self.evaluator.hierarchy, self.evaluator.rules
        for ancestor in list(hierarchy.mro(instance.head).by_symbol) if self.files.bare else []:
            if not self.evaluator.assignability.is_root(ancestor):
                seen = hierarchy.view(instance, ancestor)
                if type(seen) is Instance and (
                    member := rules.installed_member(seen, name, this, via)
                ):
                    return member
        return None

    def _is_from_library(self, symbol: Symbol) -> bool:
        """Return whether a type is or extends one from a bundled stub, which omits members."""
        root = self.evaluator.rules.root
        return any(
            ancestor.unit.standard
            and not ancestor.unit.installed
            and (ancestor is symbol or ancestor.declaration.name != root)
            for ancestor in self.evaluator.hierarchy.mro(symbol).by_symbol
        )

    def _of_unseen_base(self, instance: Instance, name: str) -> Value | None:
        if (added := self.evaluator.rules.added_member(instance, name)) is not None:
            return added
        for base in self.evaluator.hierarchy.mro(instance.head).unseen_bases:
            if type(base) is External:
                closed = self.evaluator.rules.externals_are_closed and not base.parts
                return EXTERNAL if closed else EXTERNAL_MEMBER
            seen = self.values.substitute(base, self.evaluator.generics.bindings(instance))
            if (member := self.find(seen, name)) is not None:
                return member
        return None

    def _of_class(self, cls: Value, name: str) -> Value | None:
        rules = self.evaluator.rules
        this = cls.parts[0]
        found: list[Value] = []
        for option in options(self.evaluator.generics.concrete(this)):
            instance = self.evaluator.hierarchy.as_instance(option)
            if type(instance) is Instance:
                member = self._of_instance(instance, rules.static_prefix + name, this, cls)
            elif type(instance) is BoundSuper:
                member = self._of_super(
                    instance.head, rules.static_prefix + name, this.parts[0], cls
                )
            elif type(instance) is Class:
                member = UNKNOWN  # The members of `type[type[X]]` may lead back here.
            else:
                member = self._of(instance, name, instance)
            if member is not None:
                found.append(member)
        return self.values.union(found) if found else None

    def _of_external(self, value: External, name: str) -> Value:
        if value is EXTERNAL_MEMBER:
            return UNKNOWN
        if value.head and (added := self.evaluator.rules.added_to_external(value.head, name)):
            return added
        if value.head and self.evaluator.rules.names_a_type(name):
            return self.values.make(External, f"{value.head}.{name}")
        return EXTERNAL_MEMBER if value.parts else EXTERNAL

    def _of_intersection(self, value: Value, name: str, this: Value) -> Value | None:
        found: list[Value] = []
        for part in value.parts:
            member = self.find(part, name) if type(part) is Union else self._of(part, name, this)
            if member is not None and member is not NEVER:
                found.append(member)
        known = [each for each in found if each is not UNKNOWN and type(each) is not External]
        return self.values.intersection(known) if known else next(iter(found), None)

    def _of_function(self, function: Function, name: str) -> Value | None:
        symbol = function.head
        rules = self.evaluator.rules
        own = rules.own_member(symbol, name) if symbol.declaration.members is not None else None
        if own is not None:
            return own
        for ref in symbol.declaration.bases:
            return self.find(self.evaluator.value(symbol.unit, ref), name)
        return rules.missing_member(function, name)
