"""Tokenises text for ranking, into stems, the parts of identifiers, and CJK bigrams."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Final

from brevi.catalog.vocabulary import STOP_WORDS
from brevi.stemming import stem

UNSPACED: Final = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts that are written without spaces: kana, ideographs and hangul."""
_RUN: Final = re.compile(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+(?:\+\+|#(?!\w))?")
_IS_UNSPACED: Final = re.compile(rf"[{UNSPACED}]")
_HIRAGANA: Final = re.compile("[\u3040-\u309f]+")
_PART: Final = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_ACCENT: Final = re.compile("[\u0300-\u036f]")
_LONGEST_WORD: Final = 60


def words(text: str) -> list[str]:
    """Return the words in their original case, with accents removed and wide forms narrowed."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _RUN.findall(text)


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in terms_of(word)]


@lru_cache(maxsize=1 << 16)
def terms_of(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(word):
        return tuple(_pairs(word))
    if len(word) > _LONGEST_WORD or (word.isdecimal() and len(word) < 3):
        return ()
    parts = _PART.findall(word)
    forms = dict.fromkeys(form.casefold() for form in (word, *parts) if len(form) > 1)
    return tuple(dict.fromkeys(stem(form) for form in forms if form not in STOP_WORDS))


def _pairs(run: str) -> Iterator[str]:
    """Yield the bigrams of unspaced text, whose words mostly have two characters.

    Hiragana is skipped, because it mostly spells grammatical endings.
    """
    for part in _HIRAGANA.split(run) if _HIRAGANA.sub("", run) else ():
        pairs = [part] if len(part) == 1 else map("".join, pairwise(part))
        yield from (pair for pair in pairs if pair not in STOP_WORDS)
