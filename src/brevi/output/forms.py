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
_INNER_ZERO: Final = lazy("0(?<=[01]0)")


def form(text: str) -> str:
    # Translating bytes is ten times as fast as translating text.
    return _form(text.encode("utf-8", "surrogatepass").translate(_DIGITS))


@lru_cache(maxsize=MOST_CACHED)
def _form(line: bytes) -> str:
    return _INNER_ZERO.sub("1", _ID.sub(_plain_id, line.decode("utf-8", "surrogatepass")))


def _plain_id(found: re.Match[str]) -> str:
    word = found[0]
    if not (word.strip("01-") and word.strip("abcdef-")):
        return word  # It is a number or a name.
    return ("1a" if word < "a" else "a1").ljust(len(word), "a")
