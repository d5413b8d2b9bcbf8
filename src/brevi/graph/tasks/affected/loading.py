"""Which files load which: by an import, by a string that names them, or by a runner's rules."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions import django
from brevi.graph.conventions.contents import CONFIGURATION, TEMPLATE, content_of
from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.imports import EVERY_NAME, WHOLE_MODULE
from brevi.graph.conventions.loading import (
    BUILDS_PATH,
    IMPLIED_ENDING,
    MEMBER_ACCESS,
    NAMES_NO_CODE,
    NOT_SETTINGS,
    OWN_FOLDER,
    SEARCH_PATH,
    loading_of,
)
from brevi.graph.conventions.runners import RESOURCES
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin, language_of, manifest_language
from brevi.graph.languages.formats import is_jinja
from brevi.graph.paths import upward
from brevi.graph.tasks.affected.imported import Destination, Followed, Imported
from brevi.graph.tasks.affected.locator import Locator
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GUESS, NOT_RULED_OUT, Dependent, through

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
_MEMBER_ACCESS: Final = re.compile(MEMBER_ACCESS)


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
        self._whole_namers: dict[str, list[Load]] = defaultdict(list)
        """Those that name the file itself, and not one of its symbols."""
        self.unread_loads: dict[Load, str] = {}
        """The strings that name code which the graph does not hold, each with that file."""
        self._in_data: dict[str, list[str]] = {}
        self.named_data: set[str] = set()
        """The data files that code names, directly or through another."""
        self._paths = sorted(project.modules)
        self._data = {*project.others.data, *filter(is_jinja, project.others.unread)}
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
        if self._suite.is_shared(path):
            yield from (Load(file, 1, "runs with") for file in self._test_code_under(path))
        if row.is_packaged:
            # The first file stands for its package, which saves a step between every two files.
            first, *others = self._packages[dirname(path)]
            yield from (Load(f, 1, "is built with") for f in (others if path == first else [first]))

    def whole_users(self, path: str) -> Iterator[Dependent]:
        """Yield the places that have the module as a value, and so may use any of its names."""
        project = self._project
        loads = list(self._whole_namers[path])
        for importer, followed in self._bindings[path]:
            written, row = followed.written, loading_of(importer)
            is_package = matches(row.package_file, importer)
            if written.binding == EVERY_NAME or is_package:
                yield through(self.whole_users, importer)
            if written.binding == WHOLE_MODULE:
                line = project.source(importer).line_at(written.start)
                loads.append(Load(importer, line, "may use"))
            for user in (importer, *dict(self._bindings[importer] if is_package else ())):
                loads += self._as_value(user, written.binding)
        yield from (through(self.reflections, importer) for importer in self._importers[path])
        for user, line, relation in loads:
            # A runner loads its settings for the whole of a test file.
            node = project.modules[user] if relation == "runs with" else project.at(user, line)
            yield Dependent(node, line, relation, GUESS)

    def reflections(self, path: str) -> Iterator[Dependent]:
        """Yield the places that may look up any name that their own file has."""
        source, row = self._project.source(path), loading_of(path)
        for found in source.search(row.reflection_mark if row.imports_files else ""):
            line = source.line_at(found.start())
            yield Dependent(self._project.at(path, line), line, "may look up", NOT_RULED_OUT)

    def namers(self, path: str) -> list[Load]:
        return self._namers.get(path, [])

    @cached_property
    def configured(self) -> set[str]:
        """The source files that a file of settings names, for a library to load."""
        files = (path for path in self._data if content_of(path) == CONFIGURATION)
        skipped = f"{NOT_SETTINGS} {NAMES_NO_CODE}"
        texts = ((p, self._project.text(p)) for p in files if not matches(skipped, p))
        names = {(path, name) for path, text in texts for name in _IN_DATA.findall(text)}
        named = ({*self._locator.named(*each, is_path=False, is_module=False)} for each in names)
        # A folder or a glob there says what to lint, to copy or to measure.
        return {file for found in named if len(found) == 1 for file in found}

    def _as_value(self, path: str, name: str) -> Iterator[Load]:
        source = self._project.source(path)
        for offset in source.offsets_of(name):
            is_member = _MEMBER_ACCESS.match(source.text, offset + len(name))
            if not is_member and source.is_code(offset) and not source.import_at(offset):
                yield Load(path, source.line_at(offset), "may use")

    def that_see(self, path: str, files: int) -> Iterator[str]:
        """Yield those of the files which load `path`, at any remove. `bits` makes the number."""
        found = self._seers[path] & files
        while found:
            yield self._paths[(found & -found).bit_length() - 1]
            found &= found - 1

    def bits(self, files: Iterable[str]) -> int:
        """Return a set of files as a bit for each. Sets would take far more memory and time."""
        return sum(1 << bisect_left(self._paths, file) for file in set(files))

    def takers(self, path: str) -> set[str]:
        """Return the files that make each name of this file their own."""
        return {file for file, each in self._bindings[path] if each.written.binding == EVERY_NAME}

    def is_module_name(self, text: str) -> bool:
        return text.count(".") > 1 and text.partition(".")[0] in self._locator.top_level_names

    def is_read(self, path: str) -> bool:
        """Whether code names a data file. A build script reads the README, but no test runs it."""
        return any(not matches(loading_of(x.path).build, x.path) for x in self._namers[path])

    def is_named(self, path: str) -> bool:
        """Whether settings or a string in the source name a file, for something to load."""
        namers = (
            x.path for x in self.namers(path) if not matches(loading_of(x.path).build, x.path)
        )
        by_source = not all(map(self._suite.is_test_code, namers))
        return by_source or path in self.configured

    def is_loaded(self, path: str) -> bool:
        return bool(self._importers[path] or self._namers[path])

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
        source, row = self._project.source(path), loading_of(path)
        # A runner's settings name the tests, and the folders for aliases and coverage.
        runner = self._suite.runners.get(path)
        is_django = "INSTALLED_APPS" in source.text or matches(django.NAMING_APPS, path)
        asked = set()
        for found in _QUOTED.finditer(source.text):
            text, is_markup = found[0], row.package_file and source.text[found.end()] == "`"
            is_word = text.isidentifier() and not self._locator.has_name(text)
            if is_word or is_markup or (runner and text in runner.unloaded):
                continue
            number = source.line_at(found.start())
            # A long line is data, and searching all of it for each string would take too long.
            line = source.lines[number - 1][:300]
            is_path = not (runner or is_django) and bool(re.search(BUILDS_PATH, line))
            key = text, is_path, self._project.at(path, number).id
            if key in asked or re.search(SEARCH_PATH, line):
                continue
            asked.add(key)
            is_module = self._suite.is_test_code(path)
            files = list(self._locator.named(path, text, is_path=is_path, is_module=is_module))
            if not files or source.import_at(found.start()) or source.is_inert(number):
                continue
            if runner:
                files = self._without_sources(text, files)
            elif is_django:
                files = [f for f in files if f.endswith(text) or _is_module_of(f, text)]
            else:
                files = self._loadable(path, files, found, line if is_path else "")
            packages = (f for f in files if is_django and matches(row.package_file, f))
            in_part = {*packages, *(file for file in files if _names_member(file, text))}
            self._add_named(files, [Load(path, number, "names")], path, in_part)

    def _loadable(self, path: str, files: list[str], found: re.Match[str], line: str) -> list[str]:
        """Narrow what a string names. `line` is its line, if that builds a path."""
        is_loose = found[0].isidentifier() and not re.search(OWN_FOLDER, line)
        is_start = _NEXT_PART.match(found.string, found.end())
        if line and (is_start or (is_loose and not self._suite.is_test_code(path))):
            return [file for file in files if file in self._data]
        if len(files) > 1 and "*" not in found[0]:  # a folder
            scripts = () if loading_of(path).host_mark else filter(_is_script, files)
            return sorted(set(files).difference(scripts, self._suite.indexed))
        return files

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
        bare = [test for test in sorted(self._suite.indexed) if not self.imported.own(test).starts]
        for path, module in self._project.modules.items():
            is_script = self._project.source(path).has(loading_of(path).globals_mark)
            if is_script and path not in self._suite.indexed:
                tests = [test for test in bare if language_of(test) == module.language]
                self._add_named([path], [Load(test, 1, "runs with") for test in tests], "")
        resources = [path for path in self._project.others.data if matches(RESOURCES, path)]
        for file in sorted(self._with_what_data_names(resources) & self._project.modules.keys()):
            tests = self._tests_below("", language_of(file))
            self._add_named([file], [Load(test, 1, "runs with") for test in tests], "")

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
        found = self._with_what_data_names(files) - {origin}
        # A page names its scripts, but only a browser runs them.
        found -= {
            file
            for file in found.difference(files)
            if loading_of(file).host_mark and language_of(file) != language_of(origin)
        }
        self.named_data |= found & self._data
        indexed = found & self._project.modules.keys()
        whole = [load for load in loads if load.relation != "starts after"]
        for file in found:
            self._namers[file] += loads
            if file not in in_part:
                self._whole_namers[file] += whole
        # An ignored namesake of an indexed file is commonly a copy in a build's folder.
        listed = self._project.others.listed
        unread = [f for f in found - indexed - self._data if f in listed or not indexed]
        if unread := [file for file in unread if not is_jinja(file)]:
            self.unread_loads |= dict.fromkeys(loads, min(unread))

    def _with_what_data_names(self, files: Iterable[str]) -> set[str]:
        """Code that reads a data file may load whatever that file names, as with plug-ins."""
        pending = list(files)
        found = set(pending)
        while pending:
            if (file := pending.pop()) not in self._data or matches(NAMES_NO_CODE, file):
                continue
            if file not in self._in_data:
                text = self._project.text(file)
                names = set((_QUOTED_FILE if is_template(file) else _IN_DATA).findall(text))
                self._in_data[file] = [
                    each
                    for name in names
                    for each in self._locator.named(file, name, is_path=False, is_module=False)
                ]
                if is_template(file):
                    self._in_data[file] = list(filter(_is_for_pages, self._in_data[file]))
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
        tests = (path for path in self._inside(folder) if path in self._suite.indexed)
        return [test for test in tests if language_of(test) in kin(language)]

    def _below(self, folder: str, like: str) -> list[str]:
        """Return the files in and below a folder that have the language of the file `like`."""
        modules = self._project.modules
        return [f for f in self._inside(folder) if modules[f].language == modules[like].language]

    def _inside(self, folder: str) -> list[str]:
        # "0" is the character after "/".
        first, last = (bisect_left(self._paths, folder + end) for end in "/0")
        return self._paths[first:last] if folder else self._paths

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in self._paths:
            if loading_of(path).is_packaged:
                packages[dirname(path)].append(path)
        return packages

    @cached_property
    def _seers(self) -> dict[str, int]:
        """For each file, the bits of itself and of the files that load it, at any remove."""
        seers = {path: self.bits([path]) for path in self._paths}
        loaded = defaultdict(set)
        for path in self._paths:
            for load in self.loaders(path):
                loaded[load.path].add(path)
        pending = dict.fromkeys(seers)
        while pending:
            grown, pending = pending, {}
            for loader in grown:
                for path in loaded[loader]:
                    if (more := seers[path] | seers[loader]) != seers[path]:
                        seers[path], pending[path] = more, None
        return seers


def is_template(path: str) -> bool:
    return content_of(path) == TEMPLATE or is_jinja(path)


def _is_script(path: str) -> bool:
    """Whether a browser can run the file."""
    return bool(loading_of(path).host_mark)


def _is_for_pages(path: str) -> bool:
    """Whether a template can load a file: another template, data, or a browser's script."""
    return not language_of(path) or _is_script(path) or is_template(path)


def _is_module_of(file: str, text: str) -> bool:
    """Whether a dotted name leads into a file, and not only to a package around it."""
    module = re.sub(IMPLIED_ENDING, "", file.rpartition(".")[0])
    is_dotted = bool(language_of(file)) and "/" not in text
    return is_dotted and module.rpartition("/")[2] in re.split(r"\W", text)


def _names_member(file: str, text: str) -> bool:
    """Whether a string such as `shop.tax.rate` goes on past its module, to one of its names."""
    if not loading_of(file).imports_files or not re.fullmatch(r"\w+(\.\w+)*[.:]\w+", text):
        return False
    return _is_module_of(file, text) and re.split(r"\W", text)[-1] not in re.split(r"\W", file)
