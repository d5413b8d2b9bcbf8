"""Estimates how many tokens a text has, without loading a tokenizer."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final

_TOKEN: Final = re.compile(r" ?[A-Z]?[a-z]{1,11}| ?[A-Z]{1,3}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,3}|\s+|.")
_NO_WORD: Final = re.compile(r"[b-df-hj-np-tv-xz]{4,}|[!-/:-@\[-^`{-~]{4,}")


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def cost_of_code(line: str) -> int:
    """Estimate a line's tokens, erring high: identifiers take more tokens than prose does."""
    # A non-ASCII token may be a single byte, and unprintable characters get escaped.
    rare = sum(4 if c.isprintable() else 10 for c in line if not (" " <= c <= "~" or c == "\t"))
    rare += sum(len(run) // 2 for run in _NO_WORD.findall(line))
    return tokens(line) * 11 // 10 + 1 + rare
