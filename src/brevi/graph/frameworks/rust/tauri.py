"""Tauri's commands, which the web view runs by name. `typescript/tauri.py` has that side."""

from __future__ import annotations

from posixpath import commonpath
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.resolve.values import EXTERNAL, Function, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.lowering import Lowering


def _command(file: Lowering, marker: Marker) -> None:
    is_imported = marker.name == "command" and not marker.arguments and file.spells(b"tauri::")
    if marker.name == "tauri.command" or is_imported:
        name = file.declarations[marker.declaration].name
        if file.declarations[marker.declaration].kind == Kind.FUNCTION:
            file.provide(f"tauri command {name}", marker.declaration)
            file.entry_point("command", file.declared(marker.declaration), marker.node)


class Tauri(Framework):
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
