"""Adds to a symbol's edges the uses that have none, so that a walk can go through any use."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import EdgeKind
from brevi.graph.queries.index import Index, Link, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.relatives import TAGGED, parts
from brevi.graph.queries.traversal import (
    DERIVES,
    NEVER_DISPATCHED,
    certainty,
    overridden,
    uses_of,
)
from brevi.graph.uses import Role

_AFTER_EDGES: Final = 100
"""A link that stands for a use has this number plus the use's role as its kind."""

_ROLE_KINDS: Final = {
    Role.READ: "reads",
    Role.WRITE: "writes",
    Role.TYPE: "type",
    Role.INHERIT: "extends",
    Role.IMPLICIT: "implicit",
    Role.STRING: "string",
}
"""A call has an edge already. An import or an override makes no use of what it names."""

_CONTAINERS: Final = frozenset({"module", "namespace", "class", "interface", "struct", "enum"})
_IMPLICIT: Final = _AFTER_EDGES + Role.IMPLICIT
_WRITES: Final = _AFTER_EDGES + Role.WRITE

KIND_NAMES: Final = {
    **{kind.value: kind.name.lower().replace("_", "-") for kind in EdgeKind},
    EdgeKind.CALLS_ARGUMENT: "calls",
    **{_AFTER_EDGES + role: name for role, name in _ROLE_KINDS.items()},
}


class Usage:
    """`users`, `runners` and `dependents` are the `links_of` that `traversal.walk` takes."""

    def __init__(self, references: References, *, tests: bool = True, once: bool = False) -> None:
        """With `once`, a base method's uses are given only for the first of its overrides.

        That is enough for a walk that only asks what it can reach.
        """
        self._given: set[int] | None = set() if once else None
        self._references = references
        self._tests = tests
        self._declared: dict[int, dict[int, list[int]]] = {}
        """What a module or a class declares directly, by each line that it spans."""

    def users(self, index: Index, node: Node) -> list[Link]:
        bases = self._bases(index, node)
        return self._with_uses(index, node, bases, self._wanted(uses_of(index, node, bases)))

    def runners(self, index: Index, node: Node) -> list[Link]:
        """Return the edges and the implicit calls. A read or an annotation runs nothing."""
        links = self.users(index, node)
        return [link for link in links if link.kind < _AFTER_EDGES or link.kind == _IMPLICIT]

    def dependents(self, index: Index, node: Node) -> list[Link]:
        return self.dependents_through(index, node, self._bases(index, node))

    def dependents_through(self, index: Index, node: Node, bases: list[int]) -> list[Link]:
        """After `limit = compute()`, the variable depends on the function, as its module does."""
        edges = self._wanted(uses_of(index, node, bases))
        inner = [self._narrowed(index, edge) for edge in edges if not node.is_module]
        derived = self._wanted(index.links_to(node.id, DERIVES))
        return self._with_uses(index, node, bases, [*edges, *inner, *derived])

    def _bases(self, index: Index, node: Node) -> list[int]:
        bases = overridden(index, node)
        if self._given is not None:
            bases = [base for base in bases if base not in self._given]
            self._given.update(bases)
        return bases

    def _wanted(self, links: list[Link]) -> list[Link]:
        return links if self._tests else [link for link in links if not is_test_code(link.path)]

    def _with_uses(
        self, index: Index, node: Node, bases: list[int], edges: list[Link]
    ) -> list[Link]:
        if not (uses := list(self._uses(index, node, bases))):
            return edges
        linked = {(*edge[:2], edge.source) for edge in edges}
        uses = [self._narrowed(index, use) for use in uses if (*use[:2], use.source) not in linked]
        # Of several links on one line, the walk keeps the first.
        return [*edges, *sorted(uses, key=lambda use: (certainty(use), use.kind != _WRITES))]

    def _uses(self, index: Index, node: Node, bases: list[int]) -> Iterator[Link]:
        named = (each for each in index.constructors(node) if each.name == node.name)
        constructors = {(each.path, each.line, each.name_column) for each in named}
        own = parts(index, [node]) if node.kind in TAGGED else []
        targets: list[tuple[int, int | None]] = [(node.id, None)]
        targets += [(each.id, None) for each in own if each.kind == "prototype"]
        targets += [(base, base) for base in bases]
        for target, base in targets:
            rows = self._references.rows_to(target, tests=self._tests)
            for path, (line, column, role, source, _, how) in rows:
                is_own_name = (path, line, column) in constructors
                if role in _ROLE_KINDS and not (is_own_name or (base and how == NEVER_DISPATCHED)):
                    yield Link(path, line, _AFTER_EDGES + role, source, node.id, how, base)

    def _narrowed(self, index: Index, link: Link) -> Link:
        """Credit a use at the top level of a module or a class to the declaration it is part of."""
        source = index.node(link.source)
        if source.kind not in _CONTAINERS or (link.line == source.line and not source.is_module):
            return link
        if source.id not in self._declared:
            condition = "file = ? AND (parent = ? OR (? AND kind = 'method'))"
            lines = self._declared[source.id] = {}
            for node in index.nodes(condition, source.file, source.id, source.is_module):
                for line in range(node.start_line, node.end_line + 1):
                    lines.setdefault(line, []).append(node.id)
        found = self._declared[source.id].get(link.line, ())
        around = [each for each in found if each != link.target]
        return link._replace(source=around[0]) if len(around) == 1 else link
