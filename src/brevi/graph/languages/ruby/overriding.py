"""Links each method to the next one of its name in Ruby's order of lookup, which it overrides.

class Cart; prepend Log; include Sums; end      Log.save overrides Cart.save, and that Sums.save
"""

from __future__ import annotations

from collections.abc import Iterator

from brevi.graph.edges import Edge, EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.ancestry import Ancestry, Table
from brevi.graph.resolve.values import Function, Symbol, Unit, options


def overrides(ancestry: Ancestry, unit: Unit) -> Iterator[Edge]:
    for index, declaration in enumerate(unit.facts.declarations):
        if declaration.kind in Kind.CLASSES:
            body = unit.symbol(index)
            cls = ancestry.constants.primary(body)
            for chain in (ancestry.of_instance(cls), ancestry.of_class(cls)):
                yield from _in_chain(ancestry, body, chain.tables)


def _in_chain(ancestry: Ancestry, body: Symbol, tables: list[Table]) -> Iterator[Edge]:
    """Yield the links that one body of a class makes, by its methods and by what it mixes in."""
    rules, cls = ancestry.evaluator.rules, ancestry.constants.primary(body)
    mixins = ancestry.mixins(body)
    for position, (owner, side) in enumerate(tables):
        if owner is not cls and owner not in mixins:
            continue
        later = tables[position + 1 :]
        # A module's own file links it to the modules that it includes.
        linked = [] if owner is cls else ancestry.of_instance(owner).tables
        for key in rules.own_member_names(owner) if later else ():
            name = names.SINGLETON.name(key)
            if key != side.key(name) or name in rules.constructors:
                continue
            table = next((each for each in later if _methods(ancestry, each, name)), None)
            if table is None or table in linked:
                continue
            for method in _methods(ancestry, (owner, side), name):
                is_here = method.unit is body.unit
                if owner is cls and not (is_here or mixins):
                    continue
                line = (method if is_here else body).declaration.line
                for base in _methods(ancestry, table, name):
                    if base is not method:
                        ids = method.declaration.id, base.declaration.id
                        yield Edge(int(EdgeKind.OVERRIDES), line, *ids, "declared")


def _methods(ancestry: Ancestry, table: Table, name: str) -> list[Symbol]:
    member = ancestry.evaluator.rules.own_member(table[0], table[1].key(name))
    found = [each.head for each in options(member) if isinstance(each, Function)] if member else []
    return [each for each in found if each.declaration.id and not each.unit.standard]
