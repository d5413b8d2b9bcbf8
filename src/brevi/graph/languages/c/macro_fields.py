"""Declares the fields that a macro lists, and gives them to each struct that names the macro.

    #define HANDLE_FIELDS  int flags; struct loop *loop;
    struct timer { HANDLE_FIELDS int delay; };

The fields are declared once, in the macro, as an unnamed struct. That is a base of `timer`. The
parser never sees a macro's body, so only declarations of the usual forms are read.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING
from brevi.graph.facts import Declaration, Kind
from brevi.graph.languages.c import names, types, words
from brevi.graph.languages.c.macro_patterns import GROUP

if TYPE_CHECKING:
    from brevi.graph.languages.c.extract import CFile

_ITEM: Final = re.compile(
    rb"\s*+(?:(?P<macro>[A-Z][A-Z\d]*+_[A-Z\d_]++)(?=[ \t]*+(?:\n|;|\Z));?+"
    rb"|(?:(?:const|volatile|unsigned|signed)\s++(?=\w++[\s*(]++\w))*+"
    rb"(?:(?P<tag>struct|union|enum)\b\s*+(?:\{(?:[^{}]++|\{[^{}]*+\})*+\})?+)?+"
    rb"(?:(?<!\})(?P<type>\w++)(?:\s++(?:long|int|const)\b)*+)?+"
    rb"(?:[\s*]*+(?P<name>\w++)(?:\[[^\];]*+\])*+(?:\s*+:\s*+\d++)?+"
    rb"|[\s*]*+\(\*(?P<pointer>\w++)\)\s*+%b)\s*+(?:;|\Z))" % GROUP
)
_NOT_TYPES: Final = words.OPERATIVE | words.SPECIFIERS


def declare(file: CFile) -> None:
    """Read each macro whose whole body is a list of fields."""
    for macros in file.macros.values():
        for define, index in macros:
            body = file.preprocessed.code[define.body : define.end]
            if define.parameters is None and b";" in body:
                _declare_fields(file, index, define.body, body.replace(b"\\", b" ").rstrip())


def _declare_fields(file: CFile, macro: int, offset: int, body: bytes) -> None:
    items: list[re.Match[bytes]] = []
    while (position := items[-1].end() if items else 0) < len(body):
        item = _ITEM.match(body, position)
        if not item or item["type"] in _NOT_TYPES or not any(item.group("macro", "tag", "type")):
            return
        items.append(item)
    with file.inside(macro):
        holder = file.declare(Kind.OBJECT)
    file.declarations[macro].type = file.declared(holder)
    for item in items:
        if item["macro"]:
            file.declarations[holder].bases += (types.fields_of(file, item["macro"]),)
        else:
            _declare_field(file, holder, offset, item)


def _declare_field(file: CFile, holder: int, offset: int, item: re.Match[bytes]) -> None:
    group = "name" if item["name"] else "pointer"
    name, start, written = item[group].decode(), offset + item.start(group), item["type"]
    type_ = NOTHING
    if written and written not in words.TYPES:
        type_ = types.named(file, names.tag(written.decode()) if item["tag"] else written.decode())
    line, macro = file.line_at(start), file.declarations[file.declarations[holder].owner]
    file.declarations.append(
        Declaration(
            Kind.FIELD,
            name,
            holder,
            types.returning(file, type_, group == "pointer"),
            qualified=f"{macro.name}.{name}",
            line=line,
            column=file.column_at(start),
            start_line=line,
            end_line=line,
            signature=" ".join(item[0].decode("utf-8", "replace").split()).rstrip(";"),
        )
    )
    file.members_of(holder)[name] = file.declared(len(file.declarations) - 1)
