"""What Python's web frameworks share: route decorators, class-based views, and making a router.

`@app.get("/items")` looks the same in Flask, FastAPI and aiohttp. What `app` is decides which.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Member, Ref
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.frameworks.python.base import PythonFramework, given, receiver
from brevi.graph.languages.routing import ALWAYS, Own, Part, Style
from brevi.graph.resolve.values import UNKNOWN, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.python.extract import Python

METHODS: Final = ("delete", "get", "head", "options", "patch", "post", "put")
STYLE: Final = Style("python", "router's")
_HOOKS: Final = ("decorators", "dispatch", "dispatch_request", "method_decorators")


def made_by(py: Python, marker: Marker, packages: str) -> Ref:
    """A `when` that holds if the callee is a class of these packages, or a subclass of one."""
    if marker.name.partition(".")[0] in packages.split():
        return ALWAYS
    return py.ref(FrameworkValue("python.routers", "class", (marker.callee,), packages))


def methods_of(marker: Marker, position: int = 99) -> Part:
    """The methods that a call's name gives, or its argument `methods`."""
    verb = marker.last_name.removeprefix("add_")
    if verb in METHODS:
        return verb
    return None if "websocket" in verb.lower() else given(marker, "methods", position) or "GET"


def add_view(py: Python, node: Node, router: Part, path: Part, cls: Ref, name: Part) -> None:
    """Register each method of a class that has an HTTP method's name."""
    hooks = [cls, *[py.ref(Member(cls, each)) for each in _HOOKS]]
    for method in METHODS:
        route = (router, method, path, py.ref(Member(cls, method)))
        py.routing.route(STYLE, node, *route, name=name, middleware=hooks, needs_handler=True)


def add_handler(
    py: Python, marker: Marker, route: tuple[Part, Part, Part], handler: Argument
) -> None:
    """Register a function or a class. `route` has the router, the method and the path."""
    written = py.text(handler.node).rpartition(".")[2]
    name, guards = given(marker, "name") or written, given(marker, "dependencies")
    if written[:1].isupper():
        add_view(py, marker.node, route[0], route[2], handler.value, name)
    else:
        py.routing.route(STYLE, marker.node, *route, handler.node, name=name, middleware=guards)


def _route(py: Python, marker: Marker) -> None:
    paths = [each.node for each in marker.arguments if not each.label]
    paths = paths or [each.node for each in marker.arguments if each.label in ("path", "rule")]
    if not paths or marker.name.startswith(("mock.", "unittest.")):
        return
    method = methods_of(marker)
    if len(paths) > 1 and py.string_text(paths[0]).lower() in (*METHODS, "*"):
        method = paths.pop(0)  # aiohttp's `route("GET", "/items")`
    call, view = marker.node.named_children[0], py.declarations[marker.declaration]
    name = given(marker, "endpoint") or given(marker, "name") or view.name
    if (router := receiver(marker)) and view.kind == Kind.CLASS:
        add_view(py, call, router, paths, py.declared(marker.declaration), name)
    elif router:
        route, guards = (router, method, paths[0]), given(marker, "dependencies")
        py.routing.route(STYLE, call, *route, Own(marker.declaration), name=name, middleware=guards)


def _middleware(py: Python, marker: Marker) -> None:
    if router := receiver(marker):
        py.routing.mount(STYLE, marker.node, router, None, middleware=Own(marker.declaration))


class PythonRoutes(PythonFramework):
    decorators: ClassVar = {
        " ".join(("api_route", "route", "view", "websocket", "websocket_route", *METHODS)): _route,
        "after_app_request after_request before_app_request before_request middleware": _middleware,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        value = self.evaluator.value(unit, node.operands[0])
        packages = {self.evaluator.packages.package_of(unit, node.operands[0])}
        packages.update(package for package, _ in self.outside_bases(value))
        return UNKNOWN if packages.isdisjoint(node.detail.split()) else value


FRAMEWORK: Final = PythonRoutes
