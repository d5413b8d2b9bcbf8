"""Finds the words in a source file that may be uses of a symbol, though nothing binds them to it.

`refs` accounts for one name in every text file. Doing that for all names would take minutes, so
the page has the likeliest part: names in code, and strings that are one name.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from brevi.graph.languages import kin
from brevi.graph.queries.account import Reason, words_of
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.receivers import may_follow_receiver
from brevi.graph.tasks.view.sources import SourceFile


class Candidates:
    """The symbols that each word may name."""

    def __init__(self, index: Index, nodes: Iterable[Node]) -> None:
        self._index = index
        self._alike: dict[bytes, dict[object, list[Node]]] = {}
        """A word's symbols, in groups that `may_follow_receiver` cannot tell apart."""
        for node in nodes:
            is_top_level = node.parent is None or index.node(node.parent).is_module
            group = node.id if is_top_level else node.language
            for word in words_of(index, node) if not node.is_module else ():
                bare = re.sub(r"^[$@#]+|[?!]$", "", word).encode()
                self._alike.setdefault(bare, {}).setdefault(group, []).append(node)

    def of_words_in(self, file: SourceFile) -> Iterator[tuple[int, int, str, tuple[int, ...]]]:
        """Yield the line and the column of each unsettled word, why it is, and what it may name."""

        @cache
        def candidates(word: bytes, reason: str) -> tuple[int, ...]:
            groups = self._alike[word].values()
            return tuple(n.id for group in groups if may_be(group[0], reason) for n in group)

        def may_be(node: Node, reason: str) -> bool:
            if reason == Reason.RECEIVER:
                return may_follow_receiver(self._index, node, file.path)
            return node.language in kin(file.language)

        for offset, word, reason in sorted(self._words(file)):
            if found := candidates(word, reason):
                yield *file.position(offset), reason, found

    def _words(self, file: SourceFile) -> Iterator[tuple[int, bytes, str]]:
        for offset, word in file.unbound:
            if word in self._alike:
                has_receiver = offset in file.unknown_members
                yield offset, word, Reason.RECEIVER if has_receiver else Reason.UNRESOLVED
        for offset, text in file.strings():
            if text in self._alike and file.settled.isdisjoint((offset - 1, offset)):
                yield offset, text, Reason.STRING
