"""Express: applications and routers, `use`, and the methods that register a handler."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import STRINGS, call_parts
from brevi.graph.languages.routing import ALWAYS, Style

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("express", "colon")


def _create(ts: TypeScript, marker: Marker) -> None:
    if marker.name in ("express", "express.Router") and (call := marker.node.parent):
        ts.routing.router(_STYLE, call, when=ALWAYS)


def _use(ts: TypeScript, marker: Marker) -> None:
    if (call := marker.node.parent) and (router := call_parts(call).receiver) and marker.arguments:
        given = [each.node for each in marker.arguments]
        prefix = given.pop(0) if given[0].type in STRINGS else None
        ts.routing.mount(_STYLE, call, router, given, prefix=prefix)
        ts.routing.means(call, router)


def _register(ts: TypeScript, marker: Marker) -> None:
    given = [each.node for each in marker.arguments]
    if len(given) > 1 and (call := marker.node.parent) and (router := call_parts(call).receiver):
        method = None if marker.last_name == "all" else marker.last_name
        ts.routing.route(_STYLE, call, router, method, given[0], given[-1], middleware=given[1:-1])
        ts.routing.means(call, router)


class Express(Framework):
    calls: ClassVar = {
        "express Router": _create,
        "use": _use,
        "all delete get head options patch post put": _register,
    }


FRAMEWORK: Final = Express
