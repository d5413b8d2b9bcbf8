"""Finds what may run a route: the requests that the graph links to it, and those that it cannot."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from brevi.graph.conventions import django
from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.requests import (
    FOLLOWING_MARK,
    REDIRECT_MARK,
    SENDING_MARK,
    SERVING_MARK,
    UNNAMED_REDIRECT_MARK,
)
from brevi.graph.edges import UNKNOWN_URL, EdgeKind
from brevi.graph.queries.index import Link, Node
from brevi.graph.routes.matching import PathTree, best
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.suite import Suite
from brevi.graph.tasks.affected.walk import (
    EDGE,
    GUESS,
    LOADING,
    NOT_RULED_OUT,
    Dependent,
    Hub,
    through,
)

_URL: Final = r"""["'`](?:https?://[^/"'`\s]*)?(/[\w/.~%-]*)(?:\?[^"'`\s]*)?["'`]"""
_NEAR_LINES: Final = (-2, -1, 0, 1, 2)


class Requests:
    def __init__(self, project: Project, suite: Suite) -> None:
        self._project = project
        self._suite = suite
        self._follows_redirects = Hub(self._in_tests, (FOLLOWING_MARK,))

    @cached_property
    def _routes(self) -> dict[int, tuple[str, int]]:
        """The pattern and the handler of each route that is not a test's own."""
        query = """
            SELECT routes.id, pattern, handler, path
            FROM routes JOIN symbols USING (id) JOIN files ON files.id = file WHERE NOT is_test
        """
        rows = self._project.index.connection.execute(query)
        return {row[0]: row[1:3] for row in rows if row[3] in self._project.modules}

    @cached_property
    def _linked(self) -> list[Link]:
        return self._project.links(EdgeKind.REQUESTS)

    @cached_property
    def languages(self) -> set[str]:
        """Those in which the graph is seen to understand how the tests send requests."""
        by_tests = {link.target for link in self._linked if self._suite.is_test_code(link.path)}
        routes = map(self._project.node, by_tests & self._routes.keys())
        return {each.language for each in routes if loading_of(each.path).imports_files}

    @cached_property
    def _registrations(self) -> dict[int, list[Node]]:
        """The routes of each handler, in those languages."""
        found: dict[int, list[Node]] = {}
        for route, (_, handler) in self._routes.items():
            if (node := self._project.node(route)).language in self.languages:
                found.setdefault(handler, []).append(node)
        return found

    @cached_property
    def _files(self) -> set[str]:
        return {each.path for routes in self._registrations.values() for each in routes}

    def is_handler(self, node: Node) -> bool:
        return node.id in self._registrations

    def only_registers(self, use: Dependent, handler: Node) -> bool:
        """Whether a use of a handler is the statement that gives it a route, which runs nothing."""
        if not isinstance(use.vertex, Node) or not self.is_handler(handler):
            return False
        path = use.vertex.path
        if use.relation == "names" and path in self._files and use.vertex.kind not in CODE:
            return True  # It is a route's name, or another route's handler.
        routes = (each for each in self._registrations[handler.id] if each.path == path)
        is_near = any(use.line - each.line in _NEAR_LINES for each in routes)
        return is_near and use.relation in ("refers to", "names")

    def dependents(self, route: Node) -> Iterator[Dependent]:
        module = self._project.modules[route.path]
        if not loading_of(route.path).imports_files:
            yield through(self._senders, route.id)
            return
        # Of two applications with the same path, a test requests the one that it loads.
        yield through(self._senders, route.id, guard=module)
        if route.id not in self._routes or route.language not in self.languages:
            yield Dependent(module, route.line, "registers", LOADING)

    def of_admin(self) -> Iterator[Dependent]:
        yield through(self._in_tests, django.ADMIN_REQUEST_MARK)
        yield through(self._unknown)

    def _senders(self, route: int) -> Iterator[Dependent]:
        project = self._project
        for link in project.links_to(route):
            sender = Dependent(project.node(link.source), link.line, "requests", EDGE)
            if link.evidence != "route-name" or self._suite.is_test_code(link.path):
                yield sender
            # In the source, a route's name only makes a URL, which may be a redirect's.
            elif re.search(REDIRECT_MARK, project.body(project.node(link.source))):
                yield sender._replace(guard=self._follows_redirects)
        if route in self._routes:
            yield from self._urls.get(route, ())
            yield through(self._unknown)

    def _in_tests(self, mark: str) -> Iterator[Dependent]:
        project = self._project
        for path in filter(self._suite.is_test_code, project.modules):
            for line in sorted({hit.line for hit in project.search(path, mark)}):
                yield Dependent(project.at(path, line), line, "may request", GUESS)

    def _unknown(self) -> Iterator[Dependent]:
        """Yield the requests whose URL is not known, and the tests' that the graph has not seen."""
        project = self._project
        query = "SELECT path, line FROM unresolved JOIN files ON id = file WHERE name = ?"
        places = set(project.index.connection.execute(query, (UNKNOWN_URL,)))
        linked = {(link.path, link.line) for link in self._linked}
        for path in project.modules:
            mark = SENDING_MARK if self._suite.is_test_code(path) else UNNAMED_REDIRECT_MARK
            lines = {hit.line for hit in project.search(path, mark)}
            near = _NEAR_LINES if mark == SENDING_MARK else (0,)
            places |= {(path, n) for n in lines if all((path, n + d) not in linked for d in near)}
        for path, line in sorted(places):
            if path in project.modules:
                sender = Dependent(project.at(path, line), line, "may request", NOT_RULED_OUT)
                if not self._suite.is_test_code(path):
                    is_redirect = re.search(REDIRECT_MARK, project.index.line(path, line))
                    mark = FOLLOWING_MARK if is_redirect else SERVING_MARK
                    sender = sender._replace(guard=Hub(self._in_tests, (mark,)))
                yield sender

    @cached_property
    def _urls(self) -> dict[int, list[Dependent]]:
        """The strings in test code that are a route's path, whatever is done with them."""
        project, tree, found = self._project, PathTree[int](), defaultdict(list)
        for route, (pattern, _) in self._routes.items():
            tree.add(pattern, route)
        for path in filter(self._suite.is_test_code, project.modules):
            for line, symbol, _, (url,), _ in project.search(path, _URL):
                sender = Dependent(project.node(symbol), line, "may request", GUESS)
                for route in best(tree.matches(url)):
                    found[route].append(sender)
        return found
