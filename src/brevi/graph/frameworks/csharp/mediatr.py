"""MediatR for .NET, whose `Send` and `Publish` call the handlers of a message's type."""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY
from brevi.graph.frameworks import by_type
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.csharp.lowering import CSharp

_HANDLER: Final = "mediatr handler"
_INTERFACES: Final = ("IRequestHandler", "INotificationHandler", "IStreamRequestHandler")


def _handle(file: CSharp, marker: Marker) -> None:
    method = file.declarations[marker.declaration]
    for base in file.declarations[method.owner].bases if method.parameters else ():
        message, interface = method.parameters[0].type, by_type.written(file, base)
        handled = [by_type.simple_name(file, each) for each in interface.arguments[:1]]
        is_handler = by_type.simple_name(file, base) in _INTERFACES
        if is_handler and by_type.simple_name(file, message) in handled:
            handler = file.if_from(interface.name, ANY_LIBRARY, file.declared(marker.declaration))
            by_type.register(file, _HANDLER, message, handler)


def _send(file: CSharp, marker: Marker) -> None:
    if 0 < len(marker.arguments) < 3:
        handlers = by_type.accepting(file, _HANDLER, marker.arguments[0].value)
        by_type.use_by_call(file, marker, handlers, "message")


class MediatR(Framework):
    declarations: ClassVar = {"Handle": _handle}
    calls: ClassVar = {"Send Publish CreateStream": _send}


FRAMEWORK: Final = MediatR
