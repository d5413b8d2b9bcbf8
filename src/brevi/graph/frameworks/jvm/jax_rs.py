"""The resources of JAX-RS (Jersey, RESTEasy, Quarkus, Dropwizard), in Java and Kotlin."""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.facts import Kind
from brevi.graph.frameworks import controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.controllers import decorators, given
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.jvm import is_imported
from brevi.graph.languages.routing import Joined, Own, Part, Style

_STYLE: Final = Style("jax-rs", "brace")
_PACKAGES: Final = ("javax.ws.rs", "jakarta.ws.rs")
_METHODS: Final = "GET HEAD POST PUT PATCH DELETE OPTIONS"
_ROOT: Final = "jax-rs application path"


def _path_of(file: BlockLowering, index: int) -> list[Part]:
    return [e for marker in decorators(file, index, "Path") for e in given(marker, "", "value")]


def _application(file: BlockLowering, marker: Marker) -> None:
    if is_imported(file, marker, _PACKAGES):
        controllers.set_setting(file, _ROOT, given(marker, "", "value"))


def _path(file: BlockLowering, marker: Marker) -> None:
    """A method with a path and no HTTP method returns a sub-resource."""
    index, declaration = marker.declaration, file.declarations[marker.declaration]
    is_other = decorators(file, index, f"{_METHODS} RegisterRestClient")
    if is_other or not is_imported(file, marker, _PACKAGES):
        return
    if declaration.kind in Kind.CLASSES:
        prefix = Joined([controllers.setting(file, _ROOT), "/", _path_of(file, index)])
        routers = controllers.routers(file, file.declared(index))
        used, when = controllers.filters(file), controllers.is_library(file, marker)
        file.routing.mount(
            _STYLE, marker.node, None, routers, prefix=prefix, middleware=used, when=when
        )
    elif declaration.owner:
        parent = controllers.router(file, declaration.owner)
        child = controllers.routers(file, declaration.type)
        file.routing.mount(_STYLE, marker.node, parent, child, prefix=_path_of(file, index))


def _method(file: BlockLowering, marker: Marker) -> None:
    index, cls = marker.declaration, file.declarations[marker.declaration].owner
    if cls and is_imported(file, marker, _PACKAGES):
        router, path = controllers.router(file, cls), _path_of(file, index)
        file.routing.route(_STYLE, marker.node, router, marker.last_name, path, Own(index))


class JaxRs(Framework):
    decorators: ClassVar = {
        "ApplicationPath": _application,
        "Path": _path,
        _METHODS: _method,
        "RegisterRestClient": controllers.keep,
    }


FRAMEWORK: Final = JaxRs
