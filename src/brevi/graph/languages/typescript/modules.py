"""Finding the file that a TypeScript or JavaScript import names. A module's head is its file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from typing import Final

from brevi.graph.languages.typescript.installed import InstalledModules
from brevi.graph.languages.typescript.names import AMBIENT, PLATFORM
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

_BUILT: Final = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SOURCES: Final = (".ts", ".tsx", ".mts", ".cts")
_SCRIPTS: Final = (".js", ".jsx", ".mjs", ".cjs")
_DECLARATIONS: Final = (".d.ts", ".d.mts", ".d.cts")
_COMPONENTS: Final = (".vue", ".svelte", ".astro")
_FOR_PLATFORM: Final = re.compile(r"(.+)\.(?:ios|android|native|web|macos|windows)\.[jt]sx?")


def provided_by(path: str) -> list[str]:
    """Return the keys by which an import can find a file, apart from its path."""
    found = _FOR_PLATFORM.fullmatch(path)
    return [PLATFORM.key(found[1])] if found else []


def _or_index(paths: Iterable[str]) -> Iterator[str]:
    return (each for path in paths for each in (path, join(path, "index")))


def _spellings(path: str, suffixes: tuple[str, ...], *, typed: bool) -> list[str]:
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
    files = [stem + suffix + extension for extension in extensions for suffix in suffixes]
    # Bundlers can be told to try `.vue`, and Vue's own did by default.
    return [path, *files] if path.endswith(_COMPONENTS) else [*files, f"{path}.vue"]


class Modules(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.installed = InstalledModules(evaluator)
        self._imports = self.files.model.node_imports

    @memoised(UNKNOWN)
    def find(self, key: tuple[str, str, bool, bool]) -> Value:
        """The module that a specifier names from a folder, or one for each platform.

        The flags say whether the importer is TypeScript, and whether it uses `require`.
        """
        folder, specifier, typed, required = key
        is_relative = specifier.partition("/")[0] in (".", "..")
        if self.files.is_installed(folder):
            found = self.installed.module((folder, specifier, required)) if is_relative else None
            return found or self.values.make(External, specifier)
        if is_relative:
            path = join(folder, specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            rest = _or_index(self._imports.relative(folder, specifier, required=required))
            files = chain([] if is_folder else [path], filterfalse(path.__eq__, rest))
            return self._first(folder, files, typed) or UNKNOWN
        paths, is_own = self._imports.bare(folder, specifier, required=required)
        if found := self._first(folder, _or_index(paths), typed) or self._ambient(specifier):
            return found
        if is_own or self._looks_own(folder, specifier):
            return UNKNOWN
        return self.values.make(External, specifier)

    def _first(self, folder: str, paths: Iterable[str], typed: bool) -> Value | None:
        """The module at the first path that is a file under some spelling."""
        suffixes, is_native = self._imports.suffixes(folder), self._imports.is_native(folder)
        for path in paths:
            files = list(self.files.providers(PLATFORM.key(path))) if is_native else []
            for file in _spellings(path, ("",) if files else suffixes, typed=typed):
                if self.files.exists(file):
                    files.append(file)
                    break
            if files:
                return self.values.union([self.values.make(Module, (file,)) for file in files])
        return None

    def _looks_own(self, folder: str, specifier: str) -> bool:
        """Whether nothing installs a name that a package or a nearby folder of the project has."""
        if not self._imports.may_be_own(folder, specifier):
            return False
        name = specifier.partition("/")[0].lstrip("@$")
        roots = [each for above in upward(folder) for each in (above, join(above, "src"))]
        return self._imports.is_package(specifier) or any(
            [self.files.is_folder(join(root, name)) for root in roots if name]
        )

    def _ambient(self, specifier: str) -> Value | None:
        """A `declare module` in a script. In a module, one only adds to what exists elsewhere."""
        for path in self.files.providers(AMBIENT.key(specifier)):
            unit = self.files.unit(path)
            if unit.facts.namespace:
                return self.evaluator.rules.own_member(unit.symbol(0), AMBIENT.key(specifier))
        return None
