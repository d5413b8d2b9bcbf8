"""The annotated routes of Spring MVC and WebFlux, in Java and Kotlin.

The same annotations on a Feign client are requests. A placeholder such as `${api:/v1}` has its
default, since the properties files are not read.
"""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.expressions import NOTHING
from brevi.graph.facts import Kind
from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.controllers import decorators, given
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.jvm import is_imported
from brevi.graph.languages.routing import Joined, Own, Part, Replaced, Style

_STYLE: Final = Style("spring", "brace")
_PACKAGES: Final = ("org.springframework",)
_CONTROLLERS: Final = "Controller RestController RequestMapping"


def _paths(marker: Marker) -> Part:
    with_defaults = Replaced(given(marker, "", "value", "path"), r"\$\{[^:}]*:([^}]*)\}", r"\1")
    return Replaced(with_defaults, r"\$\{(?:[^}]*[.-])?(\w*)\}", r"{\1...}")


def _controller(file: BlockLowering, marker: Marker) -> None:
    cls = marker.declaration
    if marker.last_name == "RequestMapping":
        controllers.set_prefix(file, cls, Replaced(_paths(marker), r"/\*$", ""))
    if controllers.is_concrete(file, cls) and marker is decorators(file, cls, _CONTROLLERS)[0]:
        own, when = file.declared(cls), controllers.is_library(file, marker)
        routers, prefix = controllers.routers(file, own), controllers.prefix(file, own)
        used = controllers.filters(file)
        file.routing.mount(
            _STYLE, marker.node, None, routers, prefix=prefix, middleware=used, when=when
        )


def _mapping(file: BlockLowering, marker: Marker) -> None:
    if not is_imported(file, marker, _PACKAGES):
        return
    index, verb = marker.declaration, marker.last_name.removesuffix("Mapping")
    if file.declarations[index].kind in Kind.CLASSES:
        _controller(file, marker)
        return
    cls, when = file.declarations[index].owner, controllers.is_library(file, marker)
    shared = [given(each, "method") for each in decorators(file, cls, "RequestMapping")]
    method = [given(marker, "method") if verb == "Request" else verb, *shared]
    if clients := decorators(file, cls, "FeignClient"):
        if not given(clients[0], "url"):
            url = Replaced(Joined([given(clients[0], "path"), "/", _paths(marker)]), "/+", "/")
            file.routing.request(_STYLE, marker.node, method=method, url=url, when=when)
    elif cls:
        # A class may be a controller through an annotation of the project's own.
        when = when if controllers.is_concrete(file, cls) else NOTHING
        router = controllers.router(file, cls)
        file.routing.route(
            _STYLE, marker.node, router, method, _paths(marker), Own(index), when=when
        )


class SpringWeb(Framework):
    decorators: ClassVar = {
        f"{_CONTROLLERS} GetMapping PostMapping PutMapping PatchMapping DeleteMapping": _mapping,
        "FeignClient": controllers.keep,
    }


FRAMEWORK: Final = SpringWeb
