"""Turns a file's sites into edges (calls, references and imports). `naming.py` makes their uses."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING, Any, Final

from brevi.graph import expressions as ex
from brevi.graph.edges import Edge, Routing, Unresolved
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.resolve.denotation import denoted
from brevi.graph.resolve.evidence import evidence, origin
from brevi.graph.resolve.naming import Naming
from brevi.graph.resolve.outcome import (
    BUILDS,
    CALLS,
    CALLS_VALUE,
    ENTERS,
    EXTERNAL,
    IMPORTS,
    INDIRECT,
    INSTANTIATES,
    NO_CALL,
    REFERENCES,
    RESOLVED,
    UNRESOLVED,
    Outcome,
    target_ids,
)
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.terms import resolve_statement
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
    is_installed,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_REFERENCE_EVIDENCE: Final = {
    Use.READ: "value",
    Use.HELD: "value",
    Use.DECORATOR: "decorator",
    Use.ELEMENT: "jsx",
}
_new: Final[Callable[[Any, Any], Any]] = tuple.__new__
"""Creates a named tuple without calling its constructor, which is slow."""

_CALLING: Final = (Use.CALL, Use.SHADOWABLE_CALL, Use.IMPLICIT_CALL)
_NAMES: Final = (ex.Member, ex.Import, ex.FreeName, ex.Declared)


class Sites:
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.edges: set[Edge] = set()
        self.unresolved: set[Unresolved] = set()
        self.routing: list[Routing] = []
        self.counts = [0, 0, 0, 0, 0]
        """The number of calls that have each status."""
        self.naming = Naming(evaluator, unit)
        self._outcomes: dict[object, Outcome] = {}
        self.summariser = evaluator.rules.summarise(unit)

    def resolve(self, sites: list[Site]) -> None:
        """If installed types lose what is known without them, the site is resolved without them."""
        evaluator, unit = self.evaluator.bare(self.unit)
        if evaluator is self.evaluator:
            self._resolve(sites)
            return
        bare = Sites(evaluator, unit)
        bare.edges, bare.unresolved, bare.routing = self.edges, self.unresolved, self.routing
        bare.counts, bare.naming.found = self.counts, self.naming.found
        bare.summariser = self.summariser
        for is_bare, run in groupby(sites, lambda site: self._is_better(bare, site)):
            (bare if is_bare else self)._resolve(list(run))

    def _is_better(self, bare: Sites, site: Site) -> bool:
        use, ref = site.use, site.expression
        if use == Use.ROUTING:
            return True
        if use == Use.IMPLICIT or use == Use.ENTRY:  # A framework may have made it.
            is_lost = not self._outcome(site, use, ref).targets
            return is_lost and bool(bare._outcome(site, use, ref).targets)
        node = self.unit.expressions[ref]
        name = node.callee if type(node) is ex.Call else ref
        if type(self.unit.expressions[name]) is not ex.Member:
            return False
        is_lost = self.evaluator.value(self.unit, name) is UNKNOWN
        return is_lost and bare.evaluator.value(bare.unit, name) is not UNKNOWN

    def _resolve(self, sites: list[Site]) -> None:
        declarations, naming = self.unit.facts.declarations, self.naming
        outcomes = self._outcomes
        summariser = self.summariser
        for site in sites:
            use, ref = site.use, site.expression
            if use == Use.NAME or use == Use.FLOW:
                if site.role and use == Use.NAME:
                    naming.add_name(site)
                if summariser is not None:
                    summariser.site(site, None)
                continue
            if use == Use.ROUTING:
                self.routing += resolve_statement(self.evaluator, self.unit, site)
                continue
            has_evidence = use == Use.IMPLICIT or use == Use.ENTRY  # It is the site's name.
            key: object = (ref, use, site.name) if has_evidence else ref * Use.COUNT + use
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
            if site.role and use in _CALLING:
                naming.add_callee(site, outcome)
            elif site.role:
                naming.add_name(site)
            if summariser is not None and (use in _CALLING or (use == Use.READ and site.role)):
                summariser.site(site, None if use == Use.READ else outcome)

    def _outcome(self, site: Site, use: int, ref: ex.Ref) -> Outcome:
        if use == Use.CALL:
            return self._call(ref)
        if use == Use.SHADOWABLE_CALL:
            return Outcome(RESOLVED, self._call(ref).targets)
        if use == Use.IMPLICIT_CALL:
            found = self._call(ref).targets
            return Outcome(RESOLVED, [(BUILDS, target, how) for _, target, how in found])
        if use == Use.ENTRY:
            entries = target_ids(denoted(self.evaluator, self.unit, ref) or [])
            return Outcome(RESOLVED, [(ENTERS, each, site.name) for each in entries])
        value = self.evaluator.value(self.unit, ref)
        if use == Use.IMPORT:
            targets = [(IMPORTS, each, "import") for each in self._imported(site, value)]
        elif use == Use.LITERAL:
            built = self.evaluator.generics.concrete(value)
            ids = target_ids([built.head]) if type(built) is Instance else []
            targets = [(BUILDS, each, "literal") for each in ids]
        else:
            targets = self._references(site, value)
        return Outcome(RESOLVED, targets)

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
                its_status = _add(found, INSTANTIATES, callee.head)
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
            return Outcome(NO_CALL, [(REFERENCES, found[0][1].declaration.id, "macro")])
        how = evidence(self.evaluator, self.unit, call.callee)
        return Outcome(status, [(kind, symbol.declaration.id, how) for kind, symbol in found])

    def _targets(self, callee: Value, call: ex.Call, found: list[tuple[int, Symbol]]) -> int:
        """Add the symbols that calling a value runs to `found`, and return the call's status."""
        if type(callee) is FunctionVariable:
            return INDIRECT
        if isinstance(callee, Function):
            is_macro = callee.head.declaration.kind == Kind.MACRO
            if self.evaluator.overloads.are_separate and not is_macro:
                return self._overloaded(callee, call, found, CALLS)
            return _add(found, INSTANTIATES if call.new else CALLS, callee.head)
        if type(callee) is External:
            return EXTERNAL
        if type(callee) is Class:
            return self._creation(callee, call, found)
        if type(callee) is Alias:
            return self._call_of_variable(callee, call, found)
        if type(callee) is Intersection:
            if any(isinstance(part, Function) for part in callee.parts):
                return self._overloaded(callee, call, found, CALLS)
            return self._targets(callee.parts[0], call, found)
        if type(callee) is Deferred:
            # A member of a mapped type is the member that it was made from.
            member = self.evaluator.rules.compute(callee)
            if type(member) is not Deferred or member.depth < callee.depth:
                return self._targets(member, call, found)
        if type(callee) is Instance:
            method = self.evaluator.members.find(callee, self.evaluator.rules.call_member)
            if isinstance(method, Function):
                return _add(found, CALLS, method.head)
        if callee is UNKNOWN or callee is NULL:
            return UNRESOLVED
        return EXTERNAL if is_installed(callee) else INDIRECT

    def _overloaded(
        self, callee: Value, call: ex.Call, found: list[tuple[int, Symbol]], kind: int
    ) -> int:
        functions = [part for part in conjuncts(callee) if isinstance(part, Function)]
        chosen = self.evaluator.overloads.choose(functions, CallSite(self.unit, call, callee))
        if len(chosen) == 1:
            symbol = chosen[0].head
            is_implicit = not symbol.declaration.id and (
                kind == INSTANTIATES or _is_accessor(symbol)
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
                return _add(found, INSTANTIATES, ruled[0])
            return UNRESOLVED if ruled else EXTERNAL
        if instance.head.unit.standard:
            return EXTERNAL
        for name in rules.constructors:
            own = rules.own_member(instance.head, name)
            if own is not None and type(conjuncts(options(own)[-1])[0]) is Function:
                return self._overloaded(options(own)[-1], call, found, INSTANTIATES)
        return _add(found, INSTANTIATES, instance.head)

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
                    _add(found, CALLS_VALUE, symbol)
                return RESOLVED
        _add(found, CALLS_VALUE, symbol)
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
                if site.use == Use.HELD and self._is_member(site.expression):
                    continue
                if option.head.declaration.kind in (Kind.PROPERTY, Kind.METHOD):
                    how = "property"
                elif site.use == Use.READ or site.use == Use.HELD:
                    continue
            found += [(REFERENCES, each, how) for each in target_ids(symbols)]
        return found

    def _is_member(self, ref: ex.Ref) -> bool:
        return type(origin(self.evaluator, self.unit, ref)) is ex.Member

    def _referred(self, site: Site, value: Value) -> list[Symbol]:
        if isinstance(value, Function) or type(value) is Alias:
            return [value.head.shown]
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
        ids = [
            each for option in options(value) for each in target_ids(self._referred(site, option))
        ]
        node = self.unit.expressions[site.expression]
        if ids:
            return ids
        if type(value) is not Module and type(node) is ex.Import:
            value = self.evaluator.rules.module(self.unit, node.module)
        modules = [each for each in options(value) if type(each) is Module]
        paths = [path for each in modules for path in self.evaluator.rules.module_files(each)]
        return target_ids([self.evaluator.files.unit(path).symbol(0) for path in paths])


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
