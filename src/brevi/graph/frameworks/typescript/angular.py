"""What Angular calls, and injection by a constructor's types, which NestJS shares.

`inject()` and signals are in `stubs/typescript/`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.facts import Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.typescript.markers import name_node
from brevi.graph.resolve.values import UNKNOWN, Function, Instance, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_PACKAGES: Final = ("@angular/", "@nestjs/")


def _injected(ts: TypeScript, marker: Marker) -> None:
    """The framework creates an instance for each of the constructor's parameters."""
    index = ts.index_of(ts.members_of(marker.declaration).get("constructor", 0))
    if index and marker.name.startswith(_PACKAGES):
        place, node = ts.enter(index), name_node(ts, index)
        for parameter in ts.declarations[index].parameters:
            created = ts.ref(FrameworkValue("typescript.angular", "", (parameter.type,)))
            ts.site(Use.IMPLICIT, created, node, "injection")
        ts.leave(place)


def _hook(ts: TypeScript, marker: Marker) -> None:
    """Whatever uses a component or a service has Angular run its hooks."""
    owner = ts.declarations[marker.declaration].owner
    if any(each.name.startswith("@angular/") for each in ts.decorators.get(owner, ())):
        place = ts.enter(owner)
        ts.site(Use.IMPLICIT, ts.declared(marker.declaration), marker.node, "angular")
        ts.leave(place)


class Angular(Framework):
    decorators: ClassVar = {
        "Component Directive Pipe Injectable Controller Resolver WebSocketGateway": _injected,
        "HostListener HostBinding": _hook,
    }
    declarations: ClassVar = {
        "ngOn[CID]* ngDoCheck ngAfter[CV]* transform intercept resolve validate": _hook,
        "canActivate canActivateChild canDeactivate canMatch canLoad": _hook,
        "writeValue registerOnChange registerOnTouched setDisabledState": _hook,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """A class's own constructor, or else the class."""
        instance = self.evaluator.concrete(unit, node.operands[0])
        if type(instance) is not Instance:
            return UNKNOWN
        own = self.evaluator.rules.own_member(instance.head, "constructor")
        return own if isinstance(own, Function) else self.values.class_of(instance)


FRAMEWORK: Final = Angular
