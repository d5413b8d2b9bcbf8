"""Replaces the names in a routing statement by their symbols and values. See `routes/terms.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from msgspec import msgpack

from brevi.graph import expressions as ex
from brevi.graph.edges import Routing
from brevi.graph.facts import Kind, Site
from brevi.graph.resolve.denotation import denoted
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.values import (
    NEVER,
    UNKNOWN,
    Alias,
    Constant,
    Function,
    Module,
    Symbol,
    Unit,
    Value,
    options,
)
from brevi.graph.routes.terms import ABSENT, TAKES_ROUTER, Form, Term, Verb

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

_MOST_TERMS: Final = 3000
_MOST_DEEP: Final = 40
_NAMES: Final = (ex.Import, ex.Declared, ex.Member, ex.FreeName)


def resolve_statement(evaluator: Evaluator, unit: Unit, site: Site) -> list[Routing]:
    """Return nothing for a call that passes its arguments to no function of the project."""
    node, terms = unit.expressions[site.expression], _Terms(evaluator)
    assert type(node) is ex.Symbolic
    if not evaluator.files.has_frameworks:
        return []
    if node.form == Verb.PASS and terms.of(unit, node.operands[0], 0).form == Form.UNKNOWN:
        return []
    encoded = msgpack.encode(terms.of(unit, site.expression, 0))
    source = unit.facts.declarations[site.declaration].id
    return [Routing(site.line, site.column, source, node.form, site.name, encoded)]


class _Terms:
    """Resolves one statement. Past the limits of size and depth, the rest is unknown."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._count = 0
        self._open: set[Symbol] = set()

    def of(self, unit: Unit, ref: ex.Ref, depth: int) -> Term:
        node = unit.expressions[ref]
        self._count += 1
        if type(node) is not ex.Symbolic:
            return ABSENT
        if depth > _MOST_DEEP or (self._count > _MOST_TERMS and depth > 1):
            return Term(Form.UNKNOWN)
        if node.form == Form.NAME:
            return self._name(unit, node.operands[0], node.text, depth)
        if node.form == Form.CONDITION:
            holds = self._evaluator.value(unit, node.operands[0]) is not UNKNOWN
            return Term(Form.TEXT) if holds else ABSENT
        if node.form == Form.PLACE:
            return Term(Form.PLACE, f"{unit.path}#{node.text}")
        parts = tuple([self.of(unit, each, depth + 1) for each in node.operands])
        is_placed = node.form == Form.CALL and node.text
        return Term(node.form, f"{unit.path}#{node.text}" if is_placed else node.text, parts)

    def _name(self, unit: Unit, ref: ex.Ref, written: str, depth: int) -> Term:
        if type(unit.expressions[ref]) is ex.FrameworkValue:
            value = self._evaluator.value(unit, ref)
            if type(value) is Constant:
                return Term(Form.TEXT, value.head)
            if value is NEVER:
                return ABSENT
        found = [self._symbol(each, depth) for each in self._named(unit, ref)]
        if len(found) > 1:
            return Term(Form.ANY, "", tuple(found))
        return found[0] if found else self._path(unit, ref) or Term(Form.UNKNOWN, written)

    def _path(self, unit: Unit, ref: ex.Ref) -> Term | None:
        """A key of an object, as in `settings.api.prefix`, is no symbol but may hold a path."""
        held = options(self._evaluator.concrete(unit, ref))
        texts = [each.head for each in held if type(each) is Constant and "/" in each.head]
        return Term(Form.TEXT, texts[0]) if len(texts) == 1 else None

    def _named(self, unit: Unit, ref: ex.Ref) -> list[Symbol]:
        """A module stands for its file, and so does a function that it exports with no name."""
        evaluator = self._evaluator
        if symbols := denoted(evaluator, unit, ref):
            return symbols + self._implementations(symbols[0])
        found: list[Symbol] = []
        for value in options(evaluator.value(unit, ref)):
            if type(value) is Module:
                paths = evaluator.rules.module_files(value)
                found += [evaluator.files.unit(path).symbol(0) for path in paths]
            elif type(value) is Alias and value.head.declaration.term:
                found.append(value.head)  # made by `Routing.variable`
            elif isinstance(value, Function) and value.head.declaration.kind == Kind.LAMBDA:
                found.append(value.head.unit.symbol(0))
        return [each for each in found if not each.unit.standard]

    def _implementations(self, method: Symbol) -> list[Symbol]:
        """Return the methods that take a router, and look like an interface's method."""
        if method.owner.declaration.kind != Kind.INTERFACE:
            return []
        found = self._evaluator.files.provided(TAKES_ROUTER + method.declaration.name)
        return [each for each in found if self._parameters(each) == self._parameters(method)]

    def _parameters(self, method: Symbol) -> list[Value]:
        formals = method.declaration.parameters
        return [self._evaluator.concrete(method.unit, each.type) for each in formals]

    def _symbol(self, symbol: Symbol, depth: int) -> Term:
        value = ABSENT
        if symbol not in self._open and depth < _MOST_DEEP:
            self._open.add(symbol)
            value = self._value(symbol, depth + 1)
            self._open.remove(symbol)
        if value == ABSENT:
            return Term(Form.SYMBOL, str(symbol.declaration.id), (), symbol.declaration.name)
        return Term(Form.SYMBOL, str(symbol.declaration.id), (value,))

    def _value(self, symbol: Symbol, depth: int) -> Term:
        """Most variables have no term. One may still be an alias, or a known function's result."""
        unit, declaration = symbol.unit, symbol.declaration
        if declaration.term or declaration.kind not in (Kind.VARIABLE, Kind.FIELD):
            return self.of(unit, declaration.term, depth)
        node = origin(self._evaluator, unit, declaration.type)
        if type(node) is ex.Call:
            callee = self._name(unit, node.callee, "", depth)
            is_known = callee.form == Form.SYMBOL and bool(callee.parts)
            call = Term(Form.CALL, str(declaration.id), (callee, Term(Form.RECORD)))
            return call if is_known else ABSENT
        alias = self._name(unit, declaration.type, "", depth) if type(node) in _NAMES else ABSENT
        return ABSENT if alias.form == Form.UNKNOWN else alias
