"""Laravel's middleware, which a route or its controller names by class, by alias or by group.

The HTTP kernel or `bootstrap/app.php` says what each alias and group is. The middleware of every
request is the group with no name.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Literal, Member, Ref, TupleOf
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import functions, register, registered
from brevi.graph.languages.constructs import call_parts, text
from brevi.graph.languages.lowering import child, parts
from brevi.graph.languages.php import markers
from brevi.graph.resolve.values import Constant, Tuple, Unit, Value, options

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_OF_CONTROLLER: Final = "@middleware"
"""A controller's member: pairs of a middleware and its limits, such as `only store update`."""
_LIMITS: Final = re.compile(r"\b(only|except)\b([^\])]*)")


def middleware(php: Php, written: Node | str) -> Ref:
    """The methods that a middleware's class or name stands for."""
    name = written if isinstance(written, str) else markers.constant(php, written)
    return php.ref(FrameworkValue("php.laravel_middleware", "named", (_class_or_name(php, name),)))


def middleware_of_action(php: Php, action: Ref) -> Ref:
    """The middleware that a controller gives to one of its methods, which is a `Member`."""
    member = php.nodes[action]
    assert type(member) is Member
    listed = php.ref(Member(member.receiver, _OF_CONTROLLER))
    return php.ref(FrameworkValue("php.laravel_middleware", "action", (listed,), member.name[:-2]))


def _of_controller(php: Php, names: Node, settings: str) -> None:
    found = _LIMITS.search(settings)
    limits = " ".join(re.findall(r"\w+", found[0].lower())) if found else "except"
    members = php.members_of(php.klass)
    for each in markers.items(names):
        name = _class_or_name(php, markers.constant(php, each))
        pair = php.ref(TupleOf((name, php.literal("string", limits))))
        members[_OF_CONTROLLER] = php.union([members.get(_OF_CONTROLLER, pair), pair])


def _in_constructor(php: Php, marker: Marker) -> None:
    """As in `$this->middleware('auth')->except('index')`."""
    if php.klass and marker.arguments and text(marker.node.children[0]) == "$this":
        names = marker.arguments[0].node
        rest = php.source[names.end_byte : php.source.find(b";", names.end_byte)]
        _of_controller(php, names, rest.decode(errors="replace"))


def _in_static_list(php: Php, marker: Marker) -> None:
    """As in `return ['auth', new Middleware('log', only: ['index'])]`."""
    for statement in parts(marker.node.child_by_field_name("body")):
        returned = child(statement, "array_creation_expression")
        for each in markers.items(returned) if returned else ():
            is_made = each.type == "object_creation_expression"
            given = [node for _, node in call_parts(each).arguments] if is_made else [each]
            for names in given[:1]:
                _of_controller(php, names, text(each).partition(text(names))[2])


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
    """The calls in `withMiddleware`."""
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


def _applies(limits: str, action: str) -> bool:
    kind, *actions = limits.split()
    return (action in actions) == (kind == "only")


class LaravelMiddleware(Framework):
    calls: ClassVar = {
        "middleware": _in_constructor,
        "alias web api append prepend group appendToGroup prependToGroup": _configure,
    }
    declarations: ClassVar = {
        "middleware": _in_static_list,
        "$middleware $middlewareGroups $middlewareAliases $routeMiddleware": _kernel_table,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        found = [self.evaluator.value(unit, node.operands[0])]
        if node.name == "action":
            pairs = [each.parts for each in options(found.pop()) if type(each) is Tuple]
            found += [name for name, limits in pairs if _applies(str(limits.head), node.detail)]
        found += registered(self.evaluator, "laravel middleware ")
        for each in found:
            if type(each) is Constant:
                members = registered(self.evaluator, f"laravel middleware {each.head}")
                found += [member for member in members if member not in found]
        return functions(self.evaluator, found)


FRAMEWORK: Final = LaravelMiddleware
