"""Classifies one line from its own text, by applying the table in `patterns`.

*Evidence* is any kind above `Kind.WARNING`: errors, failed tests, stack frames and the like.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import compress, count
from typing import Final

from brevi.output.forms import MOST_CACHED, form
from brevi.output.marks import Span
from brevi.output.patterns import PREFIX, ROWS, Kind
from brevi.output.regexes import lazy

__all__ = [
    "EVIDENCE",
    "NOTABLE",
    "Kind",
    "error_spans",
    "indentation",
    "is_protected",
    "kind_of",
    "kind_of_form",
    "lines_of",
    "normalise",
]

EVIDENCE: Final = frozenset(kind for kind in Kind if kind > Kind.WARNING)
NOTABLE: Final = EVIDENCE | {Kind.WARNING}

_LONGEST: Final = 600
_REACH: Final = 100
_TRIES: Final = 20
"""How many occurrences of each keyword are examined in a long line."""
_MOST_ERROR_SPANS: Final = 4

_PREFIX: Final = lazy(PREFIX)
_PATTERNS: Final = [lazy(pattern) for _, _, pattern in ROWS]
_KEYWORDS: Final = [(row, keyword) for row, (_, keyword, _) in enumerate(ROWS) if keyword]
_OPENINGS: Final = [row for row, (_, keyword, _) in enumerate(ROWS) if not keyword]
_ANY_OPENING: Final = lazy("|".join(f"(?:{ROWS[row][2]})()" for row in _OPENINGS))
"""Each row's group comes last, because entering a group is slow and most rows fail at once."""


def is_protected(text: str) -> bool:
    return kind_of(text) in EVIDENCE


def kind_of(text: str) -> Kind:
    return kind_of_form(form(normalise(text)))


def normalise(text: str) -> str:
    """Strip a CI runner's prefix, and reduce a long line to its ends and its error words."""
    if len(text) > _LONGEST:
        errors = (text[max(start - 40, 0) : end + 40] for start, end in error_spans(text))
        text = " ".join([text[:300], *errors, text[-100:]])
    may_have_prefix = "\t" in text or "|" in text or "#" in text or "] " in text or "Z " in text
    prefix = may_have_prefix and _PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def error_spans(text: str) -> list[Span]:
    """Return the first few places in a long line that would be evidence as a line of their own."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.encode("ascii", "replace").decode().lower()
    spans = []
    for row, keyword in _KEYWORDS:
        at, tries = lower.find(keyword), _TRIES * (ROWS[row][0] in EVIDENCE)
        while at >= 0 and tries:
            found = _PATTERNS[row].search(text, max(at - _REACH, 0), at + _REACH)
            if found and found.end() < at + _REACH:
                spans.append(found.span())
                break
            at, tries = lower.find(keyword, at + _REACH // 2), tries - 1
    return sorted(spans)[:_MOST_ERROR_SPANS]


def indentation(text: str) -> int:
    return len(text) - len(text.lstrip())


def lines_of(kinds: Iterable[Kind], wanted: Container[Kind]) -> Iterator[int]:
    """Yield the lines of the wanted kinds, much faster than a loop in Python would."""
    return compress(count(), map(wanted.__contains__, kinds))


@lru_cache(maxsize=MOST_CACHED)
def kind_of_form(text: str) -> Kind:
    """Classify the form of a line that is normalised."""
    if not (text := text.strip()):
        return Kind.BLANK
    opening = _ANY_OPENING.match(text)
    first = _OPENINGS[opening.lastindex - 1] if opening and opening.lastindex else len(ROWS)
    lower = text.lower()
    for row, keyword in _KEYWORDS:
        if keyword in lower and row < first and _PATTERNS[row].search(text):
            return ROWS[row][0]
    return ROWS[first][0] if opening else Kind.PLAIN
