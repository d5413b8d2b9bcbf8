"""Ktor's routing blocks. A route belongs to the block around it, or to its function's receiver."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import CALLS, call_parts, called_name, children
from brevi.graph.languages.java.jvm import is_imported
from brevi.graph.languages.routing import Enclosing, Style

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.extract import Kotlin

_STYLE: Final = Style("ktor", "brace")
_PACKAGES: Final = ("io.ktor.server.routing", "io.ktor.routing", "io.ktor.server.websocket")
_METHODS: Final = "get head post put patch delete options webSocket handle"
_BLOCKS: Final = "routing route"


def _call(kotlin: Kotlin, marker: Marker) -> None:
    if not marker.arguments or not is_imported(kotlin, marker, _PACKAGES):
        return
    call, name = constructs.call_named(marker.node), marker.last_name
    _, receiver, given = call_parts(call)
    *before, body = [node for _, node in given] or [call]
    if not constructs.is_function(body) or (receiver and name != "routing"):
        return
    path, when = next(iter(before), None), controllers.is_library(kotlin, marker)
    if name in _BLOCKS.split():
        parent = Enclosing(call) if name == "route" else None
        kotlin.routing.router(_STYLE, call, parent=parent, prefix=path, when=when)
        _pass_receiver(kotlin, body)
    elif path or not (marker.type_arguments and b".resources." in kotlin.source):
        # Otherwise the type argument is a `@Resource`, which has the path.
        method = _method_around(call) if name == "handle" else name.replace("webSocket", "get")
        kotlin.routing.route(_STYLE, call, Enclosing(call), method, path, body, when=when)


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
    types: ClassVar = {"Route Routing": _extension}


FRAMEWORK: Final = Ktor
