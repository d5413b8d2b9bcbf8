"""NestJS's controllers, and what wraps their routes. `nestjs_providers.py` has the rest.

    app.setGlobalPrefix("api")                  in main.ts
    @Controller("teas") ... @Get(":id")         GET /api/teas/{id}

The file that starts an application provides its settings. A route asks the nearest such file for
its prefix and its version, and asks the modules for the middleware that matches its path.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, FrameworkValue, Literal, Ref
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.frameworks.typescript.nestjs_providers import GLOBAL, enhancers
from brevi.graph.languages.constructs import children, labelled, text
from brevi.graph.languages.routing import Joined, Own, Part, Style
from brevi.graph.languages.typescript.markers import call_of, fields, held, if_imported
from brevi.graph.paths import upward
from brevi.graph.resolve.values import UNKNOWN, Constant, Symbol, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("nestjs", "colon")
_APPLICATION: Final = "nest application"
_SETTINGS: Final = "nest settings "
_PREFIX, _EXCLUDED, _VERSION, _DEFAULT = "[prefix]", "[excluded]", "[version]", "[default version]"


def _route(ts: TypeScript, marker: Marker) -> None:
    owner = ts.declarations[marker.declaration].owner
    own, above = ts.decorators[marker.declaration], ts.decorators.get(owner, [])
    controller = next((each for each in above if each.last_name == "Controller"), None)
    if controller is None or not (when := if_imported(ts, marker, "@nestjs/common")):
        return
    stated = fields(ts, controller.arguments[0]) if controller.arguments else {}
    base = [stated["path"]] if "path" in stated else [] if stated else controller.arguments[:1]
    given = [each for each in (*base, *marker.arguments[:1]) if each.strings not in ([""], ["/"])]
    written = "/".join([each.string.strip("/") or "?" for each in given])
    method = {"All": "*", "Sse": "GET"}.get(marker.last_name, marker.last_name.upper())
    versions = [each.arguments[0] for each in own if each.last_name == "Version" and each.arguments]
    version = versions[0] if versions else stated.get("version")
    prefixes = [
        ts.ref(FrameworkValue("typescript.nestjs", _PREFIX, (each, ts.declared(owner)), written))
        for each in _items(ts, version)
    ]
    path: list[Part] = [prefixes, *[part for each in given for part in ("/", each.node)]]
    shared = FrameworkValue(
        "typescript.nestjs_providers", GLOBAL, (ts.declared(owner),), f"{method} {written}"
    )
    ts.routing.route(
        *(_STYLE, call_of(marker), None, method, Joined(path), Own(marker.declaration)),
        middleware=[ts.ref(shared), *[ref for each in above for ref, _ in enhancers(ts, each)]],
        when=when,
    )


def _items(ts: TypeScript, version: Argument | None) -> list[Ref]:
    if version is None or text(version.node) == "VERSION_NEUTRAL":
        return [NOTHING if version is None else ts.literal("String", "")]
    return [ts.literal("String", each) for each in version.strings] or [version.value]


def _prefix(ts: TypeScript, marker: Marker) -> None:
    if not marker.arguments:
        return
    value = marker.arguments[0].value
    call = ts.nodes[held(ts, value)]
    if (
        type(call) is Call
        and call.arguments
        and type(key := ts.nodes[call.arguments[0]]) is Literal
    ):
        # As in `config.get("app.prefix")`
        value = ts.ref(
            FrameworkValue("typescript.nestjs", _SETTINGS, call.arguments[1:2], key.text)
        )
    ts.exports[_PREFIX] = value
    excluded = fields(ts, marker.arguments[-1]).get("exclude")
    for item in children(excluded.node) if excluded else ():
        for path in re.findall(r"""["'`]/?([^"'`]*)["'`]""", text(item))[:1]:
            ts.exports[f"{_EXCLUDED}{path}"] = value
    ts.provides.append(_APPLICATION)


def _versioning(ts: TypeScript, marker: Marker) -> None:
    stated = fields(ts, marker.arguments[0]) if marker.arguments else {}
    if "type" not in stated or text(stated["type"].node).endswith("URI"):
        prefix = stated["prefix"].string if "prefix" in stated else "v"
        ts.exports[_VERSION] = ts.literal("String", prefix)
        ts.exports[_DEFAULT] = _items(ts, stated.get("defaultVersion"))[0]
        ts.provides.append(_APPLICATION)


def _application(ts: TypeScript, marker: Marker) -> None:
    if marker.name == "@nestjs/core.NestFactory.create":
        ts.provides.append(_APPLICATION)


def _settings(ts: TypeScript, marker: Marker) -> None:
    if len(marker.arguments) == 2 and (name := marker.arguments[0].string):
        ts.exports[_SETTINGS + name] = ts.ref(Call(marker.arguments[1].value))
        ts.provides.append(_SETTINGS + name)


def _module(ts: TypeScript, marker: Marker) -> None:
    listed = fields(ts, marker.arguments[0]).get("controllers") if marker.arguments else None
    for each in children(listed.node) if listed else ():
        ts.provide(f"nest module of {text(each)}", marker.declaration)


def _module_paths(ts: TypeScript, marker: Marker) -> None:
    """`RouterModule.register([{ path, module, children }])` gives each module a prefix."""
    if marker.name != "@nestjs/core.RouterModule.register" or not marker.arguments:
        return
    pending = [("", each) for each in children(marker.arguments[0].node)]
    for above, node in pending:
        stated = dict(labelled(children(node))) if node.type == "object" else {"module": node}
        path = f"{above}/{text(stated.get('path'))[1:-1]}".rstrip("/")
        if "children" in stated:
            pending += [(path, each) for each in children(stated["children"])]
        ts.exports[f"[path of]{text(stated.get('module'))}"] = ts.literal("String", path)
    ts.provides.append("nest paths")


class Nestjs(Framework):
    decorators: ClassVar = {
        "All Delete Get Head Options Patch Post Put Sse": _route,
        "Module": _module,
    }
    calls: ClassVar = {
        "create": _application,
        "setGlobalPrefix": _prefix,
        "enableVersioning": _versioning,
        "register": _module_paths,
        "registerAs": _settings,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        if node.name == _SETTINGS:
            return self._setting(unit, node)
        paths = sorted(self.files.providers(_APPLICATION), key=lambda p: _distance(unit.path, p))
        near = [p for p in paths if _distance(unit.path, p) == _distance(unit.path, paths[0])]
        modules = [self.files.unit(path).symbol(0) for path in near]
        excluded = [name for each in modules for name in self.files.member_names(each)]
        is_excluded = any(_excludes(each, node.detail) for each in excluded)
        prefix = "" if is_excluded else self._stated(modules, _PREFIX) or ""
        own = node.operands[0]
        version = self.text(unit, own) if own else self._stated(modules, _DEFAULT)
        if version and (mark := self._stated(modules, _VERSION)) is not None:
            prefix += f"/{mark}{version}"
        name = (unit.declared(node.operands[1]) or unit.symbol(0)).declaration.name
        routers = [self.files.unit(path).symbol(0) for path in self.files.providers("nest paths")]
        for each in self.files.provided(f"nest module of {name}")[:1] if routers else ():
            prefix += self._stated(routers, f"[path of]{each.declaration.name}") or ""
        return self.values.make(Constant, prefix)

    def _stated(self, modules: list[Symbol], key: str) -> str | None:
        refs = [(each.unit, self.files.member(each, key)) for each in modules]
        return next((self.text(unit, ref) for unit, ref in refs if ref), None)

    def _setting(self, unit: Unit, node: FrameworkValue) -> Value:
        """What `registerAs` gives a key such as `app.prefix`, or else the call's default."""
        name, *keys = node.detail.split(".")
        for path in self.files.providers(_SETTINGS + name)[:1]:
            module = self.files.unit(path).symbol(0)
            value = self.evaluator.rules.own_member(module, _SETTINGS + name) or UNKNOWN
            for key in keys:
                value = self.evaluator.members.get(value, key)
            return value
        return self.values.union(self.evaluator.each(unit, node.operands))


def _distance(path: str, application: str) -> tuple[bool, int]:
    """A test may start the application too, so tests come last."""
    shared = set(upward(path)).intersection(upward(application))
    return bool(re.search(r"\b(tests?|spec|e2e)\b", application)), -len(shared)


def _excludes(member: str, path: str) -> bool:
    stem, *wildcard = re.split(r"/?[({]?\.?\*", member.removeprefix(_EXCLUDED), maxsplit=1)
    return member.startswith(_EXCLUDED) and (path.startswith(stem) if wildcard else path == stem)


FRAMEWORK: Final = Nestjs
