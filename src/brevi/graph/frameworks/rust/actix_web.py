"""actix-web: its applications, scopes and resources, and the attributes that make a service.

App::new().service(scope("/api").service(show).route("/teas", post().to(save)))
#[get("/teas/{id}")] async fn show() { ... }
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import ancestors, call_parts, formals, is_function, text
from brevi.graph.languages.routing import ALWAYS, Own, Part, Style
from brevi.graph.languages.rust.markers import chain, serves

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_STYLE: Final = Style("actix-web", "brace")
_SCOPE: Final = re.compile(r'^#\[(?:\w+::)?scope\("([^"]*)"')
_METHOD: Final = re.compile(r"(?i)\b(get|post|put|patch|delete|head|options)(?:\(\)|\))")
"""As in `web::get()`, `guard::Get()` and `method(Method::GET)`."""


def _proof(file: RustFile, marker: Marker) -> Ref:
    if not serves(file, b"actix_web"):
        return NOTHING
    return file.if_from(marker.callee, "actix_web actix_web_codegen", file.builtin("str"))


def _attribute(file: RustFile, marker: Marker) -> None:
    if marker.arguments and (when := _proof(file, marker)):
        stated = [each.string for each in marker.arguments if each.label == "method"]
        method = stated if marker.last_name == "route" else marker.last_name
        modules = [each for each in ancestors(marker.node) if each.type == "mod_item"]
        scopes = [_SCOPE.findall(text(each.prev_named_sibling)[:200]) for each in modules[::-1]]
        path = "".join([*(each[0] for each in scopes if each), marker.arguments[0].string])
        own = Own(marker.declaration)
        file.routing.route(_STYLE, marker.node, own, method, path, own, when=when)


def _create(file: RustFile, marker: Marker) -> None:
    is_router = marker.name.endswith("App.new") or marker.last_name != "new"
    if is_router and marker.name[0] != "." and (when := _proof(file, marker)):
        prefix = [each.node for each in marker.arguments]
        file.routing.router(_STYLE, marker.node, prefix=prefix, when=when)


def _chained(file: RustFile, marker: Marker) -> None:
    """Each of these methods returns its receiver."""
    is_method = marker.name[0] == "." and serves(file, b"actix_web")
    if not is_method or (router := call_parts(marker.node).receiver) is None:
        return
    name, node, given = marker.last_name, marker.node, [each.node for each in marker.arguments]
    routing = file.routing
    routing.means(node, router)
    if name == "route" and given:
        _route(file, node, router, given[:-1], given[-1])
    elif name == "service":
        routing.mount(_STYLE, node, router, given, when=ALWAYS)
    elif name == "configure" and given:
        routing.passes(node, given[0], router)
        routing.names.update([each.name for each in formals(given[0]) if is_function(given[0])])
    elif name == "wrap":
        routing.mount(_STYLE, node, router, None, middleware=given)
    elif given and name in ("to", "get", "post", "put", "patch", "delete", "head"):
        guards = _METHOD.findall("".join(re.findall(r"guard::\w+\(\)", text(router))))
        routing.route(_STYLE, node, router, guards if name == "to" else name, "", given[0])


def _route(file: RustFile, node: Node, router: Node, path: list[Node], route: Node) -> None:
    handler, settings = None, ""
    wrappers: list[Part] = []
    for name, _, given in chain(route):
        if name == "to" and given:
            handler = given[0]
        elif name == "wrap":
            wrappers += given
        else:
            settings += f" {name}({' '.join(map(text, given))})"
    if handler is not None:
        methods = _METHOD.findall(settings)
        file.routing.route(
            _STYLE, node, router, methods, path, handler, middleware=wrappers, when=ALWAYS
        )


class ActixWeb(Framework):
    decorators: ClassVar = {"get post put patch delete head options route": _attribute}
    calls: ClassVar = {
        "new scope resource": _create,
        "route service configure wrap to get post put patch delete head": _chained,
        "app_data data guard name wrap_fn default_service external_resource": _chained,
    }


FRAMEWORK: Final = ActixWeb
