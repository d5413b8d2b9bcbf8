"""Reads `tsconfig.json` and `jsconfig.json`, and follows their `extends`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from brevi.graph.paths import join, upward
from brevi.graph.project_model.fields import items, json_object, string, strings, table
from brevi.graph.project_model.npm import Packages

_FILES: Final = ("tsconfig.json", "jsconfig.json")
_CONFIG_DIR: Final = "${configDir}"
"""Stands for the folder of the configuration that is used, not of the one that writes it."""


class Paths(NamedTuple):
    """The option `paths`."""

    targets: dict[str, list[str]]
    folder: str
    """The folder of the file that sets it. Without a `baseUrl`, the targets start here."""


class Options(NamedTuple):
    """The compiler's options, each None if it is not set. Folders are from the project's root."""

    base_url: str | None = None
    out_dir: str | None = None
    declaration_dir: str | None = None
    root_dir: str | None = None
    root_dirs: list[str] | None = None
    included: list[str] | None = None
    """The entries of `include` and `files`."""
    paths: Paths | None = None
    suffixes: tuple[str, ...] | None = None
    types: tuple[str, ...] | None = None
    folder: str = ""
    """The folder of the configuration that is used."""

    def over(self, inherited: Options) -> Options:
        merged: list[Any] = [b if a is None else a for a, b in zip(self, inherited, strict=True)]
        return Options(*merged)

    def used_in(self, folder: str) -> Options:
        """Replace `${configDir}`."""

        def settled(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(settled, value))
            is_template = isinstance(value, str) and value.startswith(_CONFIG_DIR)
            return _in_config_dir(folder, value) if is_template else value

        return Options(*map(settled, self))._replace(folder=folder)

    def at(self, base: str, target: str) -> str:
        """Return where a target of `paths` leads."""
        is_template = target.startswith(_CONFIG_DIR)
        return _in_config_dir(self.folder, target) if is_template else join(base, target)

    def twins(self, path: str) -> list[str]:
        """Return the same path in the other `rootDirs`, which the compiler sees as one folder."""
        roots = self.root_dirs or []
        for own in (each for each in upward(path) if each in roots):
            return [join(root, path[len(own) :].lstrip("/")) for root in roots if root != own]
        return []

    def source_roots(self) -> list[str]:
        """Return the folders that may be the one whose layout the output repeats."""
        if self.root_dir is not None:
            return [self.root_dir]
        # The compiler takes the folder that holds all of the sources.
        fixed = [
            re.sub(r"(?:^|/)[^/]*(?:\*.*|\.[cm]?[jt]sx?)$", "", e) for e in self.included or ()
        ]
        common = [posixpath.commonpath([each.lstrip("/") for each in fixed])] if fixed else []
        return [*common, join(self.folder, "src"), self.folder]


def _in_config_dir(folder: str, path: str) -> str:
    return join(folder, "./" + path.removeprefix(_CONFIG_DIR))


class Manifest(NamedTuple):
    options: Options
    extends: list[str]
    references: list[str]
    """The configuration files that it lists as the parts of its project."""


def read(path: str, text: str) -> Manifest:
    folder, document = posixpath.dirname(path), json_object(text)
    own = table(document.get("compilerOptions"))

    def paths_in(value: object) -> list[str]:
        written = [each.replace("\\", "/") for each in strings(value)]
        return [each if each.startswith(_CONFIG_DIR) else join(folder, each) for each in written]

    def folder_in(option: str) -> str | None:
        return next(iter(paths_in(own.get(option))), None)

    targets = {alias: strings(paths) for alias, paths in table(own.get("paths")).items()}
    parts = [string(table(each).get("path")) or "" for each in items(document.get("references"))]
    options = Options(
        base_url=folder_in("baseUrl"),
        out_dir=folder_in("outDir"),
        declaration_dir=folder_in("declarationDir"),
        root_dir=folder_in("rootDir"),
        root_dirs=paths_in(own["rootDirs"]) if "rootDirs" in own else None,
        included=paths_in(document.get("include")) + paths_in(document.get("files")) or None,
        paths=Paths(targets, folder) if "paths" in own else None,
        suffixes=tuple(strings(own["moduleSuffixes"])) if "moduleSuffixes" in own else None,
        types=tuple(strings(own["types"])) if "types" in own else None,
    )
    references = [join(folder, part) for part in parts if part.endswith(".json")]
    return Manifest(options, strings(document.get("extends")), references)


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
            self._options[path] = self._merged(path, set()).used_in(posixpath.dirname(path))
        return self._options[path]

    def types(self) -> list[tuple[str, str]]:
        """Return each entry of the option `types`, with the folder that it is looked up from."""
        every = map(self.options, self._manifests)
        return [(each.folder, name) for each in every for name in each.types or ()]

    def sources_by_output(self) -> dict[str, list[str]]:
        """Return, for each folder that the compiler writes to, the folders that it may compile."""
        found: dict[str, list[str]] = {}
        for options in map(self.options, self._manifests):
            for output in filter(None, (options.out_dir, options.declaration_dir)):
                found.setdefault(output, []).extend(options.source_roots())
        return found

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
        """Return the file that an entry of `extends` names."""
        paths = [name]
        if not name.startswith(("./", "../")):
            # A workspace's packages are linked into `node_modules`.
            if (located := self._packages.locate(folder, name)) is None:
                return ""
            folder, subpath = located
            package = self._packages.by_folder.get(folder)
            paths = [*(package.exported(subpath, required=True) if package else ()), subpath]
            if package and subpath == "." and "tsconfig" in package.mains:
                paths.insert(-1, package.mains["tsconfig"])
        elif "node_modules/" in name:
            return self._find(folder, name.rpartition("node_modules/")[2])
        joined = [join(folder, each) for each in paths]
        spellings = (s for each in joined for s in (each, each + ".json", join(each, _FILES[0])))
        return next((each for each in spellings if each in self._manifests), "")
