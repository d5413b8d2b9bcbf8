"""Finds the file that a Python import names.

A module's head is its file, or for a namespace package its folders, each ending in a slash.

A *stray* is a module of the project that has the imported name, but lies under no known root. The
import may mean it, through `sys.path`, or a library. So the names that it declares are unknown.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Final

from brevi.graph.languages.python.installed import SUFFIXES, InstalledModules, dotted_name
from brevi.graph.languages.python.names import module_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.evaluator import Evaluator
from brevi.graph.resolve.values import UNKNOWN, External, Module, Value

STANDARD: Final = "<standard>"
STRAY: Final = "<stray>"
_SUFFIXES: Final = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SAME_AS: Final = {"typing_extensions": "typing", "collections.abc": "typing"}


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


class Modules(Component):
    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.installed = InstalledModules(evaluator)
        self._configured = self.files.model.python_layout.roots
        self._placed = self.files.model.python_layout.packages

    @memoised(UNKNOWN)
    def find(self, key: tuple[str, str]) -> Value:
        """The module that a specifier names from a folder."""
        folder, specifier = key
        dotted = specifier.lstrip(".")
        if dotted != specifier:
            return self._relative(folder, len(specifier) - len(dotted), dotted) or UNKNOWN
        first = dotted.partition(".")[0]
        is_standard = first in sys.stdlib_module_names or first in _SAME_AS
        if self.files.is_installed(folder) or (
            is_standard and not self._hides_standard(folder, first)
        ):
            return self._library(folder, dotted)
        found = self._in(self._stems(folder, dotted))
        if found is None and self._is_own_package(folder, first):
            return UNKNOWN
        if found is None and self._strays(dotted):
            return self.values.make(Module, (STRAY, dotted))
        return found or self._library(folder, dotted)

    def _library(self, folder: str, dotted: str) -> Value:
        found = self.standard(dotted) or self.installed.find(folder, dotted)
        return found or self.values.make(External, dotted)

    @memoised([])
    def _strays(self, dotted: str) -> list[str]:
        path, found = dotted.replace(".", "/"), []
        for file in self.files.providers(module_key(path)):
            stem = file.removesuffix(".py").removesuffix("/__init__")
            if stem.endswith(f"/{path}") and not self._package_file(stem[: -len(path) - 1]):
                found.append(file)
        return found

    def _stems(self, folder: str, dotted: str) -> list[str]:
        """Return the paths that an absolute import may mean, without their extensions."""
        path = dotted.replace(".", "/")
        placed = [
            (place + path[len(name) :]).lstrip("/")
            for name, place in sorted(self._placed, key=lambda each: -len(each[0]))
            if f"{dotted}.".startswith(f"{name}.")
        ]
        return [_join(root, path) for root in self._roots(folder)] + placed

    def _is_own_package(self, folder: str, name: str) -> bool:
        """A namespace package does not count, since a library may add to it."""
        return any([self._package_file(stem) for stem in self._stems(folder, name)])

    def _hides_standard(self, folder: str, name: str) -> bool:
        """Whether a file shadows a standard module. Only one in a source root is sure to."""
        if (folder and folder not in self._configured) or self._package_file(folder):
            return False
        return self.files.exists(_join(folder, f"{name}.py"))

    def standard(self, dotted: str) -> Value | None:
        dotted = _SAME_AS.get(dotted, dotted)
        described = self.evaluator.standard(dotted) is not None
        return self.values.make(Module, (STANDARD, dotted)) if described else None

    def submodule(self, module: Module, name: str) -> Value | None:
        first: str = module.head[0]
        if first == STANDARD:
            return self.standard(f"{module.head[1]}.{name}")
        if self.files.is_installed(first) and (
            stub := self.standard(f"{dotted_name(first)}.{name}")
        ):
            return stub
        if first == STRAY:
            modules = [self.files.unit(path).symbol(0) for path in self._strays(module.head[1])]
            is_declared = any([self.files.member(each, name) for each in modules])
            return UNKNOWN if is_declared or self._strays(f"{module.head[1]}.{name}") else None
        if first.endswith("/"):
            return self._in([(folder + name).lstrip("/") for folder in module.head])
        folder, _, file = first.rpartition("/")
        return self._in([_join(folder, name)]) if file.startswith("__init__.") else None

    def _relative(self, folder: str, level: int, dotted: str) -> Value | None:
        for _ in range(level - 1):
            if not folder:
                return None
            folder = folder.rpartition("/")[0]
        if dotted:
            return self._in([_join(folder, dotted.replace(".", "/"))])
        package = self._package_file(folder)
        return self.values.make(Module, (package or folder + "/",))

    def _in(self, stems: Sequence[str]) -> Value | None:
        """The first of these that is a module or a package, else those that are folders."""
        for stem in stems:
            for suffix in SUFFIXES if self.files.is_installed(stem) else _SUFFIXES:
                if self.files.exists(file := (stem + suffix).lstrip("/")):
                    return self.values.make(Module, (file,))
        folders = tuple([stem + "/" for stem in stems if self.files.is_folder(stem)])
        return self.values.make(Module, folders) if folders else None

    def _package_file(self, folder: str) -> str | None:
        files = [_join(folder, "__init__.py"), _join(folder, "__init__.pyi")]
        if self.files.is_installed(folder):
            files.reverse()
        return next((file for file in files if self.files.exists(file)), None)

    @memoised([])
    def _roots(self, folder: str) -> list[str]:
        """Where absolute imports start from: above the file first, then the project's others."""
        roots: list[str] = []
        while True:
            if not folder or self._package_file(folder) is None:
                roots += [folder, _join(folder, "src")]
            elif self.files.exists(_join(folder, "manage.py")):
                roots.append(folder)  # Running that script puts its folder on the path.
            if not folder:
                break
            folder = folder.rpartition("/")[0]
        others = [root for root in self._configured if self._package_file(root) is None]
        return [
            root for root in dict.fromkeys(roots + others) if not root or self.files.is_folder(root)
        ]
