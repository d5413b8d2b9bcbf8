"""Spring's functional endpoints, of WebMvc.fn and WebFlux.fn, in Java and in Kotlin's DSL.

    route().path("/teas", teas -> teas.GET("/{id}", handler::show))      a builder
    nest(path("/teas"), route(GET("/{id}"), handler::show))              predicates
    router { "/teas".nest { GET("/{id}", handler::show) } }              Kotlin

A route belongs to the innermost nesting call that has it among its arguments.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import CALLS, call_named, call_parts, called_name, is_function
from brevi.graph.languages.routing import Enclosing, Part, Style
from brevi.graph.routes.paths import METHODS

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.blocks import BlockLowering

_STYLE: Final = Style("spring", "brace")
_PACKAGES: Final = (b"web.reactive.function.server.", b"web.servlet.function.")


def _arguments(file: BlockLowering, marker: Marker) -> list[Node]:
    is_used = any(map(file.spells, _PACKAGES))
    return [each for _, each in call_parts(call_named(marker.node)).arguments] if is_used else []


def _conditions(predicate: Node) -> list[tuple[Part, list[Part]]]:
    """The method and the path of each part of a predicate such as `GET("/a").and(accept(x))`."""
    found: list[tuple[Part, list[Part]]] = []
    pending = [predicate]
    for node in pending:
        if node.type in CALLS:
            name, (_, receiver, given) = called_name(node), call_parts(node)
            if name in METHODS or name == "path":
                found.append((name if name in METHODS else None, [each for _, each in given]))
            elif name in ("and", "or") and receiver is not None:
                pending += [receiver, *[each for _, each in given]]
    return found


def _add(file: BlockLowering, marker: Marker, method: Part, path: Part, handler: Node) -> None:
    call, when = call_named(marker.node), controllers.is_library(file, marker)
    used = controllers.filters(file)
    file.routing.route(
        _STYLE, call, Enclosing(call), method, path, handler, middleware=used, when=when
    )


def _verb(file: BlockLowering, marker: Marker) -> None:
    """With no handler, `GET` is only a predicate."""
    *before, last = _arguments(file, marker) or [marker.node]
    if before or is_function(last) or b"::" in (last.text or b""):
        path = [each for each in before[:1] if each.type not in CALLS]
        _add(file, marker, marker.last_name, path, last)


def _route(file: BlockLowering, marker: Marker) -> None:
    if len(given := _arguments(file, marker)) == 2:
        for method, path in _conditions(given[0]):
            _add(file, marker, method, path, given[1])


def _nest(file: BlockLowering, marker: Marker) -> None:
    call, given = call_named(marker.node), _arguments(file, marker)
    if len(given) == 1 and marker.last_name == "nest" and (receiver := call_parts(call).receiver):
        given.insert(0, receiver)
    if len(given) == 2 and (router := given[1].parent) is not None:
        outer, inner = given
        prefix = [path for _, path in _conditions(outer)] if outer.type in CALLS else outer
        when = controllers.is_library(file, marker)
        file.routing.router(_STYLE, router, parent=Enclosing(call), prefix=prefix, when=when)
        if not is_function(inner):  # Another method may give the routes.
            maker = call_parts(inner).callee if inner.type in CALLS else inner
            file.routing.passes(inner, maker, this=router)


class SpringFunctional(Framework):
    calls: ClassVar = {
        " ".join(METHODS): _verb,
        "route andRoute": _route,
        "path nest andNest": _nest,
    }


FRAMEWORK: Final = SpringFunctional
