"""What comes before a NestJS controller's path: the global prefix, a version, its module's path.

The file that starts an application provides its settings, and a route asks the nearest such file.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Call, FrameworkValue, Literal, Ref, TupleOf
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.languages.constructs import children, labelled, text
from brevi.graph.languages.typescript.markers import bound, fields, held
from brevi.graph.paths import upward
from brevi.graph.resolve.values import UNKNOWN, Constant, Symbol, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

_APPLICATION: Final = "nest application"
_PATH_OF: Final = "nest path of "
_SETTINGS: Final = "nest settings "
_PREFIX, _EXCLUDED, _VERSION, _DEFAULT = "[prefix]", "[excluded]", "[version]", "[default version]"


def prefixes(ts: TypeScript, controller: int, version: Argument | None, path: str) -> list[Ref]:
    """One for each version. `path` is the route's own, which the global prefix may exclude."""
    cls = ts.declared(controller)
    return [_value(ts, _PREFIX, (each, cls), path) for each in _items(ts, version)]


def _value(ts: TypeScript, name: str, operands: tuple[Ref, ...], detail: str) -> Ref:
    return ts.ref(FrameworkValue("typescript.nestjs_prefixes", name, operands, detail))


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
        value = _value(ts, _SETTINGS, call.arguments[1:2], key.text)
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


def _registered_paths(ts: TypeScript, marker: Marker) -> None:
    if marker.name == "@nestjs/core.RouterModule.register" and marker.arguments:
        _module_paths(ts, marker.arguments[0].node)


def _declared_paths(ts: TypeScript, marker: Marker) -> None:
    value = marker.node.parent and marker.node.parent.child_by_field_name("value")
    if value and ts.spells(b"@nestjs/core"):
        _module_paths(ts, value)


def _module_paths(ts: TypeScript, table: Node) -> None:
    """`[{ path, module, children }]` gives each module a prefix, as a tuple of its parts."""
    pending: list[tuple[tuple[Ref, ...], Node]] = [((), each) for each in children(table)]
    for above, node in pending if table.type == "array" else ():
        stated = dict(labelled(children(node))) if node.type == "object" else {"module": node}
        path, last = above, text(stated.get("path"))
        if last:
            path += (ts.literal("String", last[1:-1]) if last[0] in "'\"" else bound(ts, last),)
        if "children" in stated:
            pending += [(path, each) for each in children(stated["children"])]
        ts.exports[f"{_PATH_OF}{text(stated.get('module'))}"] = ts.ref(TupleOf(path))
        ts.provides.append(_PATH_OF)


class NestjsPrefixes(Framework):
    decorators: ClassVar = {"Module": _module}
    declarations: ClassVar = {"*[rR]outes *ROUTES": _declared_paths}
    calls: ClassVar = {
        "create": _application,
        "setGlobalPrefix": _prefix,
        "enableVersioning": _versioning,
        "register": _registered_paths,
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
        return self.values.make(Constant, prefix + self._path_of_module(unit, name))

    def _path_of_module(self, home: Unit, controller: str) -> str:
        """Of the modules that list a controller of this name, the nearest is its own."""
        modules = self.files.provided(f"nest module of {controller}")
        for module in sorted(modules, key=lambda each: _distance(home.path, each.unit.path))[:1]:
            for unit in map(self.files.unit, self.files.providers(_PATH_OF)):
                ref = self.files.member(unit.symbol(0), _PATH_OF + module.declaration.name)
                if ref and type(path := unit.expressions[ref]) is TupleOf:
                    return "".join([f"/{self.text(unit, each)}" for each in path.items])
        return ""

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


FRAMEWORK: Final = NestjsPrefixes
