"""Finds the functions that a file defines by invoking one of its own macros."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.languages.c import words
from brevi.graph.languages.c.macro_patterns import GROUP
from brevi.graph.languages.c.unknown_macros import bodies

_ARGUMENT: Final = re.compile(rb"[(,]((?:[^(),]++|%b)*+)" % GROUP)
_NAME: Final = re.compile(rb"\w+")
_PASTE: Final = re.compile(rb"\s*+##\s*+")
_HEADING: Final = re.compile(rb"[\w*]\s*+\b(\w++)\s*+%b\s*+\Z" % GROUP)
_BODY_LIMIT: Final = 20_000


def functions(
    parameters: tuple[str, ...], body: bytes, arguments: bytes
) -> list[tuple[str, bytes]]:
    """The name and heading of each function in a macro's body, for these arguments."""
    if b"{" not in body or len(body) > _BODY_LIMIT:
        return []
    given = dict(zip(map(str.encode, parameters), _ARGUMENT.findall(arguments), strict=False))
    found: list[tuple[str, bytes]] = []
    position = 0
    for start, end, is_list in bodies(body):
        written = body[position:start].rpartition(b";")[2].replace(b"\\", b" ")
        filled = _NAME.sub(lambda word: given.get(word[0], word[0]), written)
        heading = _PASTE.sub(b"", b" ".join(filled.split()))
        name = None if is_list else _HEADING.search(heading)
        if name and name[1] not in words.KEYWORDS:
            found.append((name[1].decode(), heading))
        position = end + 1
    return found
