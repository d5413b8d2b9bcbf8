"""Turns a file's sites into edges (calls, references and imports) and into uses of names.

Each call also gets one *status*:

    RESOLVED     cart.add()     it runs a symbol of the project
    INDIRECT     callback()     it runs whatever a variable holds
    EXTERNAL     json.loads()   it runs code outside the project
    UNRESOLVED   x.add()        the receiver's type or the overload is not known
    NO_CALL      MAX(a, b)      it expands a macro

A call on a union has an edge for each alternative, and the first of their statuses in this list.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from brevi.graph import expressions as ex
from brevi.graph.edges import Edge, EdgeKind, Unresolved
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.resolve import values
from brevi.graph.resolve.denotation import denoted, is_undeclared, may_be_module, may_be_own
from brevi.graph.resolve.evidence import evidence, origin
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Alias,
    Class,
    Deferred,
    External,
    Function,
    FunctionVariable,
    Instance,
    Intersection,
    Module,
    Symbol,
    Unit,
    Value,
    conjuncts,
    options,
)
from brevi.graph.uses import FileUses, Positions, Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

RESOLVED: Final = 0
INDIRECT: Final = 1
EXTERNAL: Final = 2
UNRESOLVED: Final = 3
NO_CALL: Final = 4

_CALLS: Final = int(EdgeKind.CALLS)
_INSTANTIATES: Final = int(EdgeKind.INSTANTIATES)
_BUILDS: Final = int(EdgeKind.BUILDS)
_CALLS_VALUE: Final = int(EdgeKind.CALLS_VALUE)
_REFERENCES: Final = int(EdgeKind.REFERENCES)
_IMPORTS: Final = int(EdgeKind.IMPORTS)

_REFERENCE_EVIDENCE: Final = {
    Use.READ: "value",
    Use.DECORATOR: "decorator",
    Use.ELEMENT: "jsx",
}
_new: Final[Callable[[Any, Any], Any]] = tuple.__new__
"""Creates a named tuple without calling its constructor, which is slow."""

_CALLING: Final = (Use.CALL, Use.SHADOWABLE_CALL, Use.IMPLICIT_CALL)
_UNWRITTEN: Final = (Role.IMPLICIT, Role.STRING)
_ROLE_GROUPS: Final = {Role.IMPLICIT: 1, Role.STRING: 1, Role.CALL_OF_LOCAL: 2, Role.AMBIGUOUS: 3}
"""Sites share an outcome only if their roles are in one group."""
_COMPUTED: Final = (ex.Member, ex.Call, ex.Operation, ex.Annotated, ex.Guarded)
_ROLES_BY_KIND: Final = {Kind.FIELD: Role.WRITE, Kind.VARIABLE: Role.READ}
_NAMES: Final = (ex.Member, ex.Import, ex.FreeName, ex.Declared)


class Outcome:
    def __init__(self, status: int, targets: list[tuple[int, int, str]]) -> None:
        self.status = status
        self.targets = targets
        """Each has the kind of edge, the target's id and the evidence."""
        self.names: list[tuple[int, int, str]] | None = None
        """The uses that the site's name makes, once asked for: role, target and evidence.

        A role of `Role.NONE` stands for the site's own.
        """
        self.otherwise: Positions | None = None
        """Where the name's position goes if it makes no use."""
        self.is_alias = False
        """Whether the name is no symbol, though the call runs one. Then it is an other too."""


class Sites:
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.edges: set[Edge] = set()
        self.unresolved: set[Unresolved] = set()
        self.counts = [0, 0, 0, 0, 0]
        """The number of calls that have each status."""
        self.names = FileUses([], [], [])
        self._calls: dict[tuple[object, ...], Outcome] = {}

    def resolve(self, sites: list[Site]) -> None:
        declarations = self.unit.facts.declarations
        outcomes: dict[int, Outcome] = {}
        for site in sites:
            use, ref = site.use, site.expression
            key = (ref * Use.COUNT + use) * 4 + _ROLE_GROUPS.get(site.role, 0)
            outcome = outcomes.get(key)
            if outcome is None:
                outcome = outcomes[key] = self._outcome(site, use, ref)
            if use == Use.CALL:
                self.counts[outcome.status] += 1
            if outcome.targets or outcome.status == UNRESOLVED:
                line, source = site.line, declarations[site.declaration].id
                for kind, target, how in outcome.targets:
                    self.edges.add(_new(Edge, (kind, line, source, target, how)))
                if outcome.status == UNRESOLVED:
                    self.unresolved.add(_new(Unresolved, (line, source, site.name)))
            if site.role:
                self._add_name(site, outcome, declarations[site.declaration].id)

    def _outcome(self, site: Site, use: int, ref: ex.Ref) -> Outcome:
        if use == Use.CALL:
            # Calls that differ only in their arguments make the same uses, so they share the work.
            call, outcome = self.unit.expressions[ref], self._call(ref)
            assert type(call) is ex.Call
            key = (call.callee, call.new, site.role, site.name, outcome.status, *outcome.targets)
            return self._calls.setdefault(key, outcome)
        if use == Use.NAME:
            return Outcome(RESOLVED, [])
        if use == Use.SHADOWABLE_CALL:
            return Outcome(RESOLVED, self._call(ref).targets)
        if use == Use.IMPLICIT_CALL:
            found = self._call(ref).targets
            return Outcome(RESOLVED, [(_BUILDS, target, how) for _, target, how in found])
        value = self.evaluator.value(self.unit, ref)
        if use == Use.IMPORT:
            targets = [(_IMPORTS, each, "import") for each in self._imported(site, value)]
        elif use == Use.LITERAL:
            built = self.evaluator.generics.concrete(value)
            ids = _ids([built.head]) if type(built) is Instance else []
            targets = [(_BUILDS, each, "literal") for each in ids]
        else:
            targets = self._references(site, value)
        return Outcome(RESOLVED, targets)

    # Names

    def _add_name(self, site: Site, outcome: Outcome, source: int) -> None:
        if outcome.names is None:
            outcome.names = self._names(site, outcome)
        for role, target, how in outcome.names:
            # What a call runs besides its callee is placed on the parenthesis.
            column = site.column + len(site.name.encode()) if role == Role.IMPLICIT else site.column
            self.names.uses.append((site.line, column, role or site.role, source, target, how))
        if outcome.is_alias:
            self.names.others.extend((site.line, site.column))
        elif not outcome.names and outcome.otherwise is not None:
            outcome.otherwise.append(site.line)
            outcome.otherwise.append(site.column)

    def _names(self, site: Site, outcome: Outcome) -> list[tuple[int, int, str]]:
        evaluator, unit, ref = self.evaluator, self.unit, site.expression
        node = unit.expressions[ref]
        names: list[tuple[int, int, str]] = []
        role, is_new = Role.NONE, False
        if type(node) is ex.Call and site.use in _CALLING:
            ref, role, is_new = node.callee, Role.READ, node.new
            for kind, target, how in outcome.targets:
                is_run = kind in (_CALLS, _INSTANTIATES, _BUILDS) or outcome.status == NO_CALL
                names.append((Role.NONE if is_run else Role.READ, target, how))
            if site.role == Role.CALL_OF_LOCAL:
                return [(Role.CALL, target, how) for own, target, how in names if not own]
            if site.role == Role.IMPLICIT:
                return names
            if names and evaluator.rules.denotation(unit, ref) is values.EXTERNAL:
                outcome.is_alias = True
                return [each for each in names if each[0] != Role.READ]
            callee = evaluator.value(unit, ref)
            kinds = [kind for kind, _, _ in outcome.targets]
            is_indirect = type(callee) is Alias or evaluator.rules.may_be_macro(site.name)
            if isinstance(callee, Function) and callee.head.declaration.name != site.name:
                is_indirect = True  # such as an `invoke` operator
            if not is_indirect and _CALLS in kinds and _CALLS_VALUE not in kinds:
                return names
            for target in _ids(evaluator.rules.implicit_callees(callee)) if names else ():
                names.append((Role.IMPLICIT, target, evidence(evaluator, unit, ref)))
            node = unit.expressions[ref]
        if type(node) is ex.Member and not node.context and self._is_unknown(node.receiver):
            outcome.otherwise = None if site.role in _UNWRITTEN else self.names.unknown_members
            return names
        symbols = denoted(evaluator, unit, ref)
        name = node if symbols else origin(evaluator, unit, ref)
        if site.role in _UNWRITTEN:
            outcome.otherwise = None  # It says nothing of the word at its place.
        elif symbols is None:
            is_member = type(name) is ex.Member and not may_be_module(
                evaluator, unit, name.receiver
            )
            outcome.otherwise = self.names.unknown_members if is_member else None
        elif role and outcome.status == UNRESOLVED:
            outcome.otherwise = None  # The overload is not known, but a created class is.
        elif not symbols and (
            is_undeclared(evaluator, unit, ref)
            or evaluator.missing_imports.may_bind(unit, ref, site.name)
        ):
            outcome.otherwise = None
        elif not symbols and type(name) is ex.Member and may_be_own(evaluator, unit, name.receiver):
            outcome.otherwise = self.names.unknown_members
        elif unit.facts.has_hidden_names and type(name) is not ex.Import:
            outcome.otherwise = self.names.unknown_members if type(name) is ex.Member else None
        else:
            outcome.otherwise = self.names.others
        if role and names:
            # A variable's type may be what the call ends at, but it is not what the name denotes.
            ids = _ids(symbols or [])
            names = [each for each in names if each[0] != Role.READ or each[1] in ids]
        if not symbols:
            return names
        if role:
            # The callee may be a local, whose expression is the value that it holds.
            known = [target for _, target, _ in names]
            symbols = [each for each in symbols if each.declaration.name == site.name]
            symbols = [each for each in symbols if each.declaration.id not in known]
            symbols = [each for each in symbols if each.declaration.kind not in Kind.FUNCTIONS]
            is_field = bool(symbols) and symbols[0].declaration.kind == Kind.FIELD
            if is_field and is_new and evaluator.rules.new_initialises_fields:
                role = Role.WRITE
        elif site.role == Role.AMBIGUOUS:
            role = _ROLES_BY_KIND.get(symbols[0].declaration.kind, Role.TYPE)
        how = site.name if site.use in (Use.NAME, Use.IMPLICIT) else ""
        how = how or evidence(evaluator, unit, ref)
        return [*names, *[(role, each.declaration.id, how) for each in symbols]]

    def _is_unknown(self, receiver: ex.Ref) -> bool:
        """The commonest case, which is quick to tell: nothing is known of a computed receiver."""
        return not receiver or (
            type(self.unit.expressions[receiver]) in _COMPUTED
            and self.evaluator.value(self.unit, receiver) is UNKNOWN
        )

    # Calls

    def _call(self, ref: ex.Ref) -> Outcome:
        call = self.unit.expressions[ref]
        assert type(call) is ex.Call
        found: list[tuple[int, Symbol]] = []
        status = UNRESOLVED
        resolved = self.evaluator.rules.resolve_call(self.unit, call, ref)
        value = (
            self.evaluator.value(self.unit, call.callee) if resolved is None else resolved.callee
        )
        for callee in options(value):
            if (
                resolved is not None
                and type(callee) is Function
                and callee.head.declaration.kind == Kind.CONSTRUCTOR
            ):
                its_status = _add(found, _INSTANTIATES, callee.head)
            else:
                its_status = self._targets(callee, call, found)
            if its_status < status:
                status = its_status
        if not found and status == UNRESOLVED:
            # A call of a parameter or a local goes through a variable, whatever that holds.
            through_variable = type(origin(self.evaluator, self.unit, call.callee)) not in _NAMES
            status = INDIRECT if through_variable else UNRESOLVED
        if not found:
            return Outcome(status, [])
        if found[0][1].declaration.kind == Kind.MACRO:
            return Outcome(NO_CALL, [(_REFERENCES, found[0][1].declaration.id, "macro")])
        how = evidence(self.evaluator, self.unit, call.callee)
        return Outcome(status, [(kind, symbol.declaration.id, how) for kind, symbol in found])

    def _targets(self, callee: Value, call: ex.Call, found: list[tuple[int, Symbol]]) -> int:
        """Add the symbols that calling a value runs to `found`, and return the call's status."""
        if type(callee) is FunctionVariable:
            return INDIRECT
        if isinstance(callee, Function):
            is_macro = callee.head.declaration.kind == Kind.MACRO
            if self.evaluator.overloads.are_separate and not is_macro:
                return self._overloaded(callee, call, found, _CALLS)
            return _add(found, _INSTANTIATES if call.new else _CALLS, callee.head)
        if type(callee) is External:
            return EXTERNAL
        if type(callee) is Class:
            return self._creation(callee, call, found)
        if type(callee) is Alias:
            return self._call_of_variable(callee, call, found)
        if type(callee) is Intersection:
            if any(isinstance(part, Function) for part in callee.parts):
                return self._overloaded(callee, call, found, _CALLS)
            return self._targets(callee.parts[0], call, found)
        if type(callee) is Deferred:
            # A member of a mapped type is the member that it was made from.
            member = self.evaluator.rules.compute(callee)
            if type(member) is not Deferred or member.depth < callee.depth:
                return self._targets(member, call, found)
        if type(callee) is Instance:
            method = self.evaluator.members.find(callee, self.evaluator.rules.call_member)
            if isinstance(method, Function):
                return _add(found, _CALLS, method.head)
        if callee is UNKNOWN or callee is NULL:
            return UNRESOLVED
        return INDIRECT

    def _overloaded(
        self, callee: Value, call: ex.Call, found: list[tuple[int, Symbol]], kind: int
    ) -> int:
        functions = [part for part in conjuncts(callee) if isinstance(part, Function)]
        chosen = self.evaluator.overloads.choose(functions, CallSite(self.unit, call, callee))
        if len(chosen) == 1:
            symbol = chosen[0].head
            is_implicit = not symbol.declaration.id and (
                kind == _INSTANTIATES or _is_accessor(symbol)
            )
            return _add(found, kind, symbol.owner if is_implicit else symbol)
        if not chosen or all(each.head.unit.standard for each in chosen):
            return EXTERNAL
        return UNRESOLVED

    def _creation(self, cls: Value, call: ex.Call, found: list[tuple[int, Symbol]]) -> int:
        rules = self.evaluator.rules
        if not (call.new or rules.calling_a_class_creates):
            return EXTERNAL
        instance = self.evaluator.calls.created(cls)
        if type(instance) is not Instance:
            return EXTERNAL if type(instance) is External else INDIRECT
        if (ruled := rules.creation(instance.head, self.unit, call)) is not None:
            if len(ruled) == 1:
                return _add(found, _INSTANTIATES, ruled[0])
            return UNRESOLVED if ruled else EXTERNAL
        if instance.head.unit.standard:
            return EXTERNAL
        for name in rules.constructors:
            own = rules.own_member(instance.head, name)
            if own is not None and type(conjuncts(options(own)[-1])[0]) is Function:
                return self._overloaded(options(own)[-1], call, found, _INSTANTIATES)
        return _add(found, _INSTANTIATES, instance.head)

    def _call_of_variable(
        self, variable: Alias, call: ex.Call, found: list[tuple[int, Symbol]]
    ) -> int:
        """The call ends at the variable, and also at what a constant one holds."""
        symbol = variable.head
        if symbol.unit.standard:
            return EXTERNAL
        if symbol.declaration.value:
            held = self.evaluator.concrete(symbol.unit, symbol.declaration.value)
        else:
            held = self.evaluator.generics.concrete(variable)
        is_variable = symbol.declaration.kind == Kind.VARIABLE
        choices = options(held) if is_variable else (held,)
        if self.evaluator.rules.is_constant(symbol) and all(map(_is_definition, choices)):
            statuses = [self._targets(each, call, found) for each in choices]
            if RESOLVED in statuses:
                if is_variable:
                    _add(found, _CALLS_VALUE, symbol)
                return RESOLVED
        _add(found, _CALLS_VALUE, symbol)
        return INDIRECT

    # References

    def _references(self, site: Site, value: Value) -> list[tuple[int, int, str]]:
        found: list[tuple[int, int, str]] = []
        if value is UNKNOWN or type(value) is External:
            return found
        for option in options(value):
            how = _REFERENCE_EVIDENCE.get(site.use, site.name)
            symbols = self._referred(site, option)
            if type(option) is Alias:
                if option.head.declaration.kind in (Kind.PROPERTY, Kind.METHOD):
                    how = "property"
                elif site.use == Use.READ:
                    continue
            found += [(_REFERENCES, each, how) for each in _ids(symbols)]
        return found

    def _referred(self, site: Site, value: Value) -> list[Symbol]:
        if isinstance(value, Function) or type(value) is Alias:
            return [value.head]
        if type(value) is Class and type(value.parts[0]) is Instance:
            return [value.parts[0].head]
        if type(value) is not Intersection:
            return []
        functions = [part for part in value.parts if isinstance(part, Function)]
        chosen = self.evaluator.overloads.choose_for_reference(
            functions, self.unit, site.expression
        )
        return [chosen[0].head] if len(chosen) == 1 else []

    def _imported(self, site: Site, value: Value) -> list[int]:
        """Return the id of the symbol that an import names, or else those of its module's files."""
        ids = [each for option in options(value) for each in _ids(self._referred(site, option))]
        node = self.unit.expressions[site.expression]
        if ids:
            return ids
        if type(value) is not Module and type(node) is ex.Import:
            value = self.evaluator.rules.module(self.unit, node.module)
        modules = [each for each in options(value) if type(each) is Module]
        paths = [path for each in modules for path in self.evaluator.rules.module_files(each)]
        return _ids([self.evaluator.files.unit(path).symbol(0) for path in paths])


def _is_accessor(symbol: Symbol) -> bool:
    return symbol.declaration.kind == Kind.METHOD and symbol.owner.declaration.kind == Kind.PROPERTY


def _is_definition(value: Value) -> bool:
    return isinstance(value, Function) or type(value) in (Class, Intersection)


def _add(found: list[tuple[int, Symbol]], kind: int, symbol: Symbol) -> int:
    if symbol.unit.standard:
        return EXTERNAL
    if not symbol.declaration.id:
        return INDIRECT
    found.append((kind, symbol))
    return RESOLVED


def _ids(symbols: list[Symbol]) -> list[int]:
    return [
        each.declaration.id for each in symbols if each.declaration.id and not each.unit.standard
    ]
