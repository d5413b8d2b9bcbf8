"""Finding the file that a TypeScript or JavaScript import names. A module's head is its file."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Final

from brevi.graph.languages.typescript.names import AMBIENT
from brevi.graph.languages.typescript.settings import Settings, join
from brevi.graph.resolve.memo import remembered
from brevi.graph.resolve.part import Part
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

_BUILT: Final = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SOURCES: Final = (".ts", ".tsx", ".mts", ".cts")
_EXTENSIONS: Final = (*_SOURCES, ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts")


class Modules(Part):
    @remembered(UNKNOWN)
    def find(self, key: tuple[str, str]) -> Value:
        """The module that a specifier names from a folder."""
        folder, specifier = key
        if specifier.partition("/")[0] in (".", ".."):
            path = join(folder, specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            file = None if is_folder else self._file(path)
            found = file or self._first([*self._settings.entries(path), path], folders=True)
            return self.values.make(Module, (found,)) if found else UNKNOWN
        if found := self._first(self._settings.candidates(folder, specifier), folders=False):
            return self.values.make(Module, (found,))
        return self._ambient(specifier) or self.values.make(External, specifier)

    def _first(self, paths: list[str], *, folders: bool) -> str | None:
        for path in paths:
            is_last = folders and path is paths[-1]
            found = (None if is_last else self._file(path)) or self._file(join(path, "index"))
            if found:
                return found
        return None

    def _file(self, path: str) -> str | None:
        """TypeScript source is imported by the name that it is compiled to."""
        stem = _BUILT.sub("", path)
        written = path[len(stem) :]
        first = (
            [stem + written.replace("js", "ts"), path] if written and ".d." not in written else []
        )
        for candidate in (*first, *[stem + extension for extension in _EXTENSIONS]):
            if self.files.exists(candidate):
                return candidate
        return None

    def _ambient(self, specifier: str) -> Value | None:
        """A `declare module` in a script. In a module, one only adds to what exists elsewhere."""
        for path in self.files.providers(AMBIENT + specifier):
            unit = self.files.unit(path)
            if unit.facts.namespace:
                return self.evaluator.rules.own_member(unit.symbol(0), AMBIENT + specifier)
        return None

    @cached_property
    def _settings(self) -> Settings:
        return Settings(self.files.manifests)
