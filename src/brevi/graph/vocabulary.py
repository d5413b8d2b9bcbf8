"""Splits text into *terms*, and packs a file's counts of them for the index.

A term is the stem of a word or of one part of an identifier. Each pair of neighbouring parts is a
term too, so `max_age`, `maxAge` and a task's "max age" share three. Terms are stored as hashes.
"""

from __future__ import annotations

import re
import zlib
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Final

from brevi import stemming

_LONGEST_WORD: Final = 80
_LARGEST_COUNT: Final = 255
_UNSPACED: Final = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese have no spaces, so each of their characters is a part."""
_PART: Final = re.compile(
    r"[A-Z]{2,}s?(?![a-z])\d*|[A-Z][a-z]+\d*|[a-z]{2,}\d*|[A-Za-z]\d+|\d{3,}"
    rf"|[{_UNSPACED}]|[^\W\d_a-zA-Z{_UNSPACED}]{{2,}}"
)
_SEPARATORS: Final = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in "_\n")
_TO_SPACES: Final = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def spaced(text: bytes) -> bytes:
    """Replace punctuation with spaces. With `split`, this is far faster than a pattern."""
    return text.translate(_TO_SPACES)


def count_terms(text: bytes) -> Counter[int]:
    counts: dict[int, int] = {}
    for word, count in Counter(spaced(text).split()).items():
        for term in terms_of_word(word):
            counts[term] = counts.get(term, 0) + count
    return Counter(counts)


@lru_cache(maxsize=1 << 16)
def terms_of_word(word: bytes) -> tuple[int, ...]:
    if len(word) > _LONGEST_WORD and word.isascii():
        return ()
    terms = tuple(map(_term, _PART.findall(word.decode(errors="replace"))))
    return (*terms, *pairs(terms)) if len(terms) > 1 else terms


def pairs(terms: Sequence[int]) -> list[int]:
    return [(first * 31 + second) & 0xFFFFFFFF for first, second in pairwise(terms)]


def pack(text: bytes) -> tuple[int, bytes, bytes]:
    """Return the text's length in terms, its distinct terms in order, and the count of each."""
    counts = count_terms(text)
    terms = sorted(counts)
    capped = bytes([min(_LARGEST_COUNT, n) for n in map(counts.__getitem__, terms)])
    return counts.total(), array("I", terms).tobytes(), capped


def unpack(terms: bytes, counts: bytes, wanted: frozenset[int]) -> dict[int, int]:
    """Return the count of each wanted term that a packed text has."""
    ordered = memoryview(terms).cast("I")
    return {t: counts[bisect_left(ordered, t)] for t in wanted.intersection(ordered)}


@lru_cache(maxsize=1 << 15)
def _term(part: str) -> int:
    return zlib.crc32(stemming.stem(part.lower()).encode())
