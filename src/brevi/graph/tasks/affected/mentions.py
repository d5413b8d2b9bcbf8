"""Finds the files that are loaded with no import: a string or a runner's settings name them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container
from functools import cache, lru_cache
from itertools import chain, repeat
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions import django
from brevi.graph.conventions.contents import CONFIGURATION, TEMPLATE, content_of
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
from brevi.graph.languages.formats import is_jinja
from brevi.graph.paths import upward
from brevi.graph.tasks.affected.cache import per_file
from brevi.graph.tasks.affected.imported import Imported
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite

_NAME: Final = r"[\w@~#$%./\\:*{},<>()\[\]-]{1,200}"
_QUOTED: Final = re.compile(rf"""(?<=["'`]){_NAME}(?=["'`])""")
_QUOTED_FILE: Final = re.compile(
    r"""(?:\b(?:include|extends|import|from|render|embed|use|layout|partial|src|static|template)\w*"""
    r"""[ (=:]+["']|\{\{> ?|^[ \t]*(?:include|extends) )([\w@~./-]{1,200})""",
    re.MULTILINE,
)
"""A file that a template names."""
_NEXT_PART: Final = re.compile(r"""["'](?:,| ?/) ?["']\w""")
"""What follows a folder's name that is only the start of a path."""
_IN_DATA: Final = re.compile(r"(?<![\w@~$./\\*-])[\w@~$./\\*-]{1,200}+(?::[\w:.]+)?")
_DOTTED: Final = re.compile(r"\w+(\.\w+)*[.:]\w+")
_SEARCH_PATH: Final = re.compile(SEARCH_PATH)
_BUILDS_PATH: Final = re.compile(BUILDS_PATH)
_MOST_FILES: Final = 300
"""A string that names more source files is a gap, so that the number of loads stays linear."""
_MOST_LOADS: Final = 50_000
_LONGEST_LINE: Final = 300
"""A longer line is data, and searching all of it for each string would take too long."""


class Load(NamedTuple):
    """The file `path` loads another, at `line`."""

    path: str
    line: int
    relation: str
    symbol: int = 0
    """The symbol that loads it, or 0 if the file's own loading does."""


class Mentions(NamedTuple):
    """The first two are by the source file that is named."""

    namers: dict[str, list[Load]]
    whole_namers: dict[str, list[Load]]
    """Those that name the file itself, and not one of its symbols."""
    gaps: list[tuple[Load, str]]
    """The strings that name unindexed code or too many files, each with a description."""
    configured: set[str]
    """The source files that a file of settings names, for a library to load."""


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


class _Loaded(NamedTuple):
    indexed: set[str]
    others: frozenset[str]
    unread: str
    """One of those others that is code, if any is."""


class MentionFinder:
    def __init__(
        self, project: Project, suite: Suite, locator: Locator, imported: Imported
    ) -> None:
        self._project = project
        self._suite = suite
        self._locator = locator
        self._imported = imported
        self.cache = project.cache
        self._data = {*project.others.data, *filter(is_jinja, project.others.unread)}
        self._loaded = cache(self._find_loaded)
        self._named_by_data = cache(self._find_named_by_data)
        self.mentions = Mentions(defaultdict(list), defaultdict(list), [], set())
        self.readers: dict[frozenset[str], list[Load]] = defaultdict(list)
        """The places that name each group of other files, directly or through another."""
        for path in project.modules:
            self._add_strings(path)
        self._add_preloads()
        self._add_configured()

    @per_file
    def _strings(self, path: str) -> list[_String]:
        source, found = self._project.source(path), dict[tuple[str, bool, int], _String]()
        has_markup = bool(loading_of(path).package_file)
        for number, line in enumerate(source.lines, 1):
            if not (quoted := list(_QUOTED.finditer(line))):
                continue
            start = line[:_LONGEST_LINE]
            if _SEARCH_PATH.search(start) or source.is_inert(number):
                continue
            symbol, is_path = self._project.at(path, number).id, bool(_BUILDS_PATH.search(start))
            is_rooted = is_path and bool(re.search(OWN_FOLDER, start))
            for match in quoted:
                is_markup = has_markup and line[match.end()] == "`"
                if is_markup or source.import_at(source.offset_at(number, match.start() + 1)):
                    continue
                is_start = is_path and bool(_NEXT_PART.match(line, match.end()))
                string = _String(match[0], number, symbol, is_path, is_start, is_rooted)
                found.setdefault((string.text, is_path, symbol), string)
        return list(found.values())

    def _add_strings(self, path: str) -> None:
        # A runner's settings name the tests, and the folders for aliases and coverage.
        runner, is_test = self._suite.runners.get(path), self._suite.is_test_code(path)
        is_django = self._project.search(path, django.APPS_MARK) or matches(
            django.NAMING_APPS, path
        )
        package_file = loading_of(path).package_file
        for string in self._strings(path):
            text = string.text
            is_plain_word = text.isidentifier() and not self._locator.has_name(text)
            if is_plain_word or (runner and text in runner.unloaded):
                continue
            is_path = string.is_path and not (runner or is_django)
            files = list(self._locator.named(path, text, is_path=is_path, is_module=is_test))
            if not files:
                continue
            if runner:
                files = self._without_sources(text, files)
            elif is_django:
                files = [f for f in files if f.endswith(text) or _is_module_of(f, text)]
            else:
                files = self._loadable(path, files, string)
            in_part = (
                {f for f in files if _names_member(f, text)} if _DOTTED.fullmatch(text) else set()
            )
            in_part.update(f for f in (files if is_django else ()) if matches(package_file, f))
            self._add_named(files, [Load(path, string.line, "names", string.symbol)], path, in_part)

    def _loadable(self, path: str, files: list[str], string: _String) -> list[str]:
        """Narrow what a string names. A lone word in a path leads to data more often than code."""
        is_loose = string.is_path and string.text.isidentifier() and not string.is_rooted
        if string.is_start or (is_loose and not self._suite.is_test_code(path)):
            return [file for file in files if file in self._data]
        if len(files) > 1 and "*" not in string.text:  # a folder
            scripts = () if loading_of(path).host_mark else filter(_is_script, files)
            return sorted(set(files).difference(scripts, self._suite.indexed))
        return files

    def _add_configured(self) -> None:
        skipped = f"{NOT_SETTINGS} {NAMES_NO_CODE}"
        for path in self._data:
            if content_of(path) == CONFIGURATION and not matches(skipped, path):
                for name in set(_IN_DATA.findall(self._project.text(path))):
                    files = set(self._locator.named(path, name, is_path=False, is_module=False))
                    # A folder or a glob there says what to lint, to copy or to measure.
                    self.mentions.configured.update(files if len(files) == 1 else ())

    def _add_preloads(self) -> None:
        """Add what a runner's settings and Java's resources load for every test."""
        for path, runner in self._suite.runners.items():
            # Settings of their own may be kept in a folder apart from the tests.
            folders = upward(dirname(path))[: 1 if manifest_language(path) else None]
            below = (self._tests_below(folder, runner.language) for folder in folders)
            relation = "runs with" if runner.calls_preloads else "starts after"
            loads = [Load(test, 1, relation) for test in next(filter(None, below), [])]
            for name in sorted(set(_IN_DATA.findall(runner.preloads)) - runner.unloaded):
                files = list(self._locator.named(path, name, is_path=False, is_module=False))
                self._add_named(self._without_sources(name, files), loads, path)
        # A test that imports nothing of the project may use what a page's scripts declare.
        bare = [test for test in sorted(self._suite.indexed) if not self._imported.own(test).starts]
        project = self._project
        scripts = [
            path
            for path in project.paths
            if project.search(path, loading_of(path).globals_mark)
            and path not in self._suite.indexed
        ]
        resources = tuple(path for path in project.others.data if matches(RESOURCES, path))
        named = sorted(self._with_what_data_names(resources) & project.modules.keys())
        for language in LANGUAGES:
            self._add_for_each(_in(language, scripts), _in(language, bare))
            if files := _in(language, named):
                self._add_for_each(files, self._tests_below("", language))

    def _add_for_each(self, files: list[str], tests: list[str]) -> None:
        """Make each test load each file. If they are many, the first file stands for the rest."""
        loads = [Load(test, 1, "runs with") for test in tests]
        for file in files:
            self._add_named([file], loads, "")
            if len(files) * len(loads) > _MOST_LOADS:
                loads = [Load(files[0], 1, "is loaded with")]

    def _without_sources(self, name: str, files: list[str]) -> list[str]:
        """Keep what a runner may preload: a file that it names, or a folder's test helpers."""
        last = name.replace("\\", "/").rpartition("/")[2]
        is_folder = "*" in name or any(f"/{last}/" in f"/{file}" for file in files)
        kept = (file for file in files if not is_folder or self._suite.is_test_code(file))
        return [file for file in kept if file not in self._suite.files and file not in self._data]

    def _add_named(
        self, files: list[str], loads: list[Load], origin: str, in_part: Container[str] = ()
    ) -> None:
        """Of the files `in_part`, the text names one symbol or none, and not all."""
        indexed, others, unread = self._loaded(tuple(files), language_of(origin))
        indexed = indexed - {origin}
        if unread:
            self.mentions.gaps.extend(zip(loads, repeat(f"names the unindexed {unread}")))
        if len(indexed) > _MOST_FILES:
            self.mentions.gaps.extend(zip(loads, repeat("names much of the project")))
            indexed = set()
        whole = [load for load in loads if load.relation != "starts after"]
        for file in indexed:
            self.mentions.namers[file] += loads
            if file not in in_part:
                self.mentions.whole_namers[file] += whole
        if others:
            self.readers[others] += loads

    def _find_loaded(self, files: tuple[str, ...], language: str | None) -> _Loaded:
        found = self._with_what_data_names(files)
        # A page names its scripts, but only a browser runs them.
        found -= {
            f for f in found.difference(files) if _is_script(f) and language_of(f) != language
        }
        indexed = found & self._project.modules.keys()
        # An ignored namesake of an indexed file is commonly a copy in a build's folder.
        code, listed = found - indexed - self._data, self._project.others.listed
        unread = min(code & listed if indexed else code, default="")
        return _Loaded(indexed, frozenset(found - indexed), unread)

    def _with_what_data_names(self, files: tuple[str, ...]) -> set[str]:
        """Code that reads a data file may load whatever that file names, as with plug-ins."""
        found = set(files)
        pending = found & self._data
        while pending:
            new = self._named_by_data(pending.pop()) - found
            found |= new
            pending |= new & self._data
        return found

    def _find_named_by_data(self, file: str) -> set[str]:
        text = "" if matches(NAMES_NO_CODE, file) else self._project.text(file)
        names = set((_QUOTED_FILE if is_template(file) else _IN_DATA).findall(text))
        named = (self._locator.named(file, n, is_path=False, is_module=False) for n in names)
        files = set(chain.from_iterable(named))
        return set(filter(_is_for_pages, files)) if is_template(file) else files

    def _tests_below(self, folder: str, language: str | None) -> list[str]:
        tests = (path for path in self._project.below(folder) if path in self._suite.indexed)
        return [test for test in tests if language_of(test) in kin(language)]


def is_template(path: str) -> bool:
    return content_of(path) == TEMPLATE or is_jinja(path)


def _in(language: str, paths: list[str]) -> list[str]:
    return [path for path in paths if language_of(path) == language]


def _is_script(path: str) -> bool:
    """Whether a browser can run the file."""
    return bool(loading_of(path).host_mark)


def _is_for_pages(path: str) -> bool:
    """Whether a template can load a file: another template, data, or a browser's script."""
    return not language_of(path) or _is_script(path) or is_template(path)


def _is_module_of(file: str, text: str) -> bool:
    """Whether a dotted name leads into a file, and not only to a package around it."""
    return "/" not in text and _module_word(file) in re.split(r"\W", text)


@lru_cache(maxsize=1 << 14)
def _module_word(file: str) -> str | None:
    module = re.sub(IMPLIED_ENDING, "", file.rpartition(".")[0])
    return module.rpartition("/")[2] if language_of(file) else None


def _names_member(file: str, text: str) -> bool:
    """Whether a string such as `shop.tax.rate` goes on past its module, to one of its names."""
    if not loading_of(file).imports_files or not _is_module_of(file, text):
        return False
    return re.split(r"\W", text)[-1] not in re.split(r"\W", file)
