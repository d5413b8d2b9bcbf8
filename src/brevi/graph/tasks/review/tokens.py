"""Compares two pieces of source, and ignores comments or formatting."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph.languages import language_of, lexicon_of

_TOKEN: Final = re.compile(rb'(?P<indent>^[ \t]*(?=\S))|"+|[\w\x80-\xff]+|\S', re.MULTILINE)
_DEPTH: Final = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_ENDS_LIST: Final = re.compile(rb",\s*[)\]}]|;\s*(?:\n|\}|\Z)")
_DIRECTIVE: Final = re.compile(
    rb"\A(?://|#|/\*)[^\s*]|[@`]|>>>|\+build|coding[:=]|-\*-|frozen_|webpack|Output:"
)
"""A comment that a compiler or a runner may read, such as `//go:embed` or a Rust doctest."""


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


def differ_in_comments_only(old: str, new: str, path: str) -> bool:
    """Whether two versions of a file are sure to run alike. It is stricter than `tokens`."""
    language = language_of(path)
    # In Go, the comment before `import "C"` is C code. In JSX, a comment may be text on a page.
    if not language or old == new or 'import "C"' in new or path.endswith("sx"):
        return False
    return _code(old, language) == _code(new, language)


def _code(text: str, language: str) -> list[bytes]:
    """Return the lines without their comments, and without those that are then blank."""
    source, at = text.encode("utf-8", "replace"), 0
    pieces: list[bytes] = []
    for start, end, is_comment in lexicon_of(language).spans(source):
        span = source[start:end]
        is_prose = is_comment and span.startswith((b"#", b"/")) and not _DIRECTIVE.search(span)
        pieces += source[at:start], b" " if is_prose else span.replace(b"\n", b"\0")
        at = end
    lines = b"".join([*pieces, source[at:]]).split(b"\n")
    return list(filter(None, map(bytes.rstrip, lines)))
