"""Joins the statements of all files into whole routes, and matches requests to them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from posixpath import commonpath
from typing import Final, NamedTuple

from brevi.graph.routes import paths, terms
from brevi.graph.routes.matching import PathTree, best, url_path
from brevi.graph.routes.routers import Routers
from brevi.graph.routes.statements import Position, Statement, in_effect
from brevi.graph.routes.terms import ABSENT, HOLE, Term, Verb

_EXAMPLES: Final = re.compile(r"(?:(?!src/)[^/]+/)*?(?:examples?|samples|demos)/")


class LinkedRoute(NamedTuple):
    position: Position
    method: str
    pattern: str
    name: str
    framework: str
    handler: int | None
    written_handler: str
    middleware: tuple[int, ...]
    is_test: bool
    """Whether a test declares it, or a mount above it."""


class Request(NamedTuple):
    position: Position
    evidence: str
    routes: list[LinkedRoute]
    """Empty if too little of its URL is constant to tell."""


def link(written: Sequence[tuple[Position, Term]]) -> tuple[list[LinkedRoute], list[Request]]:
    statements = in_effect(written)
    routers = Routers(statements)
    found = (
        route
        for statement in statements
        if statement.verb in (Verb.ROUTE, Verb.OPTIONAL_ROUTE)
        for route in _routes(statement, routers)
    )
    routes = _distinct(found)
    table = _RouteTable(routes)
    requests = [each for each in statements if each.verb == Verb.REQUEST]
    return routes, [found for each in requests for found in table.answer(each, routers)]


def _distinct(routes: Iterable[LinkedRoute]) -> list[LinkedRoute]:
    """A test may call the function that sets up the real application. Its copies do not count."""
    kept: dict[object, LinkedRoute] = {}
    for route in routes:
        key = (*route.position[:3], route.method, route.pattern, route.handler)
        if key not in kept or not route.is_test:
            kept[key] = route
    return list(kept.values())


def _routes(statement: Statement, routers: Routers) -> Iterator[LinkedRoute]:
    handler, *wrappers = dict.fromkeys(terms.symbols(statement.target)) or [0]
    if not handler and statement.verb == Verb.OPTIONAL_ROUTE:
        return
    written = next(filter(None, map(terms.written, terms.leaves(statement.target))), "")
    methods = [paths.method_of(each) for each in terms.texts(statement.method)]
    for outer, own in product(routers.around(statement), statement.patterns()):
        stated, pattern = paths.split_method(own)
        scope = outer.enter(statement, pattern, *wrappers)
        name = scope.name if statement.name != ABSENT else ""
        whole = re.sub("/+", "/", f"/{scope.prefix}")
        if statement.syntax == "dotted":
            whole = paths.join(whole, name.rstrip("."))
        for method in [stated] if stated else methods or [paths.ANY_METHOD]:
            yield LinkedRoute(
                *(statement.position, method, whole, name, statement.framework.split("/")[-1]),
                *(handler or None, written, scope.middleware, scope.is_test),
            )


class _RouteTable:
    def __init__(self, routes: list[LinkedRoute]) -> None:
        self._tree: PathTree[LinkedRoute] = PathTree()
        self._matches = cache(self._tree.matches)
        self._named: dict[str, list[LinkedRoute]] = defaultdict(list)
        self._by_file: dict[str, list[LinkedRoute]] = defaultdict(list)
        for route in routes:
            self._by_file[route.position.path].append(route)
            self._tree.add(route.pattern, route)
            self._named[route.name].append(route)

    def _with_name(self, name: str, path: str) -> list[LinkedRoute]:
        """In Flask, ".index" is in the current blueprint, which is taken to be the file's."""
        if not name.startswith("."):
            return self._named.get(name, [])
        return [each for each in self._by_file.get(path, ()) if f".{each.name}".endswith(name)]

    def answer(self, request: Statement, routers: Routers) -> Iterator[Request]:
        at = request.position
        methods = {paths.method_of(each) for each in terms.texts(request.method)}

        def takes(route: LinkedRoute) -> bool:
            is_any = paths.ANY_METHOD in (route.method, *methods) or not methods
            is_head = route.method == "GET" and "HEAD" in methods
            return (is_any or is_head or route.method in methods) and _is_visible(
                route.position, at
            )

        for name in terms.texts(request.name):
            routes = [each for each in self._with_name(name, at.path) if name and takes(each)]
            if routes or HOLE in name:
                yield Request(at, "route-name", _nearest(routes, at))
        for scope, text in product(routers.around(request), terms.texts(request.path)):
            base = "" if "://" in text else scope.prefix.replace("...}", "}")
            url = url_path(paths.join(base, text))
            if url is None:
                continue
            if HOLE in url and not url.strip(f"{HOLE}/"):
                yield Request(at, "request", [])
            elif found := [each for each in self._matches(url) if takes(each[1])]:
                yield Request(at, "request", _nearest(best(found), at))


def _is_visible(route: Position, request: Position) -> bool:
    """A test's own application answers only its file, and an example only the examples."""
    if route.is_test:
        return route.path == request.path
    examples = _EXAMPLES.match(route.path)
    return not examples or request.path.startswith(examples[0])


def _nearest(routes: list[LinkedRoute], request: Position) -> list[LinkedRoute]:
    """Of the same route in several applications, keep the one in the nearest folder."""
    if len(routes) == 1:
        return routes
    shared = [len(commonpath([each.position.path, request.path])) for each in routes]
    most: dict[tuple[str, str], int] = {}
    for length, route in sorted(zip(shared, routes, strict=True), key=lambda pair: pair[0]):
        most[route.method, route.pattern] = length
    pairs = zip(shared, routes, strict=True)
    return [route for length, route in pairs if length == most[route.method, route.pattern]]
