"""NestJS's listeners, jobs, resolvers and lifecycle hooks."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.registry import provided
from brevi.graph.languages.constructs import text
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_ENTRY_POINTS: Final = {
    "job": "Cron Interval Timeout Process",
    "listener": "OnEvent EventPattern MessagePattern SubscribeMessage OnWorkerEvent OnQueue*",
    "resolver": "Mutation Query ResolveField Subscription",
}
_HOOKS: Final = (
    "onModule[ID]* onApplication[BS]* beforeApplicationShutdown handle*onnect* configure"
)


def _entry_point(ts: TypeScript, marker: Marker) -> None:
    if marker.name.startswith("@nestjs/") and not marker.name.startswith("@nestjs/common"):
        kinds = [kind for kind, names in _ENTRY_POINTS.items() if marker.last_name in names.split()]
        ts.entry_point((*kinds, "listener")[0], ts.declared(marker.declaration), marker.node)
        for event in marker.arguments[:1] if marker.last_name == "OnEvent" else ():
            ts.provide(f"nest event {event.string or text(event.node)}", marker.declaration)


def _emit(ts: TypeScript, marker: Marker) -> None:
    for event in marker.arguments[:1] if b"event-emitter" in ts.source[:4096] else ():
        listeners = provided(ts, f"nest event {event.string or text(event.node)}")
        ts.site(Use.IMPLICIT, listeners, event.node, "event", Role.IMPLICIT)


def _hook(ts: TypeScript, marker: Marker) -> None:
    decorators = ts.decorators.get(ts.declarations[marker.declaration].owner, ())
    if any(each.name.startswith("@nestjs/") for each in decorators):
        ts.entry_point("hook", ts.declared(marker.declaration), marker.node)


class NestjsListeners(Framework):
    decorators: ClassVar = {" ".join(_ENTRY_POINTS.values()): _entry_point}
    calls: ClassVar = {"emit emitAsync": _emit}
    declarations: ClassVar = {f"{_HOOKS} process": _hook}


FRAMEWORK: Final = NestjsListeners
