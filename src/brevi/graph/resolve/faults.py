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
from brevi.graph.resolve.denotation import denoted, is_undeclared
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.overloads.policy import CallSite
from brevi.graph.resolve.values import (
    NULL,
    UNKNOWN,
    BoundSuper,
    Class,
    Function,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
    conjuncts,
    options,
)
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

UNDECLARED: Final = "undeclared"
"""A bare name."""
ABSENT: Final = "absent"
"""A member or an import."""
ASSIGNED: Final = "assigned"
"""An absent member that is assigned."""
ARGUMENTS: Final = "arguments"
TYPES: Final = "types"

_WORD: Final = re.compile(r"[\w$]+")


class Fault(NamedTuple):
    line: int
    source: int
    """The id of the symbol around it."""
    name: str
    kind: str
    target: int = 0
    """The id of the function or the class that the arguments do not fit."""
    signature: str = ""
    is_sure: bool = True
    """False if a decorator or a library may supply the arguments."""
    holders: tuple[str, ...] = ()
    """The names of the types that lack an absent member, with their ancestors."""


def find_faults(evaluator: Evaluator, unit: Unit, names: Set[str]) -> list[Fault]:
    """Check the sites that name one of `names`."""
    found: list[Fault] = []
    for site in unit.facts.sites:
        if (site.role or site.use == Use.IMPORT) and site.role != Role.IMPLICIT:
            found += _of_site(evaluator, unit, site, names)
    return sorted(set(found))


def _of_site(evaluator: Evaluator, unit: Unit, site: Site, names: Set[str]) -> list[Fault]:
    call = unit.expressions[site.expression]
    ref = _name(evaluator, unit, call.callee if type(call) is ex.Call else site.expression)
    source = unit.facts.declarations[site.declaration].id
    is_local = site.role == Role.CALL_OF_LOCAL
    named = [] if is_local else [word for word in _words(evaluator, unit, ref) if word in names]
    if named and _is_undeclared(evaluator, unit, ref, named[0]):
        kind = UNDECLARED if type(origin(evaluator, unit, ref)) is ex.FreeName else ABSENT
        kind = ASSIGNED if site.role == Role.WRITE else kind
        return [Fault(site.line, source, named[0], kind, holders=_holders(evaluator, unit, ref))]
    if type(call) is not ex.Call or not (named or site.name in names) or ex.SPREAD in call.labels:
        return []
    if evaluator.rules.resolve_call(unit, call, site.expression) is not None:
        return []
    place = Fault(site.line, source, named[0] if named else site.name, ARGUMENTS)
    callees = [each for each in options(evaluator.value(unit, call.callee)) if each is not NULL]
    found = [_of_call(evaluator, CallSite(unit, call), each, place) for each in callees]
    return found[0] if found and all(found) else []


# Names


def _name(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> ex.Ref:
    """Look through a type, and through an operation on a member, such as Java's `Cart::add`."""
    node = origin(evaluator, unit, ref)
    if type(node) is ex.NamedType:
        return _name(evaluator, unit, node.name)
    if type(node) is ex.Operation and node.operands and not node.detail:
        return node.operands[0] if type(unit.expressions[node.operands[0]]) is ex.Member else ref
    return ref


def _words(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> list[str]:
    node = origin(evaluator, unit, ref)
    if type(node) is ex.Import:
        return _WORD.findall(node.name)[-1:] + _WORD.findall(node.module)[-2:]
    if type(node) is ex.Operation:
        return [node.detail]
    return _WORD.findall(node.name) if isinstance(node, (ex.Member, ex.FreeName)) else []


def _holders(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> tuple[str, ...]:
    node = origin(evaluator, unit, ref)
    names: list[str] = []
    for each in options(evaluator.concrete(unit, node.receiver)) if type(node) is ex.Member else ():
        instance = each.parts[0] if type(each) is Class else each
        if type(instance) is Instance and instance.head.declaration.kind in Kind.CLASSES:
            names += [e.declaration.name for e in evaluator.hierarchy.mro(instance.head).by_symbol]
    return tuple(names)


def _is_undeclared(evaluator: Evaluator, unit: Unit, ref: ex.Ref, word: str) -> bool:
    node = origin(evaluator, unit, ref)
    value = evaluator.rules.denotation(unit, ref)
    if type(node) is ex.Operation:
        # The key of a struct's literal, or the constant of a `case`. One operand is its type.
        holders = [evaluator.concrete(unit, each) for each in node.operands]
        is_lacking = [
            _lacks(evaluator, e, word) or _enum_lacks(evaluator, e, word) for e in holders
        ]
        return any(is_lacking) and not denoted(evaluator, unit, ref)
    if type(node) is ex.Member:
        holder = evaluator.value(unit, node.receiver)
        if _base_lacks(evaluator, holder, node.name) or _enum_lacks(evaluator, holder, node.name):
            return not denoted(evaluator, unit, ref)
    if type(node) is ex.Import and node.name == word and type(value) is Module:
        return value is evaluator.rules.module(unit, node.module)  # It stands in for its default.
    if value is not UNKNOWN:
        is_missing = evaluator.missing_imports.may_bind(unit, ref, word)
        return (is_missing and not _is_declared(value)) or is_undeclared(evaluator, unit, ref)
    if type(node) is ex.Import:
        module = evaluator.rules.module(unit, node.module)
        return module is UNKNOWN or (word == node.name and _lacks(evaluator, module, node.name))
    if type(node) is ex.Member:
        return _lacks(evaluator, evaluator.concrete(unit, node.receiver), node.name)
    return not unit.facts.has_hidden_names


def _base_lacks(evaluator: Evaluator, holder: Value, name: str) -> bool:
    """Whether `super` has no such member. A class with no base may be a mixin, and cannot tell."""
    if type(holder) is not BoundSuper:
        return False
    mro = evaluator.hierarchy.mro(holder.head)
    bases = [each for each in mro.by_symbol if not evaluator.assignability.is_root(each)][1:]
    is_known = bases and not (mro.unseen_bases or any([each.unit.standard for each in bases]))
    return bool(is_known) and evaluator.members.inherited((holder.head, name, 1)) is None


def _enum_lacks(evaluator: Evaluator, holder: Value, name: str) -> bool:
    """An enum's base is a library's, but adds no constants."""
    enum = holder.parts[0] if type(holder) is Class else holder
    if type(enum) is not Instance or not (name[:1].isupper() and _is_own(enum)):
        return False
    declaration = enum.head.declaration
    is_enum = declaration.kind == Kind.ENUM or declaration.signature.endswith("Enum)")
    return is_enum and evaluator.members.inherited((enum.head, name, 0)) is None


def _is_declared(value: Value) -> bool:
    return isinstance(conjuncts(value)[0], Function) or type(value) is Module or _is_own(value)


def _lacks(evaluator: Evaluator, holder: Value, name: str) -> bool:
    holders = [each for each in options(holder) if each is not NULL]
    is_known = bool(holders) and all([type(each) is Module or _is_own(each) for each in holders])
    return is_known and evaluator.members.find(holder, name) is None


def _is_own(value: Value) -> bool:
    instance = value.parts[0] if type(value) is Class else value
    return type(instance) is Instance and not instance.head.unit.standard


# Calls


def _of_call(evaluator: Evaluator, site: CallSite, callee: Value, place: Fault) -> list[Fault]:
    """Return the fault if the arguments fit none of the callee's signatures."""
    created = evaluator.calls.created(callee) if type(callee) is Class else UNKNOWN
    if type(created) is Instance:
        target = created.head
        signatures = evaluator.calls.constructors(target)
        if all([each.head.unit.standard for each in signatures]):
            return _of_record(evaluator, site.call, target, place)
    elif isinstance(conjuncts(callee)[0], Function):
        signatures = evaluator.calls.signatures(callee)
        target = signatures[0].head
    else:
        return []
    if target.unit.standard or target.declaration.kind == Kind.MACRO or not target.declaration.id:
        return []
    kinds = [_misfit(evaluator, each, site) for each in signatures]
    if not all(kinds):
        return []
    first = signatures[0].head.declaration
    shown = first.signature or target.declaration.signature
    is_plain = not any([each.head.declaration.bases for each in signatures])
    return [Fault(*place[:3], max(kinds), target.declaration.id, shown, is_plain)]


def _of_record(evaluator: Evaluator, call: ex.Call, cls: Symbol, place: Fault) -> list[Fault]:
    """Arguments are counted and not matched, since a field may take only a keyword."""
    record = None if cls.unit.standard else evaluator.rules.record(cls)
    if record is None:
        return []
    keywords = {label for label in call.labels if label}
    left = [is_required for name, is_required in record.fields.items() if name not in keywords]
    positional = len(call.arguments) - len(keywords)
    has_extra = positional > len(left) or not keywords.issubset(record.fields)
    if sum(left) <= positional and not (has_extra and record.is_exact):
        return []
    shown = f"{cls.declaration.name}({', '.join(record.fields)})"
    return [Fault(*place[:4], cls.declaration.id, shown, record.is_exact)]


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
    types = [UNKNOWN if each.variables else each for each in types]
    return TYPES if overloads.all_pass(arguments, types, site) is NO else ""
