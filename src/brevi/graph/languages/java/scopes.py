"""Looks up a simple Java name that is not a local.

The order is the compiler's: the enclosing classes from the innermost out, the single imports, the
package, the wildcard imports, and `java.lang`. A base or an import is *unseen* if it is a
library's and no stub describes it. A method that is found nowhere else may come from one.

    import static org.junit.Assert.*;
    class CartTest { void run() { assertTrue(ok); } }      external, from the unseen import
"""

from __future__ import annotations

from collections.abc import Sequence

from brevi.graph.expressions import FreeName
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.java.names import METHOD, TYPE
from brevi.graph.languages.java.packages import Packages
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL_MEMBER,
    UNKNOWN,
    External,
    Module,
    Symbol,
    TypeVariable,
    Unit,
    Value,
    class_symbol,
    conjuncts,
)


class Scopes(Component):
    def __init__(self, evaluator: Evaluator, packages: Packages) -> None:
        super().__init__(evaluator)
        self._packages = packages

    def find(self, unit: Unit, name: FreeName) -> Value:
        key, members = name.name, self.evaluator.members
        from_unseen_base = None
        symbol = unit.symbol(name.declaration)
        while symbol.index:
            if symbol.declaration.kind in Kind.CLASSES:
                this = self.values.make(TypeVariable, symbol)
                if self._has_member(symbol, key):
                    return members.get(this, key)
                if not TYPE.has(key):
                    from_unseen_base = from_unseen_base or members.find(this, key)
            symbol = symbol.owner
        found = self._in_file((unit, key))
        if METHOD.has(key):
            return found or from_unseen_base or self._from_unseen_import(unit)
        if TYPE.has(key):
            return found or self._undeclared(unit, TYPE.name(key), is_type=True)
        found = found or self._in_file((unit, TYPE.key(key)))
        return found or self._undeclared(unit, key, is_type=self.evaluator.rules.names_a_type(key))

    def inherited_field(self, classes: Sequence[Value], name: str) -> Value | None:
        """Find a field of the classes between a local and its use. It hides the local."""
        for this in classes:
            if type(this) is TypeVariable and self._has_member(this.head, name):
                return self.evaluator.members.get(this, name)
        return None

    def _has_member(self, symbol: Symbol, name: str) -> bool:
        """A class does not inherit what it cannot see, nor the static methods of an interface."""
        member = self.evaluator.members.inherited((symbol, name, 0))
        is_visible = self.evaluator.rules.is_visible
        for each in conjuncts(member) if member else ():
            if not isinstance(each.head, Symbol) or each.head.owner is symbol:
                return True
            in_interface = each.head.owner.declaration.kind == Kind.INTERFACE
            withheld = Flag.PRIVATE | (Flag.STATIC if in_interface and METHOD.has(name) else 0)
            if not each.head.declaration.flags & withheld and is_visible(each.head, symbol.unit):
                return True
        return False

    def _undeclared(self, unit: Unit, name: str, *, is_type: bool) -> Value:
        """By convention, a lower-case name starts a package's name, and a type is a library's."""
        if name.islower():
            return self.values.make(Module, (name, unit.folder))
        return self.values.make(External, name) if is_type else UNKNOWN

    @memoised(None)
    def _in_file(self, key: tuple[Unit, str]) -> Value | None:
        """Look up a name that no enclosing class has."""
        unit, name = key
        found = self._by_name(unit, name)
        if found is not None or not TYPE.has(name):
            return found or self._on_demand(unit, name)
        simple, find = TYPE.name(name), self._packages.type
        return (
            find((unit.folder, unit.facts.namespace, simple))
            or self._on_demand(unit, name)
            or find((unit.folder, "java.lang", simple))
        )

    def _by_name(self, unit: Unit, name: str) -> Value | None:
        """Look up what the file declares, or imports by name."""
        module = unit.symbol(0)
        own = self.evaluator.rules.own_member(module, name)
        if own is None or self.files.member(module, TYPE.name(name)) is None:
            return own
        # A static import is listed in every namespace, and may bring nothing into this one.
        known = [each for each in conjuncts(own) if each is not UNKNOWN]
        if not known or (TYPE.has(name) and own is EXTERNAL_MEMBER):
            return None
        return self.values.intersection(known)

    def _on_demand(self, unit: Unit, name: str) -> Value | None:
        """Look in the wildcard imports for the first type or field, or for all the methods."""
        members = self.evaluator.members
        found: list[Value] = []
        for source in self.evaluator.each(unit, tuple(unit.facts.wildcards)):
            if type(source) is Module and TYPE.has(name):
                key = (unit.folder, source.head[0], TYPE.name(name))
                if (type_ := self._packages.type(key)) is not None:
                    return type_
            elif (cls := class_symbol(source)) and members.inherited((cls, name, 0)):
                found.append(members.get(source, name))
        if not found:
            return None
        return self.values.intersection(found) if METHOD.has(name) else found[0]

    def _from_unseen_import(self, unit: Unit) -> Value:
        sources = self.evaluator.each(unit, tuple(unit.facts.wildcards))
        return EXTERNAL_MEMBER if any(type(each) is not Module for each in sources) else UNKNOWN
