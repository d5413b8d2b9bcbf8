"""Compares two pieces of source, and ignores comments or formatting."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph.languages import language_of, lexicon_of

_TOKEN: Final = re.compile(rb'(?P<indent>^[ \t]*(?=\S))|"+|[\w\x80-\xff]+|\S', re.MULTILINE)
_DEPTH: Final = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_ENDS_LIST: Final = re.compile(rb",\s*[)\]}]|;\s*(?:\n|\}|\Z)")


def tokens(text: str, path: str, *, is_file: bool = False) -> Iterator[str]:
    """Yield all but what a formatter may change.

    That is comments, spacing, semicolons, the comma before a closing bracket, and a string's
    quotes. Where indentation has meaning, a statement's level is a token too.
    """
    language = language_of(path) or ""
    if not language:  # A component or a notebook
        yield from map(str.strip, text.split("\n"))
        return
    source = text.encode("utf-8", "replace")
    # A declaration is code, though in PHP a file starts as text.
    opening = b"<?php " if language == "php" and not is_file else b""
    mask = bytes(lexicon_of(language).mask(opening + source))[len(opening) :]
    depth, levels = 0, [0]
    for match in _TOKEN.finditer(mask):
        start, end = match.span()
        if match.lastgroup == "indent":
            if language == "python" and depth <= 0:
                levels = [each for each in levels if each < end - start] + [end - start]
                yield "\t" * len(levels)
        elif not _ENDS_LIST.match(mask, start):
            depth += _DEPTH.get(match[0], 0)
            yield source[start:end].replace(b"'", b'"').decode("utf-8", "replace")
