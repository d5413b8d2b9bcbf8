"""Finds the task's terms in the source files.

There is no inverted index, because it would slow every build for the sake of one query. Instead
each file is searched for the task's few terms, at the speed of `bytes.find`.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.queries.index import Index
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.tasks.context.task import Task, stem

_K1: Final = 1.2
_B: Final = 0.75

_REST_OF_PART: Final = re.compile(rb"[A-Z]+s?(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_INSIDE_A_PART: Final = re.compile(rb"[A-Za-z][a-z]|[A-Z][A-Z](?![a-z])|\d\d")
_WORD_BYTE: Final = re.compile(rb"\w")


class Text(NamedTuple):
    """One file's length and matches."""

    length: int
    """In lines."""
    hits: dict[str, list[int]]
    """For each term or identifier that it holds, the line of each occurrence."""


class Matches:
    def __init__(self, index: Index, paths: Iterable[str], task: Task) -> None:
        self.texts = {path: _search(index, path, task) for path in paths}
        document_counts = Counter(term for text in self.texts.values() for term in text.hits)
        self.idf = {
            term: math.log(1 + (len(self.texts) - count + 0.5) / (count + 0.5))
            for term in (*task.terms, *task.identifiers)
            for count in [document_counts[term]]
        }

    def score(self, counts: Iterable[tuple[str, int]], relative_length: float) -> float:
        """Return the BM25 score of a text that has these counts of terms."""
        damping = _K1 * (1 - _B + _B * relative_length)
        return math.fsum(self.idf[term] * count / (count + damping) for term, count in counts)

    def by_line(self, path: str) -> dict[int, float]:
        """Score each line by its terms. A line with many, like an error message, scores high."""
        weights: dict[int, float] = {}
        for term, lines in self.texts[path].hits.items():
            for line in set(lines):
                weights[line] = weights.get(line, 0) + self.idf[term]
        return weights

    def weight(self, terms: Iterable[str]) -> float:
        return math.fsum(self.idf.get(term, 0) for term in terms)


def _search(index: Index, path: str, task: Task) -> Text:
    source = normalise(path, read_bytes(index.snapshot.root, path) or b"") or b""
    folded = source.lower()
    found = {term: list(_parts(source, folded, term)) for term in task.terms}
    found |= {name: list(_wholes(source, name.encode())) for name in task.identifiers}
    hits = {term: list(_lines(source, offsets)) for term, offsets in found.items() if offsets}
    return Text(source.count(b"\n") + 1, hits)


def _parts(source: bytes, folded: bytes, term: str) -> Iterator[int]:
    """Yield the offset of each word, or part of an identifier, that has this stem."""
    if not term.isascii():
        yield from _offsets(folded, term.encode())
        return
    # Stemming may change a word's last letter: `entry` to `entri`, `hoping` to `hope`.
    start = term[:-1] if len(term) > 2 and term[-1] in "iel" else term
    for offset in _offsets(folded, start.encode()):
        if offset and _INSIDE_A_PART.match(source, offset - 1):
            continue
        if (part := _REST_OF_PART.match(source, offset)) and _stem_of(part[0]) == term:
            yield offset


def _wholes(source: bytes, name: bytes) -> Iterator[int]:
    for offset in _offsets(source, name):
        is_joined = offset and _WORD_BYTE.match(source, offset - 1)
        if not (is_joined or _WORD_BYTE.match(source, offset + len(name))):
            yield offset


def _offsets(source: bytes, sought: bytes) -> Iterator[int]:
    offset = -1
    while (offset := source.find(sought, offset + 1)) >= 0:
        yield offset


def _lines(source: bytes, offsets: Iterable[int]) -> Iterator[int]:
    line, counted = 1, 0
    for offset in offsets:
        line += source.count(b"\n", counted, offset)
        counted = offset
        yield line


@lru_cache(maxsize=1 << 14)
def _stem_of(part: bytes) -> str:
    return stem(part.lower().decode())
