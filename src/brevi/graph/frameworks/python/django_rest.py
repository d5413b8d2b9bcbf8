"""Django REST framework's routers and viewsets, and what any of Django's class-based views runs.

A viewset is a router too. It holds the routes of its `@action` methods, and `register` mounts it.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Ref
from brevi.graph.frameworks.base import Marker
from brevi.graph.frameworks.python.base import argument, given, receiver
from brevi.graph.frameworks.python.django_models import Models
from brevi.graph.frameworks.python.routers import METHODS, made_by
from brevi.graph.frameworks.registry import registered
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.routing import Joined, Own, Style
from brevi.graph.resolve.values import UNKNOWN, Constant, Function, Instance, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.python.extract import Python

DEFAULTS: Final = Namespace(prefix="rest framework default ")
"""The classes that the settings give to each view that does not have a policy's attribute."""
POLICIES: Final = ("authentication_classes", "permission_classes", "throttle_classes")

_STYLE: Final = Style("django", "regex")
_PACKAGES: Final = "rest_framework rest_framework_extensions rest_framework_nested"
_EXTRA: Final = Namespace(prefix="[action]")
_ACTIONS: Final = {
    "list": ("GET", "list", "ListModelMixin ModelViewSet ReadOnlyModelViewSet"),
    "create": ("POST", "list", "CreateModelMixin ModelViewSet"),
    "retrieve": ("GET", "detail", "RetrieveModelMixin ModelViewSet ReadOnlyModelViewSet"),
    "update": ("PUT", "detail", "UpdateModelMixin ModelViewSet"),
    "partial_update": ("PATCH", "detail", "UpdateModelMixin ModelViewSet"),
    "destroy": ("DELETE", "detail", "DestroyModelMixin ModelViewSet"),
}
"""Each has its method, the end of its route's name, and the library's classes that have it."""
_HELPERS: Final = ("filter_backends", "filterset_class", "form_class", "serializer_class")


def _value(py: Python, name: str, cls: Ref, detail: str = "") -> Ref:
    return py.ref(FrameworkValue("python.django_rest", name, (cls,), detail))


def action(py: Python, cls: Ref, name: str) -> Ref:
    """A viewset's method, or the viewset if it inherits the method from the library."""
    return _value(py, "action", cls, name)


def hooks(py: Python, cls: Ref, name: str) -> Ref:
    """All that a view may run for an action. "" is any `@action`, and "*" is for no viewset."""
    return _value(py, "hooks", cls, name)


def _detail(py: Python, cls: Ref) -> Joined:
    return Joined(["(?P<", _value(py, "lookup", cls), ">[^/.]+)/"])


def _router(py: Python, marker: Marker) -> None:
    prefix = None
    if marker.last_name.startswith("Nested"):
        lookup = given(marker, "lookup") or "nested_1"
        prefix = Joined([given(marker, "parent_prefix", 1), "/(?P<", lookup, "_pk>[^/.]+)"])
    py.routing.router(_STYLE, marker.node, prefix=prefix, when=made_by(py, marker, _PACKAGES))


def _register(py: Python, marker: Marker) -> None:
    router, viewset = receiver(marker), argument(marker, "viewset", 1)
    if not (
        router
        and viewset
        and ("rest_framework" in py.packages or "router" in py.text(router).lower())
    ):
        return
    cls, node, prefix = viewset.value, marker.node, given(marker, "prefix", 0)
    base = given(marker, "basename", 2) or _value(py, "basename", cls)
    for name, (method, kind, _) in _ACTIONS.items():
        path = Joined([prefix, "/", _detail(py, cls) if kind == "detail" else ""])
        py.routing.route(
            *(_STYLE, node, router, method, path, action(py, cls, name)),
            name=Joined([base, f"-{kind}"]),
            middleware=[cls, hooks(py, cls, name)],
            needs_handler=True,
        )
    classes, start = _value(py, "classes", cls), Joined([base, "-"])
    py.routing.mount(
        _STYLE, node, router, classes, prefix=prefix, name=start, middleware=hooks(py, cls, "")
    )


def _extra_action(py: Python, marker: Marker) -> None:
    if not py.klass or not marker.name.startswith("rest_framework."):
        return
    name, detail = py.declarations[marker.declaration].name, given(marker, "detail", 1)
    py.members_of(py.klass)[_EXTRA.key(name)] = NOTHING
    start = _detail(py, py.declared(py.klass)) if detail and detail.type == "true" else ""
    path = Joined([start, given(marker, "url_path", 2) or name, "/"])
    route = (Own(py.klass), given(marker, "methods", 0) or "GET", path, Own(marker.declaration))
    named = given(marker, "url_name", 3) or name.replace("_", "-")
    py.routing.route(_STYLE, marker.node.named_children[0], *route, name=named)


def _mapped(py: Python, marker: Marker) -> None:
    """`@notes.mapping.delete` gives the path of the action `notes` one more method."""
    owner, is_mapping, _ = marker.name.lstrip(".").partition(".mapping.")
    for each in reversed(py.routing.noted) if is_mapping and py.klass else ():
        router, _, path, action, name, _ = each.parts
        if router == Own(py.klass) and py.declarations[action.declaration].name == owner:
            py.members_of(py.klass)[_EXTRA.key(py.declarations[marker.declaration].name)] = NOTHING
            route = (router, marker.last_name, path, Own(marker.declaration))
            py.routing.route(_STYLE, marker.node, *route, name=name)
            return


class DjangoRest(Models):
    calls: ClassVar = {"*Router": _router, "register": _register}
    decorators: ClassVar = {"action": _extra_action, " ".join(METHODS): _mapped}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        cls = self.evaluator.value(unit, node.operands[0])
        for view in self.instances(cls)[:1]:
            match node.name:
                case "action":
                    providers = _ACTIONS.get(node.detail, ("", "", ""))[2].split()
                    is_inherited = any(name in providers for _, name in self.outside_bases(view))
                    return self._own(view, node.detail) or (cls if is_inherited else UNKNOWN)
                case "lookup":
                    named = self._own(view, "lookup_url_kwarg") or self._own(view, "lookup_field")
                    return named or self.values.make(Constant, "pk", (UNKNOWN,))
                case "basename" if model := self.model_of(self.configured_model(view)):
                    return self.values.make(
                        Constant, model.head.declaration.name.lower(), (UNKNOWN,)
                    )
                case "classes":
                    ancestors = self.evaluator.hierarchy.mro(view.head).by_symbol
                    return self.values.union(map(self.evaluator.declared, ancestors))
                case "hooks" if node.detail or any(
                    map(partial(self._is_extra, view), self.methods(view))
                ):
                    return self.values.union(
                        self._hooks(view, node.detail.removeprefix("partial_"))
                    )
        return UNKNOWN

    def _hooks(self, view: Instance, served: str) -> list[Value]:
        found: list[Value] = [*self.methods(view)]
        is_api = "rest_framework" in dict(self.outside_bases(view))
        for name in POLICIES + _HELPERS:
            listed = self._own(view, name)
            defaults = registered(self.evaluator, DEFAULTS.key(name)) if is_api else []
            for each in [listed] if listed else defaults:
                held = self.evaluator.generics.concrete(each)
                items = self.evaluator.hierarchy.view_as_builtin(held, "Iterable")
                found += [each, *self.methods(items.parts[0] if items and items.parts else held)]
        return [each for each in found if served == "*" or self._serves(view, each, served)]

    def _serves(self, view: Instance, hook: Value, served: str) -> bool:
        """False for another action's method, and for a validator where nothing is written."""
        if type(hook) is not Function:
            return True
        name = hook.head.declaration.name.removeprefix("perform_")
        if name.startswith("validate"):
            return served in ("", "create", "update")
        return name == served or not (name in _ACTIONS or self._is_extra(view, hook))

    def _is_extra(self, view: Instance, method: Function) -> bool:
        return self._own(view, _EXTRA.key(method.head.declaration.name)) is not None

    def _own(self, view: Instance, name: str) -> Value | None:
        return self.evaluator.members.inherited((view.head, name, 0))


FRAMEWORK: Final = DjangoRest
