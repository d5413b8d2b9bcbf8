"""Builds the tables that the page draws. `project.js` reads them, and refers to rows by number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from posixpath import dirname
from typing import Final, TypeVar

from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.queries.entry_points import entry_points
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.queries.references import References
from brevi.graph.queries.traversal import overridden, uses_of
from brevi.graph.queries.unknowns import unknowns
from brevi.graph.store.schema import SETTLED_BY_FLOW
from brevi.graph.tasks.centrality import centrality, is_auxiliary
from brevi.graph.tasks.view.links import links_in
from brevi.graph.tasks.view.notebooks import Notebook
from brevi.graph.tasks.view.sources import Source, SourceFile
from brevi.graph.tasks.view.unsettled import Candidates

T = TypeVar("T", bound=Hashable)

SOURCE_LIMIT: Final = 40_000_000
"""The page holds this many bytes of source at most."""

_UNRESOLVED_CALLS: Final = f"SELECT source FROM unresolved WHERE NOT {SETTLED_BY_FLOW}"


class _Numbered(dict[T, int]):
    """Numbers each value on first use, so that the page stores it once."""

    def __missing__(self, value: T) -> int:
        self[value] = len(self)
        return self[value]


class Contents:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._nodes = index.all_nodes()
        self._rows = {key: number for number, key in enumerate(self._nodes)}
        self._scores = centrality(index, self._nodes)
        self._references = References(index)
        self._candidates = Candidates(index, self._nodes.values())
        self._texts: _Numbered[str] = _Numbered()
        self._manners: _Numbered[tuple[str, str, str]] = _Numbered()

        self._declared: dict[str, list[Node]] = {}
        for node in self._nodes.values():
            self._declared.setdefault(node.path, []).append(node)
        self._held = self._within_limit()
        self.sources: dict[int, Source] = {}
        """By the number of the file."""
        self._notebooks: dict[str, Notebook] = {}
        self._files = [self._file(number, path) for number, path in enumerate(self._declared)]

    def tables(self, start: Node | None) -> dict[str, object]:
        index, rows = self._index, self._rows
        symbols = list(self._symbols())
        return {
            "name": index.snapshot.root.name,
            "start": rows[start.id] if start else None,
            "incompleteFiles": unknowns(index, set(), listed=0, deeper=False).incomplete_files,
            "sourceLimit": SOURCE_LIMIT,
            "texts": list(self._texts),
            "manners": list(self._manners),
            "doubts": [(why, [rows[key] for key in keys]) for why, keys in self._candidates.doubts],
            "files": self._files,
            "symbols": symbols,
            "entryPoints": [(rows[key], each.kind) for key, each in entry_points(index).items()],
            "reachedVia": [
                (rows[key], sorted(rows[other] for other in via))
                for key, via in _reached_via(index, self._nodes).items()
                if via
            ],
        }

    def _within_limit(self) -> set[str]:
        """Choose the files whose source is held: production code first, and the most central."""
        sizes = dict(self._index.connection.execute("SELECT path, size FROM files"))

        def order(path: str) -> tuple[bool, int]:
            return is_auxiliary(path), -max(self._scores[node.id] for node in self._declared[path])

        held, room = set(), SOURCE_LIMIT
        for path in sorted(self._declared, key=order):
            if sizes[path] <= room:
                held.add(path)
                room -= sizes[path]
        return held

    def _file(self, number: int, path: str) -> dict[str, object]:
        declared, rows = self._declared[path], self._rows
        names = self._references.stored_in(path)
        unsettled: list[int] = []
        if path in self._held:
            file = SourceFile(self._index, declared, names)
            if path.endswith(".ipynb"):
                self._notebooks[path] = Notebook(file)
                self.sources[number] = self._notebooks[path].source()
            else:
                self.sources[number] = Source.of(file.data, file.mask)
            for line, column, doubt in self._candidates.of_words_in(file):
                unsettled += *self._place(path, line, column), doubt
        links: list[int] = []
        for line, column, source, target, manner in links_in(self._index, path, names.uses):
            links += self._place(path, line, column)
            links += rows[source], rows[target], self._manners[manner]
        return {
            "path": path,
            "module": declared[0].module,
            "isAside": is_auxiliary(path),
            "isNotebook": path in self._notebooks,
            "links": links,
            "unsettled": unsettled,
        }

    def _place(self, path: str, line: int, column: int) -> tuple[int, int]:
        """Return where a place in a file is in the source that the page has."""
        notebook = self._notebooks.get(path)
        return line, notebook.column(line, column) if notebook else column

    def _symbols(self) -> Iterator[tuple[str | int, ...]]:
        nodes, texts = self._nodes, self._texts
        by_score = sorted(nodes, key=lambda key: -self._scores[key])
        ranks = {key: rank for rank, key in enumerate(by_score)}
        owners = _owners(nodes)
        unresolved = Counter(key for (key,) in self._index.connection.execute(_UNRESOLVED_CALLS))
        for number, (path, declared) in enumerate(self._declared.items()):
            for node in declared:
                owner = -1 if node.is_module else self._rows[owners[node.id]]
                yield (
                    *(node.label, texts[node.kind], number, owner, ranks[node.id]),
                    *self._place(path, node.line, node.name_column),
                    *(node.start_line, node.end_line),
                    *(texts[node.signature], texts[node.doc], unresolved[node.id]),
                    int(is_in_test(path, node)),
                )


def _owners(nodes: Mapping[int, Node]) -> dict[int, int]:
    """Map each symbol to its owner. A Go method belongs to its type, wherever it is declared."""
    types = {
        (dirname(node.path), node.module, node.qualified): node.id
        for node in nodes.values()
        if node.kind in (Kind.STRUCT, Kind.TYPE)
    }
    return {
        node.id: types.get(
            (dirname(node.path), node.module, node.qualified.rpartition(".")[0]), node.parent
        )
        for node in nodes.values()
        if node.parent is not None
    }


def _reached_via(index: Index, nodes: Mapping[int, Node]) -> dict[int, set[int]]:
    """For each symbol, find the base methods and subclasses whose uses may also run it."""
    query = f"SELECT source FROM edges WHERE kind = {EdgeKind.OVERRIDES:d}"
    overriding = {source for (source,) in index.connection.execute(query)}
    found = {}
    for key, node in nodes.items():
        if node.is_constructor:
            found[key] = {link.via for link in uses_of(index, node) if link.via is not None}
        elif key in overriding:
            found[key] = set(overridden(index, node))
    return found
