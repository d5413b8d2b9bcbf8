"""Vapor's routes, groups and route collections, and the requests of its tests.

let teas = routes.grouped("teas").grouped(SignIn())      strings are segments of the path,
teas.get(":id", use: show)                               and all else is middleware
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.languages.constructs import (
    STRINGS,
    ancestors,
    call_parts,
    formals,
    is_function,
    text,
)
from brevi.graph.languages.routing import ALWAYS, Joined, Part, Style
from brevi.graph.languages.swift import names

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.swift.extract import SwiftFile

_STYLE: Final = Style("vapor", "colon")
_BUILDERS: Final = ("Application", "RoutesBuilder", "Routes")
_WILDCARDS: Final = {".anything": ":any", ".catchall": "**"}
_MIDDLEWARE: Final = names.callee("respond", ("to", "chainingTo"))


def _receiver(file: SwiftFile, marker: Marker) -> Node | None:
    is_imported = names.import_key("Vapor") in file.provides
    receiver = call_parts(marker.node).receiver if is_imported else None
    while receiver is not None and receiver.type in ("try_expression", "await_expression"):
        receiver = receiver.named_children[-1]
    return receiver.children[0] if receiver and text(receiver).endswith(".routes") else receiver


def _proof(router: Node) -> Ref:
    """A parameter's type proves that it is a router, even if no call of its function is seen."""
    for function in filter(is_function, ancestors(router)):
        for each in formals(function):
            if each.name == text(router):
                return ALWAYS if each.type.endswith(_BUILDERS) else NOTHING
    return NOTHING


def _path(given: list[Argument]) -> Part:
    segments = [node for each in given for node in _items(each.node)]
    return Joined([part for each in segments for part in ("/", _WILDCARDS.get(text(each), each))])


def _items(node: Node) -> list[Node]:
    return node.named_children if node.type == "array_literal" else [node]


def _route(file: SwiftFile, marker: Marker) -> None:
    given, name = [each for each in marker.arguments if not each.label], marker.last_name
    handler = marker.keyword("use") or marker.keyword(names.TRAILING) or marker.keyword("onUpgrade")
    if handler is not None and (router := _receiver(file, marker)) is not None:
        method = text(given.pop(0).node) if name == "on" and given else name
        method, node = "get" if name == "webSocket" else method, marker.node
        file.routing.route(
            _STYLE, node, router, method, _path(given), handler.node, when=_proof(router)
        )


def _group(file: SwiftFile, marker: Marker) -> None:
    if (router := _receiver(file, marker)) is None:
        return
    node, given = marker.node, [each for each in marker.arguments if not each.label]
    is_path = any([item.type in STRINGS for each in given for item in _items(each.node)])
    used = [] if is_path else [file.member(each.value, _MIDDLEWARE) for each in given]
    prefix = _path(given) if is_path else None
    file.routing.router(
        _STYLE, node, parent=router, prefix=prefix, middleware=used, when=_proof(router)
    )
    if closure := marker.keyword(names.TRAILING) or marker.keyword("configure"):
        file.routing.passes(node, closure.node, node)


def _register(file: SwiftFile, marker: Marker) -> None:
    if (collection := marker.keyword("collection")) and (router := _receiver(file, marker)):
        boot = file.member(collection.value, names.callee("boot", ("routes",)))
        file.routing.passes(marker.node, boot, router)


def _test(file: SwiftFile, marker: Marker) -> None:
    method, url, *_ = [*[each.node for each in marker.arguments], None, None]
    if url is not None and text(method)[1:].isupper() and text(method).startswith("."):
        file.routing.request(_STYLE, marker.node, method=text(method), url=url)


class Vapor(Framework):
    calls: ClassVar = {
        "get post put patch delete on webSocket": _route,
        "group grouped": _group,
        "register": _register,
        "test": _test,
    }


FRAMEWORK: Final = Vapor
