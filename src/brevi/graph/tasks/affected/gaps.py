"""Finds the gaps: the places where Brevi cannot tell what runs next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname, join
from typing import NamedTuple

from brevi.graph.conventions import fixtures
from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.loading import (
    NOT_LOADED,
    SERVER_ADDRESS,
    TEST_LIBRARIES,
    WEB_ADDRESS,
    loading_of,
)
from brevi.graph.conventions.testing import testing_of
from brevi.graph.languages import kin, language_of
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.imported import Destination
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite


class Gap(NamedTuple):
    path: str
    line: int
    relation: str
    target: str
    """With `relation`, it makes a phrase: "imports" and "supertest, which may run any code"."""


class Gaps:
    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading

    def that_may_run(self, affected: set[str]) -> Iterator[Gap]:
        """Yield the gaps that may run any of these source files."""
        languages = {each for path in affected for each in kin(language_of(path))}
        unloaded = {language_of(path) for path in affected if self._needs_a_library(path)}
        for path, module in self._project.modules.items():
            yield from self._in_any_language(path)
            if module.language in languages:
                yield from self._marked(path, loading_of(path).loader_mark, "may load any code")
            if module.language in unloaded:
                yield from self._imports(path, Destination.LIBRARY, "may load code by its place")
        for load, file in self._loading.unread_loads.items():
            yield Gap(load.path, load.line, "names", f"{file}, which is not indexed")

    def _needs_a_library(self, path: str) -> bool:
        """Whether no source loads the file, so that a library may, as a plug-in or a route."""
        row = loading_of(path)
        if path not in self._project.modules or not row.imports_files or matches(NOT_LOADED, path):
            return False
        if self._suite.is_test_code(path) or self._project.source(path).has(row.main_mark):
            return False
        return not self._loading.is_loaded_by_source(path)

    def _in_any_language(self, path: str) -> Iterator[Gap]:
        row = loading_of(path)
        yield from self._imports(path, Destination.LOST, "cannot be followed")
        yield from self._marked(path, row.process_mark, "may run any program")
        if not self._helps_tests(path):
            yield from self._marked(path, WEB_ADDRESS, "may reach a server")
        else:
            yield from self._imports(path, Destination.LIBRARY, "may run any code")
            for mark in (row.client_mark, SERVER_ADDRESS):
                yield from self._marked(path, mark, "may reach a server")
            for line, name in self._fixtures_of_plugins(path):
                yield Gap(path, line, "uses", f"{name}, which is a plug-in's fixture")

    def _helps_tests(self, path: str) -> bool:
        if self._suite.is_test_code(path):
            return True
        imports = (
            x for x in self._loading.imported.by(path) if x.destination == Destination.LIBRARY
        )
        return any(matches_whole(TEST_LIBRARIES, x.written.module) for x in imports)

    def _imports(self, path: str, destination: Destination, why: str) -> Iterator[Gap]:
        source, starts = self._project.source(path), set()
        for each in self._loading.imported.by(path):
            if each.destination == destination and each.written.start not in starts:
                starts.add(each.written.start)
                line = source.line_at(each.written.start)
                yield Gap(path, line, "imports", f"{each.written.name}, which {why}")

    def _marked(self, path: str, mark: str, why: str) -> Iterator[Gap]:
        source = self._project.source(path)
        for found in source.search(mark):
            code = " ".join(found[0].split()).strip("(;")
            yield Gap(path, source.line_at(found.start()), "has", f"`{code}`, which {why}")

    def _fixtures_of_plugins(self, path: str) -> Iterator[tuple[int, str]]:
        """Yield the line and name of each fixture that neither the runner nor the project has."""
        project, row, source = self._project, testing_of(path), self._project.source(path)
        if not row.known_fixtures:
            return
        asked = [(1, name) for name in fixtures.used_by_marks(source.text)]
        for node in project.in_file[path]:
            if self._suite.is_test(node) or self._is_fixture(node):
                names = fixtures.requested(project.heading(node), node.signature)
                asked += [(node.line, name) for name in names]
        provided = fixtures.parametrized(source.text)
        provided |= {name for name in {name for _, name in asked} if self._is_provided(path, name)}
        yield from (each for each in asked if each[1] not in provided)

    def _is_provided(self, path: str, name: str) -> bool:
        if matches(testing_of(path).known_fixtures, name):
            return True
        namesakes = self._project.named.get(name, ())
        return any(self._is_visible(n.path, path) and self._is_fixture(n) for n in namesakes)

    def _is_visible(self, home: str, path: str) -> bool:
        """Whether a test may get the fixtures of the file `home`. Any helper may be a plug-in."""
        if self._suite.is_shared(home):
            return path.startswith(join(dirname(home), ""))
        return home == path or home not in self._suite.indexed

    def _is_fixture(self, node: Node) -> bool:
        mark = testing_of(node.path).fixture_mark
        return bool(mark and re.search(mark, self._project.heading(node)))
