"""Translates a Blade template: each echo, PHP block and directive's argument becomes code."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.formats.translation import Translation

_STRING: Final = rb"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_START: Final = re.compile(
    rb"@@|@\{\{|@verbatim.*?(?:@endverbatim|\Z)|(?P<comment>\{\{--.*?(?:--\}\}|\Z))"
    rb"|\{\{(?P<echo>.*?)(?:\}\}|\Z)|\{!!(?P<raw>.*?)(?:!!\}|\Z)|<\?=(?P<short>.*?)(?:\?>|\Z)"
    rb"|(?:<\?php|@php(?! *\())(?P<block>.*?)(?:\?>|@endphp|\Z)"
    rb"|(?<!\w)@(?P<directive>\w+) ?\(",
    re.DOTALL,
)
_PARENTHESIS: Final = re.compile(_STRING + rb"|[()]", re.DOTALL)
_LOOPS: Final = {b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for"}
_STYLESHEETS: Final = (b"media", b"supports", b"container", b"import", b"use")
"""CSS has these too, or their argument is no expression."""


def translate(path: str, source: bytes) -> Translation:
    out, position = Translation(source), 0
    out.add(b"<?php\n")
    while found := _START.search(source, position):
        position, kind = found.end(), found.lastgroup
        if kind == "comment":
            out.prose.append(found.span())
        elif kind == "directive":
            start, position = position, _closing(source, position)
            if found[kind] in _LOOPS:
                out.add(_LOOPS[found[kind]], b" (", (start, position), b") {}\n")
            elif found[kind] not in _STYLESHEETS:
                out.add(b"[", (start, position), b"];\n")
        elif kind:
            out.add(found.span(kind), b"\n;\n")
    return out


def _closing(source: bytes, start: int) -> int:
    """The offset of the parenthesis that closes the one before `start`."""
    depth = 1
    for found in _PARENTHESIS.finditer(source, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return found.start()
    return len(source)
