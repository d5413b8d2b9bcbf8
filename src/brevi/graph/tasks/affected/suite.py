"""Finds a project's tests: by their paths, by what they hold, and by the runners' settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from posixpath import basename, dirname, join, splitext
from typing import NamedTuple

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
from brevi.graph.facts import Kind
from brevi.graph.languages import language_of
from brevi.graph.paths import upward
from brevi.graph.project_model import UNREADABLE
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.cache import (
    Version,
    combined,
    per_file,
    per_file_in_context,
    per_project,
    version_of,
)
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.source import WORD


class _Files(NamedTuple):
    indexed: set[str]
    mixed: set[str]
    """The source files that hold tests beside the code that they test."""
    sure: set[str]
    """Source may look like a test by its name or by its content, but hardly by both."""
    test_code: set[str]
    """The tests, and the helpers and data for tests."""
    shared: set[str]
    doctests: set[str]
    unread: dict[str, str | None]
    """The test files that the graph does not hold, each with the language that it calls."""
    broken_settings: list[str]


class _Signs(NamedTuple):
    """What a file's path, its text and the runners' settings say. See `Testing` for the terms."""

    is_test_code: bool
    is_test_file: bool
    in_test_folder: bool
    is_configured: bool
    has_test_name: bool
    is_uncollected: bool
    is_shared: bool
    is_inline: bool
    has_blocks: bool
    has_doctests: bool


class _Candidate(NamedTuple):
    """A function that is marked or named as a test."""

    symbol: int
    parent: int | None
    qualified: str
    is_marked: bool


class Suite:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.cache = project.cache
        self._tests_in = cache(self._find_tests)
        self._runners_above = cache(self._find_runners_above)
        found = self._files
        self.indexed, self.doctests, self.unread = found.indexed, found.doctests, found.unread
        self.test_code, self.broken_settings = found.test_code, found.broken_settings
        self.files = self.indexed | self.doctests | self.unread.keys()
        self.bits = {path: 1 << n for n, path in enumerate(sorted(self.files))}
        """A set of test files is an integer, with one bit for each."""

    def version(self, path: str) -> Version:
        return combined(self._project.layout, self.cache.stamp(path))

    @per_project
    def roles(self) -> Version:
        """The version of the layout, and of which files are tests and test code."""
        return version_of(self.indexed, self.files, self.test_code, stamps=[self._project.layout])

    @per_file_in_context
    def _signs(self, path: str) -> _Signs:
        row = testing_of(path)
        return _Signs(
            is_test_code(path),
            is_test_file(path),
            in_test_folder(path),
            self._is_configured(path),
            matches(row.files, basename(path)),
            matches(row.uncollected, path),
            matches(row.shared, path),
            self._project.has_code(path, row.inline_mark),
            self._project.has_code(path, row.block_mark),
            self._holds_doctests(path),
        )

    @per_project
    def _files(self) -> _Files:
        found = _Files(set(), set(), set(), set(), set(), set(), {}, [])
        for path in self._project.paths:
            signs = self._signs[path]
            if signs.is_test_code:
                found.test_code.add(path)
            if signs.has_doctests:
                found.doctests.add(path)
            holds_tests = self._holds_tests(path, signs)
            if signs.is_shared and not (holds_tests and signs.has_test_name):
                found.shared.add(path)
            if not holds_tests:
                continue
            found.indexed.add(path)
            is_mixed = signs.is_inline and not signs.is_test_code
            (found.mixed if is_mixed else found.test_code).add(path)
            if signs.in_test_folder or (signs.is_test_code and self._declares_tests(path, signs)):
                found.sure.add(path)
        found.unread.update(self._unread_tests(found.indexed))
        found.broken_settings.extend(x for x in self._settings_files if x not in self.runners)
        return found

    @cached_property
    def _settings_files(self) -> list[str]:
        project = self._project
        return list(filter(is_runner_settings, [*project.modules, *project.others.data]))

    @cached_property
    def runners(self) -> dict[str, Runner]:
        """Each runner's settings, by the path of their file."""
        found = {}
        for path in self._settings_files:
            with suppress(*UNREADABLE):
                found[path] = read_runner(path, self._project.text(path))
        return found

    @cached_property
    def _runners_by_folder(self) -> dict[str, list[Runner]]:
        found: dict[str, list[Runner]] = {}
        for path, runner in self.runners.items():
            found.setdefault(dirname(path), []).append(runner)
        return found

    def _find_runners_above(self, folder: str) -> list[tuple[str, Runner]]:
        above = upward(folder)
        return [
            (each, runner) for each in above for runner in self._runners_by_folder.get(each, ())
        ]

    def language_of(self, test: str) -> str | None:
        """Return None for a test that may call any language."""
        return self.unread.get(test) or language_of(test)

    def is_only_tests(self, path: str) -> bool:
        return path in self.indexed and path not in self._files.mixed

    def is_surely_tests(self, path: str) -> bool:
        return path in self._files.sure

    def is_shared(self, path: str) -> bool:
        """Whether a runner loads the file for every test in and below its folder."""
        return path in self._files.shared

    def is_test_code(self, path: str) -> bool:
        return path in self.test_code if path in self._project.modules else is_test_code(path)

    def is_test(self, node: Node) -> bool:
        """Whether a runner calls the function as a test. An anonymous callback is no symbol."""
        return node.id in self._tests_in(node.path)

    def functions(self, path: str) -> list[str]:
        """Return the qualified names of a file's tests."""
        return [each.qualified for each in self._tests_in(path).values()]

    def _find_tests(self, path: str) -> dict[int, _Candidate]:
        project = self._project
        found = self._candidates[path] if path in project.modules else []
        if found and not self._signs[path].is_test_code and not self._signs[path].is_configured:
            owners = {each: project.owner(project.node(each.symbol)) for each in found}
            found = [each for each in found if each.is_marked or self._is_test_class(owners[each])]
        return {each.symbol: each for each in found}

    @per_file
    def _candidates(self, path: str) -> list[_Candidate]:
        project, row, found = self._project, testing_of(path), []
        for node in project.in_file(path):
            if node.kind not in (Kind.FUNCTION, Kind.METHOD) or project.owner(node).kind in CODE:
                continue
            mark = row.test_mark and re.search(
                row.test_mark, project.heading(node) + node.signature
            )
            is_named = matches(row.tests, node.name) and not matches(row.hooks, node.name)
            if mark or (is_named and not self.is_fixture(node)):
                found.append(_Candidate(node.id, node.parent, node.qualified, bool(mark)))
        return found

    def is_hook(self, node: Node) -> bool:
        """Whether a runner calls the function around each test, unasked."""
        row = testing_of(node.path)
        is_marked = bool(row.hook_mark and re.search(row.hook_mark, self._project.heading(node)))
        return is_marked or (self.is_test_code(node.path) and matches(row.hooks, node.name))

    def is_run_by_own_file(self, node: Node) -> bool:
        """Whether the tests of the symbol's own file are affected when the symbol is."""
        if node.path in self._files.mixed:
            return node.kind in (Kind.MODULE, Kind.NAMESPACE) or self.is_test(node)
        return node.path in self.indexed

    def is_addressable(self, node: Node) -> bool:
        """Whether a runner surely finds a test or a class by name, and does not fail on it."""
        project, mark = self._project, testing_of(node.path).addressable_mark
        top = node if project.owner(node).is_module else project.owner(node)
        is_plain = project.owner(top).is_module and not project.heading(top).startswith((" ", "\t"))
        family = (top, *project.ancestors(top))
        is_collected = bool(re.match(mark, top.signature)) or any(
            "TestCase" in base for each in family for base in project.outside_bases(each)
        )
        is_disabled = project.has(node.path, r"\b__test__\b|^del ")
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
        asked = self._requested_fixtures[path]
        return (
            (line, name)
            for name, lines in asked.items()
            if not self._is_provided(path, name)
            for line in lines
        )

    @per_file
    def _requested_fixtures(self, path: str) -> dict[str, list[int]]:
        """Return the lines that ask for each fixture, less the names that lists of cases fill."""
        project, text = self._project, self._project.source(path).text
        asked = {name: [1] for name in fixtures.used_by_marks(text)}
        tests = {each.symbol for each in self._candidates[path]}
        for node in project.in_file(path):
            if not node.signature.endswith("(self)") and (
                node.id in tests or self.is_fixture(node)
            ):
                for name in fixtures.requested(project.heading(node), node.signature):
                    asked.setdefault(name, []).append(node.line)
        filled = fixtures.parametrized(text)
        return {name: lines for name, lines in asked.items() if name not in filled}

    def _is_provided(self, path: str, name: str) -> bool:
        if matches(testing_of(path).known_fixtures, name):
            return True
        namesakes = self._project.named(name)
        return any(self._is_visible(n.path, path) and self.is_fixture(n) for n in namesakes)

    def _is_visible(self, home: str, path: str) -> bool:
        """Whether a test may get the fixtures of the file `home`. Any helper may be a plug-in."""
        if self.is_shared(home):
            return path.startswith(join(dirname(home), ""))
        return home == path or home not in self.indexed

    def _holds_tests(self, path: str, signs: _Signs) -> bool:
        project, row = self._project, testing_of(path)
        if signs.is_configured or signs.is_inline:
            return True
        if signs.is_uncollected or signs.is_shared:
            return signs.has_test_name and self._declares_tests(path, signs)
        # Where tests are marked, helpers often have a test's name. But a macro may write one.
        if signs.is_test_file and (not row.test_mark or row.inline_mark or path in project.broken):
            return True
        if self._declares_tests(path, signs):
            return True
        if signs.is_test_file and matches(NAMED_AS_TESTS, path):
            users = project.files_with(splitext(basename(path))[0])
            if all(user == path for user in users):
                return True
        is_script = signs.is_test_code and project.has(path, row.script_mark)
        return is_script and not project.has_import_edge(path)

    def _declares_tests(self, path: str, signs: _Signs) -> bool:
        row = testing_of(path)
        if signs.has_blocks or ((row.test_mark or signs.is_test_file) and self._tests_in(path)):
            return True
        may_have_classes = row.test_mark or row.class_mark or signs.is_test_file
        return bool(may_have_classes) and any(map(self.has_tests, self._project.classes[path]))

    def has_tests(self, cls: Node) -> bool:
        """Whether a runner collects the class, with tests of its own or inherited ones."""
        project = self._project
        if " extends " in cls.signature and is_test_file(cls.path):
            return True  # Its base may be outside the project.
        if not (testing_of(cls.path).test_mark or self._is_test_class(cls)):
            return False
        family = (cls, *project.ancestors(cls))
        return any(
            t.parent == each.id for each in family for t in self._tests_in(each.path).values()
        )

    def _is_test_class(self, cls: Node) -> bool:
        mark, family = testing_of(cls.path).class_mark, (cls, *self._project.ancestors(cls))
        return bool(mark) and any(re.search(mark, each.signature) for each in family)

    def _is_configured(self, path: str) -> bool:
        runners = self._runners_above(dirname(path))
        return any(each.collects(path.removeprefix(folder).lstrip("/")) for folder, each in runners)

    def _holds_doctests(self, path: str) -> bool:
        runners = self._runners_above(dirname(path))
        marks = [r.doctest_mark for _, r in runners if r.language == language_of(path)]
        marks.append(testing_of(path).doctest_mark)
        return any(self._project.has_text(path, mark) for mark in marks)

    def _unread_tests(self, indexed: set[str]) -> dict[str, str | None]:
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
        rest = {path: each for path, each in tests.items() if not path.endswith(".feature")}
        is_read = rest != tests and any(project.has(test, READS_FEATURES) for test in indexed)
        return rest if is_read else tests
