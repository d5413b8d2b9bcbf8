"""Writes the summary from which flow works (see `graph/flow/`), while a file is being resolved.

It turns expressions into terms. Where a type is stated, the term is a constant. Where a value can
be nothing of the project's, such as a number or a library's object, there is no term at all. So a
typed file has a small summary.

A language takes part by subclassing `Summariser`, and naming its class in `Rules.summariser`. The
subclass says what the language's operations and its library's functions do with values.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Flag, Kind, Parameter, Passing, Site, Use
from brevi.graph.flow import atoms
from brevi.graph.flow.atoms import Atom, Owner
from brevi.graph.flow.summary import EMPTY, RECEIVER, FlowSite, Key, Name, Op, Shape, Signature
from brevi.graph.recursion import LEVELS_PER_STACK, on_new_stack
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.flow_terms import FlowTerms, is_inert, is_open
from brevi.graph.resolve.outcome import RESOLVED, Outcome
from brevi.graph.resolve.values import (
    EXTERNAL_MEMBER,
    UNKNOWN,
    Alias,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    TypeVariable,
    Union,
    Unit,
    Value,
    conjuncts,
    options,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_NAMES: Final = (ex.Declared, ex.Import, ex.FreeName, ex.IntersectionOf)
_VARIABLES: Final = (Kind.VARIABLE, Kind.FIELD)
_MEMBER_ROLES: Final = (Role.READ, Role.WRITE, Role.IMPLICIT, Role.STRING)


class Summariser(FlowTerms):
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        super().__init__(evaluator, unit)
        self._keys: dict[ex.Ref, Key] = {ex.NOTHING: EMPTY}
        self._assignments: list[tuple[Key, ex.Ref]] = []
        self._settled: set[int] = set()
        """The expressions, each with a role, that have been added and need no `FlowSite`."""
        self._depth = 0

    # What a language may override

    def operation(self, node: ex.Operation, ref: ex.Ref) -> Key:
        """Return the term of one of the language's operations."""
        return self.of_type(self.value(ref))

    def library_effects(self, call: ex.Call, callee: Value) -> None:
        """Add what a call with arguments does if it is the library's, such as `append`."""

    def library_result(self, call: ex.Call, callee: Value) -> Key:
        """Return the result of a call that may be the library's, such as `pop`, or else EMPTY."""
        return EMPTY

    def assign(self, target: ex.Ref, value: ex.Ref) -> None:
        """Add an assignment. A language overrides this for targets that are its operations."""
        node = self.unit.expressions[target]
        if not (key := self.lower(value)):
            return
        if type(node) is ex.InferredParameter:
            self.send(self._function_of(node), str(node.position), key)
        elif type(node) is ex.Member and not self._is_module(node.receiver):
            self.add(Op.SET_MEMBER, self.lower(node.receiver), key, name=node.name)
        else:
            for each in options(self.value(target)):
                if (type(each) is Function or type(each) is Alias) and self.takes_values(each.head):
                    self.send(self.owner(each.head), Name.VALUE, key)

    def member_site(self, site: Site, node: ex.Member) -> None:
        """Add a member that is used and not called, if resolution does not know it."""
        if self.is_unsettled(self.value(site.expression)):
            self.add_site(site, self.lower(node.receiver), (node.name,))

    def special_members(self, cls: Symbol, members: dict[str, tuple[Atom, ...]]) -> None:
        """Add to a class's own members those that `Name` lists."""
        rules = self.evaluator.rules
        for name in reversed(rules.constructors):
            if name in members:
                members[Name.CONSTRUCTOR] = members[name]
        if rules.call_member in members:
            members[Name.CALL] = members[rules.call_member]

    def callee(self, call: ex.Call) -> Key:
        """Return the term for what a call runs."""
        return self.lower(call.callee)

    def member_key(self, method: Symbol) -> str:
        """Return the key under which a class has a method."""
        return method.declaration.name

    def takes_this(self, function: Symbol) -> bool:
        """Whether each call sends its receiver to the function's slot `Name.THIS`."""
        return False

    # Sites

    def site(self, site: Site, outcome: Outcome | None) -> None:
        """Add what happens at a site. `outcome` is that of a call which resolution has tried."""
        ref = site.expression
        node = self.unit.expressions[ref]
        is_member = type(node) is ex.Member and site.role in _MEMBER_ROLES
        is_call = outcome is not None or site.use == Use.FLOW
        if not (is_member or is_call) or (key := ref << 4 | site.role) in self._settled:
            return
        count = len(self.summary.sites)
        if type(node) is ex.Assignment:
            self.assign(node.target, node.value)
        elif type(node) is ex.Call:
            self.call_site(site, node, outcome)
        elif type(node) is ex.Member and node.receiver:
            self.member_site(site, node)
        if len(self.summary.sites) == count:
            self._settled.add(key)
        if self._assignments:
            self.close_cycles()

    def call_site(self, site: Site, call: ex.Call, outcome: Outcome | None) -> None:
        callee = self.value(call.callee)
        if call.arguments:
            self.library_effects(call, callee)
        if self._is_outside(call, callee):
            return
        if call.arguments:
            self._pass_arguments(call, callee)
        is_resolved = outcome is not None and outcome.status == RESOLVED
        if not site.role or (is_resolved and not self._may_have_more_targets(call, callee)):
            return
        known = [target for _, target, _ in outcome.targets] if outcome else []
        self.add_site(site, self.callee(call), (), known)

    def _may_have_more_targets(self, call: ex.Call, callee: Value) -> bool:
        """Resolution infers a variable or a container from its first values, and not from all."""
        if type(callee) is Alias or self.is_unsettled(callee):
            return True
        node = origin(self.evaluator, self.unit, call.callee)
        if type(node) is not ex.Member:
            return not isinstance(node, (*_NAMES, ex.ClassOf, ex.Super))
        node = origin(self.evaluator, self.unit, node.receiver)
        words = self.evaluator.rules.operation_evidence
        return type(node) is ex.Operation and words.get(node.name) == "element"

    def _is_outside(self, call: ex.Call, callee: Value) -> bool:
        if isinstance(callee, Function):
            return callee.head.unit.standard
        if type(callee) is not External or self.is_unsettled(callee) or is_open(callee):
            return False
        # What follows a mixin in the MRO depends on the class that uses it.
        node = self.unit.expressions[call.callee]
        return (
            type(node) is not ex.Member
            or type(self.unit.expressions[node.receiver]) is not ex.Super
        )

    def add_site(
        self, site: Site, term: Key, members: tuple[str, ...], known: Sequence[int] = ()
    ) -> None:
        if term:
            source = self.unit.facts.declarations[site.declaration].id
            place = site.line, site.column, len(site.name.encode()), site.role, source
            self.summary.sites.append(FlowSite(term, *place, members, tuple(known)))

    def is_unsettled(self, value: Value) -> bool:
        """What seems to be from a library's base may be from a subclass, but hardly in a test."""
        if type(value) is Union:
            return any([self.is_unsettled(each) for each in value.parts])
        return value is UNKNOWN or (value is EXTERNAL_MEMBER and not self.summary.is_test)

    def _pass_arguments(self, call: ex.Call, callee: Value) -> None:
        if self.may_take_arguments(callee) and any([self.lower(a) for a in call.arguments]):
            self.call(call)

    def may_take_arguments(self, callee: Value) -> bool:
        if type(callee) is Class and type(callee.parts[0]) is Instance:
            constructors = self.evaluator.calls.constructors(callee.parts[0].head)
            return any([self.may_take_arguments(each) for each in constructors])
        if not isinstance(callee, Function) or callee.head.declaration.kind == Kind.SIGNATURE:
            return True
        return not callee.head.unit.standard and bool(self.untyped_parameters(callee.head))

    # Expressions

    def lower(self, ref: ex.Ref) -> Key:
        """Return the term that gives the values of an expression."""
        key = self._keys.get(ref)
        if key is None:
            self._depth += 1
            is_deep = not self._depth % LEVELS_PER_STACK
            key = on_new_stack(partial(self.term_of, ref)) if is_deep else self.term_of(ref)
            self._depth -= 1
            self._keys[ref] = key
        return key

    def term_of(self, ref: ex.Ref) -> Key:
        node = self.unit.expressions[ref]
        if type(node) is ex.UnionOf:
            return self.union([self._option(ref, each) for each in node.options])
        if type(node) is ex.Member:
            return self._member(node, self.value(ref))
        if type(node) is ex.Call:
            return self._result(node, ref)
        if isinstance(node, _NAMES):
            return self.of_name(self.value(ref))
        if type(node) is ex.Builtin:
            return self._builtin(node)
        if type(node) is ex.Literal:
            return EMPTY
        if type(node) is ex.InferredParameter:
            return self._parameter(node, self.value(ref))
        if type(node) is ex.Operation:
            return self.operation(node, ref)
        if type(node) is ex.TupleOf:
            return self.tuple_of([self.lower(each) for each in node.items])
        if type(node) is ex.ClassOf:
            return self.add(Op.CLASS_OF, self.lower(node.value))
        if type(node) is ex.Super:
            return self.constant([self.owner(self.unit.symbol(node.declaration)) | atoms.SUPER])
        if type(node) is ex.IfFrom:
            holds = self.evaluator.packages.may_be_from(self.unit, node.name, node.packages)
            return self.lower(node.value if holds else node.otherwise)
        if type(node) is ex.Guarded:
            return self.lower(node.value)
        if type(node) is ex.Narrowed:
            tested = self.evaluator.concrete(self.unit, node.type) if node.holds else UNKNOWN
            return EMPTY if is_inert(tested) else self.of_type(tested) or self.lower(node.value)
        if type(node) is ex.Annotated and node.source and self.is_open(ref):
            return self.lower(node.source)
        return self.of_type(self.value(ref))

    def _option(self, union: ex.Ref, option: ex.Ref) -> Key:
        """Only a name's binding can come later in the table, and so be part of a cycle."""
        if option < union or isinstance(self.unit.expressions[option], _NAMES):
            return self.lower(option)
        local = self.add(Op.LOCAL, name=str(option))
        self._assignments.append((local, option))
        return local

    def close_cycles(self) -> None:
        while self._assignments:
            local, ref = self._assignments.pop()
            self.add(Op.ASSIGN, local, self.lower(ref))

    def _is_module(self, ref: ex.Ref) -> bool:
        return type(self.value(ref)) is Module

    def _member(self, node: ex.Member, value: Value) -> Key:
        receiver = self.value(node.receiver)
        is_super = type(receiver) is BoundSuper
        if type(receiver) is Module or (is_super and type(value) is not External):
            return self.of_name(value)
        if type(value) is Alias and not self.takes_values(value.head):
            return self.of_type(value)
        if not (is_super or self.is_unsettled(value)) and (
            type(value) is External or is_inert(self.evaluator.generics.concrete(value))
        ):
            return EMPTY
        return self.member(self.lower(node.receiver), node.name) or self.of_name(value)

    def _result(self, call: ex.Call, ref: ex.Ref) -> Key:
        callee = self.value(call.callee)
        result = self.evaluator.concrete(self.unit, ref)
        if is_inert(result) and type(callee) is not External:
            return EMPTY
        if key := self.library_result(call, callee):
            return key
        if type(callee) is Class and type(callee.parts[0]) is Instance:
            return self.of_name(result)
        if isinstance(callee, Function) and not self.takes_values(callee.head):
            return self.of_type(result)
        return self.call(call) or self.of_type(result)

    def call(self, call: ex.Call) -> Key:
        """Return the term of a call as it is written."""
        if not (callee := self.lower(call.callee)):
            return EMPTY
        node = self.unit.expressions[call.callee]
        receiver = EMPTY
        if type(node) is ex.Member:
            holder = self.unit.expressions[node.receiver]
            is_super = type(holder) is ex.Super
            receiver = self.of_type(self.value(node.receiver)) if is_super else EMPTY
            receiver = receiver or self.lower(node.receiver)
        return self.apply(callee, [self.lower(a) for a in call.arguments], call.labels, receiver)

    def _builtin(self, node: ex.Builtin) -> Key:
        source = self.unit.expressions[node.source]
        if type(source) is ex.Container:
            items = [self.lower(each) for each in source.items]
            if items and not any(items):
                return EMPTY
            kind = atoms.MAPPING if source.is_mapping else atoms.SEQUENCE
            creator = self.owner(self.unit.symbol(source.declaration))
            container = self.part_of(creator, source.position)
            labels = source.labels or (Name.ANY_KEY,) * len(source.items)
            self.fill(container, zip(labels, items, strict=True))
            return self.constant([container | kind])
        if node.source:
            return self.lower(node.source)
        return self.collection([self.lower(each) for each in node.arguments])

    def _function_of(self, node: ex.InferredParameter) -> Owner:
        function = self.unit.declared(node.function)
        assert function is not None
        return self.owner(function)

    def _parameter(self, node: ex.InferredParameter, expected: Value) -> Key:
        function = self.unit.declared(node.function)
        if function is None or not is_open(self.evaluator.generics.concrete(expected)):
            return self.of_type(expected)
        owner, parameters = self.owner(function), function.declaration.parameters
        passing = parameters[node.position].passing if node.position < len(parameters) else 0
        if passing == Passing.REST or passing == Passing.KEYWORD_REST:
            kind = atoms.SEQUENCE if passing == Passing.REST else atoms.MAPPING
            return self.constant([self.part_of(owner, -passing) | kind])
        return self.slot(owner, str(node.position))

    # Declarations

    def declarations(self) -> None:
        """Add the records of the file's functions and classes, and the values of its variables."""
        for index, declaration in enumerate(self.unit.facts.declarations):
            kind = declaration.kind
            if kind in Kind.CLASSES or kind == Kind.OBJECT:
                self.add_shape(self.unit.symbol(index))
            elif kind in _VARIABLES:
                symbol = self.unit.symbol(index)
                if declaration.flags & Flag.INFERRED:
                    self.send(self.owner(symbol), Name.VALUE, self.lower(declaration.type))
                elif kind == Kind.FIELD:
                    self.send(self.owner(symbol), Name.VALUE, self._stated(declaration.type))
            elif (kind in Kind.FUNCTIONS and kind != Kind.SIGNATURE) or kind == Kind.PROPERTY:
                self.add_signature(self.unit.symbol(index))
            self.close_cycles()

    def _stated(self, ref: ex.Ref) -> Key:
        return self.of_type(self.value(ref)) if ref else EMPTY

    def untyped_parameters(self, function: Symbol) -> int:
        """Return a bit for each parameter that takes what is passed, the receiver apart."""
        bits = 0
        for index, parameter in enumerate(function.declaration.parameters[:60]):
            stated = parameter.type
            if not stated or is_open(self.evaluator.concrete(function.unit, stated)):
                bits |= 1 << index
        return bits & ~1 if function.declaration.flags & Flag.TAKES_RECEIVER else bits

    def add_signature(self, function: Symbol) -> None:
        declaration, owner = function.declaration, self.owner(function)
        parameters, untyped = declaration.parameters, self.untyped_parameters(function)
        is_method = function.owner.declaration.kind in Kind.CLASSES
        if is_method and untyped and function.owner.declaration.bases:
            self._inherit_parameters(function, untyped)
        rests = {
            each.passing: self.part_of(owner, -each.passing)
            for index, each in enumerate(parameters)
            if untyped >> index & 1 and each.passing in (Passing.REST, Passing.KEYWORD_REST)
        }
        self.summary.records[owner] = Signature(
            declaration.id,
            self.member_key(function),
            self.owner(function.owner) if is_method else 0,
            tuple([each.name if _is_single(each) else "," for each in parameters]),
            sum([each.passing == Passing.POSITION for each in parameters]),
            untyped,
            self._results(function),
            rests.get(Passing.REST, 0),
            rests.get(Passing.KEYWORD_REST, 0),
            self.takes_this(function),
        )

    def _results(self, function: Symbol) -> tuple[int, ...]:
        """Send a function's results to its slot, and return the parameters that are among them."""
        declaration, owner = function.declaration, self.owner(function)
        if not declaration.flags & Flag.INFERRED:
            self.send(owner, Name.VALUE, self._stated(declaration.type))
            return ()
        returned: set[int] = set()
        is_called = declaration.kind != Kind.PROPERTY
        for ref in self._alternatives(declaration.type):
            node = self.unit.expressions[ref]
            if type(node) is ex.InferredParameter and self.unit.declared(node.function) is function:
                returned.add(node.position)
            elif is_called and _is_self(self.value(ref), function.owner):
                returned.add(RECEIVER)
            else:
                self.send(owner, Name.VALUE, self.lower(ref))
        return tuple(sorted(returned))

    def _alternatives(self, ref: ex.Ref) -> Iterable[ex.Ref]:
        found, seen = [ref], {ref}
        for each in found:
            node = self.unit.expressions[each]
            if type(node) is ex.UnionOf:
                found += [option for option in node.options if option not in seen]
                seen.update(node.options)
            elif each:
                yield each

    def _inherit_parameters(self, method: Symbol, untyped: int) -> None:
        """An override's untyped parameter has the type that the overridden method states."""
        evaluator, declaration = self.evaluator, method.declaration
        if declaration.kind == Kind.CONSTRUCTOR:
            return
        for ancestor in list(evaluator.hierarchy.mro(method.owner).by_symbol)[1:]:
            base = evaluator.rules.own_member(ancestor, declaration.name)
            if not isinstance(base, Function):
                continue
            for index, each in enumerate(base.head.declaration.parameters):
                if each.type and untyped >> index & 1:
                    stated = self.of_type(evaluator.value(base.head.unit, each.type))
                    self.send(self.owner(method), str(index), stated)

    def add_shape(self, cls: Symbol) -> None:
        evaluator, rules = self.evaluator, self.evaluator.rules
        if cls.declaration.kind != Kind.OBJECT and rules.primary(cls) is not cls:
            return
        members: dict[str, tuple[Atom, ...]] = {}
        for name in rules.own_member_names(cls):
            if (value := rules.own_member(cls, name)) is not None:
                parts = [part for option in options(value) for part in conjuncts(option)]
                members[name] = tuple([atom for p in parts if (atom := self.member_atom(p))])
        self.special_members(cls, members)
        mro = evaluator.hierarchy.mro(cls)
        ancestors = [each for each in mro.by_symbol if not each.unit.standard] or [cls]
        constructors = [rules.own_member(cls, name) for name in rules.constructors]
        own = [each.head for each in constructors if isinstance(each, Function)]
        self.summary.records[self.owner(cls)] = Shape(
            (own[0] if own else cls).declaration.id,
            tuple([self.owner(each) for each in ancestors]),
            members,
            bool(mro.unseen_bases),
            cls.declaration.kind == Kind.OBJECT,
            rules.static_prefix,
        )


def _is_self(value: Value, cls: Symbol) -> bool:
    return type(value) is TypeVariable and value.head is cls


def _is_single(parameter: Parameter) -> bool:
    return bool(parameter.name) and parameter.passing in (Passing.POSITION, Passing.KEYWORD)
