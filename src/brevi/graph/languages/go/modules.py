"""Finding the package that a Go import names. A package's head is its folder and its name."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from brevi.graph.languages.go import names
from brevi.graph.languages.go.manifests import Manifest, read
from brevi.graph.languages.paths import upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator

STANDARD = "<standard>"


class Packages(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._manifests: dict[tuple[str, str], Manifest] = {}
        for path, text in self.files.manifests("go").items():
            folder, _, file = path.rpartition("/")
            self._manifests[folder, file] = read(path, text)

    @memoised(UNKNOWN)
    def find(self, key: tuple[str, str]) -> Value:
        """The package that an import path names from a folder."""
        folder, path = key
        if path.startswith("."):
            return self._in(posixpath.normpath(posixpath.join(folder, path))) or UNKNOWN
        modules = self._visible(folder)
        for module in sorted(modules, key=len, reverse=True):
            if path == module or path.startswith(module + "/"):
                root = modules[module]
                found = None if root is None else self._in((root + path[len(module) :]).strip("/"))
                return found or self.values.make(External, path)
        stub = path.replace("/", ".")
        if self.evaluator.standard(stub) is not None:
            return self.values.make(Module, (STANDARD, path.rpartition("/")[2], stub))
        return self.values.make(External, path)

    def _in(self, folder: str) -> Value | None:
        """The package of a folder. A script beside it, in `package main`, is built by no one."""
        found = None
        for path in self.files.providers(names.package_key(folder)):
            found = self.files.unit(path).facts.namespace.rpartition(":")[2]
            if found != "main":
                break
        return self.values.make(Module, (folder, found)) if found else None

    @memoised({})
    def _visible(self, folder: str) -> dict[str, str | None]:
        """The folder of each module that a folder can import from; None for a downloaded one."""
        above = upward(folder)
        modules = [each for each in above if (each, "go.mod") in self._manifests]
        works = [each for each in above if (each, "go.work") in self._manifests]
        work = self._manifests[works[0], "go.work"] if works else None
        found: dict[str, str | None] = {}
        if modules:
            found.update(dict.fromkeys(self._manifests[modules[0], "go.mod"].required))
        # A required module of the same repository is taken from its source, whatever the version.
        for (root, file), manifest in self._manifests.items():
            if file == "go.mod" and manifest.module and (manifest.module in found or not modules):
                found[manifest.module] = root
        for root in [*(work.used if work else ()), *modules[:1]]:
            if (member := self._manifests.get((root, "go.mod"))) is not None:
                found.update({**member.replaced, member.module: root})
        return {**found, **(work.replaced if work else {})}
