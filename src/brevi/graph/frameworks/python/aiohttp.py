"""aiohttp's applications, their routers, and its tables of routes."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.python.base import argument, given, receiver
from brevi.graph.frameworks.python.routers import METHODS, add_handler, made_by
from brevi.graph.languages.routing import ALWAYS, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("python/aiohttp", "brace")


def _application(py: Python, marker: Marker) -> Node | None:
    """The receiver, in which `app.router` stands for `app`."""
    node = receiver(marker)
    is_router = node is not None and node.type == "attribute" and py.text(node).endswith(".router")
    return node.named_children[0] if node and is_router else node


def _create(py: Python, marker: Marker) -> None:
    guards, when = given(marker, "middlewares"), made_by(py, marker, "aiohttp")
    py.routing.router(_STYLE, marker.node, middleware=guards, when=when)


def _mount(py: Python, marker: Marker) -> None:
    if (parent := _application(py, marker)) and marker.arguments:
        prefix = given(marker, "prefix", 0) if marker.last_name == "add_subapp" else None
        py.routing.mount(_STYLE, marker.node, parent, marker.arguments[-1].node, prefix=prefix)


def _add(py: Python, marker: Marker) -> None:
    """`app.router.add_get(path, handler)`, or `web.get(path, handler)` in a list of routes."""
    is_listed, verb = marker.name.startswith("aiohttp.web."), marker.last_name.removeprefix("add_")
    if not is_listed and verb == marker.last_name:
        return
    start = int(verb == "route")
    method = given(marker, "method", 0) if start else verb if verb in METHODS else None
    router = marker.node if is_listed else _application(py, marker)
    if router and (handler := argument(marker, "handler", start + 1)) and not handler.strings:
        if is_listed:
            py.routing.router(_STYLE, router, when=ALWAYS)
        add_handler(py, marker, (router, method, given(marker, "path", start)), handler)


class Aiohttp(Framework):
    calls: ClassVar = {
        "Application RouteTableDef": _create,
        "add_routes add_subapp": _mount,
        " ".join(f"{each} add_{each}" for each in ("route", "view", *METHODS)): _add,
    }


FRAMEWORK: Final = Aiohttp
