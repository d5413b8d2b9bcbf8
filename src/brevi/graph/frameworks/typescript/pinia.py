"""Pinia's option stores. The rest of Pinia is in `stubs/typescript/`.

A store merges its options. So in an action or a getter, `this` also has the state and the getters,
and a getter's parameter is the state.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Call
from brevi.graph.facts import Kind, Parameter
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.typescript.markers import fields

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript


def _store(ts: TypeScript, marker: Marker) -> None:
    options = fields(ts, marker.arguments[-1]) if marker.arguments else {}
    if "state" not in options:
        return
    state = ts.if_from(marker.callee, "pinia", ts.ref(Call(options["state"].value)))
    signature = ts.declare(Kind.SIGNATURE, parameters=(Parameter("state", state),))
    for getter in fields(ts, options.get("getters")).values():
        ts.expected[getter.value] = ts.declared(signature)
    seen = state
    for part in [options[key] for key in ("getters", "actions") if key in options]:
        if index := ts.index_of(part.value):
            ts.declarations[index].bases += (seen,)
            seen = ts.if_from(marker.callee, "pinia", part.value)


class Pinia(Framework):
    calls: ClassVar = {"defineStore": _store}


FRAMEWORK: Final = Pinia
