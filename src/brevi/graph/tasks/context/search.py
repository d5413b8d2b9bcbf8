"""Scores every file against the task by BM25, from the index's counts of terms."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Final

from brevi.graph.queries.index import Index, per_revision
from brevi.graph.tasks.context.task import Query, Task
from brevi.graph.tasks.context.templates import unparsed_templates
from brevi.graph.vocabulary import pack, spaced, terms_of_word, unpack

_K1: Final = 1.2
_B: Final = 0.75
_PATH_COUNT: Final = 3
"""A term in a file's path counts as this many in its text."""
_VOCABULARY: Final = "SELECT path, length, terms, counts FROM vocabulary JOIN files ON id = file"

_Vocabulary = tuple[str, int, bytes, bytes, tuple[int, ...]]
"""A file's path, its text as `vocabulary.pack` gives it, and the terms of its path."""


class Search:
    def __init__(self, index: Index, task: Task) -> None:
        self.terms = frozenset(chain.from_iterable(task.queries.values()))
        self.lengths: dict[str, int] = {}
        self.counts: dict[str, dict[int, int]] = {}
        """The task's terms in each file that has any."""
        for path, length, terms, counts, in_path in _vocabularies(index):
            found = unpack(terms, counts, self.terms)
            for term in self.terms.intersection(in_path):
                found[term] = found.get(term, 0) + _PATH_COUNT
            self.lengths[path] = length
            if found:
                self.counts[path] = found
        self.idf = idf(self.counts.values(), len(self.lengths))
        self.queries = {part: weighted(query, self.idf) for part, query in task.queries.items()}
        self._usual_length = sum(self.lengths.values()) / (len(self.lengths) or 1) or 1

    def files(self, part: str, paths: Iterable[str]) -> dict[str, float]:
        """Score these files against one part of the task."""
        query = self.queries[part]
        return {
            path: bm25(query, self.counts[path], self.lengths[path] / self._usual_length)
            for path in paths
            if path in self.counts
        }

    def weight(self, part: str, terms: Iterable[int]) -> float:
        """Add up the weights that these terms have in one part of the task, each once."""
        query = self.queries[part]
        return math.fsum([query[term] for term in query.keys() & terms])

    def fit(self, part: str, name: str) -> float:
        """Weigh the terms that a name shares with the task, scaled by their share of the name."""
        terms = set(terms_of(name))
        shared = self.queries[part].keys() & terms
        return self.weight(part, shared) * len(shared) / len(terms) if shared else 0


def terms_of(text: str) -> Iterator[int]:
    return chain.from_iterable(map(terms_of_word, spaced(text.encode()).split()))


def idf(documents: Iterable[Collection[int]], total: int) -> Query:
    holders = Counter(chain.from_iterable(documents))
    return {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in holders.items()}


def weighted(query: Query, factors: Query) -> Query:
    return {term: weight * factors.get(term, 0) for term, weight in query.items()}


def bm25(query: Query, counts: Mapping[int, int], relative_length: float) -> float:
    damping = _K1 * (1 - _B + _B * relative_length)
    return math.fsum([query[t] * n / (n + damping) for t, n in counts.items() if t in query])


def _vocabularies(index: Index) -> Iterator[_Vocabulary]:
    stored = _stored_vocabularies(index)
    yield from stored.values()
    for path in unparsed_templates(index, stored):
        yield _vocabulary(path, *pack(index.text(path).encode()))


@per_revision
def _stored_vocabularies(index: Index) -> dict[str, _Vocabulary]:
    return {row[0]: _vocabulary(*row) for row in index.connection.execute(_VOCABULARY)}


def _vocabulary(path: str, length: int, terms: bytes, counts: bytes) -> _Vocabulary:
    return path, length, terms, counts, tuple(terms_of(path.rpartition(".")[0]))
