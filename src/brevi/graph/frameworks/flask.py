"""Flask's applications and blueprints, Quart's, and the resources of Flask-RESTful and RESTX."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Call, Member
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.python_routes import (
    add_view,
    argument,
    given,
    made_by,
    methods_of,
    receiver,
)
from brevi.graph.languages.constructs import call_parts, last_word
from brevi.graph.languages.routing import ALWAYS, Joined, Style

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("python/flask", "angle")
_PACKAGES: Final = "apiflask flask flask_openapi3 flask_smorest quart"
_EXTENSIONS: Final = "flask_restful flask_restplus flask_restx"


def _application(py: Python, marker: Marker) -> None:
    py.routing.router(_STYLE, marker.node, when=made_by(py, marker, _PACKAGES))


def _blueprint(py: Python, marker: Marker) -> None:
    name, prefix = Joined([given(marker, "name", 0), "."]), given(marker, "url_prefix")
    when = made_by(py, marker, _PACKAGES)
    py.routing.router(_STYLE, marker.node, prefix=prefix, name=name, when=when)


def _api(py: Python, marker: Marker) -> None:
    if py.packages.isdisjoint(_EXTENSIONS.split()):
        return
    parent, prefix = given(marker, "app", 0), given(marker, "prefix")
    if marker.last_name == "Namespace":
        parent, prefix = None, given(marker, "path", 2) or given(marker, "name", 0)
    guards, when = given(marker, "decorators"), made_by(py, marker, _EXTENSIONS)
    py.routing.router(
        _STYLE, marker.node, parent=parent, prefix=prefix, middleware=guards, when=when
    )


def _mount(py: Python, marker: Marker) -> None:
    if (parent := receiver(marker)) and marker.arguments:
        child, prefix = (
            marker.arguments[0].node,
            given(marker, "url_prefix") or given(marker, "path", 1),
        )
        py.routing.mount(
            _STYLE, marker.node, parent, child, prefix=prefix, replaces_prefix=True, when=ALWAYS
        )


def _init_app(py: Python, marker: Marker) -> None:
    if (api := receiver(marker)) and "api" in py.text(api).lower():
        py.routing.mount(_STYLE, marker.node, given(marker, "app", 0), api)


def _add_url_rule(py: Python, marker: Marker) -> None:
    router, path, view = (
        receiver(marker),
        given(marker, "rule", 0),
        argument(marker, "view_func", 2),
    )
    if router is None or view is None:
        return
    name, call = given(marker, "endpoint", 1), py.nodes[view.value]
    callee = py.nodes[call.callee] if type(call) is Call else None
    if type(callee) is Member and callee.name == "as_view":
        own = dict(call_parts(view.node).arguments) if view.node.type == "call" else {}
        add_view(py, marker.node, router, path, callee.receiver, name or own.get("0"))
    else:
        route, default = (router, methods_of(marker), path), py.text(last_word(view.node))
        py.routing.route(_STYLE, marker.node, *route, view.node, name=name or default)


def _add_resource(py: Python, marker: Marker) -> None:
    positional = [each for each in marker.arguments if not each.label]
    if (api := receiver(marker)) and len(positional) > 1:
        cls, *paths = positional
        name = given(marker, "endpoint") or py.text(last_word(cls.node)).lower()
        add_view(py, marker.node, api, [each.node for each in paths], cls.value, name)


class Flask(Framework):
    calls: ClassVar = {
        "*Flask OpenAPI Quart": _application,
        "*Blueprint": _blueprint,
        "*Api Namespace": _api,
        "add_namespace register_blueprint": _mount,
        "init_app": _init_app,
        "add_url_rule": _add_url_rule,
        "add_resource": _add_resource,
    }


FRAMEWORK: Final = Flask
