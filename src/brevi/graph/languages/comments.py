"""Reads comments: the first line of a symbol's documentation, and the types that tags state."""

from __future__ import annotations

import re
from typing import Final

_DOC_LIMIT: Final = 200
_NOT_PROSE: Final = re.compile(
    r"\{@(?:code|link|linkplain|literal) +#?([^{}\n]*)\}|\{@inheritDoc\}|</?p>"
    r"|//\w+:\S.*|(?:eslint-|biome-ignore|prettier-ignore|@ts-|tslint:|[#@]__[A-Z]|noinspection ).*"
    r"|^[ \t/*]*@\w.*",
    re.MULTILINE,
)
"""Matches Javadoc's tags and markup, and comments meant for tools. Group 1 is text to keep."""


def doc_line(source: bytes, start: int) -> str:
    """The first line of the `/** */` comment above a byte offset, else of the `//` comments."""
    begin, end = comment_lines(source, start, b"//")
    line = _line_before(source, begin)
    if line.rstrip().endswith(b"*/") and line.lstrip().startswith((b"*", b"/*")):
        block = source.rfind(b"/*", 0, begin - 3)
        if begin == end or source.startswith(b"/**", block):
            begin, end = block, begin
    if begin == end:
        return ""
    comment = source[begin : min(end, begin + 4 * _DOC_LIMIT)].decode("utf-8", "ignore")
    return first_line(_NOT_PROSE.sub(lambda found: found[1] or "", comment), " \t/*")


def comment_lines(source: bytes, start: int, marker: bytes) -> tuple[int, int]:
    """The range of the lines just above a byte offset that start with a marker, such as `//`."""
    end = begin = source.rfind(b"\n", 0, start) + 1
    while (line := _line_before(source, begin)).lstrip().startswith(marker):
        begin -= len(line)
    return begin, end


def _line_before(source: bytes, start: int) -> bytes:
    """The line that ends where another starts, with its newline."""
    return source[source.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split a type that a comment states, at the separators that no bracket encloses."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "<([{") - (character in ">)]}")
        if character == separator and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return pieces


def first_line(text: str, margin: str = " \t") -> str:
    for line in text.split("\n"):
        if line := line.strip(margin):
            return line if len(line) <= _DOC_LIMIT else line[: _DOC_LIMIT - 1] + "…"
    return ""
