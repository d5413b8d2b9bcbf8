"""Turns the names at a file's sites into uses, others and unknown members (see `graph/uses.py`).

A call's name is a use of what the call runs, which `sites.py` has found. Any other name is a use of
what it denotes (see `denotation.py`).
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, TypeAlias

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.resolve.denotation import denoted, is_undeclared, may_be_module, may_be_own
from brevi.graph.resolve.evidence import evidence, origin
from brevi.graph.resolve.outcome import (
    BUILDS,
    CALLS,
    CALLS_VALUE,
    INSTANTIATES,
    NO_CALL,
    UNRESOLVED,
    Outcome,
    target_ids,
)
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, Alias, Function, Symbol, Unit, Value
from brevi.graph.uses import FileUses, Positions, Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_Uses: TypeAlias = list[tuple[int, int, str]]
"""Each has a role, the target's id and the evidence. `Role.NONE` stands for the site's own role."""

_Meaning: TypeAlias = tuple[_Uses, Positions | None]
"""The uses that a name makes, and the list that takes its position, if any does."""

_RUNNING: Final = (CALLS, INSTANTIATES, BUILDS)
_UNWRITTEN: Final = (Role.IMPLICIT, Role.STRING)
_ALIKE: Final = frozenset({Role.READ, Role.WRITE, Role.TYPE, Role.INHERIT, Role.IMPORT})
"""A name means the same in each of these roles."""
_COMPUTED: Final = (
    ex.Member,
    ex.Call,
    ex.Operation,
    ex.Annotated,
    ex.Guarded,
    ex.InferredParameter,
)
_ROLES_BY_KIND: Final = {Kind.FIELD: Role.WRITE, Kind.VARIABLE: Role.READ}


class Naming:
    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.evaluator = evaluator
        self.unit = unit
        self.found = FileUses([], [], [])
        self._meanings: dict[object, _Meaning] = {}
        """A key holds all that its meaning depends on, so the order of sites does not matter."""

    def add_name(self, site: Site) -> None:
        """Add a name that is not called."""
        role = Role.NONE if site.role in _ALIKE else site.role
        key = (site.expression, role, site.name, site.use if site.name else Use.NAME)
        meaning = self._meanings.get(key)
        if meaning is None:
            meaning = self._meanings[key] = self._of_name(site)
        self._record(site, meaning)

    def add_callee(self, site: Site, outcome: Outcome) -> None:
        """Add the name of a call. Calls that differ only in their arguments share the work."""
        call = self.unit.expressions[site.expression]
        assert type(call) is ex.Call
        key = (call.callee, call.new, site.role, site.name, outcome.status, *outcome.targets)
        meaning = self._meanings.get(key)
        if meaning is None:
            meaning = self._meanings[key] = self._of_callee(site, call, outcome)
        self._record(site, meaning)

    def _record(self, site: Site, meaning: _Meaning) -> None:
        uses, positions = meaning
        for role, target, how in uses:
            source = self.unit.facts.declarations[site.declaration].id
            # What a call runs besides its callee is placed on the parenthesis.
            column = site.column + len(site.name.encode()) if role == Role.IMPLICIT else site.column
            self.found.uses.append((site.line, column, role or site.role, source, target, how))
        if positions is not None:
            positions.append(site.line)
            positions.append(site.column)

    def _of_name(self, site: Site) -> _Meaning:
        evaluator, unit, ref = self.evaluator, self.unit, site.expression
        if self._is_member_of_unknown(ref):
            return [], None if site.role in _UNWRITTEN else self.found.unknown_members
        symbols = denoted(evaluator, unit, ref)
        if not symbols:
            return [], self._positions(site, ref, symbols)
        role = Role.NONE
        if site.role == Role.AMBIGUOUS:
            role = _ROLES_BY_KIND.get(symbols[0].declaration.kind, Role.TYPE)
        how = site.name if site.use in (Use.NAME, Use.IMPLICIT) else ""
        how = how or evidence(evaluator, unit, ref)
        return [(role, each.declaration.id, how) for each in symbols], None

    def _of_callee(self, site: Site, call: ex.Call, outcome: Outcome) -> _Meaning:
        evaluator, unit, ref = self.evaluator, self.unit, call.callee
        uses: _Uses = [
            (Role.NONE if kind in _RUNNING or outcome.status == NO_CALL else Role.READ, target, how)
            for kind, target, how in outcome.targets
        ]
        if site.role == Role.CALL_OF_LOCAL:
            return [(Role.CALL, target, how) for role, target, how in uses if not role], None
        if site.role == Role.IMPLICIT:
            return uses, None
        if uses:
            if evaluator.rules.denotation(unit, ref) is EXTERNAL:
                # The name is no symbol, though the call runs one.
                return [each for each in uses if each[0] != Role.READ], self.found.others
            callee = evaluator.value(unit, ref)
            if self._names_its_target(site, callee, outcome):
                return uses, None
            for target in target_ids(evaluator.rules.implicit_callees(callee)):
                uses.append((Role.IMPLICIT, target, evidence(evaluator, unit, ref)))
        if self._is_member_of_unknown(ref):
            return uses, None if uses or site.role in _UNWRITTEN else self.found.unknown_members
        symbols = denoted(evaluator, unit, ref)
        # A variable's type may be what the call ends at, but it is not what the name denotes.
        ids = target_ids(symbols or [])
        uses = [each for each in uses if each[0] != Role.READ or each[1] in ids]
        if symbols:
            uses += self._of_held(site, call, symbols, [target for _, target, _ in uses])
        if uses or (symbols is not None and outcome.status == UNRESOLVED):
            return uses, None  # If the overload is not known, the name stays unsettled.
        return uses, self._positions(site, ref, symbols)

    def _names_its_target(self, site: Site, callee: Value, outcome: Outcome) -> bool:
        """Whether a call runs the function that it names, and nothing else."""
        if type(callee) is Alias or self.evaluator.rules.may_be_macro(site.name):
            return False
        if isinstance(callee, Function) and callee.head.declaration.name != site.name:
            return False  # such as an `invoke` operator
        kinds = [kind for kind, _, _ in outcome.targets]
        return CALLS in kinds and CALLS_VALUE not in kinds

    def _of_held(self, site: Site, call: ex.Call, symbols: list[Symbol], known: list[int]) -> _Uses:
        """Return the uses of the variables and types that a call names, and has no edge to."""
        # The callee may be a local, whose expression is the value that it holds.
        named = [each.declaration for each in symbols if each.declaration.name == site.name]
        named = [each for each in named if each.id not in known and each.kind not in Kind.FUNCTIONS]
        if not named:
            return []
        is_set = call.new and named[0].kind == Kind.FIELD
        role = Role.WRITE if is_set and self.evaluator.rules.new_initialises_fields else Role.READ
        how = evidence(self.evaluator, self.unit, call.callee)
        return [(role, each.id, how) for each in named]

    def _positions(self, site: Site, ref: ex.Ref, symbols: list[Symbol] | None) -> Positions | None:
        """Return the list for a name that makes no use, or None if the name stays unsettled."""
        if site.role in _UNWRITTEN:
            return None  # It says nothing of the word at its place.
        evaluator, unit, unknown = self.evaluator, self.unit, self.found.unknown_members
        name = unit.expressions[ref] if symbols else origin(evaluator, unit, ref)
        if symbols is None:
            if type(name) is ex.Member and not may_be_module(evaluator, unit, name.receiver):
                return unknown
            return None
        if not symbols:
            if is_undeclared(evaluator, unit, ref):
                return None
            if evaluator.missing_imports.may_bind(unit, ref, site.name):
                return None
            if type(name) is ex.Member and may_be_own(evaluator, unit, name.receiver):
                return unknown
        if unit.facts.has_hidden_names and type(name) is not ex.Import:
            return unknown if type(name) is ex.Member else None
        return self.found.others

    def _is_member_of_unknown(self, ref: ex.Ref) -> bool:
        """The commonest case, which is quick to tell: nothing is known of a computed receiver."""
        node = self.unit.expressions[ref]
        if type(node) is not ex.Member or node.context:
            return False
        return not node.receiver or (
            type(self.unit.expressions[node.receiver]) in _COMPUTED
            and self.evaluator.value(self.unit, node.receiver) is UNKNOWN
        )
