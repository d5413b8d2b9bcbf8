"""Finds the package that a Go import refers to. A package's `head` is its folder and its name."""

from __future__ import annotations

import posixpath

from brevi.graph.languages.go import cgo, names
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

STANDARD = "<standard>"


class Packages(Component):
    @memoised(UNKNOWN)
    def find(self, key: tuple[str, str]) -> Value:
        """The package that an import path refers to, from a folder."""
        folder, path = key
        if path == "C":
            return self.values.make(Module, (cgo.PACKAGE, path, folder))
        if path.startswith("."):
            return self._in(posixpath.normpath(posixpath.join(folder, path))) or UNKNOWN
        modules = self._visible(folder)
        for module in sorted(modules, key=len, reverse=True):
            if path == module or path.startswith(module + "/"):
                root = modules[module]
                if root is None or root.startswith("../"):
                    return self.values.make(External, path)
                return self._in((root + path[len(module) :]).strip("/")) or UNKNOWN
        stub = path.replace("/", ".")
        if self.evaluator.standard(stub) is not None:
            return self.values.make(Module, (STANDARD, path.rpartition("/")[2], stub))
        return self.values.make(External, path)

    def _in(self, folder: str) -> Value | None:
        """The package in a folder. A stray script in `package main` does not count."""
        found = None
        for path in self.files.providers(names.package_key(folder)):
            found = self.files.unit(path).facts.namespace.rpartition(":")[2]
            if found != "main":
                break
        return self.values.make(Module, (folder, found)) if found else None

    @memoised({})
    def _visible(self, folder: str) -> dict[str, str | None]:
        """The folder of each module that a folder can import from; None for a downloaded one."""
        return self.files.model.go_modules.visible_from(folder)
