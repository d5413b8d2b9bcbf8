"""Finds the method that a call runs.

It searches the receiver's chain (see `ancestry.py`). Inside a module it then tries the classes that
mix the module in. Last come `Object` and `Kernel`, which a project may reopen, and for a call with
no receiver the top-level functions.

    module Sums; def total = items.sum; end       `items` is Cart's, if Cart includes Sums
"""

from __future__ import annotations

from typing import Final

from brevi.graph.facts import Kind
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.ruby import core, names
from brevi.graph.languages.ruby.ancestry import Ancestry, Chain
from brevi.graph.languages.ruby.features import Features
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    BoundSuper,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Symbol,
    Tuple,
    TypeVariable,
    Unit,
    Value,
    options,
)

_NO_CHAIN: Final = Chain([], [UNKNOWN])
_ROOTS: Final = ("Class", "Module", "Object", "Kernel")
"""A project may reopen these. Only a class object inherits from the first two."""
_TARGET_LIMIT: Final = 4
"""A call that may run more methods than this is unresolved."""


def symbol_of(receiver: Value) -> Symbol | None:
    """The class that a receiver is, or is an instance of."""
    head = receiver.parts[0].head if type(receiver) is Class else receiver.head
    return (
        head if isinstance(head, Symbol) and head.declaration.kind not in Kind.FUNCTIONS else None
    )


class Dispatch(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.ancestry = Ancestry(evaluator)
        self.constants = self.ancestry.constants
        self.features = Features(evaluator)
        self.frameworks = evaluator.frameworks_with(
            "ruby", "equivalent_call", "forwards_to", "injected"
        )

    def callee(self, receiver: Value, name: str, unit: Unit, *, implicit: bool) -> Value:
        found = [
            self.method(each, name, unit, implicit)
            for each in options(receiver)
            if each is not NULL
        ]
        callee = self.values.union(found)
        return callee if 0 < len(options(callee)) <= _TARGET_LIMIT else UNKNOWN

    def method(self, receiver: Value, name: str, unit: Unit, implicit: bool) -> Value:
        """A function, the class that `new` creates, `EXTERNAL` or `UNKNOWN`."""
        if type(receiver) is Intersection:
            return self.method(self.part_with(receiver, name), name, unit, implicit)
        found = self._find((self.answerer(receiver, name), name))
        if not found and name == "new" and type(cls := self.creator(receiver)) is Class:
            return self._creation(cls, unit)
        if found:
            return _nearest(found, unit)
        symbol = symbol_of(receiver)
        chain = self.chain(receiver)
        is_core = name in (core.KERNEL if implicit else core.OBJECT)
        for framework in self.frameworks if implicit and symbol and not symbol.index else ():
            if (injected := framework.injected(unit, name)) is not None:
                return injected
        if implicit:
            is_open = bool(chain.unseen) or is_core or self._is_mixin(receiver)
            function = self.features.function(unit, name, must_be_loaded=is_open)
            if function is not None:
                return function
        if receiver is UNKNOWN:
            return EXTERNAL if implicit and is_core else UNKNOWN
        if symbol is not None and not symbol.index:  # `main`, which only gems add to
            return EXTERNAL if is_core or name in core.MAIN else UNKNOWN
        if is_core or symbol is None or (type(receiver) is Class and name in core.MODULE):
            return EXTERNAL
        if (
            type(receiver) is BoundSuper
            and symbol.declaration.kind == Kind.CLASS
            and not chain.unseen
        ):
            return EXTERNAL
        return EXTERNAL if any([each is not UNKNOWN for each in chain.unseen]) else UNKNOWN

    def answerer(self, receiver: Value, name: str) -> Value:
        """The receiver, unless a library's `method_missing` passes the call to another object."""
        may_forward = type(receiver) is Class or (type(receiver) is External and receiver.parts)
        if may_forward and name not in core.MODULE and not self._find((receiver, name)):
            for framework in self.frameworks:
                if (other := framework.forwards_to(receiver, name)) and self._find((other, name)):
                    return other
        return receiver

    def part_with(self, receiver: Intersection, name: str) -> Value:
        """The part of an intersection that has a method. Unknown if a class and its instance do."""
        answers = {self._find((part, name)): part for part in receiver.parts}
        answers.pop((), None)
        if len(answers) > 1 and type(receiver.parts[0]) is Class:
            return UNKNOWN
        return list(answers.values())[-1] if answers else receiver.parts[-1]

    def creator(self, receiver: Value) -> Value:
        """The class that `new` creates. In a module, that is the one class that it extends."""
        hosts = self.hosts(receiver)
        return hosts[0] if len(hosts) == 1 else receiver

    def _creation(self, cls: Value, unit: Unit) -> Value:
        symbol = symbol_of(cls)
        if symbol is None or type(cls.parts[0]) is BoundSuper:
            return EXTERNAL
        primary = self.constants.primary(symbol)
        if primary.declaration.kind != Kind.CLASS:
            return UNKNOWN
        own = self.defined(primary, "initialize")
        return (
            _nearest(own, unit)
            if own
            else self.values.class_of(self.values.make(Instance, primary))
        )

    def _is_mixin(self, receiver: Value) -> bool:
        """Whether the receiver is whatever a module is mixed into."""
        inner = receiver.parts[0] if type(receiver) is Class else receiver
        if type(inner) is TypeVariable or (type(inner) is BoundSuper and inner is receiver):
            return inner.head.declaration.kind == Kind.INTERFACE
        return False

    @memoised(_NO_CHAIN)
    def chain(self, receiver: Value) -> Chain:
        symbol = symbol_of(receiver)
        if type(receiver) is External or type(receiver) is Tuple:
            reopened = (
                self.constants.definition(receiver.head or "Array")
                if receiver is not EXTERNAL
                else None
            )
            tables = self.ancestry.of_instance(reopened).tables if reopened else []
            return Chain(tables, [EXTERNAL])
        if symbol is None:
            return _NO_CHAIN
        primary = self.constants.primary(symbol)
        is_class = type(receiver) is Class
        if is_class and self._is_mixin(receiver):
            return self.ancestry.from_included(primary)
        chain = self.ancestry.of_class(primary) if is_class else self.ancestry.of_instance(primary)
        if type(receiver.parts[0] if is_class else receiver) is BoundSuper:
            return _after(chain, primary, names.SINGLETON if is_class else names.INSTANCE)
        return chain

    def defined(self, primary: Symbol, name: str) -> tuple[Value, ...]:
        """A class's own method: one for each fragment that defines it."""
        found: list[Value] = []
        for fragment in self.constants.fragments(primary):
            if ref := self.files.member(fragment, name):
                found.append(self.evaluator.value(fragment.unit, ref))
        return tuple(found)

    def _along(self, chain: Chain, name: str) -> tuple[Value, ...]:
        for symbol, side in chain.tables:
            if found := self.defined(symbol, side.key(name)):
                return found
        return ()

    @memoised(())
    def _find(self, key: tuple[Value, str]) -> tuple[Value, ...]:
        receiver, name = key
        if receiver is UNKNOWN:
            return ()
        found = self._along(self.chain(receiver), name)
        if not found and name not in core.KERNEL and self._is_mixin(receiver):
            found = self._of_hosts(receiver, name)
        for root in _ROOTS if type(receiver) is Class else _ROOTS[2:]:
            if not found and (symbol := self.constants.definition(root)):
                is_own = symbol_of(receiver) is symbol
                found = () if is_own else self._along(self.ancestry.of_instance(symbol), name)
        return found

    def _of_hosts(self, receiver: Value, name: str) -> tuple[Value, ...]:
        """A method that a module calls but lacks: the one of each class that mixes it in."""
        answers: dict[tuple[Value, ...], bool] = {}
        for host in self.hosts(receiver):
            chain = self.chain(host)
            if type(receiver) is BoundSuper:
                chain = _after(chain, receiver.head, names.INSTANCE)
            symbol = symbol_of(host)
            if symbol and (found := self._along(chain, name)):
                answers[found] = answers.get(found, True) and names.is_auxiliary(symbol.unit.path)
        module = symbol_of(receiver)
        is_helper = module is not None and names.is_auxiliary(module.unit.path)
        kept = [found[0] for found, in_tests in answers.items() if is_helper or not in_tests]
        return (self.values.union(kept),) if 0 < len(kept) <= _TARGET_LIMIT else ()

    def hosts(self, receiver: Value) -> list[Value]:
        symbol = symbol_of(receiver)
        if symbol is None or not self._is_mixin(receiver):
            return []
        hosts = self.ancestry.hosts(self.constants.primary(symbol))
        if type(receiver) is Class:
            return [self.values.class_of(each) for each in hosts if type(each) is Instance]
        return list(hosts)


def _after(chain: Chain, symbol: Symbol, side: Namespace) -> Chain:
    table = (symbol, side)
    start = chain.tables.index(table) + 1 if table in chain.tables else len(chain.tables)
    return Chain(chain.tables[start:], chain.unseen)


def _home(definition: Value) -> Unit | None:
    """The file of a method, which may have a version in each branch of a condition."""
    method = options(definition)[0]
    return method.head.unit if type(method) is Function else None


def _closeness(definition: Value, unit: Unit) -> int:
    other = _home(definition)
    if other is None:
        return 0
    return 2 if other is unit else int(other.path.partition("/")[0] == unit.path.partition("/")[0])


def _nearest(definitions: tuple[Value, ...], unit: Unit) -> Value:
    """The definition closest to a file. Which one Ruby would load last is not known."""
    first = definitions[0]
    if len(definitions) > 1:
        first = max(definitions, key=lambda each: _closeness(each, unit))
    home = _home(first)
    in_tests = home is not None and names.is_auxiliary(home.path)
    return UNKNOWN if in_tests and not names.is_auxiliary(unit.path) else first
