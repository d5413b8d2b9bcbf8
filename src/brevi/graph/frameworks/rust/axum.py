"""axum's routers, and the extractors that a handler's parameters run, as in actix-web too.

    Router::new().route("/me", get(show).put(save)).layer(from_fn(sign_in)).route("/", get(home))

A layer wraps only the routes before it, so it is a new router that holds the one so far.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, TupleOf
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import functions, register, registered
from brevi.graph.languages.constructs import call_parts, text
from brevi.graph.languages.lowering import parts
from brevi.graph.languages.routing import ALWAYS, Part, Style
from brevi.graph.languages.rust import types
from brevi.graph.languages.rust.markers import chain, serves
from brevi.graph.resolve.values import Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_STYLE: Final = Style("axum", "brace")
_VERBS: Final = ("get", "post", "put", "patch", "delete", "head", "options", "trace", "any", "on")
_NO_ROUTER: Final = re.compile(rf"(\w+::)*(ServiceBuilder::|({'|'.join(_VERBS)})\()")
_REQUEST: Final = re.compile(rb"(\w+::)*(Test)?Request::")


def _new(file: RustFile, marker: Marker) -> None:
    if marker.name.endswith("Router.new") and serves(file, b"axum"):
        when = file.if_from(marker.callee, "axum utoipa_axum aide", file.builtin("str"))
        file.routing.router(_STYLE, marker.node, when=when)


def _receiver(file: RustFile, marker: Marker) -> Node | None:
    is_method = marker.name.startswith(".") and serves(file, b"axum")
    return call_parts(marker.node).receiver if is_method else None


def _route(file: RustFile, marker: Marker) -> None:
    if len(marker.arguments) != 2 or (router := _receiver(file, marker)) is None:
        return
    path = marker.arguments[0].node
    style = _STYLE if "{" in text(path) else _STYLE._replace(syntax="colon")  # before version 0.8
    layers: list[Part] = []
    for name, link, given in chain(marker.arguments[1].node):
        verb = name.removesuffix("_service")
        if verb in _VERBS and given:
            method: Part = given[0] if verb == "on" else verb
            file.routing.route(
                style, link, router, method, path, given[-1], middleware=[*layers], when=ALWAYS
            )
        elif verb.endswith("layer"):
            layers += given
    file.routing.means(marker.node, router)


def _nest(file: RustFile, marker: Marker) -> None:
    if marker.arguments and (router := _receiver(file, marker)) is not None:
        *prefix, child = [each.node for each in marker.arguments]
        style = _STYLE if "{" in "".join(map(text, prefix)) else _STYLE._replace(syntax="colon")
        file.routing.mount(style, marker.node, router, child, prefix=prefix)
        file.routing.means(marker.node, router)


def _layer(file: RustFile, marker: Marker) -> None:
    """The layer may be a `ServiceBuilder`, with layers of its own."""
    router = _receiver(file, marker)
    if marker.arguments and router is not None and not _NO_ROUTER.match(text(router)[:40]):
        node = marker.node
        layers = [e for _, _, given in chain(marker.arguments[0].node) for e in given]
        file.routing.router(_STYLE, node, when=ALWAYS)
        used = [marker.arguments[0].node, *layers]
        file.routing.mount(_STYLE, node, node, router, middleware=used)


def _request(file: RustFile, marker: Marker) -> None:
    """As in `Request::builder().method("PUT").uri("/a")` and actix's `TestRequest::put()`."""
    start = file.source[marker.node.start_byte : marker.node.start_byte + 60]
    is_url = marker.arguments and (marker.last_name == "uri" or marker.name[0] != ".")
    if is_url and _REQUEST.match(start):
        outermost = marker.node
        while (member := outermost.parent) and member.type == "field_expression" and member.parent:
            outermost = member.parent
        methods: list[Part] = [
            text(given[0]).strip('"') if name == "method" else name
            for name, _, given in chain(outermost)
            if name in _VERBS or (name == "method" and given)
        ]
        url = marker.arguments[0].node
        file.routing.request(_STYLE, marker.node, method=methods or "get", url=url)


def _same(file: RustFile, marker: Marker) -> None:
    if (router := _receiver(file, marker)) is not None:
        file.routing.means(marker.node, router)


def _extractor(file: RustFile, marker: Marker) -> None:
    impl = file.declarations[file.declarations[marker.declaration].owner]
    if impl.kind == Kind.OBJECT and impl.bases:
        pair = file.ref(TupleOf((impl.type, file.declared(marker.declaration))))
        register(file, f"rust extractor {file.prefix.split('.')[-3]}", pair)


def _handler(file: RustFile, marker: Marker) -> None:
    """An async function may be a handler, whose parameters are extracted from the request."""
    if b"async fn" not in file.source[marker.node.start_byte : marker.node.start_byte + 24]:
        return
    if file.spells(b"axum") or file.spells(b"actix"):
        written = parts(marker.node.child_by_field_name("parameters"))
        for node, parameter in zip(
            written, file.declarations[marker.declaration].parameters, strict=False
        ):
            stated = node.child_by_field_name("type")
            if stated is not None and stated.type != "reference_type":
                name = types.last_name(stated)
                runs = FrameworkValue("rust.axum", "extractor", (parameter.type,), text(name))
                file.site(Use.IMPLICIT, file.ref(runs), name, "extractor")


class Axum(Framework):
    calls: ClassVar = {
        "new": _new,
        "route": _route,
        "uri get post put patch delete": _request,
        "nest merge": _nest,
        "layer route_layer": _layer,
        "with_state fallback fallback_service nest_service route_service": _same,
    }
    declarations: ClassVar = {"from_request from_request_parts": _extractor, "*": _handler}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        pairs = registered(self.evaluator, f"rust extractor {node.detail}")
        wanted = self.evaluator.concrete(unit, node.operands[0]).head if pairs else None
        return functions(self.evaluator, [e.parts[1] for e in pairs if e.parts[0].head is wanted])


FRAMEWORK: Final = Axum
