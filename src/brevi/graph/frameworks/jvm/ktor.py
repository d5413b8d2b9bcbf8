"""Ktor's routing blocks. A route belongs to the block around it, or to its function's receiver."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import CALLS, call_parts, called_name, children
from brevi.graph.languages.java.jvm import is_imported
from brevi.graph.languages.routing import Enclosing, Joined, Part, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

_STYLE: Final = Style("ktor", "brace")
_PACKAGES: Final = (
    "io.ktor.routing",
    *(f"io.ktor.server.{each}" for each in ("resources", "routing", "sse", "websocket")),
)
_STREAMS: Final = ("sse", "webSocket")
_METHODS: Final = "get head post put patch delete options sse webSocket handle"
_BLOCKS: Final = "routing route"


def _call(kotlin: Kotlin, marker: Marker) -> None:
    if not marker.arguments or not is_imported(kotlin, marker, _PACKAGES):
        return
    call, name = constructs.call_named(marker.node), marker.last_name
    _, receiver, given = call_parts(call)
    *before, body = [node for _, node in given] or [call]
    if not constructs.is_function(body) or (receiver and name != "routing"):
        return
    if name == "head" and not before and kotlin.spells(b"kotlinx.html"):  # a page's
        return
    path: Part = next(iter(before), None)
    style, when = _STYLE, controllers.is_library(kotlin, marker)
    if path and path.type in CALLS and called_name(path) == "Regex":
        style, path = (
            _STYLE._replace(syntax="regex"),
            [e for _, e in call_parts(path).arguments[:1]],
        )
    if name in _BLOCKS.split():
        parent = Enclosing(call) if name == "route" else None
        kotlin.routing.router(style, call, parent=parent, prefix=path, when=when)
        _pass_receiver(kotlin, body)
        return
    if path is None and marker.type_arguments:  # That is a `@Resource`, or else the body's type.
        path = controllers.prefix(kotlin, marker.type_arguments[0])
    method = _method_around(call) if name == "handle" else "get" if name in _STREAMS else name
    kotlin.routing.route(style, call, Enclosing(call), method, path, body, when=when)


def _resource(kotlin: Kotlin, marker: Marker) -> None:
    """A nested class continues the path of the one around it."""
    if is_imported(kotlin, marker, ("io.ktor.resources",)):
        outer = kotlin.declarations[marker.declaration].owner
        start = [controllers.prefix(kotlin, kotlin.declared(outer)), "/"] if outer else []
        path = Joined([*start, controllers.given(marker, "", "path")])
        controllers.set_prefix(kotlin, marker.declaration, path)


def _method_around(handle: Node) -> Node | None:
    """`handle` has the method of a `route(path, method)` or `method(method)` around it."""
    for call in constructs.ancestors(handle):
        if call.type in CALLS and called_name(call) in ("route", "method"):
            given = [node for _, node in call_parts(call).arguments]
            if len(given) == (3 if called_name(call) == "route" else 2):
                return given[-2]
    return None


def _extension(kotlin: Kotlin, marker: Marker) -> None:
    if is_imported(kotlin, marker, _PACKAGES):
        _pass_receiver(kotlin, children(marker.node)[-1])


def _pass_receiver(kotlin: Kotlin, body: Node) -> None:
    """A bare call in a block may be of an extension of `Route`, which adds routes to that block."""
    pending = [body]
    for node in pending:
        if node.type not in CALLS:
            pending += children(node)
        elif called_name(node) not in f"{_METHODS} {_BLOCKS}".split():
            callee, receiver, given = call_parts(node)
            pending += [each for _, each in given if constructs.is_function(each)]
            if receiver is None:
                kotlin.routing.passes(node, callee, **dict(given), this=Enclosing(node))


class Ktor(Framework):
    calls: ClassVar = {f"{_METHODS} {_BLOCKS}": _call}
    decorators: ClassVar = {"Resource": _resource}
    types: ClassVar = {"Route Routing": _extension}


FRAMEWORK: Final = Ktor
