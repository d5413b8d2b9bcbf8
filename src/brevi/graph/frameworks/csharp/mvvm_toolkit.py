"""The MVVM Toolkit for .NET, which generates a property from a field: `Name` from `_name`."""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, UnionOf
from brevi.graph.facts import Kind
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.csharp.lowering import CSharp


def _observable_property(file: CSharp, marker: Marker) -> None:
    field = file.declarations[marker.declaration]
    if field.kind == Kind.FIELD:
        name, absent = field.name.removeprefix("m_").lstrip("_"), file.ref(UnionOf(()))
        member = file.if_from(marker.callee, ANY_LIBRARY, file.declared(marker.declaration), absent)
        file.members_of(field.owner).setdefault(name[:1].upper() + name[1:], member)


class MvvmToolkit(Framework):
    decorators: ClassVar = {"ObservableProperty": _observable_property}


FRAMEWORK: Final = MvvmToolkit
