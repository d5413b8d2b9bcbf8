"""Looks up a name in a Rust module or block.

The order is: the scope's items, its imports, crates, globs, and then the prelude. A glob of an
external crate may hold any name, so it is the last resort.

    use crate::shop::*;    `Cart` is found in `shop`, or in whatever `shop` re-exports
    use serde::*;          `Value`, which is found nowhere else, is taken to be `serde::Value`
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.graph.expressions import FreeName, Member, Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.crates import Crates
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import (
    EXTERNAL,
    UNKNOWN,
    Class,
    External,
    Instance,
    Module,
    Symbol,
    Unit,
    Value,
)

_PRELUDE: Final = frozenset(
    {"AsMut", "AsRef", "Box", "Clone", "Default", "DoubleEndedIterator", "ExactSizeIterator"}
    | {"From", "FromIterator", "Future", "Into", "IntoIterator", "Iterator", "Option", "Result"}
    | {"String", "TryFrom", "TryInto", "Vec", "str"}
)
_VARIANTS: Final = {"Some": "Option", "None": "Option", "Ok": "Result", "Err": "Result"}
_PRELUDE_PATHS: Final = {
    name: f"std::{module}::{name}"
    for module, listed in {
        "cmp": "Eq Ord PartialEq PartialOrd",
        "marker": "Copy Send Sized Sync Unpin",
        "ops": "Drop",
        "iter": "Extend",
        "borrow": "ToOwned",
        "string": "ToString",
        "mem": "drop size_of",
    }.items()
    for name in listed.split()
}


class Scopes(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.crates = Crates(evaluator)

    def standard(self, key: str, crate: str = "std") -> Value | None:
        """An item in a crate's stub."""
        unit = self.evaluator.standard(crate)
        return self.item(unit.symbol(0), key) if unit else None

    def item(self, holder: Symbol, key: str, private: bool = True) -> Value | None:
        symbol = self.files.declared(holder, key)
        if symbol is None or (not private and symbol.declaration.flags & Flag.PRIVATE):
            return None
        if symbol.declaration.kind == Kind.NAMESPACE:
            return self.crates.module(symbol)
        return self.evaluator.declared(symbol)

    @memoised(None)
    def free(self, place: tuple[Symbol, str]) -> Value | None:
        """Resolve the first segment of a path."""
        scope, key = place
        name, namespace = names.split(key)
        if key in names.PRIMITIVES or key == names.INTEGER:
            return self.values.make(External, key)
        if scope.unit.standard:
            return self.item(scope, key) or self.standard(key) or self.values.make(External, key)
        modules = self.crates.ancestry(scope)
        if not modules:
            return None
        if key in ("self", "super", "crate"):
            index = {"self": 0, "super": 1, "crate": len(modules) - 1}[key]
            return self.crates.module(modules[index]) if index < len(modules) else None
        if key.startswith("::"):
            return self._global(scope, modules[-1], key[2:])
        is_glob_root = names.GLOB_ROOT.has(key)
        if is_glob_root:
            key, name = key[1:], name[1:]
        if scope.declaration.kind == Kind.OBJECT:
            outer = scope.unit.declared(scope.declaration.value)
            assert outer is not None
            found = self._explicit(scope, key, True) or self._globbed(scope, key, is_glob_root)
            return found or self.free((outer, key))
        return (
            self._without_globs(scope, key)
            or self._globbed(scope, key, is_glob_root)
            or self._implicit(modules, name, namespace)
            or (None if is_glob_root else self.from_external_glob(scope, key))
            or (self.values.make(External, name) if _is_module_name(key) else None)
        )

    def _without_globs(self, scope: Symbol, key: str) -> Value | None:
        found, modules = self._explicit(scope, key, True), self.crates.ancestry(scope)
        return found or (self.crates.crate((modules[-1], key)) if modules else None)

    def _global(self, scope: Symbol, root: Symbol, key: str) -> Value | None:
        name, namespace = names.split(key)
        if namespace is not names.TYPE:
            return self.item(scope, key) or self.item(root, key)
        return (
            self.item(scope, key)
            or self.crates.crate((root, name))
            or self.item(root, key)
            or self.values.make(External, name)
        )

    def _implicit(
        self, modules: tuple[Symbol, ...], name: str, namespace: Namespace
    ) -> Value | None:
        key = namespace.key(name)
        if namespace is names.MACRO:
            return self._macro(modules, key)
        if name in _VARIANTS:
            return self.member(self.standard(_VARIANTS[name]) or UNKNOWN, key)
        if name in _PRELUDE:
            return self.standard(key)
        if name in _PRELUDE_PATHS:
            return self.values.make(External, _PRELUDE_PATHS[name])
        # An `extern crate` in the root serves all modules. In the 2015 edition, so does any item.
        in_root = _is_module_name(key) or (
            namespace is names.TYPE and self.crates.is_2015(modules[-1])
        )
        return self._explicit(modules[-1], key, True) if in_root and len(modules) > 1 else None

    def _macro(self, modules: tuple[Symbol, ...], key: str) -> Value | None:
        """A macro is visible below its module, and above it through `#[macro_use]`."""
        pending = list(modules)
        for module in pending:
            if found := self.item(module, key) or self._exported(module, key):
                return found
            for ref in self.files.listed(module, names.MACRO_USE):
                if (child := module.unit.declared(ref)) is not None:
                    source = self.crates.module(child)
                else:
                    source = self.evaluator.value(module.unit, ref)
                if type(source) is Module and self.crates.scope(source) not in pending:
                    pending.append(self.crates.scope(source))
        return None

    def _exported(self, root: Symbol, key: str) -> Value | None:
        for macro in self.files.provided(names.macro_key(key[:-1])):
            if self.crates.ancestry(macro)[-1:] == (root,):
                return self.evaluator.declared(macro)
        return None

    def holder(self, unit: Unit, ref: Ref, key: str) -> Value:
        """What precedes `::key`. A module named `f32` wins over the type, if it has the key."""
        node = unit.expressions[ref]
        if type(node) is FreeName and node.name in names.PRIMITIVES and not unit.standard:
            module = self._explicit(unit.symbol(node.declaration), node.name, True)
            if type(module) is Module and self.member(module, key):
                return module
        return self.evaluator.value(unit, ref)

    def member(self, holder: Value, key: str) -> Value | None:
        """A name in a module, or a variant of an enum."""
        if type(holder) is Module:
            scope = self.crates.scope(holder)
            if key == "super":
                return self.free((scope, key))
            found = self.within((scope, key))
            if found is None and names.MACRO.has(key):
                return self._exported(scope, key)
            return found
        if type(holder) is External:
            return self._external(holder, key)
        if type(holder) is Class and type(enum := holder.parts[0]) is Instance:
            return self.item(enum.head, key) if enum.head.declaration.kind == Kind.ENUM else None
        return None

    def from_external_glob(self, scope: Symbol, key: str) -> Value | None:
        """Guess that a name which is found nowhere else comes from another crate's glob."""
        guess: Value | None = None
        for source, _ in self._glob_sources(scope):
            if type(source) is External and (found := self.member(source, key)):
                if type(found) is not External:
                    return found
                guess = guess or found
        return guess

    def _external(self, holder: External, key: str) -> Value:
        """Look up a name in an external module. Stubs are flat: `io::Result` is `io_Result`."""
        if not holder.head:
            return EXTERNAL
        path = holder.head.split("::")
        found = self.standard(f"{path[-1]}_{key}")
        if found is None and key[:1].isupper():
            found = self.standard(key, path[0]) or self.standard(key, path[-1])
        return found or self.values.make(External, f"{holder.head}::{names.split(key)[0]}")

    @memoised(None)
    def within(self, place: tuple[Symbol, str]) -> Value | None:
        scope, key = place
        return self._explicit(scope, key, True) or self._globbed(scope, key, False)

    def _globbed(self, scope: Symbol, key: str, plain_only: bool) -> Value | None:
        found: Value | None = None
        for source, private in self._glob_sources(scope, plain_only):
            if type(source) is Module:
                found = self._explicit(self.crates.scope(source), key, private)
            elif type(source) is Class:
                found = self.member(source, key)
            if found:
                return found
        return None

    def _explicit(self, scope: Symbol, key: str, private: bool) -> Value | None:
        item = self.item(scope, key, private)
        if item is not None and self._is_built(scope, key):
            return item
        name, namespace = names.split(key)
        for ref in self._imports(scope, name, private):
            if found := self.imported(scope.unit, ref, namespace):
                return found
        return item

    def _is_built(self, scope: Symbol, key: str) -> bool:
        symbol = self.files.declared(scope, key)
        return symbol is None or names.UNBUILT not in symbol.declaration.modifiers

    def imported(self, unit: Unit, ref: Ref, namespace: Namespace) -> Value | None:
        """What the path of a `use` means in one namespace."""
        node = unit.expressions[ref]
        if type(node) is Member:
            key = namespace.key(node.name)
            return self.member(self.holder(unit, node.receiver, key), key)
        if type(node) is FreeName:
            return self.free((unit.symbol(node.declaration), namespace.key(node.name)))
        return None

    def _glob_sources(
        self, scope: Symbol, plain_only: bool = False
    ) -> Iterator[tuple[Value, bool]]:
        """All that a scope's globs lead to, each with whether its private names are visible."""
        pending = [(scope, True)]
        for importer, private in pending:
            for ref in self._imports(importer, names.GLOB, private):
                if plain_only and not self._is_plain(importer, ref):
                    continue
                source = self.evaluator.value(importer.unit, ref)
                sees = False
                if type(source) is Module:
                    module = self.crates.scope(source)
                    sees = private and module in self.crates.ancestry(importer)
                    if (module, sees) in pending or (module, True) in pending:
                        continue
                    pending.append((module, sees))
                yield source, sees

    def _is_plain(self, scope: Symbol, glob: Ref) -> bool:
        """Whether the start of a glob's path resolves without any other glob."""
        node = scope.unit.expressions[glob]
        while type(node) is Member:
            node = scope.unit.expressions[node.receiver]
        if type(node) is FreeName and names.GLOB_ROOT.has(node.name):
            return self._without_globs(scope, node.name[1:]) is not None
        return True

    def _imports(self, scope: Symbol, name: str, private: bool) -> tuple[Ref, ...]:
        found = self.files.listed(scope, names.use_key(name, public=True))
        return (
            found + self.files.listed(scope, names.use_key(name, public=False))
            if private
            else found
        )

    @memoised(False)
    def sees(self, place: tuple[Symbol, Instance | External]) -> bool:
        """Whether a trait is in scope, so that its methods may be called."""
        scope, trait = place
        head = trait.head
        name = head.rpartition("::")[2] if isinstance(head, str) else head.declaration.name
        found = [self.free((scope, name)) or UNKNOWN]
        reached = [
            (self.crates.scope(m), p) for m, p in self._glob_sources(scope) if type(m) is Module
        ]
        for module, private in [(scope, True), *reached]:
            found += self.evaluator.each(module.unit, self._imports(module, names.UNNAMED, private))
        if any(
            [(each.parts[0] if type(each) is Class else each).head == trait.head for each in found]
        ):
            return True
        outer = scope.unit.declared(scope.declaration.value)
        return outer is not None and self.sees((outer, trait))


def _is_module_name(key: str) -> bool:
    return key[:1].islower() and names.split(key)[1] is names.TYPE
