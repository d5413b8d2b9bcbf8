"""Normalises patterns, so that different spellings of one rule compare equal.

`build`, `/build`, `build/`, `**/build/` and `build/**` are one pattern, and `*.py[co]` is two. A
broader pattern earns nothing for a narrower one, or else `*` would be perfect.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import product
from typing import Final

from brevi.ignore.core.patterns import lines_of

_ENDS: Final = re.compile(r"^(?:/|\*\*/)+|(?:/\*{0,2})+$")
_LISTING_CLASS: Final = re.compile(r"(?<!\\)\[(?![!^])([^][\\-]+)\]")
"""A class with a range or a negation is left alone: `*.s[a-v][a-z]` is not 572 rules."""
_MAX_SPELLINGS: Final = 64


def rule_lines(text: str) -> list[str]:
    return [line for line in lines_of(text) if line.strip() and not line.startswith("#")]


def bare(pattern: str) -> str:
    """Return a pattern without its anchor and its folder suffix."""
    return _ENDS.sub("", pattern.strip())


def spellings(patterns: Iterable[str]) -> frozenset[str]:
    return frozenset(spelling for pattern in patterns for spelling in _spelled_out(pattern))


def _spelled_out(pattern: str) -> Iterable[str]:
    sign = "!" if pattern.startswith("!") else ""
    whole = sign + bare(pattern.removeprefix("!"))
    pieces = _LISTING_CLASS.split(whole)
    choices = [list(piece) if n % 2 else [piece] for n, piece in enumerate(pieces)]
    if math.prod(map(len, choices)) > _MAX_SPELLINGS:
        return [whole]
    return map("".join, product(*choices))
