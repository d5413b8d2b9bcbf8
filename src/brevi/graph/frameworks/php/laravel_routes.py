"""Laravel's routes, groups and resources. `laravel_requests.py` has what leads to them.

A route's settings come from its whole chain of calls, and from the groups around it:

    Route::prefix('api')->middleware('auth')->group(function () {
        Route::apiResource('loans', LoanController::class)->only('index');
    });
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar, Final, TypeAlias

from brevi.graph.expressions import Import, Member, Ref, Symbolic
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.inflection import singular
from brevi.graph.frameworks.php.laravel_middleware import middleware, middleware_of_action
from brevi.graph.frameworks.php.laravel_requests import STYLE
from brevi.graph.languages.constructs import ancestors, call_parts, is_function, text
from brevi.graph.languages.php import markers
from brevi.graph.languages.php.names import FILE, method_key
from brevi.graph.languages.routing import ALWAYS, Called, Enclosing, Joined, Named, Part
from brevi.graph.routes.terms import Form

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_Settings: TypeAlias = "dict[str, list[Node]]"
_ROUTERS: Final = ("Route", "Illuminate.Support.Facades.Route")
_FILE: Final = re.compile(r"""routes/[\w./-]+\.php(?=['"])""")
_METHODS: Final = {
    **dict.fromkeys(("any", "redirect", "permanentRedirect")),
    **dict.fromkeys(("view", "fallback"), "get"),
}
_ACTIONS: Final = (
    *(("index", "GET", ""), ("create", "GET", "/create"), ("store", "POST", "")),
    *(("show", "GET", "/{}"), ("edit", "GET", "/{}/edit"), ("update", "PUT PATCH", "/{}")),
    ("destroy", "DELETE", "/{}"),
)


def _settings(php: Php, call: Node) -> _Settings | None:
    """The arguments of each call in a chain, and the entries of its arrays. None if no router's."""
    if not (php.spells(b"Route::") or php.spells(b"$router->")):
        return None
    while (outer := call.parent) is not None and outer.child_by_field_name("object") == call:
        call = outer
    found: _Settings = {}
    while call.type in ("member_call_expression", "scoped_call_expression"):
        callee, receiver, arguments = call_parts(call)
        name, given = text(callee), [value for _, value in arguments]
        pairs = [(markers.string(php, k), [v]) for e in given for k, v in markers.entries(e)]
        for key, values in [(name, given), *(pairs if name != "names" else [])]:
            found.setdefault("name" if key == "as" else key or "", []).extend(values)
        call = receiver or callee
    is_variable = text(call) == "$router" and (php.spells(b"Illuminate") or "routes/" in php.path)
    is_facade = text(call) == "Route" and not php.imports.namespace and not php.imports.aliases
    is_facade = is_facade or php.imports.class_name(text(call)) in _ROUTERS
    return found if is_variable or is_facade else None


def _middleware(php: Php, settings: _Settings, handler: Part = None) -> list[Ref]:
    names = [e for each in settings.get("middleware", ()) for e in markers.items(each)]
    actions = [each.ref for each in handler] if isinstance(handler, list) else []
    return [middleware(php, e) for e in names] + [middleware_of_action(php, e) for e in actions]


def _group(php: Php, marker: Marker) -> None:
    if marker.arguments and (settings := _settings(php, marker.node)) is not None:
        node, body = marker.node, marker.arguments[-1].node
        prefix, name = settings.get("prefix", [])[:1], Joined(settings.get("name", [])[::-1])
        php.routing.router(
            *(STYLE, node),
            parent=Enclosing(node),
            prefix=prefix,
            name=name,
            middleware=_middleware(php, settings),
            when=ALWAYS,
        )
        if not is_function(body) and (file := _file(php, body)):
            php.routing.mount(STYLE, node, node, file)


def _file(php: Php, node: Node) -> Ref | None:
    """The file in `base_path('routes/api.php')` or `__DIR__.'/../routes/api.php'`."""
    found = _FILE.search(text(node))
    root = re.split(r"(?<![^/])(?:app|bootstrap|routes)/", php.path)[0]
    return php.ref(Import(f"{FILE} {root}{found[0]}")) if found else None


def _require(php: Php, marker: Marker) -> None:
    file = _file(php, marker.node) or (marker.callee if "routes/" in php.path else None)
    if file:
        php.routing.mount(STYLE, marker.node, Enclosing(marker.node), file)


def _with_routing(php: Php, marker: Marker) -> None:
    for each in marker.arguments:
        if each.label in ("api", "web"):
            stated = marker.keyword("apiPrefix")
            prefix = None if each.label == "web" else stated.node if stated else "api"
            files = [file for item in markers.items(each.node) if (file := _file(php, item))]
            used = middleware(php, each.label)
            php.routing.mount(
                STYLE, each.node, None, files, prefix=prefix, middleware=used, when=ALWAYS
            )


def _handler(php: Php, call: Node, given: Node, action: str = "") -> Part:
    """A closure, a class, a class with a method, `Class@method`, or a method of the group's."""
    groups = [
        _settings(php, each) or {}
        for each in ancestors(call)
        if each.type.endswith("call_expression")
    ]
    cls, *method = markers.items(given) or [given]
    written, _, after = markers.constant(php, cls).partition("@")
    if not written:
        return given if is_function(given) else Called(given)
    action = action or after or "".join([markers.string(php, each) or "" for each in method])
    shared = [each for group in groups for each in group.get("controller", ())]
    if shared and not action and markers.string(php, cls):
        cls, written, action = shared[0], markers.constant(php, shared[0]), written
    names = [written]
    if markers.string(php, cls):
        inner = [markers.constant(php, e) for g in groups[::-1] for e in g.get("namespace", ())]
        names += [".".join([*start, *inner, written]) for start in (["App.Http.Controllers"], [])]
    key, shown = (
        method_key(action or "__invoke"),
        f"{written.rpartition('.')[2]}@{action or '__invoke'}",
    )
    return [Named(php.ref(Member(php.class_name(f"\\{each}"), key)), shown) for each in names]


def _route(php: Php, marker: Marker) -> None:
    verb, node = marker.last_name, marker.node
    given: list[Part] = [each.node for each in marker.arguments]
    given = ["{rest...}", *given] if verb == "fallback" else given
    if len(given) < 2 + (verb == "match") or (settings := _settings(php, node)) is None:
        return
    method = given.pop(0) if verb == "match" else _METHODS.get(verb, verb)
    is_action = verb not in ("view", "redirect", "permanentRedirect")
    handler = _handler(php, node, settings.get("uses", given[1:])[0]) if is_action else None
    prefix = [part for each in settings.get("prefix", []) for part in (each, "/")]
    name = Joined(settings["name"][::-1]) if "name" in settings else None
    path, used = (
        Joined([*prefix, given[0]]) if prefix else given[0],
        _middleware(php, settings, handler),
    )
    php.routing.route(
        STYLE, node, Enclosing(node), method, path, handler, name=name, middleware=used, when=ALWAYS
    )


def _resource(php: Php, marker: Marker) -> None:
    """`authors.books` is nested: `authors/{author}/books`. A slash starts a plain prefix."""
    node, given = marker.node, [each.node for each in marker.arguments]
    if not given or (settings := _settings(php, node)) is None:
        return
    words = {k: [s for e in v for s in markers.strings(php, e)] for k, v in settings.items()}
    unwanted = words.get("except", []) + ["create", "edit"] * marker.last_name.startswith("api")
    is_singleton = marker.last_name.endswith("ingleton")
    if is_singleton:
        extra = [] if "creatable" in settings else ["create", "store", "destroy"]
        unwanted += ["index", *extra[: 2 if "destroyable" in settings else 3]]
    for key, controller in markers.entries(given[0]) or pairwise(given[:2]):
        prefix, _, name = (markers.string(php, key) or "").rpartition("/")
        levels = [f"{e}/{{{singular(e.replace('-', '_'))}}}" for e in name.split(".")]
        for action, methods, ending in _ACTIONS if name else ():
            if action in unwanted or action not in words.get("only", [action]):
                continue
            is_shallow = "shallow" in settings and "{}" in ending
            last, _, parameter = levels[-1].partition("/")
            own = ending.replace("/{}", "") if is_singleton else ending.format(parameter)
            path = [prefix, *([] if is_shallow else levels[:-1]), last + own]
            handler = _handler(php, node, controller, action)
            title = "".join(words.get("names", [])[:1]) or (last if is_shallow else name)
            php.routing.route(
                *(STYLE, node, Enclosing(node), methods.split(), "/".join(path).strip("/")),
                handler,
                name=f"{title}.{action}",
                middleware=_middleware(php, settings, handler),
                when=ALWAYS,
            )


def _invokable(php: Php, marker: Marker) -> None:
    """Calling such a class gives its method, for a route whose class is in a variable."""
    if php.klass:
        method = php.ref(Member(php.declared(php.klass), method_key("__invoke")))
        php.declarations[php.klass].term = php.ref(Symbolic(Form.NAME, "", (method,)))


class LaravelRoutes(Framework):
    calls: ClassVar = {
        "get post put patch delete options any match fallback": _route,
        "view redirect permanentRedirect": _route,
        "resource resources apiResource apiResources singleton apiSingleton": _resource,
        "group": _group,
        "require": _require,
        "withRouting": _with_routing,
    }
    declarations: ClassVar = {"__invoke *Controller": _invokable}


FRAMEWORK: Final = LaravelRoutes
