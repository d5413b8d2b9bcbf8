"""Reads one file, and finds the task's terms and phrases in each of its symbols."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Set
from itertools import chain
from typing import Final, NamedTuple

from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context.leads import CALLABLE
from brevi.graph.tasks.context.task import Phrase, phrases
from brevi.graph.tasks.context.templates import whole_file
from brevi.graph.vocabulary import spaced, terms_of_word

_LONGEST_LINE: Final = 500
"""The rest of a line is not searched. A minified line would be read again for each symbol on it."""


class Body(NamedTuple):
    node: Node
    length: int
    """In words."""
    counts: Counter[int]
    phrases: Set[Phrase]


class Matcher(dict[bytes, tuple[int, ...]]):
    """Maps a word to those of its terms that the task has."""

    def __init__(self, terms: frozenset[int], quoted: frozenset[Phrase]) -> None:
        self._terms, self._quoted = terms, quoted

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        found = self[word] = tuple(filter(self._terms.__contains__, terms_of_word(word)))
        return found

    def terms(self, words: list[bytes]) -> Iterator[int]:
        return chain.from_iterable(map(self.__getitem__, words))

    def bodies(self, index: Index, path: str) -> Iterator[Body]:
        """A function's body is all its lines. A class or a file has those outside its members."""
        lines = [spaced(line[:_LONGEST_LINE].encode()) for line in index.lines(path)]
        unclaimed = lines.copy()
        nodes = index.nodes("path = ?", path)
        for node in sorted(
            nodes or [whole_file(index, path)],
            key=lambda n: (n.is_module, n.end_line - n.start_line),
        ):
            span = slice(None) if node.is_module else slice(node.start_line - 1, node.end_line)
            text = b" ".join((lines if node.kind in CALLABLE else unclaimed)[span])
            unclaimed[span] = [b""] * len(unclaimed[span])
            words = text.split()
            counts = Counter(self.terms(words))
            shared = self._quoted.intersection(
                phrases(text.lower().split()) if len(counts) > 1 else ()
            )
            yield Body(node, len(words), counts, shared)
