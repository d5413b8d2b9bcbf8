"""Reads `tsconfig.json` and `jsconfig.json`, and follows their `extends`."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from brevi.graph.paths import join, upward
from brevi.graph.project_model.fields import items, json_object, string, strings, table
from brevi.graph.project_model.npm import Packages

_FILES: Final = ("tsconfig.json", "jsconfig.json")


class Aliases(NamedTuple):
    """The option `paths`."""

    targets: dict[str, list[str]]
    folder: str
    """The folder of the file that sets it. Without a `baseUrl`, the targets start here."""


class Options(NamedTuple):
    """The compiler's options, each None if it is not set. Folders are from the project's root."""

    base_url: str | None = None
    out_dir: str | None = None
    root_dir: str | None = None
    aliases: Aliases | None = None

    def over(self, inherited: Options) -> Options:
        merged: list[Any] = [b if a is None else a for a, b in zip(self, inherited, strict=True)]
        return Options(*merged)


class Manifest(NamedTuple):
    options: Options
    extends: list[str]
    references: list[str]
    """The configuration files that it lists as the parts of its project."""


def read(path: str, text: str) -> Manifest:
    folder, document = posixpath.dirname(path), json_object(text)
    own = table(document.get("compilerOptions"))

    def folder_in(option: str) -> str | None:
        written = string(own.get(option))
        return None if written is None else join(folder, written)

    targets = {alias: strings(paths) for alias, paths in table(own.get("paths")).items()}
    aliases = Aliases(targets, folder) if "paths" in own else None
    parts = [string(table(each).get("path")) or "" for each in items(document.get("references"))]
    return Manifest(
        Options(folder_in("baseUrl"), folder_in("outDir"), folder_in("rootDir"), aliases),
        strings(document.get("extends")),
        [join(folder, part) for part in parts if part.endswith(".json")],
    )


class Configs:
    def __init__(self, manifests: Mapping[str, Manifest], packages: Packages) -> None:
        self._manifests = manifests
        self._packages = packages
        self._options: dict[str, Options] = {}

    def governing(self, folder: str) -> list[Options]:
        """Return the options of the nearest configuration, then those of its references."""
        for path in (join(above, name) for above in upward(folder) for name in _FILES):
            if path in self._manifests:
                return [self.options(each) for each in (path, *self._manifests[path].references)]
        return []

    def options(self, path: str) -> Options:
        """Return a file's options, with those that it inherits."""
        if path not in self._options:
            self._options[path] = self._merged(path, set())
        return self._options[path]

    def _merged(self, path: str, seen: set[str]) -> Options:
        """A later entry of `extends` wins, so a file that is met again has nothing to add."""
        if path in seen or path not in self._manifests:
            return Options()
        seen.add(path)
        options, extends, _ = self._manifests[path]
        for parent in reversed(extends):
            options = options.over(self._merged(self._find(posixpath.dirname(path), parent), seen))
        return options

    def _find(self, folder: str, name: str) -> str:
        located = (folder, name) if name.startswith(".") else self._packages.locate(folder, name)
        path = join(*located) if located else name
        spellings = (path, path + ".json", join(path, "tsconfig.json"))
        return next((each for each in spellings if each in self._manifests), path)
