"""Says how JavaScript's objects and operations hold values, for `graph/flow/`.

An object has a shape, as a class has, and so has a script's module. A function keeps its members in
slots. An instance of a constructor function is its prototype, as it is for the resolver.
`library.py` has the calls of the standard library.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Flag, Kind, Site, Use
from brevi.graph.flow import atoms
from brevi.graph.flow.atoms import Atom
from brevi.graph.flow.summary import EMPTY, UNPACKED, Key, Name, Op, Shape
from brevi.graph.languages.typescript import library, ops
from brevi.graph.languages.typescript.member_names import ANY, possible_names, text_of
from brevi.graph.languages.typescript.names import (
    COMPUTED,
    COPIES,
    GETTER,
    SETTER,
    STATIC,
    TYPE,
    UNTYPED,
    USES_THIS,
    VALUES,
    WHOLE,
)
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.flow_terms import is_inert
from brevi.graph.resolve.outcome import Outcome
from brevi.graph.resolve.summariser import Summariser
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    BoundSuper,
    Class,
    External,
    Function,
    Module,
    Symbol,
    Unit,
    Value,
    conjuncts,
    is_nominal,
    options,
    standard_name,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_ANONYMOUS: Final = (Kind.OBJECT, Kind.LAMBDA)
_IMPORTED: Final = (ex.Import, ex.FreeName)
_SAME_VALUE: Final = frozenset([
    ops.ASSERTED, ops.DISCRIMINATE, ops.EXCLUDE, ops.FALSY, ops.FUNCTION, ops.HAVING, ops.LACKING,
    ops.TRUTHY,
])  # fmt: skip


class TypeScriptSummariser(Summariser):
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        super().__init__(evaluator, unit)
        self._is_typed = _is_typed(unit)
        self._from_library: dict[ex.Ref, bool] = {}
        self._noted: set[Symbol] = set()
        self._undescribed: list[Symbol] = []
        """An object or a lambda gets its record once it is used as a value. Most never are."""

    # Values

    def takes_values(self, symbol: Symbol) -> bool:
        return _is_plain_constant(symbol) or super().takes_values(symbol)

    def of_name(self, value: Value) -> Key:
        keys: list[Key] = []
        for each in [part for option in options(value) for part in conjuncts(option)]:
            if type(each) is Module:
                module = self.evaluator.files.unit(each.head[0]).symbol(0)
                keys.append(self.constant([self.owner(module) | atoms.INSTANCE]))
                continue
            if is_nominal(each) and each.head.declaration.kind in _ANONYMOUS:
                self._note(each.head)
            keys.append(super().of_name(each))
        return self.union(keys)

    def of_type(self, value: Value, depth: int = 0) -> Key:
        if standard_name(value) == "Promise" and value.parts:
            return self.of_type(value.parts[0], depth + 1)
        return super().of_type(value, depth)

    def term_of(self, ref: ex.Ref) -> Key:
        node = self.unit.expressions[ref]
        if type(node) is ex.Builtin and node.name == "Promise":
            return self.lower(node.arguments[0])
        if type(node) is ex.Annotated and node.evidence == "default":
            return self.union([self.lower(node.value), self.lower(node.source)])
        if type(node) is ex.Member and self.value(ref) is UNKNOWN:
            # Even a module may gain members at run time.
            return self.member(self.lower(node.receiver), node.name)
        return super().term_of(ref)

    def operation(self, node: ex.Operation, ref: ex.Ref) -> Key:
        name, first, last = node.name, node.operands[0], node.operands[-1]
        if name == ops.SELF:
            holder = self.unit.declared(first)
            assert holder is not None
            self._note(holder)
            return self.constant([self.owner(holder) | atoms.SUBINSTANCE])
        if (
            name == ops.THIS
            and (function := self.unit.declared(first))
            and self.takes_this(function)
        ):
            return self.union([self.slot(self.owner(function), Name.THIS), self.lower(last)])
        if name == ops.CREATED and self.is_open(first):
            return self.lower(last)
        value = self.evaluator.concrete(self.unit, ref)
        if is_inert(value):
            return EMPTY
        if name == ops.AWAIT or (name in _SAME_VALUE and self.is_open(ref)):
            return self.lower(first)
        return self._applied(node) or self.of_type(value)

    def _applied(self, node: ex.Operation) -> Key:
        name, first, last = node.name, node.operands[0], node.operands[-1]
        if name == ops.ITERATE:
            return self.item(self.lower(first), Name.ITERATED)
        if name == ops.UNPACK:
            return self.item(self.lower(first), node.detail)
        if name == ops.INDEX and (holder := self.lower(first)):
            members = [self.member(holder, each) for each in self._members_at(last)]
            return self.union(
                [*members, self.item(holder, self._position(last))] if members[-1] else []
            )
        if name == ops.ASSIGN and self.is_open(first):
            return self.lower(last)
        if name == ops.FORWARDED:
            return self.union([self.lower(each) for each in node.operands[1:]])
        if name == ops.BIND and type(call := self.unit.expressions[last]) is ex.Call:
            return self.partial(self.lower(first), max(len(call.arguments) - 1, 0))
        return self.lower(last) if name == ops.CASED else EMPTY

    def _members_at(self, key: ex.Ref) -> list[str]:
        names = possible_names(self.evaluator, self.unit, key)
        return [VALUES if each == ANY else each for each in names]

    def _position(self, key: ex.Ref) -> str:
        node = self.unit.expressions[key]
        return node.text if type(node) is ex.Literal and node.text.isdecimal() else Name.ANY_KEY

    def assign(self, target: ex.Ref, value: ex.Ref) -> None:
        node = self.unit.expressions[target]
        if type(node) is ex.Member:
            if self._may_hold(self.value(target)) and (item := self.lower(value)):
                self.add(Op.SET_MEMBER, self.lower(node.receiver), item, name=node.name)
        elif type(node) is not ex.Operation:
            super().assign(target, value)
        elif node.name == ops.INDEX and (item := self.lower(value)):
            holder, key = self.lower(node.operands[0]), node.operands[1]
            self.set_item(holder, item, self._position(key))
            # A key that is not written out may have more values than its type shows.
            name = text_of(self.unit.expressions, key)
            for each in [VALUES, *self._members_at(key)] if ANY in name else [name]:
                self.add(Op.SET_MEMBER, holder if ANY not in each else EMPTY, item, name=each)

    def _may_hold(self, member: Value) -> bool:
        if type(member) is not Alias or member.head.declaration.kind == Kind.PROPERTY:
            return True
        return self.takes_values(member.head)

    # Calls

    def takes_this(self, function: Symbol) -> bool:
        return USES_THIS in function.declaration.modifiers

    def untyped_parameters(self, function: Symbol) -> int:
        parameters = function.declaration.parameters[:60]
        marked = sum([1 << index for index, each in enumerate(parameters) if each.name == UNTYPED])
        return marked and marked & super().untyped_parameters(function)

    def site(self, site: Site, outcome: Outcome | None) -> None:
        if site.use == Use.NAME and site.role != Role.IMPLICIT:
            return
        call = self.unit.expressions[site.expression]
        if self._is_typed and not self._involves_any(site, call):
            return
        if type(call) is not ex.Assignment and self._is_from_library(site.expression):
            return
        if type(call) is ex.Call and outcome is not None:
            callee, method = self.value(call.callee), self.unit.expressions[call.callee]
            takes_this = isinstance(callee, Function) and self.takes_this(callee.head)
            if (takes_this or callee is UNKNOWN) and self._receiver(call):
                self.call(call)
            if type(method) is ex.Member and method.name == "emit" and not _is_own(callee):
                self.add_site(site, library.emit(self, method, call), ())
        super().site(site, outcome)
        self._describe_noted()

    def _involves_any(self, site: Site, node: ex.Expression) -> bool:
        """Whether a site of a typed file stores a value, or uses or passes one that has no type."""
        if type(node) is ex.Member:
            return site.use == Use.READ and self.value(site.expression) is UNKNOWN
        if type(node) is not ex.Call:
            return type(node) is ex.Assignment
        callee, method = self.value(node.callee), self.unit.expressions[node.callee]
        if (
            type(method) is ex.Member
            and method.name in library.WITH_EFFECTS
            and not _is_own(callee)
        ):
            return method.name in library.EVENTS or self.is_open(method.receiver)
        if type(callee) is Class or _is_own(callee):
            return bool(node.arguments) and self.may_take_arguments(callee)
        held = self.evaluator.generics.concrete(callee)
        return held is UNKNOWN or (type(held) is External and held.head == "Function")

    def _is_from_library(self, ref: ex.Ref) -> bool:
        """Whether a chain of calls and members starts at a library's name, such as `expect`."""
        known = self._from_library.get(ref)
        if known is None:
            start, expressions = ref, self.unit.expressions
            while start not in self._from_library:
                node = expressions[start]
                if type(node) is ex.Member:
                    start = node.receiver
                elif type(node) is ex.Call:
                    start = node.callee
                else:
                    is_name = type(origin(self.evaluator, self.unit, start)) in _IMPORTED
                    self._from_library[start] = is_name and type(self.value(start)) is External
            known = self._from_library[ref] = self._from_library[start]
        return known

    def _receiver(self, call: ex.Call) -> Key:
        callee = self.unit.expressions[call.callee]
        if type(callee) is ex.Operation and callee.name in (ops.FUNCTION, ops.INDEX):
            return self.lower(callee.operands[-1 if callee.name == ops.FUNCTION else 0])
        return self.lower(callee.receiver) if type(callee) is ex.Member else EMPTY

    def callee(self, call: ex.Call) -> Key:
        """A table may hold classes beside its functions, and only `new` can run those."""
        held = self.lower(call.callee)
        is_entry = type(self.unit.expressions[call.callee]) is ex.Operation
        return self.add(Op.NO_CLASS, held) if is_entry and not call.new else held

    def call(self, call: ex.Call) -> Key:
        node, value = self.unit.expressions[call.callee], self.value(call.callee)
        if type(value) is Class and type(above := value.parts[0]) is BoundSuper:
            parent = self.constant([self.owner(above.head) | atoms.SUPER])
            callee = self.member(parent, Name.CONSTRUCTOR)
        elif type(node) is ex.Member and not call.new and not call.labels:
            return super().call(call)
        else:
            callee = self.callee(call)
        if not callee:
            return EMPTY
        created = self.member(callee, "prototype") if call.new else EMPTY
        arguments = list(call.arguments)
        for position, label in enumerate(call.labels):
            if label and type(item := self.unit.expressions[arguments[position]]) is ex.Operation:
                arguments[position] = item.operands[0]
        given = [self.lower(each) for each in arguments]
        labels = tuple([UNPACKED if label else "" for label in call.labels])
        return self.union(
            [self.apply(callee, given, labels, created or self._receiver(call)), created]
        )

    def library_effects(self, call: ex.Call, callee: Value) -> None:
        method = self.unit.expressions[call.callee]
        if isinstance(callee, Function) and COPIES in callee.head.declaration.modifiers:
            library.inherit(self, call.arguments)
        elif type(method) is ex.Member and not _is_own(callee):
            library.add_effects(self, method, call)

    def library_result(self, call: ex.Call, callee: Value) -> Key:
        method = self.unit.expressions[call.callee]
        if isinstance(callee, Function) and COPIES in callee.head.declaration.modifiers:
            return self.union([self.lower(each) for each in call.arguments])
        if type(method) is not ex.Member or _is_own(callee):
            return EMPTY
        result = library.result(self, method, call)
        return (
            self.union([result, self.call(call)])
            if result and self.is_unsettled(callee)
            else result
        )

    def member_site(self, site: Site, node: ex.Member) -> None:
        if site.role == Role.WRITE and site.use == Use.READ:
            if self.is_unsettled(self.value(site.expression)):
                self.add_site(site, self.lower(node.receiver), (Name.SETTER + node.name, node.name))
        elif site.use == Use.READ or site.role == Role.IMPLICIT:
            super().member_site(site, node)

    # Declarations

    def declarations(self) -> None:
        super().declarations()
        for index, declaration in enumerate(self.unit.facts.declarations):
            if declaration.kind in Kind.FUNCTIONS and (declaration.members or declaration.bases):
                self._add_members(self.unit.symbol(index))
            elif declaration.kind in (Kind.VARIABLE, Kind.FIELD):
                symbol, stated = self.unit.symbol(index), self.unit.expressions[declaration.type]
                is_constant = declaration.flags & Flag.FINAL and (
                    type(stated) is ex.Declared or self.takes_values(symbol)
                )
                if is_constant or (type(stated) is ex.Annotated and stated.source):
                    self.send(self.owner(symbol), Name.VALUE, self.lower(declaration.type))
        module = self.unit.symbol(0)
        if whole := self.evaluator.files.member(module, WHOLE):
            self.send(self.owner(module), Name.PARENTS, self.lower(whole))
        if not self._is_typed:
            self._note(module)
        self._describe_noted()

    def _add_members(self, function: Symbol) -> None:
        if function.declaration.kind == Kind.SIGNATURE or function.declaration.value:
            return
        owner = self.owner(function)
        for name in self.evaluator.files.member_names(function):
            if name[:1] != "[":
                ref = self.evaluator.files.member(function, name)
                self.send(owner, name, self.lower(ref or ex.NOTHING))
        for base in function.declaration.bases:
            self.send(owner, Name.PARENTS, self.lower(base))

    def add_signature(self, function: Symbol) -> None:
        if function.declaration.kind != Kind.LAMBDA:
            super().add_signature(function)

    def add_shape(self, cls: Symbol) -> None:
        if cls.declaration.kind != Kind.OBJECT:
            super().add_shape(cls)

    def special_members(self, cls: Symbol, members: dict[str, tuple[Atom, ...]]) -> None:
        super().special_members(cls, members)
        members[STATIC.key("prototype")] = (self.owner(cls) | atoms.INSTANCE,)
        self._add_accessors(cls, members)
        base = self.unit.expressions[next(iter(cls.declaration.bases), ex.NOTHING)]
        if type(base) is ex.NamedType and self.value(base.name) is UNKNOWN:
            parent = self.lower(base.name)
            instances = [self.add(Op.INSTANCE_OF, parent), self.member(parent, "prototype")]
            self.send(self.owner(cls), Name.PARENTS, self.union([parent, *instances]))

    def _add_accessors(self, holder: Symbol, members: dict[str, tuple[Atom, ...]]) -> None:
        """Add the setters and getters of properties, and the methods that have computed keys."""
        evaluator = self.evaluator
        for name, found in list(members.items()):
            is_property = found and found[0] & atoms.KIND == atoms.PROPERTY
            member = evaluator.rules.own_member(holder, name) if is_property else None
            if type(member) is not Alias:
                continue
            for key, kind in ((GETTER, atoms.PROPERTY), (SETTER, atoms.FUNCTION)):
                accessor = evaluator.rules.own_member(member.head, key)
                if isinstance(accessor, Function) or type(accessor) is Alias:
                    entry = name if key == GETTER else Name.SETTER + name
                    members[entry] = (*members.get(entry, ()), self.owner(accessor.head) | kind)
        for entry_ref in evaluator.files.listed(holder, COMPUTED):
            pair = self.unit.expressions[entry_ref]
            assert type(pair) is ex.TupleOf
            atom = self.member_atom(self.value(pair.items[1]))
            for name in possible_names(evaluator, self.unit, pair.items[0]):
                if ANY not in name:
                    members.setdefault(name, (atom,))

    def _note(self, symbol: Symbol) -> None:
        if symbol.unit is self.unit and symbol not in self._noted:
            self._noted.add(symbol)
            self._undescribed.append(symbol)

    def _describe_noted(self) -> None:
        self.close_cycles()
        while self._undescribed:
            symbol = self._undescribed.pop()
            if symbol.declaration.kind == Kind.LAMBDA:
                super().add_signature(symbol)
            else:
                self._describe(symbol)
            self.close_cycles()

    def _describe(self, holder: Symbol) -> None:
        files, owner = self.evaluator.files, self.owner(holder)
        members: dict[str, tuple[Atom, ...]] = {}
        for name in files.member_names(holder):
            if not TYPE.has(name) and name != COMPUTED and " " not in name:
                members[name] = self._entry(holder, name, files.member(holder, name) or ex.NOTHING)
        self._add_accessors(holder, members)
        values = [atom for name, found in members.items() if name[:1] != "[" for atom in found]
        members[VALUES] = (self.field_of(owner, VALUES) | atoms.FIELD, *values)
        bases = holder.declaration.bases if holder.index else self.unit.facts.wildcards
        self.send(owner, Name.PARENTS, self.union([self.lower(each) for each in bases]))
        line = self.evaluator.hierarchy.mro(holder).by_symbol if holder.declaration.bases else ()
        ancestors = [self.owner(each) for each in line if not each.unit.standard]
        self.summary.records[owner] = Shape(0, tuple(ancestors or [owner]), members, is_object=True)

    def _entry(self, holder: Symbol, name: str, ref: ex.Ref) -> tuple[Atom, ...]:
        """A member that is no declaration of its own is a field that holds its value."""
        member = self.unit.declared(ref)
        if holder.index and member is not None and member.declaration.id:
            atom = self.member_atom(self.value(ref))
            return (atom,) if atom else ()
        field = self.field_of(self.owner(holder), name)
        self.send(field, Name.VALUE, self.lower(ref))
        return (field | atoms.FIELD,)


def _is_typed(unit: Unit) -> bool:
    return unit.path.endswith(("ts", "tsx"))


def _is_own(callee: Value) -> bool:
    return isinstance(callee, Function) and not callee.head.unit.standard


def _is_plain_constant(symbol: Symbol) -> bool:
    """Whether a symbol is a script's `const` with no stated type."""
    declaration = symbol.declaration
    if declaration.kind != Kind.VARIABLE or not declaration.flags & Flag.FINAL:
        return False
    is_stated = type(symbol.unit.expressions[declaration.type]) is ex.Annotated
    return not is_stated and not _is_typed(symbol.unit)
