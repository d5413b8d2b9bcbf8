"""Finds the gaps, where Brevi cannot tell what runs next, and decides what each can run.

Where files reach each other only by imports, a gap can run only the code that it has a way to find.
A library finds a file that nothing imports, a process starts a program, and a client asks a server.
In the other languages a container may build any class, so every gap may run anything.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from posixpath import dirname
from typing import Final, NamedTuple

from brevi.graph.conventions import django
from brevi.graph.conventions import loading as table
from brevi.graph.conventions import requests as web
from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.testing import testing_of
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.cache import (
    Version,
    combined,
    per_file,
    per_file_in_context,
    per_project,
    version_of,
)
from brevi.graph.tasks.affected.imported import Destination
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.requests import Requests
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GAP, Dependent, through


class Gap:
    """The kinds of gap. Each is a bit, since the operators of `enum.Flag` are slow."""

    LOST: Final = 1 << 0
    """An import that cannot be followed, or a process that test code starts."""
    BROWSER: Final = 1 << 1
    CLIENT: Final = 1 << 2
    """Code that may reach a server which something else started."""
    PROCESS: Final = 1 << 3
    """A script that source code starts."""
    COMMAND: Final = 1 << 4
    """Any other program that source code starts."""
    LOADER: Final = 1 << 5
    """Code that lists files or builds their names, and loads them."""
    IMPORTER: Final = 1 << 6
    """Code that loads the module whose whole name it is given."""
    TEST_LIBRARY: Final = 1 << 7
    """A library that test code imports, or a plug-in's fixture."""
    LIBRARY: Final = 1 << 8
    """A library that source code imports."""
    DJANGO: Final = 1 << 9


_ANYTHING = Gap.LOST | Gap.BROWSER | Gap.LOADER
_OUTSIDE = Gap.CLIENT | Gap.PROCESS
_BY_NAME = Gap.IMPORTER | Gap.TEST_LIBRARY | Gap.LIBRARY
_ACROSS_LANGUAGES = Gap.LOST | Gap.BROWSER | Gap.COMMAND | _OUTSIDE


class _Reach(NamedTuple):
    """The gaps that can find one file."""

    use_all: int
    """Those that may use any of its top-level symbols."""
    use_unused: int
    """Those that may use the ones that no source code uses."""
    enter: int
    """Those that may run its entry points and its handlers."""
    is_for_browsers: bool


class _Place(NamedTuple):
    kind: int
    symbol: int
    line: int
    description: str


class Gaps:
    def __init__(
        self, project: Project, suite: Suite, loading: Loading, requests: Requests
    ) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self._requests = requests
        self.cache = project.cache
        self._files = self.cache.table(
            self._reach, self._reach, lambda _: self.cache.project_version()
        )

    def version(self, path: str) -> Version:
        return combined(self._context, self._loading.imported.version(path))

    @cached_property
    def _context(self) -> Version:
        inputs = self._source_libraries, self._requests.languages, bool(self._files_with_apps)
        return version_of(inputs, stamps=[self._suite.roles])

    def that_may_run(self, node: Node, *, is_used: bool) -> Iterator[Dependent]:
        """`is_used` tells whether source code uses the symbol."""
        project = self._project
        if self._suite.is_surely_tests(node.path):
            return
        kinds = _ANYTHING
        if not loading_of(node.path).imports_files:
            kinds = ~(Gap.LIBRARY | Gap.DJANGO)
        elif node.is_route:
            # A library may be a test client, for an application that the test has loaded.
            module, library = project.modules[node.path], (Gap.TEST_LIBRARY, node.language, False)
            yield through(self._of_kinds, *library, distance=GAP, guard=module)
            kinds |= Gap.CLIENT
            kinds |= 0 if node.language in self._requests.languages else Gap.DJANGO
        elif node.is_module or project.owner(node).is_module:
            kinds |= self._that_find_top_level(node, is_used=is_used)
        if node.is_module:
            kinds |= self._files[node.path].enter
        elif node.id in project.entry_points:
            kinds |= self._that_enter(node)
        is_for_browsers = not node.is_route and self._files[node.path].is_for_browsers
        yield through(self._of_kinds, kinds, node.language, is_for_browsers, distance=GAP)

    def that_start(self, path: str) -> Dependent:
        """Return the step to the gaps that may start a file as a program."""
        kinds, language = _ANYTHING | _OUTSIDE | Gap.COMMAND, self._project.modules[path].language
        return through(self._of_kinds, kinds, language, False, distance=GAP)

    def _that_enter(self, entry_point: Node) -> int:
        kinds = _OUTSIDE | Gap.TEST_LIBRARY
        if matches(django.COMMANDS, entry_point.path):
            return kinds
        is_command = self._project.entry_points[entry_point.id] == "command"
        return kinds | (Gap.COMMAND if is_command else Gap.DJANGO | Gap.IMPORTER)

    def _that_find_top_level(self, node: Node, *, is_used: bool) -> int:
        kinds = self._files[node.path].use_all
        if not is_used:
            kinds |= self._files[node.path].use_unused
            # A file that imports a name and does not use it may be there to offer it.
            for link in () if node.is_module else self._project.links_to(node.id):
                if link.kind == EdgeKind.IMPORTS:
                    kinds |= self._files[link.path].use_unused
        return kinds

    @per_project
    def _entered(self) -> dict[str, int]:
        project, enter = self._project, defaultdict[str, int](int)
        for link in project.links(EdgeKind.HANDLES):
            enter[project.node(link.target).path] |= Gap.CLIENT
        for node in map(project.node, project.entry_points):
            enter[node.path] |= self._that_enter(node)
        return enter

    def _reach(self, path: str) -> _Reach:
        enter = self._entered.get(path, 0)
        row = loading_of(path)
        is_for_browsers = bool(row.host_mark) and not self._project.has(path, row.host_mark)
        if not row.imports_files or self._suite.is_surely_tests(path):
            return _Reach(0, 0, enter, is_for_browsers)
        use_all = Gap.DJANGO if self._is_settings(path) else 0
        if path in self._loading.mentions.configured:
            use_all |= Gap.IMPORTER if matches(table.NOT_LOADED, path) else _BY_NAME
        return _Reach(use_all, self._that_find(path), enter, is_for_browsers)

    def _that_find(self, path: str) -> int:
        """Return the gaps that may load a file, and use what no source code uses of it."""
        loading, found = self._loading, 0
        if matches(django.LOADED, path) or self._is_settings(path):
            found |= Gap.DJANGO
        if self._helps_tests(path) or loading.is_loaded_by_source(path):
            return found
        if not matches(f"{table.EXAMPLES} {loading_of(path).build}", path):
            found |= _OUTSIDE
        if matches(table.NOT_LOADED, path) or self._is_program[path]:
            return found
        found |= Gap.TEST_LIBRARY
        if found & Gap.DJANGO or matches(django.COMMANDS, path):
            return found
        if matches(table.PLUGINS, path):
            found |= _BY_NAME
        elif not loading.is_loaded(path):
            found |= Gap.IMPORTER if loading_of(path).package_file else _BY_NAME
        # Django's libraries find an application's `tasks.py` and the like by their names.
        is_in_app = any(
            f"{dirname(path)}/{x}.py" in self._project.modules for x in ("apps", "models")
        )
        return found | (Gap.DJANGO if self._has_settings and is_in_app else 0)

    @per_file
    def _is_program(self, path: str) -> bool:
        has_shebang = self._project.text(path).partition("\n")[0].lstrip().startswith("#!")
        return has_shebang or bool(self._project.source(path).main_lines)

    def _is_settings(self, path: str) -> bool:
        return matches(django.SETTINGS, path) or self._project.has(path, django.SETTINGS_MARK)

    @cached_property
    def _files_with_apps(self) -> list[str]:
        return [p for p in self._project.paths if self._project.has(p, django.APPS_MARK)]

    @cached_property
    def _has_settings(self) -> bool:
        return any(
            self._is_settings(p) and not self._suite.is_test_code(p) for p in self._files_with_apps
        )

    def _of_kinds(self, kinds: int, language: str, is_for_browsers: bool) -> Iterator[Dependent]:
        foreign = Gap.BROWSER if is_for_browsers else _ACROSS_LANGUAGES
        for other, places in self._places.items():
            for kind in places:
                if kind & kinds and (other in kin(language) or kind & foreign):
                    yield through(self._of_kind, kind, other)

    def _of_kind(self, kind: int, language: str) -> Iterator[Dependent]:
        for _, symbol, line, what in self._places[language][kind]:
            yield Dependent(self._project.node(symbol), line, f"{what}, which may run", 0)

    @per_project
    def _places(self) -> dict[str, dict[int, list[_Place]]]:
        """The gaps by their language and kind. A symbol has at most one of each kind."""
        found: dict[str, dict[int, dict[int, _Place]]] = defaultdict(lambda: defaultdict(dict))
        for path, place in self._every_place():
            language = self._project.modules[path].language
            found[language][place.kind].setdefault(place.symbol, place)
        return {
            language: {kind: list(places.values()) for kind, places in kinds.items()}
            for language, kinds in found.items()
        }

    def _every_place(self) -> Iterator[tuple[str, _Place]]:
        project = self._project
        for path in project.paths:
            for symbol, line, name, *_ in self._loading.imported.lost(path):
                yield path, _Place(Gap.LOST, symbol, line, f"imports the unindexed {name}")
            for place in self._in_file[path]:
                yield path, place
            has_fixtures = testing_of(path).known_fixtures and self._helps_tests(path)
            for line, name in self._suite.fixtures_of_plugins(path) if has_fixtures else ():
                kind = Gap.BROWSER if matches(web.BROWSER_FIXTURES, name) else Gap.TEST_LIBRARY
                kind = Gap.DJANGO if matches(django.FIXTURES, name) and self._has_settings else kind
                what = f"uses a plug-in's fixture {name}"
                yield path, _Place(kind, project.at(path, line).id, line, what)
        for load, what in self._loading.mentions.gaps():
            symbol = load.symbol or project.at(load.path, load.line).id
            yield load.path, _Place(Gap.LOST, symbol, load.line, what)

    @per_file_in_context
    def _in_file(self, path: str) -> list[_Place]:
        """Return the gaps that a file's libraries and its marks make."""
        imports, helps_tests = self._loading.imported.by[path], self._helps_tests(path)
        found = [
            _Place(kind, each.symbol, each.line, f"imports {each.name}")
            for each in imports.outside
            if each.destination == Destination.LIBRARY
            for kind in self._kind_of_library(path, each.module, helps_tests)
        ]
        for kind, mark in self._marks(path, imports.libraries, helps_tests):
            for hit in self._project.search(path, mark):
                is_quoted = hit.text[0].isalpha() and not hit.is_code
                if not is_quoted or kind == Gap.CLIENT:
                    what = f"has `{' '.join(hit.text.split()).strip('(;')}`"
                    found.append(_Place(kind, hit.symbol, hit.line, what))
        return found

    def _marks(
        self, path: str, libraries: set[str], helps_tests: bool
    ) -> Iterator[tuple[int, str]]:
        row, has = loading_of(path), partial(self._project.has, path)
        yield Gap.LOADER, row.loader_mark
        if has(row.importer_mark):
            yield Gap.LOADER if self._builds_name[path] else Gap.IMPORTER, row.importer_mark
        if helps_tests:
            yield Gap.LOST, row.process_mark
            yield Gap.BROWSER, row.browser_mark
            yield Gap.CLIENT, row.client_mark
            yield Gap.CLIENT, web.SERVER_MARK
            return
        if has(row.process_mark):
            yield Gap.PROCESS if has(table.STARTS_SCRIPT) else Gap.COMMAND, row.process_mark
        if has(web.SERVER_MARK) and not self._is_settings(path):
            is_client = any(matches_whole(web.CLIENTS, name) for name in libraries)
            if is_client or not row.imports_files or has(row.client_mark):
                yield Gap.CLIENT, web.WEB_SERVER_MARK

    def _is_also_for_source(self, path: str, name: str) -> bool:
        """Whether a test's library is one of the source's own, and so no tool for tests."""
        is_tool = matches_whole(f"{table.TEST_LIBRARIES} {web.CLIENTS} {web.TEST_CLIENTS}", name)
        return loading_of(path).imports_files and not is_tool and name in self._source_libraries

    @cached_property
    def _source_libraries(self) -> set[str]:
        files = (path for path in self._project.modules if not self._suite.is_test_code(path))
        return {name for path in files for name in self._loading.imported.by[path].libraries}

    def _helps_tests(self, path: str) -> bool:
        if self._suite.is_test_code(path):
            return True
        libraries = self._loading.imported.by[path].libraries
        return any(matches_whole(table.TEST_LIBRARIES, name) for name in libraries)

    def _kind_of_library(self, path: str, name: str, helps_tests: bool) -> Iterator[int]:
        language = self._project.modules[path].language
        if matches_whole(django.MODULES, name):
            # Settings that are elsewhere may name any code.
            yield Gap.DJANGO if self._files_with_apps else Gap.LOADER
        elif not helps_tests:
            yield Gap.LIBRARY
        elif matches_whole(web.BROWSERS, name):
            yield Gap.BROWSER
        elif self._is_also_for_source(path, name):
            yield Gap.LIBRARY
        elif language not in self._requests.languages or not matches_whole(web.TEST_CLIENTS, name):
            yield Gap.TEST_LIBRARY
            # A test client in a file that imports the project's code is handed an application.
            is_handed = (
                matches_whole(web.TEST_CLIENTS, name) and self._loading.imported.by[path].own
            )
            is_remote = matches_whole(web.CLIENTS, name) and not is_handed
            if is_remote or not loading_of(path).imports_files:
                yield Gap.CLIENT

    @per_file
    def _builds_name(self, path: str) -> bool:
        """Whether a file may put together the name of a module that it loads."""
        text = self._project.source(path).text
        for found in re.finditer(loading_of(path).importer_mark, text, re.MULTILINE):
            call = text[found.start() : found.start() + 200].partition("\n")[0]
            argument = "".join(re.findall(r"\((\w*)", call)[:1])
            values = re.findall(rf"\b{argument} = (.*)", text) if argument else []
            if re.search(table.BUILDS_NAME, " ".join([call, *values])):
                return True
        return bool(re.search(table.LISTS_FILES, text))
