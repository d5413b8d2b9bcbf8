"""Resolves constants, and finds the bodies that make up a class.

A class is known by its *path*, such as `Shop::Cart`. Every body with that path is a *fragment* of
it. One of them is the *primary*, which the class's name evaluates to.

    module Shop; class Cart; Item; end; end     tries Shop::Cart::Item, Shop::Item, then Cart's
                                                ancestors, then the top level
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import FreeName, Literal
from brevi.graph.facts import Kind
from brevi.graph.languages.ruby import names
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import (
    UNKNOWN,
    Alias,
    External,
    Instance,
    Symbol,
    Unit,
    Value,
    class_symbol,
)

if TYPE_CHECKING:
    from brevi.graph.languages.ruby.ancestry import Ancestry
    from brevi.graph.resolve.evaluator import Evaluator


def _scope_of(symbol: Symbol) -> Symbol:
    """The innermost `class` or `module` body that is or holds a declaration, else its file."""
    while symbol.index and names.IS_SCOPE not in symbol.declaration.modifiers:
        symbol = symbol.owner
    return symbol


class Constants(Component):
    def __init__(self, evaluator: Evaluator, ancestry: Ancestry) -> None:
        super().__init__(evaluator)
        self._ancestry = ancestry

    @memoised("")
    def path(self, symbol: Symbol) -> str:
        """The full name of a class or a constant. Empty for an anonymous class."""
        written = symbol.unit.expressions[symbol.declaration.value]
        if type(written) is not Literal:
            return ""
        if written.text.startswith("::"):
            return written.text[2:]
        scope = _scope_of(symbol.owner)
        first, colons, _ = written.text.partition("::")
        if colons or written.name == names.REOPENS:
            while scope.index and not self._exists(names.nested(self.path(scope), first)):
                scope = _scope_of(scope.owner)
        return names.nested(self.path(scope), written.text)

    def _exists(self, path: str) -> bool:
        return bool(self.files.providers(names.CONSTANT.key(path)))

    @memoised(())
    def bodies(self, path: str) -> tuple[Symbol, ...]:
        """The fragments that add members to a class, the primary first."""
        found = [
            each for each in self.files.provided(names.BODY.key(path)) if self.path(each) == path
        ]
        return tuple(sorted(found, key=self._rank))

    def _rank(self, fragment: Symbol) -> tuple[bool, ...]:
        path, declaration = fragment.unit.path, fragment.declaration
        stem = path.rpartition("/")[2].partition(".")[0].replace("_", "")
        return (
            not declaration.id,
            names.is_auxiliary(path),
            stem != declaration.name.lower(),
            not declaration.bases,
        )

    @memoised(None)
    def definition(self, path: str) -> Symbol | None:
        """The declaration that stands for a class, or a constant's assignment."""
        bodies = self.bodies(path)
        if bodies and bodies[0].declaration.id:
            return bodies[0]
        key = names.CONSTANT.key(path)
        # A namespace may be opened by every file, so no more are read than are needed.
        for file in sorted(self.files.providers(key), key=_nearest_the_root):
            for each in self.files.provided_by(self.files.unit(file), key):
                if self.path(each) == path:
                    return each
        return bodies[0] if bodies else None

    def primary(self, fragment: Symbol) -> Symbol:
        path = self.path(fragment)
        found = self.definition(path) if path else None
        return found if found and found.declaration.kind != Kind.VARIABLE else fragment

    @memoised(())
    def fragments(self, primary: Symbol) -> tuple[Symbol, ...]:
        path = self.path(primary)
        if not path or self.primary(primary) is not primary:
            return (primary,)
        return (primary, *[each for each in self.bodies(path) if each is not primary])

    def at(self, path: str, unit: Unit) -> Value | None:
        """The constant with a path. A file's own assignment of it comes before another's."""
        symbol = self.definition(path)
        if symbol is None:
            return None
        if symbol.declaration.kind != Kind.VARIABLE:
            return self.values.class_of(self.values.make(Instance, symbol))
        own = [
            e
            for e in self.files.provided_by(unit, names.CONSTANT.key(path))
            if self.path(e) == path
        ]
        symbol = own[0] if own else symbol
        return self.evaluator.declared(symbol)

    def held(self, constant: Value) -> Value:
        """The lookups here give an assigned constant as its declaration. This gives its value."""
        if type(constant) is not Alias:
            return constant
        return self.evaluator.value(constant.head.unit, constant.head.declaration.type)

    def free(self, unit: Unit, name: FreeName) -> Value:
        """Look in the enclosing bodies, then in the innermost one's ancestors, then at the top."""
        heading = unit.declared(name.context)
        scope = innermost = unit.symbol(name.declaration)
        # In `class Error < Error`, the parent is another class.
        excluded = self.path(heading) if heading and heading is not innermost else ""
        while scope.index:
            path = names.nested(self.path(scope), name.name)
            if path != excluded and (found := self.at(path, unit)) is not None:
                return found
            scope = _scope_of(scope.owner)
        above: Symbol | None = self.primary(innermost) if innermost.index else None
        if above and heading is innermost:
            above = class_symbol(self._ancestry.superclass(above) or UNKNOWN)
        found = self._inherited(above, name.name, unit) if above else None
        if found is None or (heading and class_symbol(self.held(found)) is self.primary(heading)):
            found = self.at(name.name, unit)
        if found is None and not heading and self.files.member(unit.symbol(0), names.INCLUDE):
            found = self._inherited(unit.symbol(0), name.name, unit)
        return found or self.values.make(External, name.name)

    def _inherited(self, symbol: Symbol, name: str, unit: Unit) -> Value | None:
        for ancestor, _ in self._ancestry.of_instance(symbol).tables:
            if (path := self.path(ancestor)) and (found := self.at(f"{path}::{name}", unit)):
                return found
        return None

    def within(self, scope: Value, name: str, unit: Unit) -> Value:
        """`scope::name`."""
        if type(scope) is External and scope.head:
            path = f"{scope.head}::{name}"
            return self.at(path, unit) or self.values.make(External, path)
        symbol = class_symbol(scope)
        if symbol is None:
            return UNKNOWN
        path = f"{self.path(symbol)}::{name}"
        return (
            self.at(path, unit)
            or self._inherited(self.primary(symbol), name, unit)
            or self.values.make(External, path)
        )


def _nearest_the_root(path: str) -> tuple[bool, int]:
    return names.is_auxiliary(path), path.count("/")
