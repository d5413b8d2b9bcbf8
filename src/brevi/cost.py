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
    """Overestimate a line and its end a little: names split into more tokens than prose does."""
    # Outside ASCII a token may be as little as one byte, and what is unprintable is spelt out.
    rare = sum(4 if c.isprintable() else 10 for c in line if not (" " <= c <= "~" or c == "\t"))
    rare += sum(len(run) // 2 for run in _NO_WORD.findall(line))
    return tokens(line) * 11 // 10 + 1 + rare
