"""Cuts a long line down to the parts that matter."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from brevi.output.marks import Span

_JOINER: Final = "\u200d"


def clipped(text: str, spans: Sequence[Span], width: int) -> str:
    """Return the `spans` of a text, or its two ends if there are none. `…` marks each cut."""
    if not spans:
        if len(text) <= width:
            return text
        tail = width // 4
        spans = [(0, width - tail), (len(text) - tail, len(text))]
    whole = (
        (_boundary(text, start), _boundary(text, min(end, start + width))) for start, end in spans
    )
    parts = list(_merged(whole))
    opening = "…" if parts[0][0] > 0 else ""
    closing = "…" if parts[-1][1] < len(text) else ""
    return opening + "…".join(text[start:end] for start, end in parts) + closing


def around(text: str, spans: Iterable[Span], longer_than: int = 500) -> tuple[Span, ...]:
    """Return spans for a long line's start and the text around each span. A short line has none."""
    if len(text) <= longer_than:
        return ()
    return ((0, 120), *((max(start - 120, 0), end + 240) for start, end in spans))


def _merged(spans: Iterable[Span]) -> Iterator[Span]:
    (first, last), *others = sorted(spans)
    for start, end in others:
        if start > last + 1:
            yield first, last
            first = start
        last = max(last, end)
    yield first, last


def _boundary(text: str, at: int) -> int:
    """Move a cut back so that it does not split a letter from its accent, or a joined emoji."""
    for cut in range(min(at, len(text)), max(at - 16, 0), -1):
        if cut == len(text) or not (_continues(text[cut]) or text[cut - 1] == _JOINER):
            return cut
    return at


def _continues(character: str) -> bool:
    is_skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    return is_skin_tone or character == _JOINER or unicodedata.category(character).startswith("M")
