"""Finds the gaps, where Brevi cannot tell what runs next, and decides what each can run.

Where files reach each other only by imports, a gap can run only the code that it has a way to find.
A library finds a file that nothing imports, a process starts a program, and a client asks a server.
In the other languages a container may build any class, so every gap may run anything.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto
from functools import cache, cached_property
from posixpath import dirname

from brevi.graph.conventions import django
from brevi.graph.conventions import loading as table
from brevi.graph.conventions import requests as web
from brevi.graph.conventions.globs import matches, matches_whole
from brevi.graph.conventions.loading import loading_of
from brevi.graph.edges import EdgeKind
from brevi.graph.languages import kin
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.imported import Destination
from brevi.graph.tasks.affected.loading import Loading
from brevi.graph.tasks.affected.project import Project
from brevi.graph.tasks.affected.requests import Requests
from brevi.graph.tasks.affected.source import Source
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import GAP, Dependent, Hub, through


class Gap(Flag):
    LOST = auto()
    """An import that cannot be followed, or a process that test code starts."""
    BROWSER = auto()
    CLIENT = auto()
    """Code that may reach a server which something else started."""
    PROCESS = auto()
    """A script that source code starts."""
    COMMAND = auto()
    """Any other program that source code starts."""
    LOADER = auto()
    """Code that lists files or builds their names, and loads them."""
    IMPORTER = auto()
    """Code that loads the module whose whole name it is given."""
    TEST_LIBRARY = auto()
    """A library that test code imports, or a plug-in's fixture."""
    LIBRARY = auto()
    """A library that source code imports."""
    DJANGO = auto()


_ANYTHING = Gap.LOST | Gap.BROWSER | Gap.LOADER
_OUTSIDE = Gap.CLIENT | Gap.PROCESS
_BY_NAME = Gap.IMPORTER | Gap.TEST_LIBRARY | Gap.LIBRARY
_ACROSS_LANGUAGES = Gap.LOST | Gap.BROWSER | Gap.COMMAND | _OUTSIDE


class Gaps:
    def __init__(
        self, project: Project, suite: Suite, loading: Loading, requests: Requests
    ) -> None:
        self._project = project
        self._suite = suite
        self._loading = loading
        self._requests = requests
        self._finding = cache(self._that_find)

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
            kinds |= Gap(0) if node.language in self._requests.languages else Gap.DJANGO
        elif node.is_module or project.owner(node).is_module:
            kinds |= self._that_find_top_level(node, is_used=is_used)
        if kind := project.entry_points.get(node.id):
            kinds |= _OUTSIDE | Gap.TEST_LIBRARY
            if not matches(django.COMMANDS, node.path):
                kinds |= Gap.COMMAND if kind == "command" else Gap.DJANGO | Gap.IMPORTER
        is_for_browsers = not node.is_route and self._is_for_browsers(node.path)
        yield through(self._of_kinds, kinds, node.language, is_for_browsers, distance=GAP)

    def that_start(self, path: str) -> Dependent:
        """Return the step to the gaps that may start a file as a program."""
        kinds, language = _ANYTHING | _OUTSIDE | Gap.COMMAND, self._project.modules[path].language
        return through(self._of_kinds, kinds, language, False, distance=GAP)

    def _that_find_top_level(self, node: Node, *, is_used: bool) -> Gap:
        kinds = Gap.DJANGO if self._is_settings(node.path) else Gap(0)
        if node.path in self._loading.configured:
            kinds |= Gap.IMPORTER if matches(table.NOT_LOADED, node.path) else _BY_NAME
        if not is_used:
            kinds |= self._finding(node.path)
            # A file that imports a name and does not use it may be there to offer it.
            for link in () if node.is_module else self._project.links_to.get(node.id, ()):
                kinds |= self._finding(link.path) if link.kind == EdgeKind.IMPORTS else Gap(0)
        return kinds

    def _that_find(self, path: str) -> Gap:
        """Return the gaps that may load a file, and use what no source code uses of it."""
        loading, found = self._loading, Gap(0)
        if matches(django.LOADED, path) or self._is_settings(path):
            found |= Gap.DJANGO
        if self._helps_tests(path) or loading.is_loaded_by_source(path):
            return found
        if not matches(f"{table.EXAMPLES} {loading_of(path).build}", path):
            found |= _OUTSIDE
        is_script = self._project.index.line(path, 1).startswith("#!")
        if is_script or matches(table.NOT_LOADED, path) or self._project.source(path).main_lines:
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
        return found | (Gap.DJANGO if self._has_settings and is_in_app else Gap(0))

    def _is_settings(self, path: str) -> bool:
        return self._project.source(path).has(django.SETTINGS_MARK) or (
            matches(django.SETTINGS, path)
        )

    @cached_property
    def _has_settings(self) -> bool:
        files = self._project.files_with("INSTALLED_APPS")
        return any(self._is_settings(p) and not self._suite.is_test_code(p) for p in files)

    def _is_for_browsers(self, path: str) -> bool:
        mark = loading_of(path).host_mark
        return bool(mark) and not self._project.source(path).has(mark)

    def _of_kinds(self, kinds: Gap, language: str, is_for_browsers: bool) -> Iterator[Dependent]:
        foreign = Gap.BROWSER if is_for_browsers else _ACROSS_LANGUAGES
        for kind, other in self._places:
            if kind in kinds and (other in kin(language) or kind in foreign):
                yield Dependent(Hub(self._of_kind, (kind, other)), 0, "", 0)

    def _of_kind(self, kind: Gap, language: str) -> Iterator[Dependent]:
        for path, line, what in self._places[kind, language]:
            yield Dependent(self._project.at(path, line), line, f"{what}, which may run", 0)

    @cached_property
    def _places(self) -> dict[tuple[Gap, str], list[tuple[str, int, str]]]:
        """The gaps by their kind and language. Each has its file, its line, and what is there."""
        found = defaultdict(list)
        for path, module in self._project.modules.items():
            for kind, line, what in self._in_file(path):
                found[kind, module.language].append((path, line, what))
        for load, file in self._loading.unread_loads.items():
            key = Gap.LOST, self._project.modules[load.path].language
            found[key].append((load.path, load.line, f"names the unindexed {file}"))
        return found

    def _in_file(self, path: str) -> Iterator[tuple[Gap, int, str]]:
        source, imports = self._project.source(path), self._loading.imported.by(path)
        libraries = [x.written.module for x in imports if x.destination == Destination.LIBRARY]
        helps_tests = self._helps_tests(path)
        seen = set()
        for written, destination, _ in imports:
            if (written.start, destination) in seen:
                continue
            seen.add((written.start, destination))
            line = source.line_at(written.start)
            if destination == Destination.LOST:
                yield Gap.LOST, line, f"imports the unindexed {written.name}"
            elif destination == Destination.LIBRARY:
                for kind in self._kind_of_library(path, written.module, helps_tests):
                    yield kind, line, f"imports {written.name}"
        for kind, mark in self._marks(source, libraries, helps_tests):
            for found in source.search(mark):
                is_quoted = found[0][0].isalpha() and not source.is_code(found.start())
                if not is_quoted or kind == Gap.CLIENT:
                    code = " ".join(found[0].split()).strip("(;")
                    yield kind, source.line_at(found.start()), f"has `{code}`"
        for line, name in self._suite.fixtures_of_plugins(path) if helps_tests else ():
            is_django = matches(django.FIXTURES, name) and self._has_settings
            kind = Gap.BROWSER if matches(web.BROWSER_FIXTURES, name) else Gap.TEST_LIBRARY
            yield Gap.DJANGO if is_django else kind, line, f"uses a plug-in's fixture {name}"

    def _marks(
        self, source: Source, libraries: list[str], helps_tests: bool
    ) -> Iterator[tuple[Gap, str]]:
        row = loading_of(source.path)
        yield Gap.LOADER, row.loader_mark
        if source.has(row.importer_mark):
            yield Gap.LOADER if _builds_name(source) else Gap.IMPORTER, row.importer_mark
        if helps_tests:
            yield Gap.LOST, row.process_mark
            yield Gap.BROWSER, row.browser_mark
            yield Gap.CLIENT, row.client_mark
            yield Gap.CLIENT, web.SERVER_MARK
            return
        if source.has(row.process_mark):
            yield Gap.PROCESS if source.has(table.STARTS_SCRIPT) else Gap.COMMAND, row.process_mark
        if source.has(web.SERVER_MARK) and not self._is_settings(source.path):
            is_client = any(matches_whole(web.CLIENTS, name) for name in libraries)
            if is_client or not row.imports_files or source.has(row.client_mark):
                yield Gap.CLIENT, web.WEB_SERVER_MARK

    def _is_also_for_source(self, path: str, name: str) -> bool:
        """Whether a test's library is one of the source's own, and so no tool for tests."""
        is_tool = matches_whole(f"{table.TEST_LIBRARIES} {web.CLIENTS} {web.TEST_CLIENTS}", name)
        return loading_of(path).imports_files and not is_tool and name in self._source_libraries

    @cached_property
    def _source_libraries(self) -> set[str]:
        files = (path for path in self._project.modules if not self._suite.is_test_code(path))
        return {each.written.module for path in files for each in self._loading.imported.by(path)}

    def _helps_tests(self, path: str) -> bool:
        imports = (
            x for x in self._loading.imported.by(path) if x.destination == Destination.LIBRARY
        )
        is_helper = (matches_whole(table.TEST_LIBRARIES, each.written.module) for each in imports)
        return self._suite.is_test_code(path) or any(is_helper)

    def _kind_of_library(self, path: str, name: str, helps_tests: bool) -> Iterator[Gap]:
        language = self._project.modules[path].language
        if matches_whole(django.MODULES, name):
            # Settings that are elsewhere may name any code.
            yield Gap.DJANGO if self._project.files_with("INSTALLED_APPS") else Gap.LOADER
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
                matches_whole(web.TEST_CLIENTS, name) and self._loading.imported.own(path).starts
            )
            is_remote = matches_whole(web.CLIENTS, name) and not is_handed
            if is_remote or not loading_of(path).imports_files:
                yield Gap.CLIENT


def _builds_name(source: Source) -> bool:
    """Whether a file may put together the name of a module that it loads."""
    for found in source.search(loading_of(source.path).importer_mark):
        call = source.text[found.start() : found.start() + 200].partition("\n")[0]
        argument = "".join(re.findall(r"\((\w*)", call)[:1])
        values = re.findall(rf"\b{argument} = (.*)", source.text) if argument else []
        if source.has(table.LISTS_FILES) or re.search(table.BUILDS_NAME, " ".join([call, *values])):
            return True
    return False
