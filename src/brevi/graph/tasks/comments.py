"""Compares two versions of some code, in two ways.

`code_lines` drops only what cannot change how the code runs, so that `affected` may select no test.
`tokens` drops every comment and all formatting, so that `review` lists only what a reader must see.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from brevi.graph.conventions.loading import DIRECTIVE, loading_of
from brevi.graph.languages import language_of, lexicon_of

_NEXT_LINE: Final = re.compile(rb"[ \t]*\n[ \t]*")
_TOKEN: Final = re.compile(rb'(?P<indent>^[ \t]*(?=\S))|"+|[\w\x80-\xff]+|\S', re.MULTILINE)
_DEPTH: Final = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
_ENDS_LIST: Final = re.compile(rb",\s*[)\]}]|;\s*(?:\n|\}|\Z)")


def code_lines(text: str, path: str) -> list[bytes]:
    """Return each line without such comments. A line is empty only if it means nothing."""
    source, at = text.encode("utf-8", "replace"), 0
    pieces: list[bytes] = []
    for start, end, is_comment in _spans(source, language_of(path) or ""):
        span = source[start:end]
        if is_comment and not _may_matter(path, source, start, end):
            pieces += source[at:start], b" " + b"\n" * span.count(b"\n")
        else:  # The mark keeps a string's blank lines and trailing spaces.
            pieces += source[at:start], span.replace(b"\n", b"\0\n")
        at = end
    return [line.rstrip() for line in b"".join([*pieces, source[at:]]).split(b"\n")]


def differ_in_comments_only(old: str, new: str, path: str) -> bool:
    """Whether two versions of a file differ, and are sure to run alike."""
    if not language_of(path) or old == new:
        return False
    return [*filter(None, code_lines(old, path))] == [*filter(None, code_lines(new, path))]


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


def _spans(source: bytes, language: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the strings and the comments. Comments on consecutive lines count as one."""
    last = None
    for span in lexicon_of(language).spans(source):
        if last and last[2] and span[2] and _NEXT_LINE.fullmatch(source, last[1], span[0]):
            last = last[0], span[1], True
        else:
            yield from [last] if last else ()
            last = span
    yield from [last] if last else ()


def _may_matter(path: str, source: bytes, start: int, end: int) -> bool:
    comment = source[start:end].decode(errors="replace")
    # In JSX, what looks like an indented comment may be text on the page.
    is_text = path.endswith("sx") and source[start - 1 : start] not in (b"", b"\n")
    # In Go, the comment before `import "C"` is C code.
    is_c = source.startswith(b'\nimport "C"', end)
    marks = filter(None, (DIRECTIVE, loading_of(path).directive_mark))
    is_directive = any(re.search(mark, comment, re.MULTILINE) for mark in marks)
    return is_text or is_c or is_directive or not comment.startswith(("#", "/"))
