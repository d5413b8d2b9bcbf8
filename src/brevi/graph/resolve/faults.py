"""Finds the places that a compiler would reject: a name that nothing declares, a call that no
signature takes.

The resolver does not know everything, so some of these are its own mistakes. `review` keeps only
the faults that a change brings about.
"""

from __future__ import annotations

import re
from collections.abc import Set
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph import expressions as ex
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.resolve.assignability import NO
from brevi.graph.resolve.denotation import is_undeclared
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Module,
    Unit,
    Value,
    conjuncts,
    options,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

UNDECLARED: Final = "undeclared"
ARGUMENTS: Final = "arguments"
TYPES: Final = "types"

_WORD: Final = re.compile(r"[\w$]+")
_UNWRITTEN: Final = (Role.IMPLICIT, Role.CALL_OF_LOCAL)


class Fault(NamedTuple):
    line: int
    source: int
    """The id of the symbol around it."""
    name: str
    kind: str
    target: int = 0
    """The id of the function that the arguments do not fit."""


def find_faults(evaluator: Evaluator, unit: Unit, names: Set[str]) -> list[Fault]:
    """Check the sites that name one of `names`."""
    found: list[Fault] = []
    for site in unit.facts.sites:
        if (site.role or site.use == Use.IMPORT) and site.role not in _UNWRITTEN:
            found += _of_site(evaluator, unit, site, names)
    return sorted(set(found))


def _of_site(evaluator: Evaluator, unit: Unit, site: Site, names: Set[str]) -> list[Fault]:
    call = unit.expressions[site.expression]
    ref = call.callee if type(call) is ex.Call else site.expression
    source = unit.facts.declarations[site.declaration].id
    named = [word for word in _words(evaluator, unit, ref) if word in names]
    if named and _is_undeclared(evaluator, unit, ref, named[0]):
        return [Fault(site.line, source, named[0], UNDECLARED)]
    if type(call) is not ex.Call or not (named or site.name in names):
        return []
    signatures = _signatures(evaluator, unit, call, site.expression)
    if not signatures or ex.SPREAD in call.labels:
        return []
    kinds = [_misfit(evaluator, each, CallSite(unit, call)) for each in signatures]
    if not all(kinds):
        return []
    name, target = named[0] if named else site.name, signatures[0].head.declaration.id
    return [Fault(site.line, source, name, max(kinds), target)]


def _words(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> list[str]:
    node = origin(evaluator, unit, ref)
    if type(node) is ex.NamedType:
        return _words(evaluator, unit, node.name)
    if type(node) is ex.Import:
        return _WORD.findall(node.name)[-1:] + _WORD.findall(node.module)[-2:]
    return _WORD.findall(node.name) if isinstance(node, (ex.Member, ex.FreeName)) else []


def _is_undeclared(evaluator: Evaluator, unit: Unit, ref: ex.Ref, word: str) -> bool:
    node = origin(evaluator, unit, ref)
    if type(node) is ex.NamedType:
        return _is_undeclared(evaluator, unit, node.name, word)
    value = evaluator.rules.denotation(unit, ref)
    if value is not UNKNOWN:
        is_missing = evaluator.missing_imports.may_bind(unit, ref, word)
        return (is_missing and not _is_declared(value)) or is_undeclared(evaluator, unit, ref)
    if type(node) is ex.Import:
        module = evaluator.rules.module(unit, node.module)
        return module is UNKNOWN or (word == node.name and _lacks(evaluator, module, node.name))
    if type(node) is ex.Member:
        return _lacks(evaluator, evaluator.concrete(unit, node.receiver), node.name)
    return not unit.facts.has_hidden_names


def _is_declared(value: Value) -> bool:
    return isinstance(conjuncts(value)[0], Function) or type(value) is Module or _is_own(value)


def _lacks(evaluator: Evaluator, holder: Value, name: str) -> bool:
    holders = [each for each in options(holder) if each is not NULL]
    is_known = bool(holders) and all([type(each) is Module or _is_own(each) for each in holders])
    return is_known and evaluator.members.find(holder, name) is None


def _is_own(value: Value) -> bool:
    instance = value.parts[0] if type(value) is Class else value
    return type(instance) is Instance and not instance.head.unit.standard


def _signatures(evaluator: Evaluator, unit: Unit, call: ex.Call, ref: ex.Ref) -> list[Function]:
    """Return those of the project's functions that the call may mean."""
    if evaluator.rules.resolve_call(unit, call, ref) is not None:
        return []
    found: list[Function] = []
    for callee in options(evaluator.value(unit, call.callee)):
        created = evaluator.calls.created(callee) if type(callee) is Class else UNKNOWN
        if type(created) is Instance:
            found += evaluator.calls.constructors(created.head)
        elif isinstance(conjuncts(callee)[0], Function):
            found += evaluator.calls.signatures(callee)
    is_own = [not (e.head.unit.standard or e.head.declaration.kind == Kind.MACRO) for e in found]
    return found if any(is_own) else []


def _misfit(evaluator: Evaluator, function: Function, site: CallSite) -> str:
    overloads = evaluator.overloads
    taken, agrees = overloads.match(function, site)
    arguments = evaluator.each(site.unit, site.call.arguments)
    if not agrees:
        # In Go, the several results of one call can be the arguments of another.
        may_spread = len(arguments) == 1 and len(arguments[0].parts) > 1
        is_call = may_spread and type(site.unit.expressions[site.call.arguments[0]]) is ex.Call
        return "" if is_call else ARGUMENTS
    types = [overloads.formal_type(function, each) for each in taken]
    return TYPES if overloads.all_pass(arguments, types, site) is NO else ""
