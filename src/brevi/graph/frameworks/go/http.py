"""Go's routers and requests: net/http, gin, echo, chi, fiber and gorilla/mux (`routers.py`).

A file need not import the library of a router that it takes from a field. So a call is stated for
each library that has such a method, and it counts for the one that its receiver comes from.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Member, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.go import names as go_names
from brevi.graph.frameworks.go.routers import LIBRARIES, MATCHERS, REQUESTS, Library
from brevi.graph.languages import constructs
from brevi.graph.languages.constructs import CALLS, call_named, call_parts, called_name, text
from brevi.graph.languages.routing import Part, Style
from brevi.graph.routes.paths import METHODS

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.go.extract import Go


def _request(go: Go, marker: Marker) -> None:
    name, shape = marker.name, REQUESTS[marker.name]
    if len(marker.arguments) >= len(shape) and "net/http" in " ".join(go.imports):
        parts = dict(zip(shape, [each.node for each in marker.arguments], strict=False))
        functions = f"{name} Client.{name} DefaultClient.{name}"
        when = go_names.is_from(go, marker.callee, "net/http net/http/httptest", functions)
        style, method = Style("net/http", "brace"), parts.get("m") or name.removesuffix("Form")
        go.routing.request(style, call_named(marker.node), method=method, url=parts["p"], when=when)


def _call(go: Go, marker: Marker) -> None:
    name, callee, given = marker.name, go.nodes[marker.callee], marker.arguments
    if type(callee) is not Member:
        return
    has_path = len(given) > (name != "Group") and given[0].string.startswith("/")
    is_likely = has_path and not constructs.is_function(given[-1].node)
    for library in LIBRARIES:
        package = go.imports.get(library.package)
        is_package = package is not None and package == text(marker.node.prev_named_sibling)
        if is_package and name in library.constructors.split():
            when = go_names.is_from(go, marker.callee, library.package, name)
            go.routing.router(
                Style(library.name, library.syntax), call_named(marker.node), when=when
            )
        elif name in library.calls and (package or is_likely):
            # `http.Handle` is a function of the package, which uses its default router.
            subject, names = (
                (marker.callee, name) if is_package else (callee.receiver, library.types)
            )
            _state(go, library, marker, go_names.is_from(go, subject, library.package, names))


def _state(go: Go, library: Library, marker: Marker, when: Ref) -> None:
    call, shape, routing = call_named(marker.node), library.calls[marker.name], go.routing
    style, router = Style(library.name, library.syntax), call_parts(call).receiver
    spare = len(marker.arguments) - len(shape.replace("*", ""))
    letters = shape.replace("*", "*" * spare)
    parts: defaultdict[str, list[Node]] = defaultdict(list)
    for letter, each in zip(letters, marker.arguments, strict=False):
        parts[letter].append(each.node)
    chain = list(constructs.chained_after(call)) if library.name == "gorilla" else []
    while router and router.type in CALLS and called_name(router) in MATCHERS:
        chain.append(router)
        router = call_parts(router).receiver
    for link in chain:
        parts[MATCHERS.get(called_name(link), "")] += [v for _, v in call_parts(link).arguments]
    if router is None or spare < 0:
        return
    path = next(iter(parts["p"]), None)
    for target in parts["r"]:
        prefix = path if marker.name == "Mount" else _stripped(target)
        routing.mount(style, call, router, target, prefix=prefix, when=when)
    if targets := parts["h"] + parts["r"]:
        method: Part = parts["m"] or (marker.name if marker.name.upper() in METHODS else None)
        value = next(each.value for each in marker.arguments if each.node == targets[0])
        handler = targets[0] if _is_inline(targets[0]) else [go_names.handler(go, value), *targets]
        if library.name == "net/http" or "PathPrefix" in map(called_name, chain):
            style = style._replace(syntax="subtree")
        routing.route(style, call, router, method, path, handler, middleware=parts["*"], when=when)
    elif marker.name == "Use":
        prefix = parts["*"].pop(0) if spare and marker.arguments[0].string else None
        routing.mount(style, call, router, parts["*"], prefix=prefix, when=when)
        routing.means(call, router)
    elif shape == "=":
        routing.means(call, router)
    else:
        routing.router(style, call, parent=router, prefix=path, middleware=parts["*"], when=when)
        for function in parts["f"]:
            routing.passes(call, function, call)


def _is_inline(node: Node) -> bool:
    while node.type in CALLS and (arguments := call_parts(node).arguments):
        node = arguments[-1][1]
    return constructs.is_function(node)


def _stripped(node: Node) -> Node | None:
    """The prefix that `http.StripPrefix` takes off, also inside other wrappers."""
    while node.type in CALLS and (arguments := call_parts(node).arguments):
        if called_name(node) == "StripPrefix":
            return arguments[0][1]
        node = arguments[-1][1]
    return None


def _parameter(go: Go, marker: Marker) -> None:
    if any(each.package in go.imports and marker.name in each.types.split() for each in LIBRARIES):
        for name in marker.node.children_by_field_name("name"):
            go.routing.parameter(marker.declaration, text(name))


class GoHttp(Framework):
    calls: ClassVar = {
        " ".join(REQUESTS): _request,
        " ".join(name for each in LIBRARIES for name in (each.constructors, *each.calls)): _call,
    }
    types: ClassVar = {" ".join(each.types for each in LIBRARIES): _parameter}


FRAMEWORK: Final = GoHttp
