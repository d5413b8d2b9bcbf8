"""Tells whether a place in a source file is code, a string or prose."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import Final

from brevi.graph.conventions.naming import naming_of
from brevi.graph.languages import formats, lexicon_of

CODE: Final = "code"
STRING: Final = "string"
PROSE: Final = "prose"
MARKUP: Final = "markup"
"""The text around the tags that hold a file's code."""

_COMMENT_START: Final = re.compile(r"#|/[/*]|=begin|__END__")
_RUNS_ANYWAY: Final = re.compile(r">>> |^\s*\.\.\. |//go:|//export |#\s*type:|@[A-Z][\w\\]*\(")
"""What comes before code in a comment: an example that is run, a directive or an annotation."""
_PREAMBLE_END: Final = '\nimport "C"'
_LOOK_BACK: Final = 200

_Span = tuple[int, int, bool]
"""The start and end of a comment or string, and whether it is a comment."""


class Lexical:
    """One file's text."""

    def __init__(self, path: str, text: str, language: str) -> None:
        # One byte for each character, so that an offset means the same in the bytes and the text.
        source = text.encode("ascii", "replace")
        self._translation = formats.translate(path, source)
        self._text = self._translation.code.decode("latin-1") if self._translation else text
        self._language = language
        self._spans: list[_Span] = []
        self._unread = lexicon_of(language).spans(self._text.encode("ascii", "replace"))

    def at(self, offset: int) -> str:
        if self._translation is None:
            return self._in_code(offset)
        if (copied := self._translation.offset_in_code(offset)) is not None:
            return self._in_code(copied)
        return PROSE if self._translation.is_prose(offset) else MARKUP

    def mask(self) -> bytearray:
        """Return a letter for each character: the first of `CODE`, `STRING`, `PROSE` or `MARKUP`.

        Unlike `at`, this takes all of a comment for prose, even an example that is run.
        """
        code = bytearray(b"c" * len(self._text))
        for start, end, is_comment in self._spans_to(len(code)):
            code[start:end] = self._kind(start, is_comment)[0].encode() * (end - start)
        if self._translation is None:
            return code
        size = len(self._translation.source)
        mask = bytearray(b"m" * size)
        for start, end in self._translation.prose:
            mask[start:end] = b"p" * (end - start)
        for in_file, in_code in self._translation.copies():
            mask[in_file] = code[in_code]
        return mask[:size]

    def _in_code(self, offset: int) -> str:
        spans = self._spans_to(offset)
        number = bisect_right(spans, offset, key=lambda span: span[0]) - 1
        if number < 0 or offset >= spans[number][1]:
            return CODE
        start, _, is_comment = spans[number]
        if (kind := self._kind(start, is_comment)) != PROSE:
            return kind
        before = self._text[max(offset - _LOOK_BACK, start) : offset].rpartition("\n")[2]
        return CODE if _RUNS_ANYWAY.search(before) else PROSE

    def _kind(self, start: int, is_comment: bool) -> str:
        """Judge the comment or string that starts at an offset."""
        if is_comment and not _COMMENT_START.match(self._text, start):
            return MARKUP
        if start in self._preamble:
            return CODE
        return PROSE if is_comment or self._is_docstring(start) else STRING

    def _is_docstring(self, start: int) -> bool:
        mark = naming_of(self._language).docstring_mark
        if not mark or not self._text.startswith(('"""', "'''"), start):
            return False
        return re.search(mark, f"\n{self._text[max(start - _LOOK_BACK, 0) : start]}") is not None

    @cached_property
    def _preamble(self) -> range:
        """The comments just above cgo's import, which are C."""
        start = end = self._text.find(_PREAMBLE_END)
        for first, last, is_comment in reversed(self._spans_to(end) if end > 0 else ()):
            if is_comment and 0 <= start - last <= 1:
                start = first
        return range(start, end)

    def _spans_to(self, offset: int) -> list[_Span]:
        """Return at least the comments and strings that start by an offset. The rest can wait."""
        if not self._spans or self._spans[-1][0] < offset:
            for span in self._unread:
                self._spans.append(span)
                if span[0] >= offset:
                    break
        return self._spans
