"""Finds the words in a source file that may be uses of a symbol, though nothing binds them to it.

`refs` accounts for one name in every text file. Doing that for all names would take minutes, so
the page has the likeliest part: names in code, and strings that are one name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Final

from brevi.graph.languages import kin
from brevi.graph.queries.account import Reason, words_of
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.receivers import Receiver, may_have_receiver, receiver_of
from brevi.graph.tasks.view.sources import SourceFile

_MARKS: Final = re.compile(r"^[$@#]+|[?!]$")


class Candidates:
    """The symbols that each word may name."""

    def __init__(self, index: Index, nodes: Iterable[Node]) -> None:
        self._index = index
        self.doubts: dict[tuple[str, tuple[int, ...]], int] = {}
        """Numbers each distinct reason with the ids of its candidates."""
        self._alike: dict[bytes, dict[object, list[Node]]] = {}
        """A word's symbols. The members of one language's types stand together."""
        for node in nodes:
            if node.parent is not None:
                group = node.id if index.node(node.parent).is_module else node.language
                for word in words_of(index, node):
                    bare = _MARKS.sub("", word).encode()
                    self._alike.setdefault(bare, {}).setdefault(group, []).append(node)
        self._receivers = cache(self._find_receivers)
        self._doubt = cache(self._number_doubt)

    def of_words_in(self, file: SourceFile) -> Iterator[tuple[int, int, int]]:
        """Yield the line and the column of each unsettled word, and the number of its doubt."""
        has = cache(lambda receiver: may_have_receiver(self._index, file.path, receiver))

        @cache
        def doubt(word: bytes, reason: str) -> int | None:
            possible = (
                each
                for each in self._receivers(word)
                if (has(each) if reason == Reason.RECEIVER else each.language in kin(file.language))
            )
            return self._doubt(word, reason, frozenset(possible))

        for offset, word, reason in sorted(self._words(file)):
            if (number := doubt(word, reason)) is not None:
                yield *file.position(offset), number

    def _find_receivers(self, word: bytes) -> set[Receiver]:
        return {receiver_of(self._index, group[0]) for group in self._alike[word].values()}

    def _number_doubt(self, word: bytes, reason: str, possible: frozenset[Receiver]) -> int | None:
        groups = (
            g for g in self._alike[word].values() if receiver_of(self._index, g[0]) in possible
        )
        ids = tuple(node.id for group in groups for node in group)
        return self.doubts.setdefault((reason, ids), len(self.doubts)) if ids else None

    def _words(self, file: SourceFile) -> Iterator[tuple[int, bytes, str]]:
        for offset, word in file.unbound:
            if word in self._alike:
                has_receiver = offset in file.unknown_members
                yield offset, word, Reason.RECEIVER if has_receiver else Reason.UNRESOLVED
        for offset, text in file.strings():
            if text in self._alike and file.settled.isdisjoint((offset - 1, offset)):
                yield offset, text, Reason.STRING
