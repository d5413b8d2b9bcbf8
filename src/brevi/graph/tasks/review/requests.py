"""Finds the requests that a route answered before a change, and that none answers now."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Link, Node
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.store.tables import Tables
from brevi.graph.tasks.review.findings import Findings
from brevi.graph.tasks.review.symbols import Change, Counterparts
from brevi.graph.tasks.review.versions import Version, Versions


class RequestCheck:
    def __init__(self, versions: Versions, now: Counterparts, findings: Findings) -> None:
        self._before, self._after = versions.before, versions.after
        self._versions, self._now, self._add = versions, now, findings.add

    def run(self, changes: list[Change]) -> None:
        versions = self._versions
        routing = Tables(self._before.graph.connection).routing_files()
        # A route's path may come from a constant in another file.
        constants = {each.old.name for each in changes if each.old and self._is_shared(each.old)}
        versions.resolve(routing.intersection(versions.files_naming(constants)) if routing else ())
        paths = {*versions.resolved, *versions.paths}
        if all(_routing(self._before, path) == _routing(self._after, path) for path in paths):
            return
        versions.preview.link_routes()
        answered = {(link.path, link.line) for link in _requests(self._after)}
        for link in _requests(self._before):
            line = versions.line_now(link.path, link.line)
            if line and (link.path, line) not in answered:
                problem = f"no route answers it; `{self._before.graph.node(link.target).name}` did"
                self._add(link.path, line, problem, is_sure=self._is_gone(link))

    def _is_shared(self, node: Node) -> bool:
        if node.kind not in (Kind.VARIABLE, Kind.FIELD) or is_in_test(node.path, node):
            return False
        return bool(self._before.declaration(node).term)

    def _is_gone(self, request: Link) -> bool:
        """False if the handler remains with no route: Brevi may not see how it is registered."""
        before, after = self._before.graph, self._after.graph
        route = before.node(request.target)
        if is_in_test(route.path):
            return False  # Each test of a file may make its own application.
        links = before.links_from(route, [EdgeKind.HANDLES])
        handlers = [self._now.of(before.node(e.target)) for e in links if e.evidence == "route"]
        return not self._after.problems(route.path) and not any(
            handler
            and not after.links_to(handler.id, [EdgeKind.HANDLES])
            and self._after.references.rows_to(handler.id)
            for handler in handlers
        )


def _routing(version: Version, path: str) -> list[tuple[int, bytes]]:
    """Return what a file says of routes and requests, without the lines on which it does."""
    query = """
        SELECT source, term FROM routing JOIN files ON id = file WHERE path = ?
        ORDER BY line, name_column, term
    """
    return version.graph.connection.execute(query, (path,)).fetchall()


def _requests(version: Version) -> Iterator[Link]:
    for route in version.graph.nodes("symbols.id IN (SELECT id FROM routes)"):
        yield from version.graph.links_to(route.id, [EdgeKind.REQUESTS])
