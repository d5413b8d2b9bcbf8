"""Which files load which: by an import, by a string that names them, or by a runner's rules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import dirname, join
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.imports import EVERY_NAME, WHOLE_MODULE
from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.runners import RESOURCES
from brevi.graph.conventions.testing import testing_of
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin, language_of
from brevi.graph.paths import upward
from brevi.graph.tasks.affected.imported import Destination, Followed, Imported
from brevi.graph.tasks.affected.locating import Locator
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite

PROSE: Final = "*.md *.rst *.adoc LICENSE* COPYING* NOTICE* AUTHORS* CHANGELOG* README*"

_NAME: Final = r"[\w@~#$./\\:*{},<>()\[\]-]{1,200}"
_QUOTED: Final = re.compile(rf"""(?<=["'`]){_NAME}(?=["'`])""")
_IN_DATA: Final = re.compile(r"(?<![\w@~$./\\*-])[\w@~$./\\*-]{1,200}+(?::[\w:.]+)?")
_BUILDS_PATH: Final = re.compile(r"(?i)__(?:file|dir)|\bpath|(?:join|resolve|dir|glob)\w*\(| / ")
_SETS_SEARCH_PATH: Final = re.compile(r"sys\.path\b|LOAD_PATH|\$:")
_MEMBER_ACCESS: Final = re.compile(r"\s*\??\.(?!__dict__)")
_NAMES_NO_CODE: Final = f"{PROSE} *.lock *-lock.* *.map *.svg *.po *.snap package.json tsconfig*"


class Load(NamedTuple):
    """The file `path` loads another, at `line`."""

    path: str
    line: int
    relation: str


class Loading:
    def __init__(self, project: Project, suite: Suite) -> None:
        self._project = project
        self._suite = suite
        self._locator = Locator(project)
        self.imported = Imported(project, self._locator)
        self._importers: dict[str, dict[str, int]] = defaultdict(dict)
        self._bindings: dict[str, list[tuple[str, Followed]]] = defaultdict(list)
        self._namers: dict[str, list[Load]] = defaultdict(list)
        self.unread_loads: dict[Load, str] = {}
        """The strings that name code which the graph does not hold, each with that file."""
        self._in_data: dict[str, list[str]] = {}
        self._data = set(project.others.data)
        for path in project.modules:
            self._add_imports(path)
            self._add_strings(path)
        self._add_preloads()

    def loaders(self, path: str) -> Iterator[Load]:
        """Yield each file that loads this one directly."""
        row = loading_of(path)
        if row.runs_on_import:
            yield from (Load(file, line, "imports") for file, line in self._importers[path].items())
        yield from self._namers[path]
        if matches(row.package_file, path):
            inside = self._below(dirname(path), path)
            yield from (Load(file, 1, "is in the package") for file in inside)
        if matches(testing_of(path).shared, path):
            yield from (Load(file, 1, "runs with") for file in self._test_code_under(path))
        if row.is_packaged:
            yield from (Load(file, 1, "is built with") for file in self._packages[dirname(path)])

    def whole_users(self, path: str, seen: set[str]) -> Iterator[Load]:
        """Yield the places that have the module as a value, and so may use any of its names.

        The files in `seen` were asked about before. This adds to them.
        """
        pending = [path]
        while pending:
            if (module := pending.pop()) in seen:
                continue
            seen.add(module)
            yield from self._namers[module]
            for importer, followed in self._bindings[module]:
                source, binding = self._project.source(importer), followed.written.binding
                if binding == EVERY_NAME:
                    pending.append(importer)
                starts = [followed.written.start] if binding == WHOLE_MODULE else []
                for offset in source.offsets_of(binding):
                    is_member = _MEMBER_ACCESS.match(source.text, offset + len(binding))
                    if not is_member and source.is_code(offset) and not source.import_at(offset):
                        starts.append(offset)
                yield from (Load(importer, source.line_at(at), "may use") for at in starts)

    def sees(self, file: str, path: str) -> bool:
        """Whether `file` loads `path`, at any remove."""
        return bool(self._seen_by[file] & self._bits[path])

    def is_loaded_by_source(self, path: str) -> bool:
        loaders = (*self._importers[path], *(load.path for load in self._namers[path]))
        return any(each != path and not self._suite.is_test_code(each) for each in loaders)

    def _add_imports(self, path: str) -> None:
        project = self._project
        for link in project.links_in[path]:
            if link.kind == EdgeKind.IMPORTS:
                self._importers[project.nodes[link.target].path].setdefault(path, link.line)
        for followed in self.imported.by(path):
            line = project.source(path).line_at(followed.written.start)
            for file in followed.files:
                self._importers[file].setdefault(path, line)
                if followed.written.binding and followed.destination != Destination.INERT:
                    self._bindings[file].append((path, followed))

    def _add_strings(self, path: str) -> None:
        source = self._project.source(path)
        # A runner's settings name the tests, and the folders for aliases and coverage.
        is_settings = path in self._suite.runners
        is_test_code = self._suite.is_test_code(path)
        unloaded = self._suite.runners[path].unloaded if is_settings else ()
        asked = set()
        for found in (each for each in _QUOTED.finditer(source.text) if each[0] not in unloaded):
            number = source.line_at(found.start())
            # A long line is data, and searching all of it for each string would take too long.
            line = source.lines[number - 1][:300]
            is_path = not is_settings and bool(_BUILDS_PATH.search(line))
            user = self._project.at(path, number)
            if (found[0], is_path, user.id) in asked or _SETS_SEARCH_PATH.search(line):
                continue
            asked.add((found[0], is_path, user.id))
            files = list(
                self._locator.named(path, found[0], is_path=is_path, is_module=is_test_code)
            )
            if files and not source.import_at(found.start()) and not source.is_inert(number):
                files = self._without_sources(found[0], files) if is_settings else files
                self._add_named(files, [Load(path, number, "names")], path)

    def _add_preloads(self) -> None:
        """Add what a runner's settings and Java's resources load for every test."""
        for path, runner in self._suite.runners.items():
            tests = self._tests_below(dirname(path), runner.language)
            for name in sorted(set(_IN_DATA.findall(runner.preloads)) - runner.unloaded):
                files = list(self._locator.named(path, name, is_path=False, is_module=False))
                loads = [Load(test, 1, "runs with") for test in tests] if files else []
                self._add_named(self._without_sources(name, files), loads, path)
        resources = [path for path in self._project.others.data if matches(RESOURCES, path)]
        for file in sorted(self._with_what_data_names(resources) & self._project.modules.keys()):
            tests = self._tests_below("", language_of(file))
            self._namers[file] += [Load(test, 1, "runs with") for test in tests]

    def _without_sources(self, name: str, files: list[str]) -> list[str]:
        """Keep what a runner may preload: a file that it names, or a folder's test helpers."""
        last = name.replace("\\", "/").rpartition("/")[2]
        is_folder = "*" in name or any(f"/{last}/" in f"/{file}" for file in files)
        kept = (file for file in files if not is_folder or self._suite.is_test_code(file))
        return [file for file in kept if file not in self._suite.files and file not in self._data]

    def _add_named(self, files: list[str], loads: list[Load], origin: str) -> None:
        found = self._with_what_data_names(files) - {origin}
        indexed = found & self._project.modules.keys()
        for file in sorted(indexed):
            self._namers[file] += loads
        # An ignored namesake of an indexed file is commonly a copy in a build's folder.
        listed = self._project.others.listed
        if unread := [f for f in found - indexed - self._data if f in listed or not indexed]:
            self.unread_loads |= dict.fromkeys(loads, min(unread))

    def _with_what_data_names(self, files: Iterable[str]) -> set[str]:
        """Code that reads a data file may load whatever that file names, as with plug-ins."""
        pending = list(files)
        found = set(pending)
        while pending:
            if (file := pending.pop()) not in self._data or matches(_NAMES_NO_CODE, file):
                continue
            if file not in self._in_data:
                names = set(_IN_DATA.findall(self._project.text(file)))
                self._in_data[file] = [
                    each
                    for name in names
                    for each in self._locator.named(file, name, is_path=False, is_module=False)
                ]
            new = set(self._in_data[file]) - found
            found |= new
            pending += new
        return found

    def _test_code_under(self, shared: str) -> list[str]:
        """A runner's setup is often kept in a folder of its own, beside or below the tests'."""
        for folder in upward(dirname(shared)):
            files = [file for file in self._below(folder, shared) if self._suite.is_test_code(file)]
            if not self._suite.indexed.isdisjoint(files) or loading_of(shared).package_file:
                return files
        return []

    def _tests_below(self, folder: str, language: str | None) -> list[str]:
        tests = (test for test in sorted(self._suite.indexed) if test.startswith(join(folder, "")))
        return [test for test in tests if language_of(test) in kin(language)]

    def _below(self, folder: str, like: str) -> list[str]:
        """Return the files in and below a folder that have the language of the file `like`."""
        prefix, language = join(folder, ""), language_of(like)
        modules = self._project.modules.values()
        return [m.path for m in modules if m.path.startswith(prefix) and m.language == language]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in self._project.modules:
            if loading_of(path).is_packaged:
                packages[dirname(path)].append(path)
        return packages

    @cached_property
    def _bits(self) -> dict[str, int]:
        return {path: 1 << number for number, path in enumerate(self._project.modules)}

    @cached_property
    def _seen_by(self) -> dict[str, int]:
        """For each file, a bit for each that it loads. Sets would take far more memory."""
        seen = dict(self._bits)
        loaders = {path: {load.path for load in self.loaders(path)} for path in seen}
        pending = dict.fromkeys(seen)
        while pending:
            grown, pending = pending, {}
            for path in grown:
                for loader in loaders[path]:
                    if (more := seen[loader] | seen[path]) != seen[loader]:
                        seen[loader], pending[loader] = more, None
        return seen
