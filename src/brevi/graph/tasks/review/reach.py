"""Finds what a changed symbol reaches, and what the change no longer uses."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.graph.facts import Kind
from brevi.graph.queries.account import account
from brevi.graph.queries.entry_points import entry_points, entry_points_reaching
from brevi.graph.queries.index import Link, Node, cut
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.traversal import overridden
from brevi.graph.queries.usage import Usage
from brevi.graph.tasks.review.records import ChangedSymbol, Place
from brevi.graph.tasks.review.symbols import Change
from brevi.graph.tasks.review.versions import Versions
from brevi.graph.uses import Role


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

    def left_unused(self, changes: list[Change]) -> Iterator[Node]:
        """Yield the symbols that a changed line used, and that nothing uses or may use now."""
        versions, index = self._versions, self._index
        gone = {change.old.id for change in changes if change.old and not change.new}
        targets: dict[int, None] = {}
        for path in versions.paths:
            kept = versions.kept_lines(path)
            uses = versions.before.references.in_file(path).uses
            targets |= {use.target: None for use in uses if use.line not in kept}
        entries = entry_points(index)
        for target in targets.keys() - gone - entries.keys():
            for node in index.nodes("symbols.id = ?", target):
                if self._is_unused(node):
                    yield node

    def _is_unused(self, node: Node) -> bool:
        index, references = self._index, self._versions.after.references
        if node.kind in (Kind.MODULE, Kind.NAMESPACE, Kind.CONSTRUCTOR) or node.is_route:
            return False
        rows = references.rows_to(node.id)
        if any(row[2] != Role.IMPORT and row[3] != node.id for _, row in rows):
            return False
        if (
            overridden(index, node)
            or index.outside_bases(node.id)
            or self._usage.users(index, node)
        ):
            return False
        return not account(index, [node], references).unsettled
