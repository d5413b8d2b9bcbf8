"""Finds what a changed symbol reaches, and what the change no longer uses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from brevi.graph.queries.entry_points import entry_points_reaching
from brevi.graph.queries.index import Link, Node, cut
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.usage import Usage
from brevi.graph.tasks.review.records import ChangedSymbol, Place
from brevi.graph.tasks.review.symbols import Change
from brevi.graph.tasks.review.versions import Versions
from brevi.graph.tasks.unused import left_unused


class Reach:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._index = versions.after.graph
        self._usage = Usage(versions.after.references)
        self._tested: dict[int, bool] = {}
        self._users = cache(self._find_users)

    def describe(self, change: Change, limit: int | None) -> ChangedSymbol:
        index, node = self._index, change.new
        if node is None or node.is_module:
            return ChangedSymbol(change.node.symbol(), change.kind)
        links = [link for link in self._usage.users(index, node) if self._is_outside_diff(link)]
        links.sort(key=lambda link: (is_in_test(link.path), link.path, link.line))
        places = {link[:2]: Place(*link[:2], index.node(link.source).label) for link in links}
        uses, more_uses = cut(list(places.values()), limit)
        references = self._versions.after.references
        reached = (
            [] if is_in_test(node.path, node) else entry_points_reaching(index, references, [node])
        )
        entries, more = cut(reached, limit)
        return ChangedSymbol(
            node.symbol(), change.kind, tuple(uses), more_uses, tuple(entries), more
        )

    def _is_outside_diff(self, link: Link) -> bool:
        versions = self._versions
        return (
            link.path not in versions.paths or link.line in versions.kept_lines(link.path).values()
        )

    def is_tested(self, start: Node) -> bool:
        """Whether a chain of uses leads from a test to a symbol. Importing its file is no use."""
        seen = []
        for node in self._upstream(start, lambda n: n.is_module or n.id in self._tested):
            if self._tested.get(node.id) or is_in_test(node.path, node):
                self._tested[start.id] = True
                return True
            seen.append(node.id)
        self._tested.update(dict.fromkeys(seen, False))
        return False

    def left_unused(self) -> list[Node]:
        """Return what a changed line used and nothing reaches now, and what only that uses."""
        versions = self._versions
        lost: set[int] = set()
        for path in versions.paths:
            before, after = (
                {row[2:5] for row in each.references.rows_in(path)}
                for each in (versions.before, versions.after)
            )
            lost.update(target for *_, target in before - after)
        nodes = [node for each in lost for node in self._index.nodes("symbols.id = ?", each)]
        # Only a walk of the whole project can be sure, so it is skipped if all are plainly used.
        orphans = [node.id for node in nodes if not self._is_still_used(node, lost)]
        return left_unused(self._index, versions.after.references, orphans) if orphans else []

    def _is_still_used(self, start: Node, lost: set[int]) -> bool:
        """Whether a chain of uses leads to a symbol from a test, or from a root that lost no use.

        Such a root is an entry point, or was unused before the change.
        """
        return any(
            is_in_test(node.path, node)
            or (lost.isdisjoint((node.id, node.parent)) and not self._users(node))
            for node in self._upstream(start, lambda _: False)
        )

    def _upstream(self, start: Node, is_last: Callable[[Node], bool]) -> Iterator[Node]:
        """Yield a symbol, its users, their users and so on, nearest first."""
        found, seen = [start], {start.id}
        for node in found:
            yield node
            users = set() if is_last(node) else self._users(node) - seen
            found += map(self._index.node, sorted(users))
            seen |= users

    def _find_users(self, node: Node) -> set[int]:
        return {link.source for link in self._usage.dependents(self._index, node)}
