"""Swift Testing's `#require`, which unwraps an optional."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.swift import names, ops

if TYPE_CHECKING:
    from brevi.graph.expressions import Ref
    from brevi.graph.languages.swift.extract import SwiftFile


def _require(file: SwiftFile, marker: Marker) -> Ref | None:
    """Macros have no symbols, so only the file's import can show whose macro this is."""
    if not marker.arguments or names.import_key("Testing") not in file.provides:
        return None
    return file.operation(ops.UNWRAP, marker.arguments[0].value)


class SwiftTesting(Framework):
    calls: ClassVar = {"#require": _require}


FRAMEWORK: Final = SwiftTesting
