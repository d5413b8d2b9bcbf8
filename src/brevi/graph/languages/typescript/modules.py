"""Finding the file that a TypeScript or JavaScript import names. A module's head is its file."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.typescript.names import AMBIENT
from brevi.graph.paths import join
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

_BUILT: Final = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SOURCES: Final = (".ts", ".tsx", ".mts", ".cts")
_SCRIPTS: Final = (".js", ".jsx", ".mjs", ".cjs")
_DECLARATIONS: Final = (".d.ts", ".d.mts", ".d.cts")


def _or_index(paths: list[str]) -> list[str]:
    return [each for path in paths for each in (path, join(path, "index"))]


def _spellings(path: str, *, typed: bool) -> list[str]:
    """The files that a path may mean, since source is imported by the name that it compiles to.

    Where a script has a declaration file, TypeScript sees the declarations and JavaScript the code.
    """
    stem = _BUILT.sub("", path)
    written = path[len(stem) :]
    extensions = [*_SOURCES, *(_DECLARATIONS + _SCRIPTS if typed else _SCRIPTS + _DECLARATIONS)]
    if written and ".d." not in written:
        source = written.replace("js", "ts")
        declared = (".d" + source,) if typed else ()
        extensions = [source, *declared, written, *extensions]
    return [stem + extension for extension in extensions]


class Modules(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._imports = self.files.model.node_imports

    @memoised(UNKNOWN)
    def find(self, key: tuple[str, str, bool]) -> Value:
        """The module that a specifier names from a folder, for TypeScript or for JavaScript."""
        folder, specifier, typed = key
        is_relative = specifier.partition("/")[0] in (".", "..")
        if is_relative:
            path = join(folder, specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            paths = [*_or_index(self._imports.entries(path)), join(path, "index")]
            paths = paths if is_folder else [path, *paths]
        else:
            paths = _or_index(self._imports.candidates(folder, specifier))
        for path in paths:
            for file in _spellings(path, typed=typed):
                if self.files.exists(file):
                    return self.values.make(Module, (file,))
        if is_relative:
            return UNKNOWN
        return self._ambient(specifier) or self.values.make(External, specifier)

    def _ambient(self, specifier: str) -> Value | None:
        """A `declare module` in a script. In a module, one only adds to what exists elsewhere."""
        for path in self.files.providers(AMBIENT.key(specifier)):
            unit = self.files.unit(path)
            if unit.facts.namespace:
                return self.evaluator.rules.own_member(unit.symbol(0), AMBIENT.key(specifier))
        return None
