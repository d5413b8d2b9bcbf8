"""What Spring calls: listeners, scheduled jobs, lifecycle callbacks and filters."""

from __future__ import annotations

import re
from functools import partial
from typing import ClassVar, Final

from brevi.graph.expressions import Builtin, UnionOf
from brevi.graph.frameworks import by_type, controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.jvm.spring import PACKAGES, confirmed
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.jvm import is_imported

_LISTENER: Final = "spring listener"
_FILTERS: Final = (b"ContainerRequestFilter", b"WebFilter")
"""The interfaces of JAX-RS and WebFlux whose method is just `filter`."""


def _listener(file: BlockLowering, marker: Marker) -> None:
    """The annotation may list the events' classes. Otherwise the parameter's type is the one."""
    method = file.declarations[marker.declaration]
    if marker.callee and not is_imported(file, marker, PACKAGES):
        return
    values = [each.value for each in marker.arguments if each.label in ("", "value", "classes")]
    classes = [file.nodes[each] for each in values]
    classes += [file.nodes[n] for each in classes if type(each) is UnionOf for n in each.options]
    events = [each.arguments[0] for each in classes if type(each) is Builtin and each.arguments]
    target = confirmed(file, marker, file.declared(marker.declaration))
    file.entry_point("listener", target, marker.node)
    for event in events or [each.type for each in method.parameters[:1]]:
        by_type.register(file, _LISTENER, event, target)


def _application_listener(file: BlockLowering, marker: Marker) -> None:
    bases = file.declarations[file.declarations[marker.declaration].owner].bases
    if "ApplicationListener" in [by_type.simple_name(file, each) for each in bases]:
        _listener(file, marker)


def _publish(file: BlockLowering, marker: Marker) -> None:
    if len(marker.arguments) == 1:
        listeners = by_type.accepting(file, _LISTENER, marker.arguments[0].value)
        by_type.use_by_call(file, marker, listeners, "event")


def _entry_point(kind: str, file: BlockLowering, marker: Marker) -> None:
    """A marker with no callee is a method that overrides the framework's."""
    owner = file.declarations[file.declarations[marker.declaration].owner]
    if is_imported(file, marker, PACKAGES) if marker.callee else owner.bases:
        target = confirmed(file, marker, file.declared(marker.declaration))
        file.entry_point(kind, target, marker.node)


def _filter(file: BlockLowering, marker: Marker) -> None:
    """The paths that it is registered for are not read, so it counts for its whole source set."""
    if marker.name == "filter" and not any(map(file.spells, _FILTERS)):
        return
    _entry_point("middleware", file, marker)
    if file.declarations[file.declarations[marker.declaration].owner].bases:
        found = re.match(r"(?:.*/)?src/\w+", file.path)
        controllers.add_filter(file, found[0] if found else "", file.declared(marker.declaration))


class SpringListeners(Framework):
    decorators: ClassVar = {
        "EventListener TransactionalEventListener ApplicationModuleListener": _listener,
        "Scheduled Schedules": partial(_entry_point, "job"),
        "JmsListener KafkaListener RabbitHandler RabbitListener MessageMapping": partial(
            _entry_point, "listener"
        ),
        "ExceptionHandler PostConstruct PreDestroy": partial(_entry_point, "callback"),
    }
    declarations: ClassVar = {
        "onApplicationEvent": _application_listener,
        "doFilter doFilterInternal filter preHandle": _filter,
    }
    calls: ClassVar = {"publishEvent registerEvent": _publish}


FRAMEWORK: Final = SpringListeners
