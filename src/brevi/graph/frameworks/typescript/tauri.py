"""Tauri's `invoke("open_drawer")`, which runs a function in Rust. See `rust/tauri.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.facts import Site, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript


def _invoke(ts: TypeScript, marker: Marker) -> None:
    """A plugin's command is written `plugin:name|command`."""
    is_tauri = marker.name.startswith("@tauri-apps/api") or "__TAURI" in marker.name
    if is_tauri and marker.arguments and (written := marker.arguments[0].string):
        name, (row, column) = written.rpartition("|")[2], marker.arguments[0].node.end_point
        command = ts.ref(FrameworkValue("rust.tauri", "command", (), name))
        column -= len(name.encode()) + 1
        site = Site(Use.IMPLICIT, command, row + 1, ts.caller, "invoke", column, Role.STRING)
        ts.sites.append(site)


class Tauri(Framework):
    calls: ClassVar = {"invoke": _invoke}


FRAMEWORK: Final = Tauri
