"""Scores each catalog entry against a query: by BM25 and, with a model, by embeddings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from brevi.catalog.bm25 import Field, Index, truncated
from brevi.catalog.entries import Similarity
from brevi.catalog.words import terms

CACHED_TURNS: Final = 512
"""Each request repeats the conversation's earlier turns, so their rankings are cached."""

# A BM25 score of 1 is about one matching word that no other entry has.
_SIGNAL_SCORE: Final = 0.3
_RELEVANT_COSINE: Final = 0.15
_SIGNAL_COSINE: Final = 0.45
_CLEAR_COSINE: Final = 0.5
_SEMANTIC_WEIGHT: Final = 2.5
"""The weight of cosine similarity, relative to BM25."""


class Scores(NamedTuple):
    words: Sequence[float]
    cosines: Sequence[float]

    @property
    def has_signal(self) -> bool:
        best, nearest = max(self.words, default=0), max(self.cosines, default=0)
        return best >= _SIGNAL_SCORE or nearest >= _SIGNAL_COSINE

    def is_relevant(self, entry: int) -> bool:
        return self.words[entry] > 0 or self.cosines[entry] >= _RELEVANT_COSINE

    def is_clear(self, entry: int, score: float) -> bool:
        return self.words[entry] >= score or self.cosines[entry] >= _CLEAR_COSINE

    def fused(self) -> list[float]:
        return add_z_scores(self.words, self.cosines, _SEMANTIC_WEIGHT)


class Scorer:
    def __init__(
        self,
        documents: Sequence[Sequence[Field]],
        texts: Sequence[str],
        similarity: Similarity | None,
    ) -> None:
        """`documents` and `texts` hold the same entries, for BM25 and for the model."""
        self.index = Index(documents)
        self.texts = tuple(texts)
        self._similarity = similarity

    def scores(self, query: str) -> Scores:
        query = truncated(query)
        # Skip the model if the query is all stop words: even "yes, please" resembles something.
        if self._similarity and self.texts and terms(query):
            return Scores(self.index.scores(query), self._similarity(query, self.texts))
        return Scores(self.index.scores(query), [0.0] * len(self.texts))


def add_z_scores(ones: Sequence[float], others: Sequence[float], weight: float) -> list[float]:
    """Return `ones + weight * others`, after converting both to z-scores."""
    return [a + weight * b for a, b in zip(_z_scores(ones), _z_scores(others), strict=True)]


def best_first(values: Sequence[float]) -> list[int]:
    return sorted(range(len(values)), key=values.__getitem__, reverse=True)


def _z_scores(values: Sequence[float]) -> Sequence[float]:
    if not any(values):
        return values
    mean = sum(values) / len(values)
    deviation = (sum((value - mean) ** 2 for value in values) / len(values)) ** 0.5 or 1
    return [(value - mean) / deviation for value in values]
