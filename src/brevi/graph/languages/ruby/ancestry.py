"""The order in which methods are looked up.

A *table* is one side of a class or module: its instance methods or its singleton methods.

    class Cart < Base; prepend Log; include Sums; extend Finders; end

    a cart:  Log, Cart, Sums, Base...       Cart itself:  self.Cart, Finders, self.Base...
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

from brevi.graph.expressions import TupleOf
from brevi.graph.facts import Kind
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.constants import Constants, class_symbol
from brevi.graph.languages.ruby.core import GEM_ANCESTORS
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    External,
    Instance,
    Symbol,
    Value,
    options,
)

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

Table: TypeAlias = tuple[Symbol, str]
_HOST_LIMIT: Final = 40
"""A module that more classes mix in takes no methods from them."""


class Chain(NamedTuple):
    tables: list[Table]
    foreign: list[Value]
    """The ancestors from outside the project, and those that could not be worked out."""


def _joined(chains: list[Chain]) -> Chain:
    """A module that an ancestor has already is not included again."""
    tables = dict.fromkeys([table for chain in reversed(chains) for table in chain.tables[::-1]])
    foreign = dict.fromkeys([each for chain in chains for each in chain.foreign])
    return Chain(list(tables)[::-1], list(foreign))


class Ancestry(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.constants = Constants(evaluator, self)

    def noted(self, symbol: Symbol, name: str) -> list[Value]:
        """The values that one declaration lists under a name."""
        row = symbol.unit.expressions[self.files.member(symbol, name) or 0]
        return list(self.evaluator.each(symbol.unit, row.items)) if type(row) is TupleOf else []

    def listed(self, whole: Symbol, name: str) -> list[Value]:
        return [v for each in self.constants.fragments(whole) for v in self.noted(each, name)]

    def superclass(self, symbol: Symbol) -> Value | None:
        for parent in self.listed(symbol, names.SUPERCLASS):
            known = [each for each in options(parent) if each is not UNKNOWN and each is not NULL]
            return known[0] if len(known) == 1 else UNKNOWN
        return None

    def _mixed(self, symbol: Symbol, how: str) -> list[Chain]:
        return [self._chain(each) for each in reversed(self.listed(symbol, how))]

    def _chain(self, module: Value, side: str = "") -> Chain:
        symbol = class_symbol(module)
        if symbol is None:
            if type(module) is not External:
                return Chain([], [UNKNOWN])
            return _joined([Chain([], [module]), self._beyond(module.head, side)])
        symbol = self.constants.primary(symbol)
        return self.of_class(symbol) if side else self.of_instance(symbol)

    def _beyond(self, path: str, side: str) -> Chain:
        """The ancestors of a gem's class, which the project may have reopened."""
        above = GEM_ANCESTORS.get(path)
        if above is None:
            return Chain([], [EXTERNAL] if path.startswith("<") else [])
        symbol = self.constants.definition(above)
        if symbol is None:
            return self._chain(self.values.make(External, above), side)
        chain = self.of_class(symbol) if side else self.of_instance(symbol)
        return _joined([chain, Chain([], [EXTERNAL])])

    def _above(self, symbol: Symbol, side: str) -> Chain:
        parent = self.superclass(symbol)
        if parent is None:
            return self._beyond(self.constants.path(symbol), side)
        return self._chain(parent, side)

    @memoised(Chain([], []))
    def of_instance(self, symbol: Symbol) -> Chain:
        return _joined(
            [
                *self._mixed(symbol, names.PREPEND),
                Chain([(symbol, "")], []),
                *self._mixed(symbol, names.INCLUDE),
                self._above(symbol, ""),
            ]
        )

    @memoised(Chain([], []))
    def of_class(self, symbol: Symbol) -> Chain:
        is_module = symbol.declaration.kind == Kind.INTERFACE
        return _joined(
            [
                Chain([(symbol, names.SINGLETON)], []),
                *self._mixed(symbol, names.EXTEND),
                *([] if is_module else [self.bestowed(symbol)]),
                self._above(symbol, names.SINGLETON),
            ]
        )

    def bestowed(self, symbol: Symbol) -> Chain:
        """The class methods that come with the modules among a class's ancestors."""
        tables = self.of_instance(symbol).tables
        chains = [chain for each, _ in tables for chain in self._mixed(each, names.BESTOW)]
        return Chain(_joined(chains).tables, [])

    @memoised(())
    def hosts(self, module: Symbol) -> tuple[Value, ...]:
        """What `self` may be in a module's methods: the objects that it is mixed into."""
        name = self.constants.path(module).rpartition("::")[2]
        key = names.MIXES + name
        if name == "ClassMethods" and module.owner.declaration.kind == Kind.INTERFACE:
            mixers = [module.owner]
        else:
            is_common = len(self.files.providers(key)) > _HOST_LIMIT
            mixers = [] if is_common else self.files.provided(key)
        found: list[Value] = []
        table = (module, "")
        for mixer in dict.fromkeys([self.constants.primary(each) for each in mixers]):
            instance = self.values.make(Instance, mixer)
            is_module = mixer.declaration.kind == Kind.INTERFACE
            if mixer is not module and table in self.of_instance(mixer).tables:
                found += [instance, *self.hosts(mixer)] if is_module else [instance]
            elif table in self.of_class(mixer).tables:
                found.append(self.values.class_of(instance))
            elif is_module and table in self.bestowed(mixer).tables:
                found += [self.values.class_of(each) for each in self.hosts(mixer)]
        return tuple(dict.fromkeys(found))
