"""Finds a project's tests: by their paths, by what they hold, and by the runners' settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import basename, dirname, join, splitext

from brevi.graph.conventions import fixtures
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.runners import Runner, is_runner_settings, read_runner
from brevi.graph.conventions.testing import (
    NAMED_AS_TESTS,
    PROGRAM_TESTS,
    READS_FEATURES,
    in_test_folder,
    is_test_code,
    is_test_file,
    language_tested_by,
    testing_of,
)
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import language_of
from brevi.graph.paths import upward
from brevi.graph.project_model import UNREADABLE
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.source import WORD


class Suite:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.runners: dict[str, Runner] = {}
        """Each runner's settings, by the path of their file."""
        self.broken_settings: list[str] = []
        self.is_surely_tests = cache(self._is_surely_tests)
        self.functions = cache(self._functions)
        self._runners_in: dict[str, list[Runner]] = {}
        for path in filter(is_runner_settings, [*project.modules, *project.others.data]):
            try:
                self.runners[path] = read_runner(path, project.text(path))
            except UNREADABLE:
                self.broken_settings.append(path)
            else:
                self._runners_in.setdefault(dirname(path), []).append(self.runners[path])

        self.indexed = set(filter(self._holds_tests, project.modules))
        self._mixed = {
            path
            for path in self.indexed
            if not is_test_code(path)
            and project.source(path).has_code(testing_of(path).inline_mark)
        }
        """The source files that hold tests beside the code that they test."""
        self.doctests = set(filter(self._holds_doctests, project.modules))
        self.unread = self._unread_tests()
        """The test files that the graph does not hold, each with the language that it calls."""
        self.files = self.indexed | self.doctests | self.unread.keys()

    def language_of(self, test: str) -> str | None:
        """Return None for a test that may call any language."""
        return self.unread.get(test) or language_of(test)

    def is_only_tests(self, path: str) -> bool:
        return path in self.indexed and path not in self._mixed

    def _is_surely_tests(self, path: str) -> bool:
        """Source may look like a test by its name or by its content, but hardly by both."""
        if not self.is_only_tests(path):
            return False
        return in_test_folder(path) or (is_test_code(path) and self._declares_tests(path))

    def is_shared(self, path: str) -> bool:
        """Whether a runner loads the file for every test in and below its folder."""
        row = testing_of(path)
        is_test = path in self.indexed and matches(row.files, basename(path))
        return matches(row.shared, path) and not is_test

    def is_test_code(self, path: str) -> bool:
        return is_test_code(path) or self.is_only_tests(path)

    def is_test(self, node: Node) -> bool:
        """Whether a runner calls the function as a test. An anonymous callback is no symbol."""
        project, row = self._project, testing_of(node.path)
        if node.kind not in (Kind.FUNCTION, Kind.METHOD) or project.owner(node).kind in CODE:
            return False
        if row.test_mark and re.search(row.test_mark, project.heading(node) + node.signature):
            return True
        if not matches(row.tests, node.name) or matches(row.hooks, node.name):
            return False
        if self.is_fixture(node):
            return False
        is_collected = is_test_code(node.path) or self._is_configured(node.path)
        return is_collected or self._is_test_class(project.owner(node))

    def is_hook(self, node: Node) -> bool:
        """Whether a runner calls the function around each test, unasked."""
        row, heading = testing_of(node.path), self._project.heading(node)
        is_marked = bool(row.hook_mark and re.search(row.hook_mark, heading))
        return is_marked or (self.is_test_code(node.path) and matches(row.hooks, node.name))

    def is_run_by_own_file(self, node: Node) -> bool:
        """Whether the tests of the symbol's own file are affected when the symbol is."""
        if node.path in self._mixed:
            return node.kind in (Kind.MODULE, Kind.NAMESPACE) or self.is_test(node)
        return node.path in self.indexed

    def _functions(self, path: str) -> list[str]:
        return [node.qualified for node in self._project.in_file[path] if self.is_test(node)]

    def is_addressable(self, node: Node) -> bool:
        """Whether a runner surely finds a test or a class by name, and does not fail on it."""
        project, mark = self._project, testing_of(node.path).addressable_mark
        top = node if project.owner(node).is_module else project.owner(node)
        is_plain = project.owner(top).is_module and not project.heading(top).startswith((" ", "\t"))
        family = (top, *project.ancestors(top))
        is_collected = bool(re.match(mark, top.signature)) or any(
            "TestCase" in base for each in family for base in project.outside_bases(each)
        )
        is_disabled = project.source(node.path).has(r"\b__test__\b|^del ")
        return not mark or (is_plain and is_collected and not is_disabled)

    def doctests_with(self, word: str) -> list[str]:
        return self._doctests_by_word.get(word, [])

    @cached_property
    def _doctests_by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self.doctests):
            for word in set(WORD.findall(self._project.text(path))):
                found.setdefault(word, []).append(path)
        return found

    def is_fixture(self, node: Node) -> bool:
        mark = testing_of(node.path).fixture_mark
        return bool(mark and re.search(mark, self._project.heading(node)))

    def fixtures_of_plugins(self, path: str) -> Iterator[tuple[int, str]]:
        """Yield the line and name of each fixture that neither the runner nor the project has."""
        project, row, source = self._project, testing_of(path), self._project.source(path)
        if not row.known_fixtures:
            return
        asked = [(1, name) for name in fixtures.used_by_marks(source.text)]
        for node in project.in_file[path]:
            if not node.signature.endswith("(self)") and (
                self.is_test(node) or self.is_fixture(node)
            ):
                names = fixtures.requested(project.heading(node), node.signature)
                asked += [(node.line, name) for name in names]
        provided = fixtures.parametrized(source.text) if asked else set()
        provided |= {name for name in {name for _, name in asked} if self._is_provided(path, name)}
        yield from (each for each in asked if each[1] not in provided)

    def _is_provided(self, path: str, name: str) -> bool:
        if matches(testing_of(path).known_fixtures, name):
            return True
        namesakes = self._project.named.get(name, ())
        return any(self._is_visible(n.path, path) and self.is_fixture(n) for n in namesakes)

    def _is_visible(self, home: str, path: str) -> bool:
        """Whether a test may get the fixtures of the file `home`. Any helper may be a plug-in."""
        if self.is_shared(home):
            return path.startswith(join(dirname(home), ""))
        return home == path or home not in self.indexed

    def _holds_tests(self, path: str) -> bool:
        project, row = self._project, testing_of(path)
        source = project.source(path)
        if self._is_configured(path) or source.has_code(row.inline_mark):
            return True
        if matches(row.uncollected, path) or matches(row.shared, path):
            return matches(row.files, basename(path)) and self._declares_tests(path)
        if is_test_file(path):
            # Where tests are marked, helpers often have a test's name. But a macro may write one.
            if not row.test_mark or row.inline_mark or path in project.broken:
                return True
            users = set(project.files_with(splitext(basename(path))[0])) - {path}
            if matches(NAMED_AS_TESTS, path) and not users:
                return True
        if is_test_code(path) and source.has(row.script_mark) and path not in self._imported:
            return True
        return self._declares_tests(path)

    def _declares_tests(self, path: str) -> bool:
        row, nodes = testing_of(path), self._project.in_file[path]
        if self._project.source(path).has_code(row.block_mark):
            return True
        if (row.test_mark or is_test_file(path)) and any(map(self.is_test, nodes)):
            return True
        return any(self.has_tests(node) for node in nodes if node.kind in Kind.CLASSES)

    def has_tests(self, cls: Node) -> bool:
        """Whether a runner collects the class, with tests of its own or inherited ones."""
        project = self._project
        if is_test_file(cls.path) and " extends " in cls.signature:
            return True  # Its base may be outside the project.
        if not (testing_of(cls.path).test_mark or self._is_test_class(cls)):
            return False
        family = (cls, *project.ancestors(cls))
        return any(self.is_test(node) for each in family for node in project.children[each.id])

    def _is_test_class(self, cls: Node) -> bool:
        mark, family = testing_of(cls.path).class_mark, (cls, *self._project.ancestors(cls))
        return bool(mark) and any(re.search(mark, each.signature) for each in family)

    def _is_configured(self, path: str) -> bool:
        return any(
            runner.collects(path.removeprefix(folder).lstrip("/"))
            for folder in upward(dirname(path))
            for runner in self._runners_in.get(folder, ())
        )

    def _holds_doctests(self, path: str) -> bool:
        runners = (r for folder in upward(dirname(path)) for r in self._runners_in.get(folder, ()))
        marks = [r.doctest_mark for r in runners if r.language == language_of(path)]
        marks.append(testing_of(path).doctest_mark)
        return any(
            re.search(mark, self._project.text(path), re.MULTILINE) for mark in marks if mark
        )

    def _unread_tests(self) -> dict[str, str | None]:
        project, others = self._project, self._project.others
        tests: dict[str, str | None] = {}
        for path in (*others.unread, *others.data):
            if path not in others.listed or path in others.vendored:
                continue
            if language := language_tested_by(path):
                tests[path] = language
            elif is_test_file(path) or self._is_configured(path):
                tests[path] = language_of(path)
            elif matches(PROGRAM_TESTS, path):
                tests[path] = None
        # A test that reads such files runs them, and its runner would refuse their paths.
        if any(project.source(test).has(READS_FEATURES) for test in self.indexed):
            return {path: each for path, each in tests.items() if not path.endswith(".feature")}
        return tests

    @cached_property
    def _imported(self) -> set[str]:
        links = (link for each in self._project.links_in.values() for link in each)
        return {self._project.nodes[x.target].path for x in links if x.kind == EdgeKind.IMPORTS}
