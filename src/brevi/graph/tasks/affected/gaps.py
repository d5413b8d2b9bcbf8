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
            kinds |= Gap.CLIENT | Gap.TEST_LIBRARY
            kinds |= Gap(0) if node.language in self._requests.languages else Gap.DJANGO
        elif node.is_module or project.owner(node).is_module:
            if self._is_settings(node.path):
                kinds |= Gap.DJANGO
            # A file that imports a name and does not use it may be there to offer it.
            imports = (x for x in project.links_to.get(node.id, ()) if x.kind == EdgeKind.IMPORTS)
            for path in (
                () if is_used else {node.path, *(x.path for x in imports if not node.is_module)}
            ):
                kinds |= self._finding(path)
            kinds |= _BY_NAME if node.path in self._loading.configured else Gap(0)
        if kind := project.entry_points.get(node.id):
            kinds |= _OUTSIDE | Gap.TEST_LIBRARY
            if not matches(django.COMMANDS, node.path):
                kinds |= Gap.COMMAND if kind == "command" else Gap.DJANGO | Gap.IMPORTER
        yield self._step(kinds, node.path)

    def that_start(self, path: str) -> Dependent:
        """Return the step to the gaps that may start a file as a program."""
        return self._step(_ANYTHING | _OUTSIDE | Gap.COMMAND, path)

    def _step(self, kinds: Gap, path: str) -> Dependent:
        language = self._project.modules[path].language
        return through(self._of_kinds, kinds, language, self._is_for_browsers(path), distance=GAP)

    def _that_find(self, path: str) -> Gap:
        """Return the gaps that may load a file, and use what no source code uses of it."""
        loading, found = self._loading, Gap(0)
        if matches(django.LOADED, path) or self._is_settings(path):
            found |= Gap.DJANGO
        if self._suite.is_test_code(path) or loading.is_loaded_by_source(path):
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
        row, source = loading_of(path), self._project.source(path)
        imports = {each.written.start: each for each in reversed(self._loading.imported.by(path))}
        libraries = [
            x.written.module for x in imports.values() if x.destination == Destination.LIBRARY
        ]
        helps_tests = self._suite.is_test_code(path) or any(
            matches_whole(table.TEST_LIBRARIES, name) for name in libraries
        )
        for each in self._loading.imported.by(path):
            line, name = source.line_at(each.written.start), each.written.name
            if each.destination == Destination.LOST:
                yield Gap.LOST, line, f"imports the unindexed {name}"
            elif each.destination == Destination.LIBRARY and imports[each.written.start] is each:
                for kind in self._kind_of_library(path, each.written.module, helps_tests):
                    yield kind, line, f"imports {name}"
        is_client = helps_tests or any(matches_whole(web.CLIENTS, x) for x in libraries)
        is_script = source.has(row.process_mark) and source.has(table.STARTS_SCRIPT)
        process = Gap.PROCESS if is_script else Gap.COMMAND
        marks = [
            (Gap.LOADER, row.loader_mark),
            (Gap.LOADER if _builds_name(source) else Gap.IMPORTER, row.importer_mark),
            (Gap.LOST if helps_tests else process, row.process_mark),
            (Gap.BROWSER, row.browser_mark if helps_tests else ""),
            (Gap.CLIENT, row.client_mark if helps_tests else ""),
        ]
        if not self._is_settings(path) and (
            is_client or not row.imports_files or source.has(row.client_mark)
        ):
            marks.append((Gap.CLIENT, web.SERVER_MARK if helps_tests else web.WEB_SERVER_MARK))
        for kind, mark in marks:
            for found in source.search(mark):
                if (
                    not source.is_code(found.start())
                    and found[0][0].isalpha()
                    and kind != Gap.CLIENT
                ):
                    continue
                code = " ".join(found[0].split()).strip("(;")
                yield kind, source.line_at(found.start()), f"has `{code}`"
        for line, name in self._suite.fixtures_of_plugins(path) if helps_tests else ():
            is_django = matches(django.FIXTURES, name) and self._has_settings
            kind = Gap.BROWSER if matches(web.BROWSER_FIXTURES, name) else Gap.TEST_LIBRARY
            yield Gap.DJANGO if is_django else kind, line, f"uses a plug-in's fixture {name}"

    def _kind_of_library(self, path: str, name: str, helps_tests: bool) -> Iterator[Gap]:
        language = self._project.modules[path].language
        if matches_whole(django.MODULES, name):
            # Settings that are elsewhere may name any code.
            yield Gap.DJANGO if self._project.files_with("INSTALLED_APPS") else Gap.LOADER
        elif not helps_tests:
            yield Gap.LIBRARY
        elif matches_whole(web.BROWSERS, name):
            yield Gap.BROWSER
        elif language not in self._requests.languages or not matches_whole(web.TEST_CLIENTS, name):
            yield Gap.TEST_LIBRARY
            if matches_whole(web.CLIENTS, name) or not loading_of(path).imports_files:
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
