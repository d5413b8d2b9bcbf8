"""Lists the fields that a class with no constructor takes as arguments, as a dataclass does."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Flag, Kind, Use
from brevi.graph.languages.python.names import ON_INSTANCE
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.rules import Record
from brevi.graph.resolve.values import Instance, Symbol, Unit

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_IS_NO_FIELD: Final = re.compile(r"\b(?:ClassVar|KW_ONLY)\b")
_RECORDS: Final = ("dataclass", "NamedTuple")
_INERT: Final = ("object", "ABC", "Generic", "final")


def record_of(evaluator: Evaluator, cls: Symbol) -> Record:
    fields: dict[str, bool] = {}
    is_exact = True
    for ancestor in reversed(evaluator.hierarchy.mro(cls).by_symbol):
        makers = set() if ancestor.unit.standard else _makers(evaluator, ancestor)
        is_exact = is_exact and makers.issubset(_RECORDS)
        if not (makers or evaluator.hierarchy.mro(ancestor).unseen_bases):
            continue
        for name in evaluator.files.member_names(ancestor):
            if (field := evaluator.files.declared(ancestor, name)) and _is_field(field):
                fields[name] = "=" not in field.declaration.signature
    return Record(fields, is_exact)


def _is_field(symbol: Symbol) -> bool:
    field = symbol.declaration
    is_annotated = field.kind == Kind.FIELD and not field.flags & Flag.INFERRED
    return is_annotated and not (
        ON_INSTANCE in field.modifiers or _IS_NO_FIELD.search(field.signature)
    )


def _makers(evaluator: Evaluator, cls: Symbol) -> set[str]:
    """Return the names of the decorators and outside bases that may write a constructor."""
    unit, declaration = evaluator.files.with_sites(cls.unit), cls.declaration
    refs = [
        site.expression
        for site in unit.facts.sites
        if site.use == Use.FLOW and declaration.start_line <= site.line < declaration.line
    ]
    for base in declaration.bases:
        parent = evaluator.concrete(unit, base)
        if type(parent) is not Instance or parent.head.unit.standard:
            refs.append(base)
    names = {_name(evaluator, unit, ref) for ref in refs}.difference(_INERT)
    return names | {"metaclass"} if "=" in declaration.signature else names


def _name(evaluator: Evaluator, unit: Unit, ref: ex.Ref) -> str:
    node = origin(evaluator, unit, ref)
    if type(node) is ex.Call:
        return _name(evaluator, unit, node.callee)
    if type(node) is ex.NamedType:
        return _name(evaluator, unit, node.name)
    return node.name if isinstance(node, (ex.Member, ex.Import, ex.FreeName)) else ""
