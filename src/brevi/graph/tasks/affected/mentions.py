"""Finds the files that are loaded with no import: a string or a runner's settings name them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import or_
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions import django
from brevi.graph.conventions.contents import CONFIGURATION, content_of
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import (
    BUILDS_PATH,
    IMPLIED_ENDING,
    NAMES_NO_CODE,
    NOT_SETTINGS,
    OWN_FOLDER,
    SEARCH_PATH,
    loading_of,
)
from brevi.graph.conventions.runners import RESOURCES
from brevi.graph.languages import LANGUAGES, kin, language_of, manifest_language
from brevi.graph.paths import upward
from brevi.graph.tasks.affected.bitsets import unpacked
from brevi.graph.tasks.affected.cache import (
    Version,
    combined,
    per_context,
    per_file,
    per_file_in_context,
    per_project,
    version_of,
)
from brevi.graph.tasks.affected.imported import Imported
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.meanings import IN_DATA, Load, Meanings, Naming, is_script
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite

_NAME: Final = r"[\w@~#$%./\\:*{},<>()\[\]-]{1,200}"
_QUOTED: Final = re.compile(rf"""["'`]({_NAME}+)(?=["'`])""")
_NEXT_PART: Final = re.compile(r"""["'](?:,| ?/) ?["']\w""")
"""What follows a folder's name that is only the start of a path."""
_DOTTED: Final = re.compile(r"\w+(\.\w+)*[.:]\w+")
_SEARCH_PATH: Final = re.compile(SEARCH_PATH)
_BUILDS_PATH: Final = re.compile(BUILDS_PATH)
_NOT_FOR_LIBRARIES: Final = f"{NOT_SETTINGS} {NAMES_NO_CODE}"
_MOST_LOADS: Final = 50_000
_LONGEST_LINE: Final = 300
"""A longer line is data, and searching all of it for each string would take too long."""


class _String(NamedTuple):
    """A string in the source that has the form of a name or a path."""

    text: str
    line: int
    symbol: int
    is_path: bool
    """Whether its line builds a path."""
    is_start: bool
    """Whether another part of a path follows it."""
    is_rooted: bool
    """Whether its line also has the file's own folder, or the project's."""


class Mentions:
    def __init__(
        self, project: Project, suite: Suite, locator: Locator, imported: Imported
    ) -> None:
        self._project = project
        self._suite = suite
        self._locator = locator
        self._imported = imported
        self.cache = project.cache
        self._meanings = Meanings(project, suite, locator)

    def namers(self, path: str) -> list[Load]:
        """Return the places that name a source file, or one of its symbols."""
        return [load for each in self._by_file.get(path, ()) for load in each.loads]

    def whole_namers(self, path: str) -> list[Load]:
        """Return the places that name a source file itself."""
        namings = self._by_file.get(path, ())
        number = self._project.files.numbers[path]
        loads = (load for each in namings if number not in each.in_part for load in each.loads)
        return [load for load in loads if load.relation != "starts after"]

    def readers(self, path: str) -> list[Load]:
        """Return the places that name a file which the graph does not hold."""
        bit = self._meanings.bit(path)
        return [load for bits, loads in self._by_others if bits & bit for load in loads]

    def has_reader(self, path: str) -> bool:
        return bool(self._read & self._meanings.bit(path))

    def gaps(self) -> Iterator[tuple[Load, str]]:
        """Yield the strings that name unindexed code or too many files, each with a description."""
        return ((load, gap) for each in self._namings for gap in each.gaps for load in each.loads)

    @per_context
    def configured(self) -> set[str]:
        """The source files that a file of settings names, for a library to load."""
        found = 0
        for path in self._meanings.data:
            if content_of(path) == CONFIGURATION and not matches(_NOT_FOR_LIBRARIES, path):
                for files in self._meanings.in_data(path, self._project.text(path)):
                    # A folder or a glob there says what to lint, to copy or to measure.
                    found |= files if files.bit_count() == 1 else 0
        return set(self._project.files.paths_in(found))

    def version(self, path: str) -> Version:
        return combined(self._context, self.cache.stamp(path) if path else 0)

    @per_project
    def _context(self) -> Version:
        return version_of(self._locator.dotted, stamps=[self._suite.roles])

    @per_project
    def _namings(self) -> list[Naming]:
        project, tests = self._project, self._suite.indexed
        found = [each for path in project.paths for each in self._by_strings[path]] + self._preloads
        # A test that imports nothing of the project may use what a page's scripts declare.
        scripts = [
            path
            for path in project.paths
            if path not in tests and project.has(path, loading_of(path).globals_mark)
        ]
        for language in LANGUAGES:
            if files := _in(language, scripts):
                bare = [x for x in _in(language, sorted(tests)) if not self._imported.by[x].own]
                found += self._for_each(files, bare)
        return found

    @cached_property
    def _by_file(self) -> dict[str, list[Naming]]:
        found, paths = defaultdict(list), self._project.files.paths
        for each in self._namings:
            for number in each.indexed:
                found[paths[number]].append(each)
        return found

    @cached_property
    def _by_others(self) -> list[tuple[int, list[Load]]]:
        found: dict[bytes, list[Load]] = defaultdict(list)
        for each in self._namings:
            if each.others and each.loads:
                found[each.others] += each.loads
        return [(unpacked(files), loads) for files, loads in found.items()]

    @cached_property
    def _read(self) -> int:
        return reduce(or_, (files for files, _ in self._by_others), 0)

    @per_file
    def _strings(self, path: str) -> list[_String]:
        source, found = self._project.source(path), dict[tuple[str, bool, int], _String]()
        has_markup = bool(loading_of(path).package_file)
        quoted = [x for x in _QUOTED.finditer(source.text) if not source.import_at(x.start(1))]
        for number, in_line in groupby(quoted, lambda match: source.line_at(match.start())):
            start = source.line(number, _LONGEST_LINE)
            if _SEARCH_PATH.search(start) or source.is_inert(number):
                continue
            symbol, is_path = self._project.at(path, number).id, bool(_BUILDS_PATH.search(start))
            is_rooted = is_path and bool(re.search(OWN_FOLDER, start))
            for match in in_line:
                if not (has_markup and source.text[match.end()] == "`"):
                    is_start = is_path and bool(_NEXT_PART.match(source.text, match.end()))
                    string = _String(match[1], number, symbol, is_path, is_start, is_rooted)
                    found.setdefault((string.text, is_path, symbol), string)
        return list(found.values())

    @per_file_in_context
    def _by_strings(self, path: str) -> list[Naming]:
        # A runner's settings name the tests, and the folders for aliases and coverage.
        runner, is_test = self._suite.runners.get(path), self._suite.is_test_code(path)
        is_django = self._project.has(path, django.APPS_MARK) or matches(django.NAMING_APPS, path)
        numbering, found = self._project.files, []
        for string in self._strings[path]:
            text = string.text
            is_plain_word = text.isidentifier() and not self._locator.has_name(text)
            if is_plain_word or (runner and text in runner.unloaded):
                continue
            is_path = string.is_path and not (runner or is_django)
            if not (files := self._meanings.of(path, text, is_path=is_path, is_module=is_test)):
                continue
            if runner:
                files = self._without_sources(text, files)
            elif is_django:
                meant = numbering.paths_in(files)
                kept = (f for f in meant if f.endswith(text) or _is_module_of(f, text))
                files = numbering.bits(kept)
            else:
                files = self._loadable(path, files, string)
            naming = self._meanings.naming(
                files, [Load(path, string.line, "names", string.symbol)], path
            )
            packages = loading_of(path).package_file if is_django else ""
            for number in naming.indexed:
                file = numbering.paths[number]
                if files >> number & 1 and (_names_member(file, text) or matches(packages, file)):
                    naming.in_part.append(number)
            found.append(naming)
        return found

    def _loadable(self, path: str, files: int, string: _String) -> int:
        """Narrow what a string names. A lone word in a path leads to data more often than code."""
        bits = self._meanings.bits
        is_loose = string.is_path and string.text.isidentifier() and not string.is_rooted
        if string.is_start or (is_loose and not self._suite.is_test_code(path)):
            return files & bits.data
        if files.bit_count() > 1 and "*" not in string.text:  # a folder
            return files & ~(bits.tests if is_script(path) else bits.tests | bits.scripts)
        return files

    @per_context
    def _preloads(self) -> list[Naming]:
        """What a runner's settings and Java's resources load for every test."""
        project, found = self._project, []
        for path, runner in self._suite.runners.items():
            # Settings of their own may be kept in a folder apart from the tests.
            folders = upward(dirname(path))[: 1 if manifest_language(path) else None]
            below = (self._tests_below(folder, runner.language) for folder in folders)
            relation = "runs with" if runner.calls_preloads else "starts after"
            loads = [Load(test, 1, relation) for test in next(filter(None, below), [])]
            for name in sorted(set(IN_DATA.findall(runner.preloads)) - runner.unloaded):
                if files := self._without_sources(name, self._meanings.of(path, name)):
                    found.append(self._meanings.naming(files, loads, path))
        resources = project.files.bits(x for x in project.others.data if matches(RESOURCES, x))
        found_in_data = self._meanings.with_what_data_names(resources)
        named = list(project.files.paths_in(found_in_data & self._meanings.bits.indexed))
        for language in LANGUAGES:
            if kindred := _in(language, named):
                found += self._for_each(kindred, self._tests_below("", language))
        return found

    def _for_each(self, files: list[str], tests: list[str]) -> list[Naming]:
        """Make each test load each file. If they are many, the first file stands for the rest."""
        numbers = [self._project.files.numbers[file] for file in files]
        loads = [Load(test, 1, "runs with") for test in tests]
        if len(files) * len(tests) <= _MOST_LOADS:
            return [Naming(loads, numbers, [], b"", [])]
        first = [Load(files[0], 1, "is loaded with")]
        return [Naming(loads, numbers[:1], [], b"", []), Naming(first, numbers[1:], [], b"", [])]

    def _without_sources(self, name: str, meant: int) -> int:
        """Keep what a runner may preload: a file that it names, or a folder's test helpers."""
        last = name.replace("\\", "/").rpartition("/")[2]
        files = list(self._project.files.paths_in(meant))
        is_folder = "*" in name or any(f"/{last}/" in f"/{file}" for file in files)
        kept = {file for file in files if not is_folder or self._suite.is_test_code(file)}
        return self._project.files.bits(kept - self._suite.files - self._meanings.data)

    def _tests_below(self, folder: str, language: str | None) -> list[str]:
        tests = (path for path in self._project.below(folder) if path in self._suite.indexed)
        return [test for test in tests if language_of(test) in kin(language)]


def _in(language: str, paths: list[str]) -> list[str]:
    return [path for path in paths if language_of(path) == language]


def _is_module_of(file: str, text: str) -> bool:
    """Whether a dotted name leads into a file, and not only to a package around it."""
    return "/" not in text and _module_word(file) in re.split(r"\W", text)


@lru_cache(maxsize=1 << 14)
def _module_word(file: str) -> str | None:
    module = re.sub(IMPLIED_ENDING, "", file.rpartition(".")[0])
    return module.rpartition("/")[2] if language_of(file) else None


def _names_member(file: str, text: str) -> bool:
    """Whether a string such as `shop.tax.rate` goes on past its module, to one of its names."""
    is_dotted = loading_of(file).imports_files and _DOTTED.fullmatch(text)
    if not is_dotted or not _is_module_of(file, text):
        return False
    return re.split(r"\W", text)[-1] not in re.split(r"\W", file)
