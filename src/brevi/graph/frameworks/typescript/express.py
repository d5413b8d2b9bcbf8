"""Express's applications and routers. `routers.py` has their methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.routers import STYLE, has_router_type
from brevi.graph.languages.routing import Style
from brevi.graph.languages.typescript.markers import call_of, if_imported, receiver_of

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("node/express", "colon")


def _create(ts: TypeScript, marker: Marker) -> None:
    if when := if_imported(ts, marker, "express express-promise-router"):
        ts.routing.router(_STYLE, call_of(marker), when=when)


def _route(ts: TypeScript, marker: Marker) -> None:
    """`app.route("/cart")` is a router whose handlers need no path."""
    if len(marker.arguments) == 1 and (path := marker.arguments[0].node).type != "object":
        parent, when = receiver_of(ts, marker).node, has_router_type(ts, marker)
        ts.routing.router(STYLE, call_of(marker), parent=parent, prefix=path, when=when)


class Express(Framework):
    calls: ClassVar = {"express express-promise-router Router": _create, "route": _route}


FRAMEWORK: Final = Express
