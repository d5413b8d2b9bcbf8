"""Hono's applications and its typed client. `routers.py` has `use`, `get` and the like."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.routers import STYLE, has_router_type, is_path, part
from brevi.graph.languages.constructs import children, text
from brevi.graph.languages.routing import ALWAYS, Joined, Option, Part, Style
from brevi.graph.languages.typescript.markers import call_of, if_imported, receiver_of

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("node/hono", "colon")
_OPENAPI: Final = Style("node", "brace")


def _create(ts: TypeScript, marker: Marker) -> None:
    if when := if_imported(ts, marker, "hono @hono/zod-openapi"):
        ts.routing.router(_STYLE, call_of(marker), when=when)


def _base_path(ts: TypeScript, marker: Marker) -> None:
    if marker.arguments:
        parent, path = receiver_of(ts, marker).node, marker.arguments[0].node
        if parent.type == "new_expression" and parent.id in ts.routing.routers:
            # Nothing else holds the new application, so only the result can be mounted.
            ts.routing.router(_STYLE, call_of(marker), prefix=path, when=ALWAYS)
        else:
            ts.routing.router(STYLE, call_of(marker), parent=parent, prefix=path)


def _mount(ts: TypeScript, marker: Marker) -> None:
    if len(marker.arguments) == 2:
        (path, child), parent = marker.arguments, receiver_of(ts, marker).node
        call, when = call_of(marker), has_router_type(ts, marker)
        ts.routing.mount(STYLE, call, parent, part(ts, child), prefix=path.node, when=when)
        ts.routing.means(call, parent)


def _register(ts: TypeScript, marker: Marker) -> None:
    given, name = [each.node for each in marker.arguments], marker.last_name
    route: tuple[Part, Part, Part]
    if len(given) > 2 and name == "on" and is_path(given[1]):
        route = given[0], given[1], given[-1]
        middleware: Part = given[2:-1]
    elif len(given) > 1 and name == "openapi":
        route = Option(given[0], "method"), Option(given[0], "path"), given[1]
        middleware = Option(given[0], "middleware")
    elif len(given) == 2 and name.startswith("doc") and marker.arguments[0].string[:1] == "/":
        route, middleware = ("GET", given[0], marker.node), None
    else:
        return
    call, router, when = call_of(marker), receiver_of(ts, marker).node, has_router_type(ts, marker)
    style = _OPENAPI if name == "openapi" else STYLE
    ts.routing.route(style, call, router, *route, middleware=middleware, when=when)
    ts.routing.means(call, router)


def _chained(ts: TypeScript, marker: Marker) -> None:
    ts.routing.means(call_of(marker), receiver_of(ts, marker).node)


def _described(ts: TypeScript, marker: Marker) -> None:
    if marker.arguments and marker.name.startswith("@hono/"):
        # Any statement makes the file keep the values of its variables.
        ts.routing.router(_STYLE, marker.node)
        ts.routing.means(call_of(marker), marker.arguments[0].node)


def _request(ts: TypeScript, marker: Marker) -> None:
    """A test may ask a mounted application, by a path that lacks the prefix."""
    if marker.arguments and is_path(marker.arguments[0].node):
        url, *settings = [each.node for each in marker.arguments]
        method = Option(settings[:1], "method", "GET")
        app, when = receiver_of(ts, marker).node, has_router_type(ts, marker)
        ts.routing.request(STYLE, call_of(marker), method=method, url=url, client=app, when=when)


def _typed_request(ts: TypeScript, marker: Marker) -> None:
    """`client.users[":id"].$get()` asks for `/users/:id`, below whatever `client` stands for."""
    node, segments = receiver_of(ts, marker).node, []
    while node.type in ("member_expression", "subscript_expression"):
        node, key = children(node)[0], text(children(node)[-1]).strip("'\"")
        segments.append("/{}" if key.startswith(":") else f"/{key}".removesuffix("/index"))
    if segments:
        url = Joined([node, *reversed(segments)])
        ts.routing.request(_STYLE, call_of(marker), method=marker.last_name[1:], url=url)


class Hono(Framework):
    calls: ClassVar = {
        "Hono OpenAPIHono": _create,
        "basePath": _base_path,
        "route": _mount,
        "on openapi doc doc31": _register,
        "onError notFound": _chained,
        "createRoute": _described,
        "request": _request,
        "$get $post $put $patch $delete": _typed_request,
    }


FRAMEWORK: Final = Hono
