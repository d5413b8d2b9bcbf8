"""Koa's applications and the routers of `@koa/router`. `routers.py` has their methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import text
from brevi.graph.languages.routing import Option, Part, Style
from brevi.graph.languages.typescript.markers import call_of, if_imported, receiver_of

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("node/koa", "colon")


def _create(ts: TypeScript, marker: Marker) -> None:
    if when := if_imported(ts, marker, "koa koa-router @koa/router"):
        prefix = Option(marker.arguments[0].node, "prefix") if marker.arguments else None
        ts.routing.router(_STYLE, call_of(marker), prefix=prefix, when=when)


def _prefix(ts: TypeScript, marker: Marker) -> None:
    """`router.prefix("/v1")` replaces the prefix with which the file created that router."""
    router = receiver_of(ts, marker).node
    for noted in reversed(ts.routing.noted) if marker.arguments and b"koa" in ts.source else ():
        holder = noted.node.parent
        is_same = noted.node == router or (holder and text(holder.children[0]) == text(router))
        if noted.style == _STYLE and is_same:
            noted.parts[2] = marker.arguments[0].node
            ts.routing.means(call_of(marker), router)
            return


def _as_middleware(ts: TypeScript, marker: Marker) -> None:
    if not marker.arguments and (router := receiver_of(ts, marker)).value:
        ts.routing.means(call_of(marker), router.node)


def _mount(ts: TypeScript, marker: Marker) -> None:
    if marker.arguments:
        *before, child = [each.node for each in marker.arguments]
        call, prefix = call_of(marker), list[Part](before)
        ts.routing.router(_STYLE, call, when=if_imported(ts, marker, "koa-mount"))
        ts.routing.mount(_STYLE, call, call, child, prefix=prefix)


def _no_routes(ts: TypeScript, marker: Marker) -> None:
    ts.routing.means(call_of(marker), [])


class Koa(Framework):
    calls: ClassVar = {
        "koa koa-router @koa/router Router": _create,
        "prefix": _prefix,
        "routes middleware": _as_middleware,
        "allowedMethods": _no_routes,
        "koa-mount": _mount,
    }


FRAMEWORK: Final = Koa
