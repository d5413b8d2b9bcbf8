"""The routers of FastAPI, and of Starlette, which it extends."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Member
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.python.base import argument, given, receiver
from brevi.graph.frameworks.python.routers import add_handler, made_by, methods_of
from brevi.graph.languages.routing import ALWAYS, Joined, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("python/fastapi", "brace")
_PACKAGES: Final = "fastapi starlette"


def _router(py: Python, marker: Marker) -> None:
    guards = [given(marker, "dependencies"), given(marker, "middleware")]
    prefix, when = given(marker, "prefix"), made_by(py, marker, _PACKAGES)
    py.routing.router(_STYLE, marker.node, prefix=prefix, middleware=guards, when=when)
    if routes := given(marker, "routes", 0 if marker.last_name == "Router" else 99):
        py.routing.mount(_STYLE, marker.node, marker.node, routes)


def _parent(py: Python, marker: Marker) -> Node | None:
    """The receiver. An item of a list of routes, such as `Route(...)`, is its own router."""
    if marker.last_name.islower():
        return receiver(marker)
    if marker.name.partition(".")[0] not in _PACKAGES.split():
        return None
    py.routing.router(_STYLE, marker.node, when=ALWAYS)
    return marker.node


def _include(py: Python, marker: Marker) -> None:
    if (parent := receiver(marker)) and (child := given(marker, "router", 0)):
        prefix, guards = given(marker, "prefix"), given(marker, "dependencies")
        py.routing.mount(
            _STYLE, marker.node, parent, child, prefix=prefix, middleware=guards, when=ALWAYS
        )


def _mount(py: Python, marker: Marker) -> None:
    child = given(marker, "app", 1) or given(marker, "routes", 2)
    if child and (parent := _parent(py, marker)):
        name = Joined([named, ":"]) if (named := given(marker, "name")) else None
        py.routing.mount(
            _STYLE, marker.node, parent, child, prefix=given(marker, "path", 0), name=name
        )


def _add(py: Python, marker: Marker) -> None:
    endpoint = argument(marker, "endpoint", 1) or marker.keyword("route")
    third = argument(marker, "handler", 2)
    is_aiohttp = marker.last_name == "add_route" and third and not third.strings
    if endpoint and not is_aiohttp and (router := _parent(py, marker)):
        add_handler(py, marker, (router, methods_of(marker, 2), given(marker, "path", 0)), endpoint)


def _add_middleware(py: Python, marker: Marker) -> None:
    if (router := receiver(marker)) and marker.arguments:
        cls = marker.arguments[0].value
        hooks = [cls, *[py.ref(Member(cls, each)) for each in ("__call__", "dispatch")]]
        py.routing.mount(_STYLE, marker.node, router, None, middleware=hooks)


class Fastapi(Framework):
    calls: ClassVar = {
        "*FastAPI *Router Starlette": _router,
        "include_router": _include,
        "Mount mount": _mount,
        "add_api_route add_api_websocket_route add_route add_websocket_route": _add,
        "APIRoute Route WebSocketRoute": _add,
        "add_middleware": _add_middleware,
    }


FRAMEWORK: Final = Fastapi
