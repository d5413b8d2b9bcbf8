"""What Laravel runs on a project's behalf: jobs, listeners, notifications, mail and policies.

Remind::dispatch($loan)              runs Remind's constructor and its `handle`
event(new Returned($loan))           runs each listener of Returned
$this->authorize('renew', $loan)     runs LoanPolicy's `renew`
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NOTHING, FrameworkValue, Member
from brevi.graph.facts import Kind, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import class_names, functions, register, registered
from brevi.graph.languages.php import markers
from brevi.graph.languages.php.names import CONSTRUCTOR, INVOKE, method_key
from brevi.graph.resolve.values import Class, Tuple, Unit, Value, options
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.php.extract import Php

_RUNS: Final = {
    "Illuminate.Contracts.Queue.ShouldQueue": "handle __invoke",
    "Illuminate.Foundation.Bus.Dispatchable": "handle __invoke",
    "Illuminate.Foundation.Queue.Queueable": "handle __invoke",
    "Illuminate.Foundation.Events.Dispatchable": "",
    "Illuminate.Foundation.Http.FormRequest": "authorize rules prepareForValidation withValidator",
    "Illuminate.Mail.Mailable": "build envelope content attachments",
    "Illuminate.Notifications.Notification": "via toMail toArray toDatabase toBroadcast",
}
"""The methods that run when an object with one of these bases is dispatched, sent or injected."""
_ENTRY_POINTS: Final = {
    "command": {"Illuminate.Console.Command"},
    "job": {base for base, methods in _RUNS.items() if methods.startswith("handle")},
}


def _send(php: Php, marker: Marker) -> None:
    """The object is an argument, or is made from the arguments by its own class's `dispatch`."""
    callee, name = php.nodes[marker.callee], marker.node.child_by_field_name("name") or marker.node
    sent = [each.value for each in marker.arguments[:2] if each.value not in (NOTHING, php.scalar)]
    if type(callee) is Member and marker.node.type == "scoped_call_expression":
        sent.append(php.if_from(marker.callee, "Illuminate", callee.receiver))
    is_event = marker.last_name.startswith(("dispatch", "event", "broadcast"))
    if sent:
        runs = FrameworkValue("php.laravel_dispatch", "event" if is_event else "mail", tuple(sent))
        php.site(Use.IMPLICIT, php.ref(runs), name, "dispatch")


def _listen(php: Php, event: Node, listener: Node) -> None:
    """A listener is a class, or a class and the name of its method."""
    cls, *method = markers.items(listener) or [listener]
    for key in markers.strings(php, method[0]) if method else ("handle", "__invoke"):
        handler = php.ref(Member(markers.named_class(php, cls), method_key(key)))
        register(php, f"laravel listener {markers.constant(php, event)}", handler)
        php.entry_point("listener", handler, listener)


def _listen_call(php: Php, marker: Marker) -> None:
    if marker.name in ("Event.listen", "Illuminate.Support.Facades.Event.listen"):
        for event in markers.items(marker.arguments[0].node) if marker.arguments[1:] else ():
            _listen(php, event, marker.arguments[1].node)


def _provider_table(php: Php, marker: Marker) -> None:
    is_provider = php.declarations[php.klass].name.endswith("ServiceProvider")
    for key, value in markers.entries(marker.arguments[0].node) if is_provider else ():
        if marker.name == "$policies":
            model = markers.constant(php, key).rpartition(".")[2]
            register(php, f"laravel policy {model}", markers.named_class(php, value))
        for listener in markers.items(value) if marker.name == "$listen" else ():
            _listen(php, key, listener)


def _handle(php: Php, marker: Marker) -> None:
    """Laravel finds a method in `app/Listeners` by the type of its first parameter."""
    listed = marker.node.child_by_field_name("parameters")
    first = listed.named_children[:1] if listed and "/app/Listeners/" in f"/{php.path}" else []
    types = first[0].child_by_field_name("type") if first else None
    for written in re.findall(r"[\w\\]+", php.text(types)) if types else ():
        event = php.imports.class_name(written)
        register(php, f"laravel listener {event}", php.declared(marker.declaration))
        php.entry_point("listener", php.declared(marker.declaration), marker.node)
    for kind in () if types or marker.name not in ("handle", "__invoke") else _ENTRY_POINTS:
        method = (php.this(), php.declared(marker.declaration))
        php.entry_point(
            kind, php.ref(FrameworkValue("php.laravel_dispatch", kind, method)), marker.node
        )


def _action(php: Php, marker: Marker) -> None:
    """A controller's form request is validated before its action runs."""
    if php.declarations[php.klass].name.endswith("Controller"):
        for each in php.declarations[marker.declaration].parameters:
            if each.type and each.name.lower().endswith("request"):
                runs = FrameworkValue("php.laravel_dispatch", "request", (each.type,))
                php.site(Use.IMPLICIT, php.ref(runs), marker.node, "validation")


def _discovered_policy(php: Php, marker: Marker) -> None:
    is_class = php.declarations[marker.declaration].kind == Kind.CLASS
    if is_class and ".Policies." in php.imports.namespace:
        model = marker.name.removesuffix("Policy")
        register(php, f"laravel policy {model}", php.declared(marker.declaration))


def _authorize(php: Php, marker: Marker) -> None:
    if marker.arguments[1:] and (ability := marker.arguments[0].string):
        key, subject = method_key(ability.replace("-", "")), marker.arguments[1].value
        policy = php.ref(FrameworkValue("php.laravel_dispatch", "policy", (subject,), key))
        policy = php.if_from(marker.callee, "Illuminate Gate", policy)
        php.site(Use.IMPLICIT, policy, marker.arguments[0].node.children[1], "policy", Role.STRING)


class LaravelDispatch(Framework):
    calls: ClassVar = {
        "dispatch* event broadcast notify notifyNow send sendNow queue": _send,
        "listen": _listen_call,
        "authorize can cannot allows denies inspect": _authorize,
    }
    declarations: ClassVar = {
        "$listen $policies": _provider_table,
        "handle* __invoke": _handle,
        "*": _action,
        "*Policy": _discovered_policy,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        evaluator, found = self.evaluator, list[Value]()
        if node.name in _ENTRY_POINTS:
            cls, method = evaluator.each(unit, node.operands)
            is_entry = _ENTRY_POINTS[node.name] & self.library_bases(cls)
            return functions(evaluator, [method] if is_entry else [])
        for each in [v for ref in node.operands for v in options(evaluator.concrete(unit, ref))]:
            subject = each.parts[0] if type(each) is Tuple and each.parts else each
            names = class_names(evaluator, subject)
            if node.name == "policy":
                keys = [f"laravel policy {name.rpartition('.')[2]}" for name in names]
                policies = [policy for key in keys for policy in registered(evaluator, key)]
                found += [evaluator.members.get(policy, node.detail) for policy in policies]
            elif names:
                found += self._runs(subject, node.name)
                for name in names if node.name == "event" else ():
                    found += registered(evaluator, f"laravel listener {name}")
        return functions(evaluator, found)

    def _runs(self, sent: Value, how: str) -> list[Value]:
        bases = sorted(self.library_bases(sent) & _RUNS.keys())
        bases = [each for each in bases if each.endswith("Request") == (how == "request")]
        is_event = how == "event"
        keys = [method_key(name) for base in bases for name in _RUNS[base].split()]
        keys = [key for key in keys if (key in ("handle()", INVOKE)) == is_event]
        keys += [CONSTRUCTOR] if bases and is_event and type(sent) is Class else []
        return [self.evaluator.members.get(sent, key) for key in keys]


FRAMEWORK: Final = LaravelDispatch
