"""Fastify's instances and plugins. `routers.py` has `get` and the like.

A *plugin* is a function that is passed a new instance, below the one that registers it.
`@fastify/autoload` registers the default export of each file in a folder, with the names of the
folders between as the prefix. So a file that exports a plugin asks whether it is in such a folder.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.typescript.routers import STYLE, has_router_type, hooks, part
from brevi.graph.languages.constructs import text
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.routing import Option, Style
from brevi.graph.languages.typescript import markers
from brevi.graph.languages.typescript.markers import call_of, fields, if_imported, receiver_of
from brevi.graph.languages.typescript.names import WHOLE
from brevi.graph.paths import join, upward
from brevi.graph.resolve.values import UNKNOWN, Constant, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("node/fastify", "colon")
_LOADED: Final = Namespace(prefix="fastify loads ")
"""By a folder's path: the prefix that autoload is given for it."""
_FLAT: Final = " without folders"
_QUOTED: Final = re.compile(r"""["'`]([^"'`]*)["'`]""")


def _create(ts: TypeScript, marker: Marker) -> None:
    if when := if_imported(ts, marker, "fastify"):
        ts.routing.router(_STYLE, call_of(marker), when=when)


def _register(ts: TypeScript, marker: Marker) -> None:
    call, parent = call_of(marker), receiver_of(ts, marker).node
    if not 0 < len(marker.arguments) < 3 or marker.arguments[0].strings or parent == marker.node:
        return
    plugin, *settings = marker.arguments
    stated = fields(ts, settings[0]) if settings else {}
    if "dir" in stated and b"autoload" in ts.source:
        written = [each.lstrip("/") for each in _QUOTED.findall(text(stated["dir"].node))]
        key = _LOADED.key(join(ts.path.rpartition("/")[0], "/".join(written)))
        given = fields(ts, stated.get("options")).get("prefix")
        ts.exports[key] = given.value if given else ts.literal("String", "")
        ts.provides.append(key)
        if "dirNameRoutePrefix" in stated and text(stated["dirNameRoutePrefix"].node) == "false":
            ts.exports[key + _FLAT] = ts.exports[key]
    instance = call.named_children[-1]  # The call itself stands for its receiver.
    prefix = Option([each.node for each in settings], "prefix")
    ts.routing.router(
        STYLE, instance, parent=parent, prefix=prefix, when=has_router_type(ts, marker)
    )
    ts.routing.passes(call, part(ts, plugin), instance)
    ts.routing.means(call, parent)


def _module(ts: TypeScript, marker: Marker) -> None:
    plugin = ts.exports.get("default") or ts.exports.get(WHOLE)
    if plugin and any([each.style == STYLE for each in ts.routing.noted]):
        own = ts.exports.get("autoPrefix", NOTHING)
        prefix = ts.ref(FrameworkValue("typescript.fastify", "prefix", (own,)))
        # Fastify gives no prefix to a plugin that `fastify-plugin` wraps.
        used = None if b"fastify-plugin" in ts.source else prefix
        shared = ts.ref(FrameworkValue("typescript.fastify", "hooks", ()))
        ts.routing.router(_STYLE, ts.root, prefix=used, middleware=shared, when=prefix)
        ts.routing.passes(
            ts.root, ts.ref(FrameworkValue("typescript.fastify", "plugin", (plugin,))), ts.root
        )


def _route(ts: TypeScript, marker: Marker) -> None:
    stated = fields(ts, marker.arguments[0]) if len(marker.arguments) == 1 else {}
    if (
        "handler" in stated
        and "method" in stated
        and (url := stated.get("url", stated.get("path")))
    ):
        call, router = call_of(marker), receiver_of(ts, marker).node
        ts.routing.route(
            *(STYLE, call, router, stated["method"].node, url.node, stated["handler"].node),
            middleware=hooks(ts, marker.arguments[0]),
            when=has_router_type(ts, marker),
        )
        ts.routing.means(call, router)


def _hook(ts: TypeScript, marker: Marker) -> None:
    if len(marker.arguments) == 2 and marker.arguments[0].string.startswith(("pre", "onRequest")):
        router, hook = receiver_of(ts, marker).node, marker.arguments[1].node
        ts.routing.mount(STYLE, call_of(marker), router, None, middleware=hook)
    _chained(ts, marker)


def _chained(ts: TypeScript, marker: Marker) -> None:
    ts.routing.means(call_of(marker), receiver_of(ts, marker).node)


def _wrapped(ts: TypeScript, marker: Marker) -> None:
    if marker.arguments:
        ts.routing.means(call_of(marker), marker.arguments[0].node)


class Fastify(Framework):
    calls: ClassVar = {
        "fastify": _create,
        "register": _register,
        "route": _route,
        "addHook": _hook,
        "withTypeProvider": _chained,
        "fastify-plugin fastifyPlugin": _wrapped,
    }
    declarations: ClassVar = {markers.MODULE: _module}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """The plugin or the prefix of a file, if it is autoloaded."""
        if node.name == "hooks":
            return self._hooks(unit)
        for folder in upward(unit.folder):
            for path in self.files.providers(key := _LOADED.key(folder))[:1]:
                if node.name == "plugin":
                    return self.evaluator.value(unit, node.operands[0])
                loader = self.files.unit(path)
                outer = self.text(loader, self.files.member(loader.symbol(0), key) or NOTHING)
                below = re.sub(r"(?<![^/])_", ":", unit.folder[len(folder) :])
                below = "" if self.files.member(loader.symbol(0), key + _FLAT) else below
                own = self.text(unit, node.operands[0]) if node.operands[0] else below
                return self.values.make(Constant, outer + own)
        return UNKNOWN

    def _hooks(self, unit: Unit) -> Value:
        """The plugins of the `autohooks` files at and above an autoloaded file."""
        files = [join(f, f"autohooks.{each}") for f in upward(unit.folder) for each in ("ts", "js")]
        modules = [self.files.unit(path).symbol(0) for path in files if self.files.exists(path)]
        own_member = self.evaluator.rules.own_member
        found = [own_member(each, key) for each in modules for key in ("default", WHOLE)]
        return self.values.union(filter(None, found))


FRAMEWORK: Final = Fastify
