"""Lowers what a browser's scripts share: their top-level names, and what they put on `window`.

A *classic script* is a JavaScript file that neither imports nor exports.

    window.flash = function () {}      declares the global `flash`
    window.flash()                     is the same as `flash()`
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import Name, Ref
from brevi.graph.languages.typescript.names import CLASSIC, SHARED

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_GLOBAL_OBJECTS: Final = ("window", "globalThis")


def is_global_object(ts: TypeScript, receiver: Ref) -> bool:
    node = ts.nodes[receiver]
    return (
        type(node) is Name and node.text in _GLOBAL_OBJECTS and not ts.binder(node.text, ts.scope)
    )


def share(ts: TypeScript, name: str, ref: Ref) -> None:
    ts.exports[SHARED.key(name)] = ref
    ts.provides.append(SHARED.key(name))


def finish(ts: TypeScript) -> None:
    """If the file is a classic script, mark it and share its top-level symbols."""
    is_commonjs = b"require(" in ts.source or b"exports" in ts.source
    if ts.path.endswith(".js") and not ts.interface.is_module and not is_commonjs:
        ts.declarations[0].modifiers = (CLASSIC,)
        for name in ts.top.symbols:
            share(ts, name, ts.binding(ts.top, name))
