"""Collects the doubts: the files whose effect is not known, and the tests that they select."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import IMPORTING_FILES, PROSE, languages_called_by, loading_of
from brevi.graph.conventions.testing import is_test_code, testing_of
from brevi.graph.facts import Kind
from brevi.graph.languages import LANGUAGES, kin, language_of, manifest_language
from brevi.graph.queries.index import Node
from brevi.graph.snapshot.skipping import LOSSES, Reason
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import Project, is_extension
from brevi.graph.tasks.affected.records import Doubt
from brevi.graph.tasks.affected.source import WORD
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GAP, Step

_DOCUMENT_FOLDERS: Final = ("", "doc", "docs", "documentation", ".github", ".changeset")
_DOCUMENT_NAMES: Final = "README* CHANGE* LICENSE* COPYING* NOTICE* AUTHORS* CONTRIBUTING*"


class Doubts:
    def __init__(self, project: Project, suite: Suite, loading: Loading) -> None:
        self._loading = loading
        self._by_languages: dict[Collection[str | None], set[str]] = {}
        self._project = project
        self._suite = suite
        self.raised: set[Doubt] = set()
        self.tests: set[str] = set()
        """The test files that the doubts select whole."""
        self.harmless: set[str] = set()
        """The changed files that cannot affect a test."""

    def add(self, path: str, reason: str, language: str | None = None) -> None:
        """Select every test of the language or, if that would be none, of the project."""
        every = self._suite.files
        tests = self._tests_in(kin(language)) or every
        scope = "every test" if tests == every else "every test in its language"
        self._select(tests, path, f"{reason}, so {scope} is selected")

    def add_unindexed(self, path: str, *, was_there: bool) -> None:
        """Take a changed path that the graph does not hold."""
        project, language = self._project, language_of(path)
        if not os.path.lexists(project.index.snapshot.root / path):
            if was_there:
                self.add(path, "it was deleted or renamed", language)
            else:
                self.add(path, "there is no such file")
        elif language:
            reasons = (why for name, why in project.skipped.items() if path.startswith(name))
            reason = next(reasons, "ignored, or outside the project")
            self.add(path, f"it is not indexed ({reason})", language)
        elif matches(PROSE, path) and not self._may_be_read(path):
            self.add_harmless(path, "it is prose that no code reads")
        else:
            self.add(path, "it is configuration or data", manifest_language(path))

    def add_harmless(self, path: str, reason: str) -> None:
        self.harmless.add(path)
        self.raised.add(Doubt(path, f"{reason}, so it adds no test"))

    def add_gaps(self, steps: list[Step]) -> None:
        """Raise one doubt for each kind of gap. Only a gap selects each of these steps."""
        gaps = defaultdict(list)
        for step in steps:
            gap = next(near for near, far in step.links() if near.distance - far.distance >= GAP)
            gaps[gap.relation].append(gap.node.path)
        for relation, files in gaps.items():
            count = "1 test file is" if len(files) == 1 else f"{len(files):,} test files are"
            self.raised.add(Doubt(min(files), f"it {relation} the change, so {count} added"))

    def add_unread(self, sources: set[str], is_affected: Callable[[Node], bool]) -> None:
        """Doubt each file that the graph lacks, if it may lead to the affected source files."""
        project, suite = self._project, self._suite
        languages = {each for path in sources for each in kin(language_of(path))}
        for path, language in suite.unread.items():
            if language is None or language in languages:
                self._select({path}, path, "it is a test that is not indexed, so it is selected")
        for path in {*suite.broken_settings, *(project.broken - project.modules.keys())}:
            if manifest_language(path) in (None, *languages) and not is_test_code(path):
                self.add(path, "it does not parse", manifest_language(path))
        for path in sorted(p for p in sources if loading_of(p).is_native and not is_test_code(p)):
            if others := suite.files - self._tests_in(kin(language_of(path))) - self.tests:
                self._select(others, path, "other languages may load it, so their tests are added")
        for path in (*project.others.unread, *project.others.linked_folders):
            reason = project.skipped.get(path, "ignored" if language_of(path) else "not followed")
            reason = Reason.VENDORED if path in project.others.vendored else reason
            for language in sorted(languages & self._called_unseen(path, reason)):
                if self._tests_in(kin(language)) <= self.tests:
                    continue
                named = (n for w in set(WORD.findall(project.text(path))) for n in project.named(w))
                if reason in (*LOSSES, Reason.LINK) or any(
                    is_affected(n) and self._is_named_alone(n) for n in named
                ):
                    self.add(path, f"its calls are not known ({reason})", language)

    def _is_named_alone(self, node: Node) -> bool:
        """Whether other code can use a symbol without naming a class that has it."""
        is_top_level = self._project.owner(node).kind in (Kind.MODULE, Kind.NAMESPACE)
        return not node.is_module and (is_top_level or is_extension(node))

    def _called_unseen(self, path: str, reason: str) -> set[str]:
        """Return the languages that unread code may call, with no import of it to make a gap."""
        others = self._project.others
        own = {language_of(path) or "", *languages_called_by(path)}
        root = self._project.index.snapshot.root
        if reason in LOSSES or (path in others.listed and matches(testing_of(path).shared, path)):
            return own
        if reason == Reason.LINK and Path(os.path.realpath(root / path)).is_relative_to(root):
            return set()  # What it leads to is judged under its own path.
        if path in others.linked_folders:
            return set(LANGUAGES) - IMPORTING_FILES if reason == Reason.LINK else set()
        return set() if path in self._suite.unread else own - IMPORTING_FILES

    def _may_be_read(self, path: str) -> bool:
        """Whether a file that looks like prose may be a prompt, a template or a test's input."""
        folder, name = posixpath.split(path)
        is_placed = folder.partition("/")[0] in _DOCUMENT_FOLDERS or matches(_DOCUMENT_NAMES, path)
        if not is_placed or is_test_code(path):
            return True
        if path in self._suite.files or self._loading.is_read(path):
            return True
        if matches(_DOCUMENT_NAMES, path):
            return False
        marks = [
            rf"""(["'/]|embed ){re.escape(each)}(["'/]|$)""" for each in folder.split("/") if each
        ]
        if extension := re.escape(posixpath.splitext(name)[1][1:]):
            marks += [rf"(\W|[%$]\w+)\.{extension}\b", rf"""(?i:ext)\w*\W+["']{extension}["']"""]
        project = self._project
        unread = (project.text(f) for f in project.others.unread if f in project.others.listed)
        if any(name in text for text in unread):
            return True
        mark = "|".join([re.escape(name), *marks])
        return any(re.search(mark, project.source(f).text, re.MULTILINE) for f in project.modules)

    def _select(self, tests: set[str], path: str, reason: str) -> None:
        self.raised.add(Doubt(path, reason))
        self.tests |= tests

    def _tests_in(self, languages: Collection[str | None]) -> set[str]:
        if languages not in self._by_languages:
            tests = {
                test for test in self._suite.files if self._suite.language_of(test) in languages
            }
            self._by_languages[languages] = tests
        return self._by_languages[languages]
