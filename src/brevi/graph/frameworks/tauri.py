"""Tauri's commands: `invoke("open_drawer")` in the web view runs a function in Rust.

This module is listed for both languages.
"""

from __future__ import annotations

from posixpath import commonpath
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.facts import Kind, Site, Use
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.resolve.values import EXTERNAL, Function, Unit, Value
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering


def _command(file: Lowering, marker: Marker) -> None:
    is_imported = marker.name == "command" and not marker.arguments and file.spells(b"tauri::")
    if file.language == "rust" and (marker.name == "tauri.command" or is_imported):
        name = file.declarations[marker.declaration].name
        if file.declarations[marker.declaration].kind == Kind.FUNCTION:
            file.provide(f"tauri command {name}", marker.declaration)
            file.entry_point("command", file.declared(marker.declaration), marker.node)


def _invoke(file: Lowering, marker: Marker) -> None:
    """A plugin's command is written `plugin:name|command`."""
    is_tauri = marker.name.startswith("@tauri-apps/api") or "__TAURI" in marker.name
    if is_tauri and marker.arguments and (written := marker.arguments[0].string):
        name, (row, column) = written.rpartition("|")[2], marker.arguments[0].node.end_point
        command = file.ref(FrameworkValue("tauri", "command", (), name))
        column -= len(name.encode()) + 1
        site = Site(Use.IMPLICIT, command, row + 1, file.caller, "invoke", column, Role.STRING)
        file.sites.append(site)


class Tauri(Framework):
    calls: ClassVar = {"invoke": _invoke}
    decorators: ClassVar = {"command": _command}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """Of the commands of several applications, those in the nearest folder."""
        found = self.files.provided(f"tauri command {node.detail}")
        shared = [len(commonpath([unit.path, each.unit.path])) for each in found]
        nearest = [
            each for each, length in zip(found, shared, strict=True) if length == max(shared)
        ]
        return self.values.union([self.values.make(Function, e) for e in nearest] or [EXTERNAL])


FRAMEWORK: Final = Tauri
