"""Sinatra's routes, in a class or at the top of a file, with their namespaces and Rack's `map`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.constructs import ancestors, call_parts, children, text
from brevi.graph.languages.routing import ALWAYS, Own, Part, Replaced, Style
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby

_STYLE: Final = Style("sinatra", "colon")
_NOT_SHOWN: Final = r"(?<=[/.])\?|\\|[()]\??"
"""The marks of an optional part, and of an escape."""


def _proof(rb: Ruby, marker: Marker) -> Ref:
    """An extension's `registered(app)` adds routes to the application that it is given."""
    context = rb.context
    if marker.node.child_by_field_name("block") is None or not marker.arguments:
        return NOTHING
    if "." in marker.name:
        is_extension = rb.declarations[context.method].name == "registered"
        return ALWAYS if is_extension and rb.spells(b"inatra") else NOTHING
    if not context.holder:
        is_classic = rb.spells(b"require 'sinatra'") or rb.spells(b'require "sinatra"')
        return ALWAYS if is_classic and not context.method else NOTHING
    if not context.is_body:
        return NOTHING
    return rb.ref(FrameworkValue("ruby.sinatra", "application", (rb.declared(context.holder),)))


def _router(rb: Ruby, node: Node) -> Part:
    namespaces = (each for each in ancestors(node) if each.id in rb.routing.routers)
    return next(namespaces, None) or Own(rb.context.holder)


def _route(rb: Ruby, marker: Marker) -> None:
    if when := _proof(rb, marker):
        node, path = marker.node, marker.arguments[0].node
        block, router = node.child_by_field_name("block"), _router(rb, node)
        style, method = _STYLE, marker.last_name.upper()
        pattern: Part = Replaced(path, _NOT_SHOWN, "")
        if path.type == "regex":
            style = _STYLE._replace(syntax="regex")
            pattern = re.sub(r"\s#\s.*|\s", "", "".join(map(text, children(path))))
        rb.routing.route(style, node, router, method, pattern, block, when=when)


def _namespace(rb: Ruby, marker: Marker) -> None:
    if when := _proof(rb, marker):
        parent, prefix = _router(rb, marker.node), marker.arguments[0].node
        rb.routing.router(_STYLE, marker.node, parent=parent, prefix=prefix, when=when)


def _run(rb: Ruby, marker: Marker) -> None:
    """In `config.ru`, `map("/api") { run Api }` mounts an application."""
    if marker.name == "run" and marker.arguments and rb.path.endswith(".ru"):
        calls = [call_parts(each) for each in ancestors(marker.node) if each.type == "call"]
        prefixes = [each.arguments[0][1] for each in calls if text(each.callee) == "map"]
        application = marker.arguments[0].node
        is_made = application.type == "call"
        child = application.children[0] if is_made else application
        rb.routing.mount(_STYLE, marker.node, None, child, prefix=prefixes[:1], when=ALWAYS)


class Sinatra(Framework):
    calls: ClassVar = {
        "get post put patch delete options head": _route,
        "namespace": _namespace,
        "run": _run,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        bases = self.library_bases(self.evaluator.value(unit, node.operands[0]))
        return EXTERNAL if bases & {"Sinatra::Base", "Sinatra::Application"} else UNKNOWN


FRAMEWORK: Final = Sinatra
