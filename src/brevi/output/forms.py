"""Reduces a line to its *form*, so that lines which differ only in numbers and ids are read once.

    12:40:07 job 3fa85f64 exited with 0     11:11:01 job 1aaaaaaa exited with 0

A form has the line's length. It keeps a number's leading zero, since `0 failed` is no failure.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

from brevi.output.regexes import lazy

MOST_CACHED: Final = 1 << 14

_DIGITS: Final = bytes.maketrans(b"23456789", b"1" * 8)
_ID: Final = lazy(r"[01a-f](?<!\w.)[01a-f]{7,}+(?:-[01a-f]{4,})*\b")
"""It starts with a character, and not with `\\b`, so that a search can skip to one."""
_HEXADECIMAL: Final = bytes.maketrans(b"0abcdef", b"1" * 7)


def form(text: str) -> str:
    # Translating bytes is ten times as fast as translating text.
    return _form(text.encode("utf-8", "surrogatepass").translate(_DIGITS))


@lru_cache(maxsize=MOST_CACHED)
def _form(line: bytes) -> str:
    line = line.replace(b"00", b"01").replace(b"10", b"11")
    text = line.decode("utf-8", "surrogatepass")
    # The pattern is slow, so it starts just before the first run of digits that may be an id.
    if (run := line.translate(_HEXADECIMAL).find(b"11111111")) < 0:
        return text
    start = run - 1 if run and text.isascii() else 0
    return text[:start] + _ID.sub(_plain_id, text[start:])


def _plain_id(found: re.Match[str]) -> str:
    word = found[0]
    if not (word.strip("01-") and word.strip("abcdef-")):
        return word  # It is a number or a name.
    return ("1a" if word < "a" else "a1").ljust(len(word), "a")
