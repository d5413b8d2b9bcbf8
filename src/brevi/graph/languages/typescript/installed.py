"""Finds declarations in `node_modules`: those that an import names, and the global ones.

The globals are in the compiler's own `lib.*.d.ts`, in the `@types` packages that the project's
manifests name, and in the files that those or the project reach by `/// <reference>`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.graph.facts import Kind
from brevi.graph.languages.typescript.names import AMBIENT, GLOBAL, REFERENCE, TYPE
from brevi.graph.paths import join, upward
from brevi.graph.project_model import npm
from brevi.graph.project_model.installed import INSTALLED, module_path
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, Module, Symbol, Unit, Value, class_symbol

_LIBRARY: Final = "lib esnext.full"
_ENDINGS: Final = {".js": ".ts", ".jsx": ".ts", ".mjs": ".mts", ".cjs": ".cts"}


class InstalledModules(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._owners = [each.owner for each in self.files.installations("typescript")]

    def file(self, folder: str, specifier: str, *, required: bool = False) -> str | None:
        """The declarations that a specifier names from a folder, installed or the project's."""
        if specifier.startswith("."):
            return self._first(folder, [specifier]) if folder.startswith(INSTALLED) else None
        name, subpath = npm.split(specifier)
        names = (name, "@types/" + name.removeprefix("@").replace("/", "__"))
        for home in self._packages(folder, names):
            manifest = self.files.installed.text(f"{home}/package.json")
            if found := self._first(home, npm.declarations(manifest, subpath, required=required)):
                return found
        return None

    @memoised(None)
    def module(self, key: tuple[str, str, bool]) -> Value | None:
        """The module that a specifier names from a folder. The flag is set for `require`."""
        folder, specifier, required = key
        if not self._owners:
            return None
        name = specifier.removeprefix("node:")
        is_built_in = name != specifier or npm.split(name)[0] in npm.BUILT_IN
        path = None if is_built_in else self.file(folder, specifier, required=required)
        if path and not self.files.unit(path).facts.namespace:
            return self.values.make(Module, (path,))
        # A script declares modules by name. Of `fs` and `node:fs`, one only re-exports the other.
        keys = [AMBIENT.key(each) for each in (name, f"node:{name}")]
        declared = [each for key in keys for each in self.provided(key, path or "")]
        found = [self.evaluator.declared(each) for each in declared]
        return self.values.intersection(found) if found else None

    def behind(self, stub: Unit) -> Value | None:
        """The installed package that a bundled stub describes in part."""
        specifier = stub.path.rpartition("/")[2].removesuffix(".d.ts").replace("+", "/")
        return next(filter(None, [self.module((o, specifier, False)) for o in self._owners]), None)

    def _packages(self, folder: str, names: tuple[str, ...]) -> Iterator[str]:
        """The folders of the packages with these names, in the order in which Node looks."""
        for above in upward(folder.removeprefix(INSTALLED)) if self._owners else []:
            for name in names:
                if home := self.files.installed.real(
                    INSTALLED + join(above, f"node_modules/{name}")
                ):
                    yield home

    def _first(self, folder: str, paths: list[str]) -> str | None:
        for path in [join(folder, each) for each in paths]:
            stem, dot, written = path.rpartition(".")
            ending = _ENDINGS.get(dot + written)
            built = [f"{stem}.d{ending}", f"{stem}{ending}"] if ending else []
            plain = [path + each for each in (".d.ts", ".ts", ".tsx", "/index.d.ts", "/index.ts")]
            for file in [path, *built, *plain]:
                if file.endswith(("ts", "tsx")) and self.files.installed.is_file(file):
                    return self.files.installed.real(file)
        return None

    # Globals

    @memoised(None)
    def global_(self, key: tuple[str, str]) -> Value | None:
        """The value of a name among the globals, or in what one file references."""
        name, start = key
        symbols = self.provided(GLOBAL.key(name), start)
        symbols.sort(key=lambda each: each.declaration.kind == Kind.NAMESPACE)
        return self.evaluator.declared(symbols[0]) if symbols else None

    @memoised([])
    def _merged(self, symbol: Symbol) -> list[Symbol]:
        """Every declaration of a global: the bundled, the installed and the project's."""
        key = GLOBAL.key(_key(symbol))
        if symbol not in self.files.provided_by(symbol.unit, key):
            return []
        stub = self.evaluator.standard("globals.d")
        assert stub is not None
        found = [*self.files.provided_by(stub, key), *self.provided(key), *self.files.provided(key)]
        has_installed = any([each.unit.installed for each in found])
        return [each for each in found if has_installed and _is_open(each)]

    def primary(self, symbol: Symbol) -> Symbol:
        merged = self._merged(symbol)
        return merged[0] if symbol in merged else symbol

    @memoised([])
    def twins(self, symbol: Symbol) -> list[Symbol]:
        """The other declarations of a library's interface or namespace, which add to it."""
        if not self._owners or not (_is_open(symbol) or symbol.declaration.kind == Kind.VARIABLE):
            return []
        if merged := self._merged(symbol):
            return [each for each in merged if each is not symbol]
        if symbol.unit.standard and not symbol.unit.installed:
            module = self.behind(symbol.unit)
            twin = class_symbol(self.evaluator.members.find(module or UNKNOWN, _key(symbol)))
            return [twin] if twin and _is_open(twin) else []
        holders = self.twins(symbol.owner) if symbol.declaration.owner else []
        holders = [*holders, *(self._augmentations(symbol.unit) if symbol.unit.installed else [])]
        found = [s for each in holders for s in self.files.provided_in(each, _key(symbol))]
        return [each for each in found if each is not symbol and _is_open(each)]

    @memoised([])
    def _augmentations(self, unit: Unit) -> list[Symbol]:
        """Each `declare module` for a file's package, in the project or in what it references."""
        package = npm.split(module_path(unit.path).removeprefix("@types/"))[0]
        relative = [key for key in self._providers(unit.path) if key.startswith(AMBIENT.key("."))]
        own = [each for key in relative for each in self.provided(key, unit.path)]
        return [*own, *self.files.provided(AMBIENT.key(package))]

    def provided(self, key: str, start: str = "") -> list[Symbol]:
        """The declarations under a key: the global ones, or those that one file references."""
        if not self._owners:
            return []
        paths = self._providers(start).get(key, [])
        return [each for p in paths for each in self.files.provided_by(self.files.unit(p), key)]

    @memoised({})
    def _providers(self, start: str) -> dict[str, list[str]]:
        providers: dict[str, list[str]] = {}
        paths = [start] if start else list(dict.fromkeys(filter(None, self._global_files())))
        seen = set(paths)
        for path in paths:
            for key in self.files.installed.provides(path):
                if not REFERENCE.has(key):
                    providers.setdefault(key, []).append(path)
                elif (file := self._referenced(path, REFERENCE.name(key))) and file not in seen:
                    seen.add(file)
                    paths.append(file)
        return providers

    def _global_files(self) -> Iterator[str | None]:
        libraries = [self._referenced(f"{owner}/", _LIBRARY) for owner in self._owners]
        yield next(filter(None, libraries), None)
        for folder, name in self.files.model.node_imports.global_types():
            yield self.file(folder, name)
        for path in self.files.providers(REFERENCE.key("")):
            for key in self.files.member_names(self.files.unit(path).symbol(0)):
                if REFERENCE.has(key):
                    yield self._referenced(path, REFERENCE.name(key))

    def _referenced(self, path: str, reference: str) -> str | None:
        folder, (kind, _, name) = path.rpartition("/")[0], reference.partition(" ")
        if kind == "lib":
            home = next(self._packages(folder, ("typescript",)), None)
            return self._first(home, [f"lib/lib.{name.lower()}.d.ts"]) if home else None
        return self.file(folder, f"./{name}" if kind == "path" else name) if name else None


def _is_open(symbol: Symbol) -> bool:
    return symbol.declaration.kind in (Kind.INTERFACE, Kind.CLASS, Kind.NAMESPACE)


def _key(symbol: Symbol) -> str:
    name = symbol.declaration.name
    return TYPE.key(name) if symbol.declaration.kind in Kind.CLASSES else name
