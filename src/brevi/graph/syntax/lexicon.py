"""Separates code from comments and strings, without a parser."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
"""A table for `bytes.translate` that leaves only the newlines."""

# The search for the end of an unterminated string may read the rest of the file.
_MAX_UNTERMINATED = 32
_WORD = re.compile(rb"(?!(?:if|in|or|as|and|for|else)\b)\w")
_BEFORE_OPENER = re.compile(rb"(?:(?:[\w)\]] :?= |\w\(|return )[a-z]{0,2}|[\w)\]]:\n[ \t]+r?)\Z")


def quoted(quote: bytes) -> bytes:
    """The pattern of a string that has backslash escapes and ends on its line."""
    return rb"%b(?:[^%b\\\n]++|\\.)*+%b" % (quote, quote, quote)


@dataclass(frozen=True)
class Lexicon:
    """A language's patterns for comments and strings. In them, a dot matches a newline too."""

    comment: bytes
    string: bytes
    long_string: bytes
    """A string that may span lines."""
    long_opener: bytes
    """The start of a long string or of a block comment."""
    first: bytes = rb"""["'`/#\\]"""
    """How any of those, or an escape, begins. Testing this first is six times quicker."""

    def mask(self, source: bytes) -> bytearray:
        """The source with spaces for each comment, and `"` for every byte of each string."""
        mask = bytearray(source)
        for start, end, is_comment in self.spans(source):
            blank = source[start:end].translate(SPACES) if is_comment else b'"' * (end - start)
            mask[start:end] = blank
        return mask

    def spans(self, source: bytes) -> Iterator[tuple[int, int, bool]]:
        """Yield the start and end of each comment and string, and whether it is a comment.

        The opener of an unterminated string stays as it is, and what follows it counts as code.
        """
        # Escapes are skipped so that a run of escaped quotes is not searched from each of them.
        tokens = re.compile(
            rb"(?=%b)(?:(?P<comment>%b)|(?P<long>%b)|(?P<opener>%b)|(?P<string>%b)|\\.)"
            % (self.first, self.comment, self.long_string, self.long_opener, self.string),
            re.DOTALL,
        )
        openers = re.compile(self.long_opener)
        odd = cache(lambda quotes: source.count(quotes) % 2 == 1)
        position = unterminated = 0
        while unterminated < _MAX_UNTERMINATED and (token := tokens.search(source, position)):
            start, position = token.span()
            if start == len(source):
                return  # PHP's text before the first tag matches an empty source.
            kind = token.lastgroup
            if kind == "long" and (opener := openers.match(source, start)):
                closer = position - len(opener[0])
                if b"\n" in token[0] and _opens(source, closer, position, odd(opener[0])):
                    kind, position = "opener", opener.end()
            if kind == "opener":
                unterminated += 1
            elif kind:
                yield start, position, kind == "comment"


def _opens(source: bytes, start: int, end: int, odd: bool) -> bool:
    """Whether the quotes that seem to end a string really start the next one."""
    if _WORD.match(source, end):
        return True
    if not odd or source[end : end + 1] not in b"\n{\\":
        return False
    return bool(_BEFORE_OPENER.search(source, max(0, start - 40), start))
