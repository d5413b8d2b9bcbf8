"""Flask's applications and blueprints, Quart's, and the resources of Flask-RESTful and RESTX."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Member
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.python.base import given, receiver, receiver_of
from brevi.graph.frameworks.python.routers import add_view, made_by, methods_of
from brevi.graph.frameworks.registry import provided
from brevi.graph.languages.constructs import last_word
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.routing import ALWAYS, Joined, Part, Style

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

_STYLE: Final = Style("python/flask", "angle")
_PACKAGES: Final = "apiflask flask flask_openapi3 flask_smorest quart"
_EXTENSIONS: Final = "flask_restful flask_restplus flask_restx"
_SETTING: Final = Namespace(prefix="flask setting ")


def _setting(py: Python, marker: Marker) -> None:
    if "config" in py.path or "settings" in py.path:
        py.provide(_SETTING.key(marker.name), marker.declaration)


def _prefix(py: Python, marker: Marker) -> Part:
    """`app.config["API_PREFIX"]` is the variable of that name in a file of configuration."""
    node = given(marker, "url_prefix")
    if node and node.type == "subscript" and py.text(node.named_children[0]).endswith("config"):
        return provided(py, _SETTING.key(py.string_text(node.named_children[-1])))
    return node


def _application(py: Python, marker: Marker) -> None:
    py.routing.router(_STYLE, marker.node, when=made_by(py, marker, _PACKAGES))


def _blueprint(py: Python, marker: Marker) -> None:
    name, prefix = Joined([given(marker, "name", 0), "."]), _prefix(py, marker)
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
            _prefix(py, marker) or given(marker, "path", 1),
        )
        py.routing.mount(
            _STYLE, marker.node, parent, child, prefix=prefix, replaces_prefix=True, when=ALWAYS
        )


def _init_app(py: Python, marker: Marker) -> None:
    if (api := receiver(marker)) and "api" in py.text(api).lower():
        py.routing.mount(_STYLE, marker.node, given(marker, "app", 0), api)


def _as_view(py: Python, marker: Marker) -> None:
    """A class-based view is a router, which `add_url_rule` mounts."""
    if (
        (cls := receiver_of(py, marker))
        and (name := given(marker, "name", 0))
        and name.type != "dictionary"
    ):
        py.routing.router(_STYLE, marker.node)
        add_view(py, marker.node, marker.node, None, cls, name)
        route = (marker.node, "GET", None, py.ref(Member(cls, "dispatch_request")))
        py.routing.route(_STYLE, marker.node, *route, name=name, needs_handler=True)


def _add_url_rule(py: Python, marker: Marker) -> None:
    router, path, view = receiver(marker), given(marker, "rule", 0), given(marker, "view_func", 2)
    if router and view:
        name = given(marker, "endpoint", 1) or py.text(last_word(view))
        py.routing.route(_STYLE, marker.node, router, methods_of(marker), path, view, name=name)
        py.routing.mount(_STYLE, marker.node, router, view, prefix=path)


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
        "as_view": _as_view,
        "add_url_rule": _add_url_rule,
        "add_resource": _add_resource,
    }
    declarations: ClassVar = {"*PREFIX *_ROOT": _setting}


FRAMEWORK: Final = Flask
