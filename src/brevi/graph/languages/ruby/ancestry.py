"""Computes the order in which Ruby looks up methods.

A *table* is one side of a class or module: its instance methods or its singleton methods. A *chain*
is the tables to search, in order. A module's *hosts* are the objects that it is mixed into.

    class Cart < Base; prepend Log; include Sums; extend Finders; end

    a cart:  Log, Cart, Sums, Base...       Cart itself:  self.Cart, Finders, self.Base...
"""

from __future__ import annotations

from collections import ChainMap
from typing import Final, NamedTuple, TypeAlias

from brevi.graph import frameworks
from brevi.graph.facts import Kind
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.ruby import names
from brevi.graph.languages.ruby.constants import Constants
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    External,
    Instance,
    Symbol,
    Value,
    class_symbol,
    options,
)

Table: TypeAlias = tuple[Symbol, Namespace]
_HOST_LIMIT: Final = 40
"""A module that more classes mix in takes no methods from them."""


class Chain(NamedTuple):
    tables: list[Table]
    unseen: list[Value]
    """The ancestors from outside the project, and those that could not be worked out."""


def _joined(chains: list[Chain]) -> Chain:
    """Concatenate chains. A module that an ancestor already has keeps the ancestor's place."""
    tables = dict.fromkeys([table for chain in reversed(chains) for table in chain.tables[::-1]])
    unseen = dict.fromkeys([each for chain in chains for each in chain.unseen])
    return Chain(list(tables)[::-1], list(unseen))


class Ancestry(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.constants = Constants(evaluator, self)
        self._superclasses = ChainMap(*[dict(each.superclasses) for each in frameworks.of("ruby")])

    def own_list(self, symbol: Symbol, name: str) -> list[Value]:
        """The values that one declaration lists under a name."""
        return list(self.evaluator.each(symbol.unit, self.files.listed(symbol, name)))

    def listed(self, primary: Symbol, name: str) -> list[Value]:
        return [v for each in self.constants.fragments(primary) for v in self.own_list(each, name)]

    def superclass(self, symbol: Symbol) -> Value | None:
        for parent in self.listed(symbol, names.SUPERCLASS):
            known = [each for each in options(parent) if each is not UNKNOWN and each is not NULL]
            return known[0] if len(known) == 1 else UNKNOWN
        return None

    def mixins(self, body: Symbol) -> set[Symbol]:
        """The project's modules that one body of a class names in `include` and its like."""
        ways = (names.PREPEND, names.INCLUDE, names.EXTEND)
        found = [class_symbol(each) for how in ways for each in self.own_list(body, how)]
        return {self.constants.primary(each) for each in found if each is not None}

    def _mixed(self, symbol: Symbol, how: str) -> list[Chain]:
        return [self._chain(each) for each in reversed(self.listed(symbol, how))]

    def _chain(self, module: Value, side: Namespace = names.INSTANCE) -> Chain:
        symbol = class_symbol(module)
        if symbol is None:
            if type(module) is not External:
                return Chain([], [UNKNOWN])
            return _joined([Chain([], [module]), self._above_gem(module.head, side)])
        symbol = self.constants.primary(symbol)
        return self.of_class(symbol) if side is names.SINGLETON else self.of_instance(symbol)

    def _above_gem(self, path: str, side: Namespace) -> Chain:
        """The ancestors of a gem's class, which the project may have reopened."""
        above = self._superclasses.get(path)
        if above is None:
            return Chain([], [EXTERNAL] if path.startswith("<") else [])
        symbol = self.constants.definition(above)
        if symbol is None:
            return self._chain(self.values.make(External, above), side)
        chain = self.of_class(symbol) if side is names.SINGLETON else self.of_instance(symbol)
        return _joined([chain, Chain([], [EXTERNAL])])

    def _above(self, symbol: Symbol, side: Namespace) -> Chain:
        parent = self.superclass(symbol)
        if parent is None:
            return self._above_gem(self.constants.path(symbol), side)
        return self._chain(parent, side)

    @memoised(Chain([], []))
    def of_instance(self, symbol: Symbol) -> Chain:
        return _joined(
            [
                *self._mixed(symbol, names.PREPEND),
                Chain([(symbol, names.INSTANCE)], []),
                *self._mixed(symbol, names.INCLUDE),
                self._above(symbol, names.INSTANCE),
            ]
        )

    @memoised(Chain([], []))
    def of_class(self, symbol: Symbol) -> Chain:
        is_module = symbol.declaration.kind == Kind.INTERFACE
        return _joined(
            [
                Chain([(symbol, names.SINGLETON)], []),
                *self._mixed(symbol, names.EXTEND),
                *([] if is_module else [self.from_included(symbol)]),
                self._above(symbol, names.SINGLETON),
            ]
        )

    def from_included(self, symbol: Symbol) -> Chain:
        """The class methods that come with the modules among a class's ancestors."""
        tables = self.of_instance(symbol).tables
        chains = [chain for each, _ in tables for chain in self._mixed(each, names.EXTEND_INCLUDER)]
        return Chain(_joined(chains).tables, [])

    @memoised(())
    def hosts(self, module: Symbol) -> tuple[Value, ...]:
        """What `self` may be in a module's methods: the objects that it is mixed into."""
        name = self.constants.path(module).rpartition("::")[2]
        key = names.MIXES.key(name)
        if name == "ClassMethods" and module.owner.declaration.kind == Kind.INTERFACE:
            mixers = [module.owner]
        else:
            is_common = len(self.files.providers(key)) > _HOST_LIMIT
            mixers = [] if is_common else self.files.provided(key)
        found: list[Value] = []
        table = (module, names.INSTANCE)
        for mixer in dict.fromkeys([self.constants.primary(each) for each in mixers]):
            instance = self.values.make(Instance, mixer)
            is_module = mixer.declaration.kind == Kind.INTERFACE
            if mixer is not module and table in self.of_instance(mixer).tables:
                found += [instance, *self.hosts(mixer)] if is_module else [instance]
            elif table in self.of_class(mixer).tables:
                found.append(self.values.class_of(instance))
            elif is_module and table in self.from_included(mixer).tables:
                found += [self.values.class_of(each) for each in self.hosts(mixer)]
        return tuple(dict.fromkeys(found))
