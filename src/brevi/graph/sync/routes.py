"""Stores the routes and the requests that the statements of all files make together."""

from __future__ import annotations

from collections import Counter, defaultdict

from msgspec import msgpack

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import MIDDLEWARE, NOT_LINKED, UNKNOWN_URL, EdgeKind
from brevi.graph.facts import Kind, symbol_id
from brevi.graph.routes.linking import LinkedRoute, link
from brevi.graph.routes.paths import shown
from brevi.graph.routes.statements import Position
from brevi.graph.routes.terms import Term
from brevi.graph.store.schema import Rows
from brevi.graph.store.tables import FileTable, Tables
from brevi.graph.sync.failures import TRANSIENT


def link_routes(tables: Tables, files: FileTable) -> None:
    tables.delete_routes()
    decode = msgpack.Decoder(Term).decode
    statements = [
        (Position(path, line, column, source, heading, is_test_code(path)), decode(term))
        for path, line, column, source, heading, term in tables.routing_statements()
    ]
    try:
        routes, requests = link(statements)
    except TRANSIENT:
        raise
    except Exception:  # The rest of the index is still of use.
        at = statements[0][0]
        tables.insert({"problems": [(files[at.path].id, at.line, NOT_LINKED)]})
        return
    rows: Rows = defaultdict(list)
    ids: dict[LinkedRoute, int] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for route in routes:
        path, name = route.position.path, f"{route.method} {shown(route.pattern)}"
        counts[path, name] += 1
        ids[route] = symbol_id(path, name, counts[path, name])
        _add_route(rows, files[path].id, ids[route], name, route)
    for at, evidence, reached in requests if routes else ():
        file = files[at.path].id
        rows["edges"] += [
            (file, int(EdgeKind.REQUESTS), at.line, at.source, ids[each], evidence)
            for each in reached
        ]
        if not reached:
            rows["unresolved"].append((file, at.line, at.source, UNKNOWN_URL))
    tables.insert(rows)


def _add_route(rows: Rows, file: int, id_: int, name: str, route: LinkedRoute) -> None:
    at = route.position
    module, lines = symbol_id(at.path, "", 1), (at.line,) * 3
    symbol = id_, file, module, Kind.ROUTE, name, name, *lines, name, at.heading, at.column
    rows["symbols"].append(symbol)
    described = route.method, route.pattern, route.name, route.framework
    rows["routes"].append((id_, *described, route.handler, route.written_handler, route.is_test))
    targets = dict.fromkeys(route.middleware, MIDDLEWARE)
    if route.handler:
        targets[route.handler] = "route"
    kind = int(EdgeKind.HANDLES)
    rows["edges"] += [(file, kind, at.line, id_, each, how) for each, how in targets.items()]
