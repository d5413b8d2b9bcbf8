"""Finds the installed file that a Python import names, in the order of PEP 561.

Stubs (`NAME-stubs`) come first, then a package that has a `py.typed`. An untyped package is not
read. The standard library's stubs are read too, if a type checker brought its copy of typeshed.
"""

from __future__ import annotations

import sys
from typing import Final

from brevi.graph.expressions import Import, UnionOf
from brevi.graph.facts import Kind
from brevi.graph.paths import upward
from brevi.graph.project_model.installed import module_path
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import Module, Symbol, Unit

SUFFIXES: Final = ("/__init__.pyi", "/__init__.py", ".pyi", ".py")
_TYPESHEDS: Final = (
    "mypy/typeshed/stdlib",
    "basedpyright/dist/typeshed-fallback/stdlib",
    "pyright/dist/dist/typeshed-fallback/stdlib",
    "jedi/third_party/typeshed/stdlib",
)
_MOST_IMPORTS: Final = 4


def dotted_name(path: str) -> str:
    return module_path(path).removesuffix("/__init__").replace("/", ".")


class InstalledModules(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._by_owner = {each.owner: each.folder for each in self.files.installations("python")}
        copies = [f"{site}/{each}" for site in self._by_owner.values() for each in _TYPESHEDS]
        self._typeshed = next((c for c in copies if self.files.exists(f"{c}/builtins.pyi")), "")

    def find(self, folder: str, dotted: str) -> Module | None:
        """The typed module that an absolute import names, in a file of `folder`."""
        first, *rest = dotted.split(".")
        if first in sys.stdlib_module_names or first in ("_typeshed", "typing_extensions"):
            return self._at("/".join([self._typeshed, first, *rest])) if self._typeshed else None
        site = self._site_packages(folder)
        if not site:
            return None
        if found := self._at("/".join([site, f"{first}-stubs", *rest])):
            return found
        # In a namespace package, the marker is in the first folder that is a regular package.
        stem = "/".join([site, first, *rest])
        if any([self.files.exists(f"{each}/py.typed") for each in upward(stem)[: len(rest) + 1]]):
            return self._at(stem)
        return self._at(stem, ("/__init__.pyi", ".pyi"))

    @memoised(None)
    def behind(self, dotted: str) -> Module | None:
        """The installed module that fills in behind a bundled stub."""
        return next(filter(None, [self.find(owner, dotted) for owner in self._by_owner]), None)

    def _site_packages(self, folder: str) -> str:
        """The installation that a folder is in, else the nearest above it, else the only one."""
        sites = list(self._by_owner.values())
        for above in upward(folder) if sites else []:
            if above in sites or above in self._by_owner:
                return self._by_owner.get(above, above)
        return sites[0] if len(sites) == 1 else ""

    def _at(self, stem: str, suffixes: tuple[str, ...] = SUFFIXES) -> Module | None:
        for suffix in suffixes:
            if self.files.exists(stem + suffix):
                return self.values.make(Module, (stem + suffix,))
        return None

    # A class may be both in a bundled stub and in an installed file.

    @memoised(None)
    def bundled(self, symbol: Symbol) -> Symbol | None:
        """The bundled stubs' version of an installed class."""
        for module in (
            [] if symbol.declaration.owner else upward(module_path(symbol.unit.path))[:-1]
        ):
            stub = self.evaluator.standard(module.replace("/", "."))
            if stub and (found := self._declared(stub, symbol.declaration.name, 0)):
                return found
        return None

    @memoised(())
    def twins(self, bundled: Symbol) -> tuple[Symbol, ...]:
        """The installed version of a bundled class."""
        name = bundled.unit.path.rpartition("/")[2].removesuffix(".pyi")
        for module in map(self.behind, (name, "typing")):
            unit = self.files.unit(module.head[0]) if module else None
            if unit and (found := self._declared(unit, bundled.declaration.name, 0)):
                return (found,)
        return ()

    def _declared(self, unit: Unit, name: str, depth: int) -> Symbol | None:
        """Follow imports to a declaration. Evaluating the name would give the bundled class."""
        ref = self.files.member(unit.symbol(0), name)
        while ref and type(union := unit.expressions[ref]) is UnionOf and union.options:
            if union.options[0] == ref:
                break
            ref = union.options[0]
        if ref and (found := unit.declared(ref)):
            return found if found.declaration.kind == Kind.CLASS else None
        for each in [] if depth > _MOST_IMPORTS else [ref] if ref else unit.facts.wildcards:
            if type(node := unit.expressions[each]) is Import:
                source = self.evaluator.rules.module(unit, node.module)
                holder = self._unit(source) if type(source) is Module else None
                if holder and (found := self._declared(holder, node.name or name, depth + 1)):
                    return found
        return None

    def _unit(self, module: Module) -> Unit | None:
        paths = self.evaluator.rules.module_files(module)
        return self.files.unit(paths[0]) if paths else self.evaluator.standard(module.head[-1])
