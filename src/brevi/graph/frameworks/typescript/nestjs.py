"""NestJS's controllers. The other `nestjs_*.py` have the rest.

@Controller("teas") ... @Get(":id")         GET /teas/{id}
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.frameworks.typescript.nestjs_enhancers import GLOBAL, enhancers
from brevi.graph.frameworks.typescript.nestjs_prefixes import prefixes
from brevi.graph.languages.routing import Joined, Own, Part, Style
from brevi.graph.languages.typescript.markers import call_of, fields, if_imported

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("nestjs", "colon")


def _route(ts: TypeScript, marker: Marker) -> None:
    if not (when := if_imported(ts, marker, "@nestjs/common")):
        return
    call, owner = call_of(marker), ts.declarations[marker.declaration].owner
    method = {"All": "*", "Sse": "GET"}.get(marker.last_name, marker.last_name.upper())
    handler, own = Own(marker.declaration), marker.arguments[:1]
    if _controller_of(ts, owner):
        path, used = _placed(ts, owner, marker.declaration, method, own)
        ts.routing.route(_STYLE, call, None, method, path, handler, middleware=used, when=when)
    else:  # Each controller that extends the class mounts it.
        router = controllers.router(ts, owner)
        ts.routing.route(_STYLE, call, router, method, [each.node for each in own], handler)


def _controller_of(ts: TypeScript, cls: int) -> Marker | None:
    return next((e for e in ts.decorators.get(cls, ()) if e.last_name == "Controller"), None)


def _subclass(ts: TypeScript, marker: Marker) -> None:
    cls = marker.declaration
    if ts.declarations[cls].bases and (when := if_imported(ts, marker, "@nestjs/common")):
        inherited = controllers.routers(ts, ts.declared(cls))
        prefix, used = _placed(ts, cls, cls, "*", ())
        ts.routing.mount(
            _STYLE, call_of(marker), None, inherited, prefix=prefix, middleware=used, when=when
        )


def _placed(
    ts: TypeScript, owner: int, index: int, method: str, last: Sequence[Argument]
) -> tuple[Part, Part]:
    """Return the whole path of a controller or of its method, and what runs around it."""
    own, above, controller = ts.decorators[index], ts.decorators[owner], _controller_of(ts, owner)
    first = controller.arguments[:1] if controller else ()
    stated = fields(ts, first[0]) if first else {}
    base = [stated["path"]] if "path" in stated else [] if stated else first
    given = [each for each in (*base, *last) if each.strings not in ([""], ["/"])]
    written = "/".join([each.string.strip("/") or "?" for each in given])
    versions = [each.arguments[0] for each in own if each.last_name == "Version" and each.arguments]
    version = versions[0] if versions else stated.get("version")
    starts = prefixes(ts, owner, version, written)
    path: list[Part] = [starts, *[part for each in given for part in ("/", each.node)]]
    shared = FrameworkValue(
        "typescript.nestjs_enhancers", GLOBAL, (ts.declared(owner),), f"{method} {written}"
    )
    return Joined(path), [ts.ref(shared), *[ref for e in above for ref, _ in enhancers(ts, e)]]


class Nestjs(Framework):
    decorators: ClassVar = {
        "All Delete Get Head Options Patch Post Put Sse": _route,
        "Controller": _subclass,
    }


FRAMEWORK: Final = Nestjs
