"""Decides where each written import leads: into the project, to a library, or nowhere known."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cached_property
from posixpath import basename
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.imports import Import
from brevi.graph.conventions.loading import loading_of
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin, language_of
from brevi.graph.project_model import UNREADABLE
from brevi.graph.project_model.fields import json_object, table
from brevi.graph.tasks.affected.locating import Locator
from brevi.graph.tasks.affected.project import Project

_ASSETS: Final = (
    "*.css *.scss *.sass *.less *.styl *.json *.json5 *.yaml *.yml *.toml *.txt *.csv *.svg *.png"
    " *.jpg *.jpeg *.gif *.webp *.avif *.ico *.woff *.woff2 *.ttf *.mp3 *.mp4 *.graphql *.gql"
)
_BUILD_OUTPUT: Final = "dist/* build/* out/* *.min.js *.bundle.js"
_DEPENDENCY_KEYS: Final = ("dependencies", "devDependencies", "peerDependencies")


class Destination(Enum):
    PROJECT = auto()
    INERT = auto()
    """A library that runs only the code that it is handed, or a file of data."""
    LIBRARY = auto()
    """Any other library."""
    LOST = auto()
    """It may be the project's own code, but the graph does not hold it."""


class Followed(NamedTuple):
    written: Import
    destination: Destination
    files: list[str]
    """The modules that its name matches. The graph's edges may lead past them."""


class Imported:
    def __init__(self, project: Project, locator: Locator) -> None:
        self._project = project
        self._locator = locator
        self._followed: dict[str, list[Followed]] = {}

    def by(self, path: str) -> list[Followed]:
        if path not in self._followed:
            source = self._project.source(path)
            links = self._project.links_in[path]
            lines = {link.line for link in links if link.kind == EdgeKind.IMPORTS}
            self._followed[path] = []
            for each in source.imports:
                span = range(source.line_at(each.start), source.line_at(each.end) + 1)
                self._followed[path].append(self._follow(path, each, not lines.isdisjoint(span)))
        return self._followed[path]

    def _follow(self, path: str, written: Import, has_edge: bool) -> Followed:
        row, name = loading_of(path), written.module
        is_inert = written.is_standard or matches_whole(row.inert, name)
        outside = Destination.INERT if is_inert else Destination.LIBRARY
        if not row.imports_files:
            is_own = has_edge or name.startswith(".") or self._is_in_own_namespace(name)
            return Followed(written, Destination.PROJECT if is_own else outside, [])
        if not has_edge and (written.is_standard or self._is_dependency(path, name)):
            return Followed(written, outside, [])

        found = self._locator.imported(path, name)
        languages = kin(language_of(path))
        files = [each for each in found if each in self._project.modules]
        files = [each for each in files if language_of(each) in languages]
        if matches(_ASSETS, name) or self._locator.is_data(path, name):
            destination = Destination.INERT
        elif files and not self._is_really_another_file(path, name, files, has_edge):
            destination = Destination.PROJECT
        elif written.may_be_member:
            is_lost = any(each not in self._project.modules for each in found)
            is_lost = is_lost or self._is_missing_from_package(path, name)
            destination = Destination.LOST if is_lost else Destination.INERT
        elif row.package_file and self._is_folder(path, name):
            destination = Destination.PROJECT
        elif name.startswith(".") or has_edge or self._may_be_own(path, name, is_inert):
            destination = Destination.LOST
        else:
            destination = outside
        return Followed(written, destination, files)

    def _is_really_another_file(
        self, path: str, name: str, files: list[str], has_edge: bool
    ) -> bool:
        """A match is no proof for an alias, a declaration file, a component or build output."""
        if loading_of(path).package_file:
            return all(file.endswith(".pyi") for file in files)
        if matches(loading_of(path).unparsed, name):
            return True
        if all(".d." in basename(file) for file in files):
            return len(files) < len(self._locator.imported(path, name))
        is_built = any(matches(_BUILD_OUTPUT, f) for f in files) and not matches(
            _BUILD_OUTPUT, path
        )
        return is_built or not (has_edge or name.startswith("."))

    def _is_missing_from_package(self, path: str, name: str) -> bool:
        """Whether `from a import b` takes what neither the package `a` nor its folder has."""
        package, _, member = name.rpartition("/")
        files = [f for f in self._locator.imported(path, package) if f in self._project.modules]
        if any(not matches(loading_of(file).package_file, file) for file in files):
            return False
        sources = [self._project.source(file) for file in files if file != path]
        if any(each.offsets_of(member) or each.has(r"import \*|__getattr__") for each in sources):
            return False
        return self._is_folder(path, package) and not self._is_folder(path, name)

    def _is_folder(self, path: str, name: str) -> bool:
        return self._locator.is_folder(path, name) and (
            name.startswith(".") or name.partition("/")[0] in self._locator.top_level_names
        )

    def _may_be_own(self, path: str, name: str, is_inert: bool) -> bool:
        """Node's libraries are declared, so any other name may be an alias. Python's are not."""
        if loading_of(path).package_file:
            return name.partition("/")[0] in self._locator.top_level_names
        return not is_inert

    def _is_dependency(self, path: str, name: str) -> bool:
        package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
        return not loading_of(path).package_file and package in self._dependencies

    def _is_in_own_namespace(self, name: str) -> bool:
        return "/".join(name.split("/")[:2]) in self._namespaces

    @cached_property
    def _namespaces(self) -> set[str]:
        """The first part, and the first two, of each namespace that the project declares."""
        modules = self._project.modules.values()
        names = {each.module for each in modules if not loading_of(each.path).needs_import}
        return {"/".join(name.split(".")[:n]) for name in names for n in (1, 2)}

    @cached_property
    def _dependencies(self) -> set[str]:
        """The packages that any `package.json` takes from outside the project."""
        declared, own = set(), set()
        for path in self._project.others.data:
            try:
                is_manifest = basename(path) == "package.json"
                manifest = json_object(self._project.text(path)) if is_manifest else {}
            except UNREADABLE:
                continue
            own.add(str(manifest.get("name")))
            versions = {
                n: v for key in _DEPENDENCY_KEYS for n, v in table(manifest.get(key)).items()
            }
            declared |= {n for n, v in versions.items() if not re.match("work|file|link", str(v))}
        return declared - own
