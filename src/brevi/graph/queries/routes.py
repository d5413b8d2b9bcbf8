"""Lists the project's HTTP routes, and finds those that answer a request."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brevi.graph.answers import HttpRoute, Routes, UnknownSymbolError
from brevi.graph.queries.index import Index, Node, cut
from brevi.graph.routes import paths
from brevi.graph.routes.matching import PathTree, best, url_path


class _Row(NamedTuple):
    id: int
    method: str
    pattern: str
    name: str
    framework: str
    handler: int | None
    written_handler: str
    is_test: bool


def routes(index: Index, text: str, limit: int | None) -> Routes:
    rows = _rows(index)
    found = [_describe(index, row) for row in _answering(rows, text)]
    if not found:
        words = text.casefold().split()
        found = [_describe(index, row) for row in rows]
        found = [each for each in found if all(word in _words(each) for word in words)]
    shown, omitted = cut(sorted(set(found), key=_order), limit)
    return Routes(tuple(shown), omitted)


def find_route(index: Index, text: str) -> list[Node]:
    """Return the routes that answer a request. Several may, as overloads do for a name."""
    rows = _rows(index)
    if found := _answering(rows, text):
        return sorted((index.node(row.id) for row in found), key=lambda node: node.position)
    from difflib import get_close_matches

    names = sorted({f"{row.method} {paths.shown(row.pattern)}" for row in rows})
    raise UnknownSymbolError(f"no route answers `{text}`", tuple(get_close_matches(text, names)))


def handlers(index: Index, requests: Iterable[str]) -> Iterator[tuple[str, Node, Node]]:
    """Yield each request with a route that answers it, and its handler or else the route again."""
    rows = _rows(index)
    for request in requests:
        for row in _answering(rows, request):
            yield request, index.node(row.id), index.node(row.handler or row.id)


def _rows(index: Index) -> list[_Row]:
    """Leave out the applications that tests make, unless the project has no other."""
    rows = list(map(_Row._make, index.connection.execute("SELECT * FROM routes")))
    return [row for row in rows if not row.is_test] or rows


def _answering(rows: list[_Row], text: str) -> list[_Row]:
    request = re.fullmatch(r"(?:(\*|[A-Za-z]+) +)?(?:https?://[^/]*)?(/\S*)", text.strip())
    if not request:
        return []
    method, path = (request[1] or paths.ANY_METHOD).upper(), request[2]
    tree: PathTree[_Row] = PathTree()
    for row in rows:
        if method == row.method or paths.ANY_METHOD in (method, row.method):
            tree.add(row.pattern, row)
    return best(tree.matches(url_path("/" + path.lstrip("/")) or "/"))


def _describe(index: Index, row: _Row) -> HttpRoute:
    node = index.node(row.id)
    handler = index.node(row.handler) if row.handler else None
    return HttpRoute(
        method=row.method,
        path=paths.shown(row.pattern),
        handler=handler.full_name if handler else row.written_handler,
        file=node.path,
        line=node.line,
        handler_file=handler.path if handler else None,
        handler_line=handler.line if handler else None,
        name=row.name,
        framework=row.framework,
    )


def _words(route: HttpRoute) -> str:
    return f"{route.method} {route.path} {route.handler} {route.name}".casefold()


def _order(route: HttpRoute) -> tuple[object, ...]:
    return route.path.split("/"), route.method, route.file, route.line, route.handler, route.name
