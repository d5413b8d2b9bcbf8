"""Classifies one line from its own text, by applying the table in `patterns`.

*Evidence* is any kind above `Kind.WARNING`: errors, failed tests, stack frames and the like.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Final

from brevi.output.marks import Span
from brevi.output.patterns import PREFIX, ROWS, Kind

__all__ = [
    "Kind",
    "error_spans",
    "indentation",
    "is_protected",
    "kind_of",
    "kind_of_normalised",
    "normalise",
]

_LONGEST: Final = 600
_REACH: Final = 100
_TRIES: Final = 20
"""How many occurrences of each keyword are examined in a long line."""
_MOST_ERROR_SPANS: Final = 4

_PREFIX: Final = re.compile(PREFIX)
_KEYWORDS: Final = [(row, keyword) for row, (_, keyword, _) in enumerate(ROWS) if keyword]
_OPENINGS: Final = [row for row, (_, keyword, _) in enumerate(ROWS) if not keyword]
_ANY_OPENING: Final = "|".join(f"(?:{ROWS[row][2]})()" for row in _OPENINGS)
"""Each row's group comes last, because entering a group is slow and most rows fail at once."""
_DIGITS: Final = str.maketrans("23456789", "1" * 8)
"""No pattern tells these digits from 1, so lines that differ only in them share a cache entry."""


def is_protected(text: str) -> bool:
    return kind_of(text) > Kind.WARNING


def kind_of(text: str) -> Kind:
    return kind_of_normalised(normalise(text))


def normalise(text: str) -> str:
    """Strip a CI runner's prefix, and reduce a long line to its ends and its error words."""
    if len(text) > _LONGEST:
        errors = (text[max(start - 40, 0) : end + 40] for start, end in error_spans(text))
        text = " ".join([text[:300], *errors, text[-100:]])
    prefix = _PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def error_spans(text: str) -> list[Span]:
    """Return the first few places in a long line that would be evidence as a line of their own."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.encode("ascii", "replace").decode().lower()
    spans = []
    for row, keyword in _KEYWORDS:
        kind, _, pattern = ROWS[row]
        at, tries = lower.find(keyword), _TRIES * (kind > Kind.WARNING)
        while at >= 0 and tries:
            found = _compiled(pattern).search(text, max(at - _REACH, 0), at + _REACH)
            if found and found.end() < at + _REACH:
                spans.append(found.span())
                break
            at, tries = lower.find(keyword, at + _REACH // 2), tries - 1
    return sorted(spans)[:_MOST_ERROR_SPANS]


def indentation(text: str) -> int:
    return len(text) - len(text.lstrip())


def kind_of_normalised(text: str) -> Kind:
    return _kind(text.strip().translate(_DIGITS))


@lru_cache(maxsize=4096)
def _kind(text: str) -> Kind:
    if not text:
        return Kind.BLANK
    opening = _compiled(_ANY_OPENING).match(text)
    first = _OPENINGS[opening.lastindex - 1] if opening and opening.lastindex else len(ROWS)
    lower = text.lower()
    for row in [row for row, keyword in _KEYWORDS if keyword in lower]:
        kind, _, pattern = ROWS[row]
        if row < first and _compiled(pattern).search(text):
            return kind
    return ROWS[first][0] if opening else Kind.PLAIN


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern on first use, since a short output needs few of them."""
    return re.compile(pattern)
