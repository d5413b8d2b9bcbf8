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
_ID: Final = lazy(r"\b(?=[01a-f]{8})(?=[a-f]*+[01])[01]*+[a-f][01a-f]*+(?:-[01a-f]{4,})*\b")
_INNER_ZERO: Final = lazy("0(?<=[01]0)")


def form(text: str) -> str:
    # Translating bytes is ten times as fast as translating text.
    return _form(text.encode("utf-8", "surrogatepass").translate(_DIGITS))


@lru_cache(maxsize=MOST_CACHED)
def _form(line: bytes) -> str:
    return _INNER_ZERO.sub("1", _ID.sub(_plain_id, line.decode("utf-8", "surrogatepass")))


def _plain_id(found: re.Match[str]) -> str:
    return ("1a" if found[0] < "a" else "a1").ljust(len(found[0]), "a")
