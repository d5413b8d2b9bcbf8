"""Builds the tree of modules from files, and finds the crates that each crate may name.

A *root* is a crate's first file, such as `src/lib.rs`. In a root, `mod cart;` means `src/cart.rs`.
In `src/shop.rs` it means `src/shop/cart.rs`.
"""

from __future__ import annotations

import posixpath
import re
from typing import Final

from brevi.graph.facts import Kind
from brevi.graph.languages.rust import names
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, External, Module, Symbol, Unit, Value

_STANDARD: Final = ("std", "core", "alloc")
_USUAL_ROOT: Final = re.compile(
    r"src/(?:lib|main)\.rs|build\.rs|(?:src/bin|tests|examples|benches)/[^/]+(?:/main)?\.rs"
)


class Crates(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._manifests = self.files.model.cargo_manifests

    def module(self, scope: Symbol) -> Value:
        if scope.declaration.value:
            return self.evaluator.value(scope.unit, scope.declaration.value)
        return self.values.make(Module, (scope.unit.path, str(scope.index)))

    def scope(self, module: Module) -> Symbol:
        return self.files.unit(module.head[0]).symbol(int(module.head[1]))

    def file(self, unit: Unit, candidates: list[str]) -> Value:
        """The module that a `mod` item refers to."""
        for path in reversed(candidates) if self._is_root(unit.path) else candidates:
            if path != unit.path and self.files.exists(path):
                return self.values.make(Module, (path, "0"))
        return UNKNOWN

    @memoised(())
    def ancestry(self, scope: Symbol) -> tuple[Symbol, ...]:
        """The module of a scope and each module above it, ending with the crate's root."""
        found: list[Symbol] = []
        above: Symbol | None = scope
        while above is not None and above not in found:
            if above.declaration.kind in (Kind.MODULE, Kind.NAMESPACE):
                found.append(above)
            above = above.owner if above.index else self._parent(above.unit)
        return tuple(found)

    @memoised(())
    def unbuilt(self, scope: Symbol) -> tuple[Symbol, ...]:
        """The modules around a scope that a `cfg` leaves out of the default build."""
        found: list[Symbol] = []
        for module in self.ancestry(scope):
            items = [module] if module.index else self._items(module.unit)
            if items and all([names.UNBUILT in each.declaration.modifiers for each in items]):
                found.append(module)
        return tuple(found)

    def _items(self, unit: Unit) -> list[Symbol]:
        """The `mod` items that refer to a file."""
        offered = self.files.provided(names.file_key(unit.path))
        return [each for each in offered if self.module(each).head == (unit.path, "0")]

    @memoised(None)
    def _parent(self, unit: Unit) -> Symbol | None:
        if unit.standard or unit.path == self._library_of(unit.folder):
            return None
        if items := self._items(unit):
            return items[0].owner
        if self._is_root(unit.path):
            return None
        # A macro may declare the module, so try the files where its parent must be.
        folder = posixpath.dirname(unit.path.removesuffix("/mod.rs"))
        for path in (f"{folder}.rs", *[join(folder, f"{n}.rs") for n in ("mod", "lib", "main")]):
            if path != unit.path and self.files.exists(path):
                return self.files.unit(path).symbol(0)
        return None

    def _package(self, folder: str) -> str | None:
        for each in upward(folder):
            if each in self._manifests and self._manifests[each].package:
                return each
        return None

    def _library_of(self, folder: str) -> str:
        package = self._package(folder)
        return "" if package is None else self._manifests[package].library

    def _is_root(self, path: str) -> bool:
        package = self._package(posixpath.dirname(path))
        if package is None:
            return posixpath.basename(path) in ("lib.rs", "main.rs")
        manifest = self._manifests[package]
        is_usual = _USUAL_ROOT.fullmatch(path[len(package) :].lstrip("/")) is not None
        return is_usual or path == manifest.library or path in manifest.roots

    def is_2015(self, root: Symbol) -> bool:
        package = self._package(root.unit.folder)
        return package is not None and self._manifests[package].is_2015

    @memoised(None)
    def crate(self, key: tuple[Symbol, str]) -> Value | None:
        """The crate that a name refers to, in the crate with this root."""
        root, name = key
        if name in _STANDARD:
            return self.values.make(External, "std")
        package = self._package(root.unit.folder)
        if package is None:
            return None
        manifest = self._manifests[package]
        dependency = manifest.dependencies.get(name)
        if dependency is None:
            is_own = name == manifest.library_name and root.unit.path != manifest.library
            return self._library(package) if is_own else self._by_library_name(package, name)
        folder = self._folder(package, name)
        is_outside = folder is None or folder.startswith(("..", "/"))
        return self.values.make(External, name) if is_outside else self._library(folder) or UNKNOWN

    def _by_library_name(self, package: str, name: str) -> Value | None:
        """A library may have another name than its package."""
        for each in self._manifests[package].dependencies:
            folder = self._folder(package, each)
            manifest = None if folder is None else self._manifests.get(folder)
            if manifest is not None and manifest.library_name == name and manifest.package == each:
                return self._library(folder)
        return None

    def _folder(self, package: str, name: str) -> str | None:
        dependency = self._manifests[package].dependencies[name]
        above = [self._manifests[each] for each in upward(package) if each in self._manifests]
        for manifest in above:
            if dependency.is_inherited and name in manifest.shared:
                dependency = manifest.shared[name]
        for manifest in above:
            if dependency.folder is None:
                dependency = manifest.patches.get(dependency.package, dependency)
        return dependency.folder

    def _library(self, folder: str | None) -> Value | None:
        manifest = None if folder is None else self._manifests.get(folder)
        if manifest is None or not self.files.exists(manifest.library):
            return None
        return self.values.make(Module, (manifest.library, "0"))
