"""What NestJS runs around a route: middleware, enhancers and Passport's strategies.

An *enhancer* is a class whose one method runs around a handler: a guard's `canActivate`, an
interceptor's `intercept`, a pipe's `transform` or a filter's `catch`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Call, FrameworkValue, Member, NamedType, Operation, Ref
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.frameworks.registry import provided
from brevi.graph.languages.constructs import text
from brevi.graph.languages.typescript import ops
from brevi.graph.languages.typescript.markers import call_of, if_imported, receiver_of
from brevi.graph.resolve.values import UNKNOWN, Function, Unit, Value, class_symbol, options
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

GLOBAL: Final = "nest around "
"""A file provides this if it has members that start so. The rest says which routes one is for."""
_METHODS: Final = {
    "guard": "canActivate",
    "interceptor": "intercept",
    "pipe": "transform",
    "filter": "catch",
}
_KIND: Final = re.compile("|".join(_METHODS), re.IGNORECASE)
_STRATEGY: Final = "[strategy]"
_PARAMETER: Final = re.compile(r":\w+")


def enhancers(ts: TypeScript, marker: Marker) -> list[tuple[Ref, Node]]:
    """The methods that a decorator such as `UseGuards`, or `useGlobalGuards`, has run."""
    kind = _KIND.search(marker.last_name) if marker.last_name[:3].lower() == "use" else None
    method = _METHODS[kind[0].lower()] if kind else ""
    return [(_method(ts, each, method), each.node) for each in marker.arguments if kind]


def _method(ts: TypeScript, given: Argument, name: str) -> Ref:
    """An enhancer is given as a class or an instance."""
    return ts.ref(FrameworkValue("typescript.nestjs_enhancers", "method", (given.value,), name))


def _enhanced(ts: TypeScript, marker: Marker) -> None:
    for ref, node in enhancers(ts, marker):
        ts.site(Use.IMPLICIT, ref, node, "nestjs", Role.IMPLICIT)
        if marker.last_name.startswith("useGlobal"):
            _surround(ts, "* ", ref)


def _surround(ts: TypeScript, routes: str, method: Ref) -> None:
    earlier = ts.exports.get(GLOBAL + routes)
    ts.exports[GLOBAL + routes] = ts.union([earlier, method] if earlier else [method])
    ts.provides.append(GLOBAL)


def _module(ts: TypeScript, marker: Marker) -> None:
    """`{ provide: APP_GUARD, useClass: Guard }` is a guard of every route."""
    for each in list(ts.declarations) if b"APP_" in ts.source else ():
        members = each.members or {}
        token = ts.nodes[members.get("provide", 0)]
        kind = _KIND.search(name := getattr(token, "text", ""))
        if kind and name.startswith("APP_") and (cls := members.get("useClass")):
            ref = _method(ts, Argument(marker.node, value=cls), _METHODS[kind[0].lower()])
            ts.site(Use.IMPLICIT, ref, marker.node, "nestjs")
            _surround(ts, "* ", ref)


def _middleware(ts: TypeScript, marker: Marker) -> None:
    """`consumer.apply(Auth).forRoutes("teas", { path, method }, Controller)`."""
    call = ts.nodes[receiver_of(ts, marker).value]
    while type(call) is Call and type(callee := ts.nodes[call.callee]) is Member:
        call = ts.nodes[callee.receiver]
    if type(call) is Operation and call.name == ops.FORWARDED:  # as any call of `apply` is
        call = ts.nodes[call.operands[-1]]
    for value in call.arguments if type(call) is Call else ():
        ref = _method(ts, Argument(marker.node, value=value), "use")
        ts.site(Use.IMPLICIT, ref, call_of(marker), "nestjs")
        for target in [text(each.node) for each in marker.arguments]:
            path = re.search(r"""["'`]/?([^"'`*({]*)""", target)
            method = re.search(r"Method\.(?!ALL)(\w+)", target)
            _surround(ts, f"{method[1] if method else '*'} {path[1]}" if path else target, ref)


def _strategy(ts: TypeScript, marker: Marker) -> None:
    """A strategy has the name that it is given, or that of its package: `passport-jwt` is `jwt`."""
    if ts.klass and marker.arguments and if_imported(ts, marker, "@nestjs/passport"):
        package = re.search(rb"""["']passport-(\w+)""", ts.source)
        name = marker.arguments[-1].string or (package[1].decode() if package else "")
        ts.provide(f"nest strategy {name}", ts.klass)


def _guard(ts: TypeScript, marker: Marker) -> Ref | None:
    """`AuthGuard("jwt")` runs that strategy's `validate`, and so does a class that extends it."""
    if not if_imported(ts, marker, "@nestjs/passport"):
        return None
    names = marker.arguments[0].strings if marker.arguments else ["jwt"]
    classes = [ts.ref(NamedType(provided(ts, f"nest strategy {each}"))) for each in names]
    validate = ts.union([ts.ref(Member(each, "validate")) for each in classes])
    if (above := call_of(marker).parent) is not None and above.type == "extends_clause":
        ts.members_of(ts.klass)[_STRATEGY] = validate
        return None
    return ts.declared(ts.declare(Kind.OBJECT, members={_STRATEGY: validate}))


class NestjsEnhancers(Framework):
    decorators: ClassVar = {
        "UseGuards UseInterceptors UsePipes UseFilters": _enhanced,
        "Module": _module,
    }
    calls: ClassVar = {
        "useGlobal[GIPF]*": _enhanced,
        "forRoutes": _middleware,
        "PassportStrategy": _strategy,
        "AuthGuard": _guard,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        if node.name == GLOBAL:
            found = self._around(unit, node)
        else:
            given = evaluator.concrete(unit, node.operands[0])
            instance = evaluator.calls.constructed(given) if class_symbol(given) else given
            members = [evaluator.members.get(instance, each) for each in (node.detail, _STRATEGY)]
            found = [
                each for each in members if isinstance((*options(each), each)[0], Function)
            ] or [given]
        return self.values.union(found) if found else UNKNOWN

    def _around(self, unit: Unit, node: FrameworkValue) -> list[Value]:
        """What runs around one route. `detail` has its method and path."""
        controller = unit.declared(node.operands[0])
        method, path = _PARAMETER.sub(":", node.detail).split(" ", 1)
        found = []
        exact = (f"{method} {path}", controller and controller.declaration.name)
        for module in [self.files.unit(each).symbol(0) for each in self.files.providers(GLOBAL)]:
            for key in (
                each for each in self.files.member_names(module) if each.startswith(GLOBAL)
            ):
                routes = _PARAMETER.sub(":", key.removeprefix(GLOBAL)).rstrip("/")
                if routes in exact or routes == "* " or f"* {path}/".startswith(f"{routes}/"):
                    found.append(self.evaluator.rules.own_member(module, key) or UNKNOWN)
        return found


FRAMEWORK: Final = NestjsEnhancers
