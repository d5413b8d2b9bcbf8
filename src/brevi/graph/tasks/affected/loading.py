"""Which files load which: by an import, by a string that names them, or by a runner's rules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.imports import EVERY_NAME, WHOLE_MODULE
from brevi.graph.conventions.loading import MEMBER_ACCESS, loading_of
from brevi.graph.paths import upward
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.bitsets import Closure
from brevi.graph.tasks.affected.cache import per_project
from brevi.graph.tasks.affected.imported import Imported
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.meanings import Load
from brevi.graph.tasks.affected.mentions import Mentions
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GUESS, NOT_RULED_OUT, Dependent, through

_MEMBER_ACCESS: Final = re.compile(MEMBER_ACCESS)


class _Binding(NamedTuple):
    """An import that gives a module a name."""

    importer: str
    line: int
    name: str


class Loading:
    def __init__(self, project: Project, suite: Suite) -> None:
        self._project = project
        self._suite = suite
        self._locator = Locator(project)
        self.cache = project.cache
        self.imported = Imported(project, self._locator)
        self.mentions = Mentions(project, suite, self._locator, self.imported)
        self._all_loaders = Closure[str](
            lambda path: 1 << project.files.numbers[path],
            lambda path: [load.path for load in self.loaders(path)],
        )
        self.covered: set[str] = set()
        """The files whose loading the walk has found affected. A search may skip them."""

    @per_project
    def _importers(self) -> dict[str, dict[str, int]]:
        """For each file, the files that import it, each with its line."""
        found: dict[str, dict[str, int]] = {path: {} for path in self._project.paths}
        for path in self._project.paths:
            for file, line in self.imported.by[path].files.items():
                found[file][path] = line
        return found

    @per_project
    def _bindings(self) -> dict[str, list[_Binding]]:
        found: dict[str, list[_Binding]] = {path: [] for path in self._project.paths}
        for path in self._project.paths:
            for file, line, name in self.imported.by[path].bindings:
                found[file].append(_Binding(path, line, name))
        return found

    def loader(self, load: Load) -> Node:
        project = self._project
        return project.node(load.symbol) if load.symbol else project.modules[load.path]

    def loaders(self, path: str) -> Iterator[Load]:
        """Yield each file that loads this one directly."""
        row = loading_of(path)
        if row.runs_on_import:
            yield from (Load(file, line, "imports") for file, line in self._importers[path].items())
        yield from self.mentions.namers(path)
        if matches(row.package_file, path):
            inside = self._below(dirname(path), path)
            yield from (Load(file, 1, "is in the package") for file in inside)
        if self._suite.is_shared(path):
            yield from (Load(file, 1, "runs with") for file in self._test_code_under(path))
        if row.is_packaged:
            # The first file stands for its package, which saves a step between every two files.
            first, *others = self._packages[dirname(path)]
            yield from (Load(f, 1, "is built with") for f in (others if path == first else [first]))

    def whole_users(self, path: str) -> Iterator[Dependent]:
        """Yield the places that have the module as a value, and so may use any of its names."""
        loads = self.mentions.whole_namers(path)
        for importer, line, name in self._bindings[path]:
            is_package = matches(loading_of(importer).package_file, importer)
            if name == EVERY_NAME or is_package:
                yield through(self.whole_users, importer)
            if name == WHOLE_MODULE:
                loads.append(Load(importer, line, "may use", self._project.at(importer, line).id))
            users = (each.importer for each in self._bindings[importer] if is_package)
            for user in dict.fromkeys([importer, *users]):
                loads += () if user in self.covered else self._as_value(user, name)
        yield from (through(self.reflections, importer) for importer in self._importers[path])
        yield from (Dependent(self.loader(x), x.line, x.relation, GUESS) for x in loads)

    def reflections(self, path: str) -> Iterator[Dependent]:
        """Yield the places that may look up any name that their own file has."""
        project, row = self._project, loading_of(path)
        for hit in project.search(path, row.reflection_mark if row.imports_files else ""):
            yield Dependent(project.node(hit.symbol), hit.line, "may look up", NOT_RULED_OUT)

    def _as_value(self, path: str, name: str) -> Iterator[Load]:
        source = self._project.source(path)
        for offset in source.offsets_of(name):
            is_member = _MEMBER_ACCESS.match(source.text, offset + len(name))
            if not is_member and source.is_code(offset) and not source.import_at(offset):
                line = source.line_at(offset)
                yield Load(path, line, "may use", self._project.at(path, line).id)

    def that_load(self, path: str, files: int) -> Iterator[str]:
        """Yield those of the files which load `path`, at any remove. See `Project.files`."""
        if files == self._project.files.bits([path]):
            return iter([path])
        return self._project.files.paths_in(self._all_loaders[path] & files)

    def star_importers(self, path: str) -> set[str]:
        """Return the files that make each name of this file their own."""
        return {each.importer for each in self._bindings[path] if each.name == EVERY_NAME}

    def is_module_name(self, text: str) -> bool:
        return text.count(".") > 1 and text.partition(".")[0] in self._locator.top_level_names

    def is_read(self, path: str) -> bool:
        """Whether code names a data file. A build script reads the README, but no test runs it."""
        return any(
            not matches(loading_of(x.path).build, x.path) for x in self.mentions.readers(path)
        )

    def is_named(self, path: str) -> bool:
        """Whether settings or a string in the source name a file, for something to load."""
        namers = (
            x.path
            for x in self.mentions.namers(path)
            if not matches(loading_of(x.path).build, x.path)
        )
        by_source = not all(map(self._suite.is_test_code, namers))
        return by_source or path in self.mentions.configured

    def is_imported(self, path: str) -> bool:
        return bool(self._importers[path])

    def is_loaded(self, path: str) -> bool:
        return bool(self._importers[path] or self.mentions.namers(path))

    def is_loaded_by_source(self, path: str) -> bool:
        loaders = (*self._importers[path], *(load.path for load in self.mentions.namers(path)))
        return any(each != path and not self._suite.is_test_code(each) for each in loaders)

    def _test_code_under(self, shared: str) -> list[str]:
        """A runner's setup is often kept in a folder of its own, beside or below the tests'."""
        test_code = self._suite.test_code
        for folder in upward(dirname(shared)):
            files = [file for file in self._below(folder, shared) if file in test_code]
            if not self._suite.indexed.isdisjoint(files) or loading_of(shared).package_file:
                return files
        return []

    def _below(self, folder: str, like: str) -> list[str]:
        """Return the files in and below a folder that have the language of the file `like`."""
        modules = self._project.modules
        return [
            f for f in self._project.below(folder) if modules[f].language == modules[like].language
        ]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in self._project.paths:
            if loading_of(path).is_packaged:
                packages[dirname(path)].append(path)
        return packages
