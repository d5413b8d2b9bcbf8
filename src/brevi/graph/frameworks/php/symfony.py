"""Symfony's events and messages: a `dispatch` runs the subscribers, listeners and handlers.

An event is known by its class, or by the string or constant that `dispatch` is given after it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Member
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import class_names, functions, register, registered
from brevi.graph.languages.lowering import child, parts
from brevi.graph.languages.php import markers
from brevi.graph.languages.php.names import method_key
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php
    from brevi.graph.resolve.values import Unit, Value

_SUBSCRIBER: Final = "Symfony.Component.EventDispatcher.EventSubscriberInterface"
_COMMAND: Final = "Symfony.Component.Console.Command.Command"


def _subscribe(php: Php, event: str, method: Node) -> None:
    handler = php.ref(Member(php.this(), method_key(markers.string(php, method) or "")))
    handler = php.ref(FrameworkValue("php.symfony", _SUBSCRIBER, (php.this(), handler)))
    php.site(Use.IMPLICIT, handler, method.children[1], "listener", Role.STRING)
    register(php, f"symfony listener {event}", handler)
    php.entry_point("listener", handler, method)


def _subscribed_events(php: Php, marker: Marker) -> None:
    """Each event has a method's name, a name and a priority, or a list of those."""
    for statement in parts(marker.node.child_by_field_name("body")):
        returned = child(statement, "array_creation_expression")
        for event, value in markers.entries(returned) if returned else ():
            for method in [each for item in markers.items(value) for each in markers.items(item)]:
                if markers.string(php, method):
                    _subscribe(php, markers.constant(php, event), method)


def _attribute(php: Php, marker: Marker) -> None:
    """Without a stated event, the type of the method's first parameter is the event."""
    if not marker.name.startswith("Symfony."):
        return
    first = [each for each in marker.arguments[:1] if not each.label]
    stated = marker.keyword("event") or marker.keyword("handles") or next(iter(first), None)
    method = marker.keyword("method")
    declaration = php.declarations[marker.declaration]
    name = declaration.name if declaration.kind == Kind.METHOD else "__invoke"
    name = method.string if method else name
    typed = re.compile(rb"function\s+%b\s*\(\s*([\w\\|]*)" % re.escape(name.encode()))
    found = typed.search(php.source, marker.node.end_byte)
    events = [php.imports.class_name(e) for e in found[1].decode().split("|")] if found else []
    holder = declaration.owner if declaration.kind == Kind.METHOD else marker.declaration
    handler = php.ref(Member(php.declared(holder), method_key(name)))
    php.entry_point("listener", handler, marker.node)
    for event in [markers.constant(php, stated.node)] if stated else events:
        register(php, f"symfony listener {event}", handler)


def _dispatch(php: Php, marker: Marker) -> None:
    if marker.arguments and marker.node.type == "member_call_expression":
        name = markers.constant(php, marker.arguments[1].node) if marker.arguments[1:] else ""
        runs = FrameworkValue("php.symfony", "listeners", (marker.arguments[0].value,), name)
        place = marker.node.child_by_field_name("name") or marker.node
        php.site(Use.IMPLICIT, php.ref(runs), place, "dispatch")


def _command(php: Php, marker: Marker) -> None:
    method = FrameworkValue("php.symfony", _COMMAND, (php.this(), php.declared(marker.declaration)))
    php.entry_point("command", php.ref(method), marker.node)


class Symfony(Framework):
    calls: ClassVar = {"dispatch": _dispatch}
    decorators: ClassVar = {"AsEventListener AsMessageHandler": _attribute}
    declarations: ClassVar = {"getSubscribedEvents": _subscribed_events, "execute": _command}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator = self.evaluator
        first, *rest = evaluator.each(unit, node.operands)
        if node.name != "listeners":  # A method, if its class has this base.
            return functions(evaluator, rest if node.name in self.library_bases(first) else [])
        events = [node.detail] if node.detail else class_names(evaluator, first)
        keys = [f"symfony listener {event}" for event in events]
        return functions(evaluator, [each for key in keys for each in registered(evaluator, key)])


FRAMEWORK: Final = Symfony
