"""SwiftUI's `@Environment`, which takes a property's type from its argument.

The views and their modifiers are described in `stubs/swift/SwiftUI.swift`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, Annotated, NamedType, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.swift.types import type_name

if TYPE_CHECKING:
    from brevi.graph.languages.swift.extract import SwiftFile

_ARGUMENT: Final = re.compile(r"@\w+\((?:(\w+)\.self|\\\.(\w+))\)")


def _environment(file: SwiftFile, marker: Marker) -> Ref | None:
    """`Router.self` gives that type, and a key path gives that member of `EnvironmentValues`."""
    found = _ARGUMENT.fullmatch(file.text(marker.node))
    if found is None:
        return None
    holder = file.ref(NamedType(type_name(file, found[1] or "EnvironmentValues")))
    type_ = file.ref(Annotated(holder)) if found[1] else file.member(holder, found[2])
    return file.if_from(marker.callee, ANY_LIBRARY, type_)


class SwiftUI(Framework):
    decorators: ClassVar = {"Environment": _environment}


FRAMEWORK: Final = SwiftUI
