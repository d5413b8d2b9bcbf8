"""Finds the gaps: the places where Brevi cannot tell what runs next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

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

_LISTED: Final = re.compile(r"""(?<=["', ])\w+(?=["', ])""")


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
        self._parametrized: dict[str, set[str]] = {}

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
            for node in self._project.in_file[path] if testing_of(path).known_fixtures else ():
                for name in self._fixtures_of_plugins(node):
                    yield Gap(path, node.line, "uses", f"{name}, which is a plug-in's fixture")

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

    def _fixtures_of_plugins(self, node: Node) -> list[str]:
        """Return the parameters of a test or fixture that only a plug-in can fill."""
        project, row = self._project, testing_of(node.path)
        heading = project.heading(node)
        if not (self._suite.is_test(node) or re.search(row.fixture_mark, heading)):
            return []
        if re.search(r"@[\w.]*\b(?:patch|given|expand)\b", heading):
            return []
        listed = re.sub(r"\[[^][]*\]", "", node.signature.rpartition(")")[0])
        names = re.findall(r"[(,]\s*(\w+)\b(?!\s*(?::[^,=]*)?=)", listed)
        return [name for name in names if not self._is_provided(node.path, name)]

    def _is_provided(self, path: str, name: str) -> bool:
        """Whether the runner, a fixture of the project or a list of cases fills a parameter."""
        project = self._project
        if matches(testing_of(path).known_fixtures, name):
            return True
        if any(self._is_fixture(other) for other in project.named.get(name, ())):
            return True
        if path not in self._parametrized:
            lists = project.source(path).search(r"parametrize\(([^)]{0,300})")
            self._parametrized[path] = {word for each in lists for word in _LISTED.findall(each[1])}
        return name in self._parametrized[path]

    def _is_fixture(self, node: Node) -> bool:
        mark = testing_of(node.path).fixture_mark
        return bool(mark and re.search(mark, self._project.heading(node)))
