"""ASP.NET Core's controllers. Each public method of one is an *action*.

An action has attribute routes if it or its class has a template. Otherwise it has conventional
routes (`aspnet_conventions.py`). A template that starts with `/` or `~/` ignores the class's.
"""

from __future__ import annotations

import re
from functools import partial
from typing import ClassVar, Final

from brevi.graph.expressions import Ref
from brevi.graph.facts import Flag, Kind
from brevi.graph.frameworks import by_type, controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.controllers import decorators, given
from brevi.graph.frameworks.csharp import aspnet_conventions
from brevi.graph.languages.csharp.lowering import CSharp
from brevi.graph.languages.routing import Joined, Own, Part, Replaced, Style
from brevi.graph.routes.paths import DEFAULT

_STYLE: Final = Style("aspnet", "brace")
_TEMPLATES: Final = "HttpGet HttpHead HttpPost HttpPut HttpPatch HttpDelete HttpOptions Route"
_ROUTES: Final = f"{_TEMPLATES} AcceptVerbs"
_NOT_ACTIONS: Final = ("Dispose", "OnActionExecuted", "OnActionExecuting", "OnActionExecutionAsync")


def _string(file: CSharp, index: int, attribute: str) -> str:
    found = [each for each in decorators(file, index, attribute) if each.arguments]
    return found[0].arguments[0].string if found else ""


def _filled(template: Part, names: dict[str, str]) -> Part:
    """Replace each token, which is `[action]` in an attribute and `{action=Index}` in a pattern."""
    for token, name in names.items():
        word = re.sub(r"[^\w-]", "", name)
        template = Replaced(template, rf"(?i)\{{{token}={word}\}}", word + DEFAULT)
        template = Replaced(template, rf"(?i)\[{token}\]|\{{{token}\b[^}}]*\}}", word)
    return template


def _selectors(file: CSharp, index: int) -> list[tuple[Marker | None, Part, list[Part]]]:
    """Each route of an action: its attribute, its methods and its template."""
    found = [(each, given(each, "", "template")) for each in decorators(file, index, _TEMPLATES)]
    plain: list[Part] = [each.name[4:] for each, template in found if not template]
    plain += [node for each in decorators(file, index, "AcceptVerbs") for node in given(each, "")]
    routes: list[tuple[Marker | None, Part, list[Part]]] = [
        (each, plain if each.name == "Route" else each.name[4:], template)
        for each, template in found
        if template
    ]
    if not routes or (plain and not decorators(file, index, "Route")):
        routes.append((next((each for each, template in found if not template), None), plain, []))
    return routes


def _is_action(file: CSharp, index: int) -> bool:
    method = file.declarations[index]
    is_public = method.kind == Kind.METHOD and "public" in method.signature.split()[:3]
    is_excluded = method.flags & Flag.STATIC or method.name in _NOT_ACTIONS
    return is_public and not is_excluded and not decorators(file, index, "NonAction")


def _action(file: CSharp, index: int, names: dict[str, str], when: Ref) -> None:
    """An abstract class's routes are relative to the prefix of each subclass that mounts them."""
    method = file.declarations[index]
    route = partial(file.routing.route, middleware=controllers.filters(file))
    cls, point = method.owner, (method.line - 1, method.column)
    action = {"action": _string(file, index, "ActionName") or method.name.removesuffix("Async")}
    for attribute, verbs, template in _selectors(file, index):
        name = file.root.named_descendant_for_point_range(point, point) or file.root
        node = attribute.node if attribute else name
        if not controllers.is_concrete(file, cls):
            router = controllers.router(file, cls)
            route(_STYLE, node, router, verbs, _filled(template, action), Own(index))
        elif template:
            both = Joined([controllers.prefix(file, file.declared(cls)), "\t", template])
            path = _filled(Replaced(both, r"^.*\t~?/|\t", "/"), names | action)
            route(_STYLE, node, None, verbs, path, Own(index), when=when)
        else:
            found = aspnet_conventions.templates(file, cls, names | action, when)
            route(_STYLE, node, None, verbs, _filled(found, names | action), Own(index), when=found)


def _controller(file: CSharp, cls: int, marker: Marker, when: Ref) -> None:
    if decorators(file, cls, "NonController"):
        return
    name, bases = file.declarations[cls].name, file.declarations[cls].bases
    names = {"area": _string(file, cls, "Area"), "controller": name.removesuffix("Controller")}
    if bases and controllers.is_concrete(file, cls):
        inherited, prefix = (
            controllers.routers(file, bases[0]),
            controllers.prefix(file, file.declared(cls)),
        )
        file.routing.mount(
            _STYLE, marker.node, None, inherited, prefix=_filled(prefix, names), when=when
        )
    for index in file.symbols_in(cls):
        if _is_action(file, index):
            _action(file, index, names, when)


def _first_attribute(file: CSharp, cls: int) -> Marker | None:
    found = (each for n in (cls, *file.symbols_in(cls)) for each in decorators(file, n, _ROUTES))
    return next(found, None)


def _attribute(file: CSharp, marker: Marker) -> None:
    index, declaration = marker.declaration, file.declarations[marker.declaration]
    cls = index if declaration.kind == Kind.CLASS else declaration.owner
    if file.declarations[cls].kind != Kind.CLASS:
        return
    if cls == index and marker.name == "Route":
        templates = [given(each, "", "template") for each in decorators(file, cls, "Route")]
        controllers.set_prefix(file, cls, Replaced(templates, "^~|/$", ""))
    if marker is _first_attribute(file, cls):
        _controller(file, cls, marker, controllers.is_library(file, marker))


def _class(file: CSharp, marker: Marker) -> None:
    """With no attribute in sight, the name of its base tells a controller from a namesake."""
    cls, declaration = marker.declaration, file.declarations[marker.declaration]
    bases = declaration.bases[:1] if declaration.kind == Kind.CLASS else ()
    is_controller = any("Controller" in by_type.simple_name(file, each) for each in bases)
    if is_controller and not _first_attribute(file, cls):
        _controller(file, cls, marker, file.builtin("String"))


class AspnetControllers(Framework):
    decorators: ClassVar = {
        _ROUTES: _attribute,
        "ActionName Area NonAction NonController": controllers.keep,
    }
    declarations: ClassVar = {"*Controller": _class}


FRAMEWORK: Final = AspnetControllers
