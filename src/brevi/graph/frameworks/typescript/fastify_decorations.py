"""The members that plugins add to a Fastify instance.

    fastify.decorate("teas", new Teas())        in one plugin
    fastify.teas.find()                         in another

A plugin seldom states the type of its first parameter, so this module does.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, Import, NamedType, Ref
from brevi.graph.facts import Kind, Parameter
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.routers import STYLE
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.typescript.markers import MODULE, held
from brevi.graph.languages.typescript.names import TYPE, WHOLE
from brevi.graph.resolve.values import UNKNOWN, Value

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_ADDED: Final = Namespace(prefix="fastify adds ")
_INSTANCE: Final = "FastifyInstance"


def _decorate(ts: TypeScript, marker: Marker) -> None:
    if len(marker.arguments) > 1 and (name := marker.arguments[0].string):
        ts.exports[_ADDED.key(name)] = marker.arguments[1].value
        ts.provides.append(_ADDED.key(name))


def _type_plugin(ts: TypeScript, value: Ref) -> None:
    function = held(ts, value)
    if ts.declarations[ts.index_of(function)].kind in Kind.FUNCTIONS:
        instance = ts.ref(NamedType(ts.ref(Import("fastify", TYPE.key(_INSTANCE)))))
        signature = ts.declare(Kind.SIGNATURE, parameters=(Parameter("instance", instance),))
        ts.expected[function] = ts.declared(signature)


def _wrapped(ts: TypeScript, marker: Marker) -> None:
    for plugin in marker.arguments[:1]:
        _type_plugin(ts, plugin.value)


def _module(ts: TypeScript, marker: Marker) -> None:
    """A default export is a plugin if it registers routes on a parameter named `fastify`."""
    routers = [each.parts[0] for each in ts.routing.noted if each.style == STYLE]
    if any(ts.text(each) == "fastify" for each in routers):
        _type_plugin(ts, ts.exports.get("default") or ts.exports.get(WHOLE, NOTHING))


class FastifyDecorations(Framework):
    calls: ClassVar = {"decorate": _decorate, "fastify-plugin fastifyPlugin": _wrapped}
    declarations: ClassVar = {MODULE: _module}

    def added_to_external(self, external: str, name: str) -> Value | None:
        if external != f"fastify.{_INSTANCE}":
            return None
        key, own_member = _ADDED.key(name), self.evaluator.rules.own_member
        modules = [self.files.unit(path).symbol(0) for path in self.files.providers(key)]
        found = [own_member(each, key) or UNKNOWN for each in modules]
        return self.values.union(found) if found else None


FRAMEWORK: Final = FastifyDecorations
