"""Reads the candidate files, and scores the text of each of their symbols against the task."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain
from typing import Final, NamedTuple

from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.context.scores import Scores, scaled
from brevi.graph.tasks.context.search import Search, bm25
from brevi.graph.tasks.context.task import Phrase, Query, Task, phrases
from brevi.graph.tasks.context.templates import whole_file
from brevi.graph.vocabulary import spaced, terms_of_word

CALLABLE: Final = frozenset({"constructor", "function", "method"})

_LONGEST_LINE: Final = 500
"""The rest of a line is not searched. A minified line would be read again for each symbol on it."""
_USUAL_WORDS: Final = 100
_BRANCH: Final = re.compile(
    rb"\n *+(?:if|elif|elsif|else|unless|guard|for|foreach|while|case|when|catch|except|rescue)\b"
)


class Body(NamedTuple):
    node: Node
    length: int
    """In words."""
    branches: int
    """The number of lines that open with a keyword such as `if` or `for`."""
    counts: Counter[int]
    names: Set[bytes]
    """The names in the task's code that it has, spelled exactly so."""
    phrases: Set[Phrase]


class Matcher(dict[bytes, tuple[int, ...]]):
    """Maps a word to those of its terms that the task has."""

    def __init__(self, task: Task, terms: frozenset[int]) -> None:
        self._task, self._terms = task, terms
        self._names = {name.encode() for name, mention in task.mentions.items() if mention.is_code}

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        found = self[word] = tuple(filter(self._terms.__contains__, terms_of_word(word)))
        return found

    def terms(self, words: list[bytes]) -> Iterator[int]:
        return chain.from_iterable(filter(None, map(self.__getitem__, words)))

    def bodies(self, index: Index, paths: Iterable[str]) -> Iterator[Body]:
        """A function's body is all its lines. A class or a file has those outside its members."""
        for path in paths:
            searched = "\n".join([line[:_LONGEST_LINE] for line in index.lines(path)])
            lines = spaced(searched.encode()).split(b"\n")
            unclaimed = lines.copy()
            nodes = index.nodes_in(path) or [whole_file(index, path)]
            for node in sorted(nodes, key=lambda n: (n.is_module, n.end_line - n.start_line)):
                span = slice(None) if node.is_module else slice(node.start_line - 1, node.end_line)
                text = b"\n".join((lines if node.kind in CALLABLE else unclaimed)[span])
                unclaimed[span] = [b""] * len(unclaimed[span])
                yield self._body(node, text)

    def _body(self, node: Node, text: bytes) -> Body:
        words = text.split()
        counts = Counter(self.terms(words))
        runs = phrases(text.lower().split()) if len(counts) > 1 else ()
        shared = self._names.intersection(words), self._task.phrases.intersection(runs)
        return Body(node, len(words), len(_BRANCH.findall(text)), counts, *shared)


def by_terms(query: Query, bodies: Iterable[Body]) -> Scores:
    """A very short body counts as half the usual length, or one word would make it the best."""
    return scaled(
        {
            body.node.id: bm25(query, body.counts, max(body.length / _USUAL_WORDS, 0.5))
            for body in bodies
            if body.counts
        }
    )


def by_names(task: Task, bodies: Sequence[Body]) -> Scores:
    """Score the task's names in each body. Rare ones count for more, and so do the title's."""
    holders = Counter(name for body in bodies for name in body.names)
    weights = {
        name: math.log1p(len(bodies) / n) * task.mentions[name.decode()].prominence
        for name, n in holders.items()
    }
    return scaled({b.node.id: math.fsum(map(weights.__getitem__, b.names)) for b in bodies})


def by_phrases(search: Search, bodies: Sequence[Body]) -> Scores:
    """Score the runs of three words that a body shares with the task, such as a message."""
    holders = Counter(phrase for body in bodies for phrase in body.phrases)
    weights = {
        phrase: math.fsum(search.idf.get(t, 0) for w in phrase for t in terms_of_word(w)) / n
        for phrase, n in holders.items()
    }
    totals = {b.node.id: math.fsum(map(weights.__getitem__, b.phrases)) for b in bodies}
    half = 3 * math.log(2 + len(search.lengths))  # one phrase of three unique words
    return {id_: total / (total + half) for id_, total in totals.items()}


def best_matches(search: Search, bodies: Iterable[Body]) -> Scores:
    """Score bodies as starts for a step in the graph. Squaring lets the best ones dominate."""
    parsed = [body for body in bodies if body.node.language]
    text, title = (by_terms(search.queries[part], parsed) for part in ("text", "title"))
    return {id_: (text[id_] + title[id_]) ** 2 for id_ in text}
