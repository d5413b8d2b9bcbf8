"""Translates a Jupyter notebook: its code cells, in order, become one Python module.

A JSON parser gives no positions, so this reads the tokens itself.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final, TypeAlias

from brevi.graph.languages.formats.translation import Span, Translation

Keys: TypeAlias = tuple[bytes | int, ...]
"""The way to a value: the key in each object, and the offset of each object that has none."""

_TOKEN: Final = re.compile(rb'"((?:[^"\\]++|\\.)*+)"?(\s*+:)?|[{}]', re.DOTALL)
_PIECE: Final = re.compile(rb'(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt]|(\\?[^\\]++)')
_LINE: Final = re.compile(rb"(?:[^\\]++|\\[^n])++(?:\\n)?|\\n")
_LANGUAGE: Final = (
    (b"metadata", b"kernelspec", b"language"),
    (b"metadata", b"language_info", b"name"),
)
_DEEPEST: Final = 4

_TIMED: Final = re.compile(rb"( *+)%(?:time|timeit|prun) ++(?!-)")
"""A magic whose argument is Python."""
_MAGIC: Final = re.compile(
    rb"( *+)(?:(?:[\w, ]++= *+)?(?:%%?[A-Za-z]|!(?!=))|\?|[\w.]++\?\??(?:\\n)?$)"
)
_SHELL: Final = re.compile(rb"(?:pip|conda|cd|ls|cat|mkdir) ++[\w./~-]")
"""IPython takes these with no `%`."""
_OTHER_CELL: Final = re.compile(rb"\s*%%(?!time|capture|prun)")
"""The start of a cell in another language, such as `%%bash`."""


def translate(path: str, source: bytes) -> Translation:
    out = Translation(source)
    strings: dict[Keys, list[Span]] = defaultdict(list)
    for keys, span in _strings(source):
        strings[keys].append(span)
    languages = [out.text(span).lower() for keys in _LANGUAGE for span in strings.get(keys, ())]
    if not all(b"python" in each for each in languages):
        return out
    position = 0
    for keys, spans in strings.items():
        kind = [out.text(span) for span in strings.get((*keys[:2], b"cell_type"), ())]
        if keys[2:] == (b"source",) and kind == [b"code"]:
            _add_cell(
                out, [line.span() for span in spans for line in _LINE.finditer(source, *span)]
            )
            out.prose += [(position, spans[0][0])]
            position = spans[-1][1]
    out.prose += [(position, len(source))]
    return out


def _strings(source: bytes) -> Iterator[tuple[Keys, Span]]:
    """Yield each string that is a value. A cell's keys are `cells`, its offset, and its own key."""
    keys: list[bytes | int] = []
    cell = 0
    for token in _TOKEN.finditer(source):
        if token[0] == b"{":
            cell = token.start() if len(keys) == 1 else cell
            keys.append(b"")
        elif token[0] == b"}":
            del keys[-1:]
        elif token[2]:
            keys[-1:] = [token[1]]
        elif len(keys) < _DEEPEST:
            is_cell = keys[:1] == [b"cells"]
            yield (b"cells", cell, *keys[1:]) if is_cell else tuple(keys), token.span(1)


def _add_cell(out: Translation, lines: list[Span]) -> None:
    if lines and _OTHER_CELL.match(out.source, *lines[0]):
        return
    is_continued = False
    for start, end in lines:
        magic = _MAGIC.match(out.source, start, end)
        if timed := _TIMED.match(out.source, start, end):
            out.add(timed[1])
            _add_text(out, timed.end(), end)
        elif is_continued or magic or _SHELL.match(out.source, start, end):
            out.add(b"" if is_continued else (magic[1] if magic else b"") + b"pass\n")
            is_continued = out.source.endswith(rb"\\\n", start, end)
        else:
            _add_text(out, start, end)
    out.add(b"\n")


def _add_text(out: Translation, start: int, end: int) -> None:
    for piece in _PIECE.finditer(out.source, start, end):
        if piece[1]:
            out.copy(piece.span())
        elif text := json.loads(b'"%b"' % piece[0]).replace("\r", "").encode(errors="replace"):
            out.copy(piece.span(), spelling=text)
