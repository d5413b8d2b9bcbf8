"""Requests by `fetch`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.routing import Option, Style

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_STYLE: Final = Style("fetch", "colon")


def _fetch(ts: TypeScript, marker: Marker) -> None:
    if marker.arguments and (call := marker.node.parent):
        url, options, *_ = [*(each.node for each in marker.arguments), None]
        when = ts.if_from(marker.callee, ANY_LIBRARY, ts.builtin("String"))
        ts.routing.request(
            _STYLE, call, method=Option(options, "method", "GET"), url=url, when=when
        )


class Fetch(Framework):
    calls: ClassVar = {"fetch": _fetch}


FRAMEWORK: Final = Fetch
