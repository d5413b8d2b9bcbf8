"""BM25 over documents with weighted fields, for a query that may be long or mistyped."""

from __future__ import annotations

import math
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Final

from brevi.catalog.vocabulary import STOP_WORDS, SYNONYMS
from brevi.catalog.words import terms, terms_of, words

Field = tuple[str, float]
"""A text, and the weight of a term that occurs in it."""

LONGEST_QUERY: Final = 16_000
"""In characters. The middle of a longer query is skipped."""

# BM25's constants. Descriptions are short and queries long, so repeats count for more than usual.
_K1: Final = 2.0
_B: Final = 0.9
_K3: Final = 6.0
_IDF_POWER: Final = 1.5
"""It is above 1 so that a long query's many common words do not outweigh its one rare word."""

_SYNONYM_WEIGHT: Final = 0.5
_TYPO_WEIGHT: Final = 0.7
"""The weights of terms that the query only implies: synonyms and corrected typos."""
_SMALLEST_CORPUS: Final = 20
"""IDF assumes at least this many documents, so a word in two of three entries is not common."""
_SHORTEST_TYPO: Final = 5
_MOST_TYPOS: Final = 24


class Index:
    def __init__(self, documents: Sequence[Sequence[Field]]) -> None:
        self._size = len(documents)
        self._spellings: set[str] = set()
        counts = [self._counted(fields) for fields in documents]
        lengths = [sum(count.values()) for count in counts]
        mean_length = sum(lengths) / len(lengths) if any(lengths) else 1
        self._postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for document, (count, length) in enumerate(zip(counts, lengths, strict=True)):
            damping = _K1 * (1 - _B + _B * length / mean_length)
            for term, times in count.items():
                self._postings[term].append((document, times * (_K1 + 1) / (times + damping)))

    def _counted(self, fields: Iterable[Field]) -> dict[str, float]:
        counts: defaultdict[str, float] = defaultdict(float)
        for text, weight in fields:
            for word in words(text):
                self._spellings.add(word.lower())
                for term in terms_of(word):
                    counts[term] += weight
        return counts

    def scores(self, query: str) -> list[float]:
        """Return each document's score. A term that occurs in only one document adds about 1."""
        scores = [0.0] * self._size
        highest_idf = self._idf(1)
        for term, weight in self._weights(truncated(query)).items():
            postings = self._postings.get(term, ())
            worth = weight * (self._idf(len(postings)) / highest_idf) ** _IDF_POWER
            for document, strength in postings:
                scores[document] += worth * strength
        return scores

    def _idf(self, documents: int) -> float:
        return math.log(
            1 + (max(self._size, _SMALLEST_CORPUS) - documents + 0.5) / (documents + 0.5)
        )

    def _weights(self, query: str) -> Mapping[str, float]:
        weights = {term: _saturated(times) for term, times in Counter(terms(query)).items()}
        query_words = list(map(str.lower, words(query)))
        spellings = dict.fromkeys(query_words)
        for word in spellings if weights else ():
            for term in terms(SYNONYMS.get(word, "")):
                weights.setdefault(term, _SYNONYM_WEIGHT)
        for word in [word for word in spellings if self._is_unknown(word)][:_MOST_TYPOS]:
            for term in terms_of(self._corrected(word)):
                weights.setdefault(term, _TYPO_WEIGHT)
        # Match a word that the catalog writes as one and the query as two.
        for first, second in pairwise(query_words):
            if first + second in self._spellings and not STOP_WORDS & {first, second}:
                for term in terms_of(first + second):
                    weights.setdefault(term, 1)
        return weights

    def _corrected(self, word: str) -> str:
        """Return a catalog word within one edit of `word`, or of its singular or plural."""
        forms = (word, word[:-1] if word.endswith("s") else f"{word}s")
        candidates = (
            edit for form in forms if len(form) >= _SHORTEST_TYPO for edit in _edits(form)
        )
        return next((edit for edit in candidates if edit in self._spellings), "")

    def _is_unknown(self, word: str) -> bool:
        is_word = len(word) >= _SHORTEST_TYPO and word.isascii() and word.isalpha()
        its_terms = terms_of(word) if is_word else ()
        return bool(its_terms) and self._postings.keys().isdisjoint(its_terms)


def truncated(query: str) -> str:
    half = LONGEST_QUERY // 2
    return query if len(query) <= LONGEST_QUERY else f"{query[:half]}\n{query[-half:]}"


def _saturated(times: int) -> float:
    return times * (_K3 + 1) / (times + _K3)


def _edits(word: str) -> Iterator[str]:
    """Yield the strings one edit away, the likeliest first. The first letter is kept."""
    splits = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    yield from (a + b[1] + b[0] + b[2:] for a, b in splits if len(b) > 1)
    yield from (a + letter + b for a, b in splits for letter in string.ascii_lowercase)
    yield from (a + b[1:] for a, b in splits if b)
    if len(word) > _SHORTEST_TYPO:
        yield from (a + letter + b[1:] for a, b in splits if b for letter in string.ascii_lowercase)
