"""Finds what `C.name` means in a Go file that imports "C"."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from brevi.graph.expressions import Unknown
from brevi.graph.facts import Declaration, Kind
from brevi.graph.languages.c.names import definition_key
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import EXTERNAL, UNKNOWN, Symbol, Unit, Value

PACKAGE: Final = "<cgo>"
"""Stands for the folder of the package `C`."""

_BUILT_IN: Final = (
    "CBytes CString GoBytes GoString GoStringN char double float free int long longlong malloc"
    " schar short size_t uchar uint ulong ulonglong ushort"
)


class Cgo(Component):
    @memoised(UNKNOWN)
    def member(self, key: tuple[str, str]) -> Value:
        """cgo compiles the C files in the package's folder. It may link any others as a library."""
        folder, name = key
        if name in _BUILT_IN.split():
            return EXTERNAL
        defined = self.files.provided(definition_key(name))
        functions = [each for each in defined if each.declaration.kind == Kind.FUNCTION]
        functions = [each for each in functions if each.unit.folder == folder] or functions
        return self.evaluator.declared(_untyped(functions[0])) if len(functions) == 1 else UNKNOWN


def _untyped(function: Symbol) -> Symbol:
    """Copy a function without its types. A file caches its values, and only C's rules suit C's."""
    facts, written = function.unit.facts, function.declaration
    declarations = [
        Declaration(Kind.MODULE, "", 0),
        Declaration(Kind.FUNCTION, written.name, 0, id=written.id, qualified=written.qualified),
    ]
    return Unit(replace(facts, declarations=declarations, expressions=[Unknown()])).symbol(1)
