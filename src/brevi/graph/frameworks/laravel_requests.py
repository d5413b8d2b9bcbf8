"""How a request gets to one of Laravel's routes: links, test requests, and middleware.

A route names its middleware by class, by alias or by group. The HTTP kernel or `bootstrap/app.php`
says what each alias and group is.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Literal, Member, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import functions, register, registered
from brevi.graph.languages.constructs import text
from brevi.graph.languages.php import markers
from brevi.graph.languages.routing import Style
from brevi.graph.resolve.values import Constant, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

STYLE: Final = Style("laravel", "brace")
_LINKS: Final = re.compile(r"(redirect\(\)|URL|Redirect)?")
_TEST: Final = re.compile(r"(?:^|/)[tT]ests/")


def middleware(php: Php, written: Node | str) -> Ref:
    """The methods that a middleware's class or name stands for."""
    name = written if isinstance(written, str) else markers.constant(php, written)
    return php.ref(FrameworkValue("laravel_requests", "middleware", (_class_or_name(php, name),)))


def _class_or_name(php: Php, name: str) -> Ref:
    if name[:1].isupper():
        return php.ref(Member(php.class_name("\\" + name.partition(":")[0]), "handle()"))
    return php.ref(Literal("string", name.partition(":")[0]))


def _define(php: Php, name: str, members: Node) -> None:
    for each in markers.items(members):
        value = _class_or_name(php, markers.constant(php, each))
        register(php, f"laravel middleware {name}", value)
        php.entry_point("middleware", value, each)


def _kernel_table(php: Php, marker: Marker) -> None:
    if php.declarations[php.klass].name == "Kernel":
        table = marker.arguments[0].node
        for key, value in markers.entries(table):
            _define(php, markers.constant(php, key), value)
        if marker.name == "$middleware":
            _define(php, "", table)


def _configure(php: Php, marker: Marker) -> None:
    """The calls in `withMiddleware`. Middleware with no group is under the empty name."""
    if not php.path.endswith("bootstrap/app.php") or not marker.arguments:
        return
    name, given = marker.last_name, [e for e in marker.arguments if e.label != "remove"]
    if name == "alias":
        for key, value in markers.entries(marker.arguments[0].node):
            _define(php, markers.constant(php, key), value)
    elif name.lower().endswith("group"):
        _define(php, marker.arguments[0].string, marker.arguments[-1].node)
    else:
        for each in given:
            _define(php, name if name in ("web", "api") else "", each.node)


def _link(php: Php, marker: Marker) -> None:
    node = marker.node
    receiver = node.child_by_field_name("object") or node.child_by_field_name("scope")
    if marker.arguments and _LINKS.fullmatch(text(receiver)):
        first = marker.arguments[0].node
        when = php.if_from(marker.callee, "Illuminate URL Redirect", php.scalar)
        if marker.last_name in ("url", "redirect", "to"):
            method = None if marker.last_name == "url" else "get"
            php.routing.request(STYLE, node, method=method, url=first, when=when)
        else:
            php.routing.request(STYLE, node, method=_method_around(node), name=first, when=when)


def _method_around(link: Node) -> str | None:
    """The method of the test request that a link is given to: `$this->post(route('a'))`."""
    call = link.parent and link.parent.parent and link.parent.parent.parent
    name = text(call.child_by_field_name("name")) if call else ""
    found = re.match(r"(get|post|put|patch|delete)(?![a-z])", name)
    return found[1] if found else None


def _request(php: Php, marker: Marker) -> None:
    """A chain on `$this`, or Pest's function. A project's own helper is passed its arguments."""
    if not marker.arguments or not _TEST.search(php.path):
        return
    start = marker.node
    while start.type == "member_call_expression":
        start = start.children[0]
    if text(start) != "$this" and start.type != "function_call_expression":
        return
    name, given = marker.last_name, [each.node for each in marker.arguments]
    when = php.if_from(marker.callee, "Illuminate Pest", php.scalar)
    if name in ("json", "call") and given[1:]:
        php.routing.request(STYLE, marker.node, method=given[0], url=given[1], when=when)
    elif found := re.fullmatch(r"(get|post|put|patch|delete|head|options)(Json)?", name):
        php.routing.request(STYLE, marker.node, method=found[1], url=given[0], when=when)
    elif marker.node.children[0] == start:
        php.routing.passes(marker.node, marker.callee, *given)


class LaravelRequests(Framework):
    calls: ClassVar = {
        "route to_route signedRoute temporarySignedRoute url redirect to": _link,
        "get getJson* getAs* post* put* patch* delete* head options json* call": _request,
        "alias web api append prepend group appendToGroup prependToGroup": _configure,
    }
    declarations: ClassVar = {
        "$middleware $middlewareGroups $middlewareAliases $routeMiddleware": _kernel_table
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        found = [self.evaluator.value(unit, node.operands[0])]
        found += registered(self.evaluator, "laravel middleware ")
        for each in found:
            if type(each) is Constant:
                members = registered(self.evaluator, f"laravel middleware {each.head}")
                found += [member for member in members if member not in found]
        return functions(self.evaluator, found)


FRAMEWORK: Final = LaravelRequests
