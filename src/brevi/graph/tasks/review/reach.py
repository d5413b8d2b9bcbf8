"""Finds what a changed symbol reaches, and what the change no longer uses."""

from __future__ import annotations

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
        index, found, seen = self._index, [start], {start.id}
        for node in found:
            if self._tested.get(node.id) or is_in_test(node.path, node):
                self._tested[start.id] = True
                return True
            if node.id not in self._tested and not node.is_module:
                users = {link.source for link in self._usage.dependents(index, node)} - seen
                found += map(index.node, sorted(users))
                seen |= users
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
        present = [each for each in lost if self._index.nodes("symbols.id = ?", each)]
        return left_unused(self._index, versions.after.references, present) if present else []
