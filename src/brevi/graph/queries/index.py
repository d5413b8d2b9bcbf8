"""Read access to the index: symbols (`Node`), edges (`Link`) and source lines."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, wraps
from itertools import accumulate, groupby, starmap
from operator import attrgetter
from posixpath import dirname
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar, TypeVarTuple, cast

from brevi.graph.answers import Symbol
from brevi.graph.edges import EdgeKind
from brevi.graph.snapshot.decoding import normalise
from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.snapshot.texts import Texts
from brevi.graph.uses import FileUses, UseRow

if TYPE_CHECKING:
    from brevi.graph.queries.account import Account

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

TOP_LEVEL: Final = "<module>"

_MOST_USES: Final = 300_000
_MOST_ENTRIES: Final = 200_000
"""Past either of these, a workspace does not keep what a question has decoded."""

_OPEN_KINDS: Final = frozenset({"struct", "type"})
"""The types whose methods may be declared in any file of their package."""

_DETAILS: Final = "kind, name, qualified, line, start_line, end_line, signature, doc, name_column"
_NODES: Final = f"""
    SELECT symbols.id, parent, file, path, language, module, {_DETAILS}
    FROM symbols JOIN files ON files.id = file
"""
_POSITION: Final = attrgetter("path", "line", "qualified", "id")
_NODE: Final = f"{_NODES} WHERE symbols.id = ?"
_LINKS: Final = """
    SELECT path, edges.line, edges.kind, source, target, evidence
    FROM edges JOIN files ON files.id = edges.file
"""
_ENDS_OUTSIDE: Final = f"(+edges.kind = {EdgeKind.OVERRIDES:d} AND +source = +target)"
"""Matches a method's edge to itself, which means that it overrides an external method."""


class Node(NamedTuple):
    """A row of the symbols table, with its file's path and language."""

    id: int
    parent: int | None
    file: int
    path: str
    language: str
    module: str
    kind: str
    name: str
    qualified: str
    line: int
    start_line: int
    end_line: int
    signature: str
    doc: str
    name_column: int
    """In bytes from 0. `references.py` gives the column that users see."""

    @property
    def is_module(self) -> bool:
        return self.parent is None

    @property
    def is_constructor(self) -> bool:
        return self.kind == "constructor"

    @property
    def is_route(self) -> bool:
        return self.kind == "route"

    @property
    def label(self) -> str:
        return TOP_LEVEL if self.is_module else self.qualified

    @property
    def full_name(self) -> str:
        if self.is_route:
            return self.name
        return self.module if self.is_module else f"{self.module}.{self.qualified}".lstrip(".")

    @property
    def position(self) -> tuple[str, int, str, int]:
        return _POSITION(self)

    def symbol(self) -> Symbol:
        where = self.path, self.line, self.end_line
        return Symbol(self.label, self.module, self.kind, *where, self.signature, self.doc)


class Link(NamedTuple):
    """An edge whose source is at `path` and `line`.

    If `via` is set, the code names that symbol, and reaches `target` by dispatch or inheritance.
    """

    path: str
    line: int
    kind: int
    source: int
    target: int
    evidence: str
    via: int | None = None


class Decoded:
    """What questions have read from one revision of the index. Do not change the values."""

    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.constructors: dict[int, list[Node]] = {}
        self.links: dict[tuple[str, tuple[int, ...]], list[Link]] = {}
        """By the condition that selects them."""
        self.results: dict[tuple[object, ...], object] = {}
        """What `per_revision` keeps, by the function and its arguments."""
        self.derived: dict[str, object] = {}
        self.accounts: dict[tuple[Node, ...], tuple[object, Account]] = {}
        """The last few accounts, each with the state of the texts that it was made from."""
        self.uses: dict[str, FileUses] = {}
        self.uses_by_target: dict[str, dict[int, list[UseRow]]] = {}

    @property
    def is_large(self) -> bool:
        uses = sum(len(each.uses) for each in self.uses.values())
        entries = len(self.nodes) + len(self.links) + len(self.results)
        return uses > _MOST_USES or entries > _MOST_ENTRIES


def per_revision(function: Callable[[Index, *Ts], T]) -> Callable[[Index, *Ts], T]:
    """Keep a function's results until the index changes. They must rest on the index alone."""

    @wraps(function)
    def remembered(index: Index, *arguments: *Ts) -> T:
        results, key = index.decoded.results, (function, *arguments)
        if key not in results:
            results[key] = function(index, *arguments)
        return cast("T", results[key])

    return remembered


class Index:
    """It serves one question, because it caches the lines that it reads."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        snapshot: Snapshot,
        unsaved: Mapping[str, bytes] | None = None,
        texts: Texts | None = None,
        store: Callable[[str, Mapping[str, str | bytes]], None] | None = None,
        decoded: Decoded | None = None,
        kept: dict[str, Any] | None = None,
    ) -> None:
        """`unsaved` has the contents that were indexed in place of those on disk."""
        self._unsaved = unsaved or {}
        self.connection = connection
        self.snapshot = snapshot
        self.texts = texts or Texts(snapshot.root, snapshot)
        self.users: set[str] = set()
        """The files whose uses of a symbol the question has asked for."""
        self.decoded = decoded or Decoded()
        self.kept = {} if kept is None else kept
        """Working data that a workspace keeps across syncs. Its reader knows what is stale."""
        self._store = store
        self._nodes = self.decoded.nodes
        self._constructors = self.decoded.constructors
        self._found = self.decoded.links
        self._texts: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}

    def node(self, symbol: int) -> Node:
        if symbol not in self._nodes:
            row = self.connection.execute(_NODE, (symbol,)).fetchone()
            if row is None:
                raise sqlite3.DatabaseError("an edge has no symbol")
            self._nodes[symbol] = Node._make(row)
        return self._nodes[symbol]

    def nodes(self, condition: str, *values: str | int) -> list[Node]:
        """Return the symbols that meet an SQL condition, in order of position."""
        rows = self.connection.execute(f"{_NODES} WHERE {condition}", values)
        found = sorted(map(Node._make, rows), key=_POSITION)
        self._nodes.update((node.id, node) for node in found)
        return found

    @per_revision
    def nodes_in(self, path: str) -> list[Node]:
        return self.nodes("path = ?", path)

    def all_nodes(self) -> dict[int, Node]:
        """Return every symbol by its id, in order of position. Those of a file share its path."""
        execute = self.connection.execute
        query = "SELECT id, path, language, module FROM files ORDER BY path"
        files = {row[0]: row for row in execute(query)}
        declared: dict[int, list[Node]] = {file: [] for file in files}
        for row in execute(f"SELECT id, parent, file, {_DETAILS} FROM symbols"):
            declared[row[2]].append(Node._make(row[:2] + files[row[2]] + row[3:]))
        found = {n.id: n for nodes in declared.values() for n in sorted(nodes, key=_POSITION)}
        self._nodes.update(found)
        return found

    def members(self, node: Node) -> list[Node]:
        """Return what is declared in a symbol, at any depth."""
        if node.is_module:
            return self.nodes("file = ? AND parent IS NOT NULL", node.file)
        prefix = node.qualified + "."
        is_inside = "substr(qualified, 1, ?) = ?"
        if node.kind not in _OPEN_KINDS:
            found = self.nodes(f"file = ? AND {is_inside}", node.file, len(prefix), prefix)
            return [member for member in found if not self._is_in_namesake(member, node)]
        namesakes = self.nodes(f"module = ? AND {is_inside}", node.module, len(prefix), prefix)
        return [other for other in namesakes if dirname(other.path) == dirname(node.path)]

    def _is_in_namesake(self, member: Node, node: Node) -> bool:
        """Whether `member` belongs to another overload or definition with `node`'s name."""
        while member.parent is not None and member.parent != node.id:
            member = self.node(member.parent)
            if member.qualified == node.qualified and not member.is_module:
                return True
        return False

    def constructors(self, node: Node) -> list[Node]:
        if node.id not in self._constructors:
            condition = "+file = ? AND parent = ? AND kind = 'constructor'"
            self._constructors[node.id] = self.nodes(condition, node.file, node.id)
        return self._constructors[node.id]

    def links(self, kinds: Iterable[EdgeKind]) -> list[Link]:
        """Return all the edges of some kinds, in the order in which they are stored."""
        query = f"{_LINKS} WHERE edges.kind IN ({_listed(*kinds)})"
        return list(starmap(Link, self.connection.execute(query)))

    def links_to(self, symbol: int, kinds: Container[int]) -> list[Link]:
        return [link for link in self._links("target = ?", symbol) if link.kind in kinds]

    def links_from(self, node: Node, kinds: Iterable[EdgeKind]) -> list[Link]:
        condition = f"edges.file = ? AND edges.kind IN ({_listed(*kinds)}) AND source = ?"
        return self._links(condition, node.file, node.id)

    def links_from_any(self, nodes: Iterable[Node], kinds: Iterable[EdgeKind]) -> Iterator[Link]:
        """Read each file's edges once, however many of the nodes it has."""
        condition = f"edges.file = ? AND edges.kind IN ({_listed(*kinds)}) AND source IN "
        for file, group in groupby(nodes, lambda node: node.file):
            yield from self._links(f"{condition}({', '.join(str(n.id) for n in group)})", file)

    def overridden_by(self, symbol: int) -> list[Link]:
        """Return the links to the nearest methods that this one overrides or implements."""
        return self._links(f"edges.kind = {EdgeKind.OVERRIDES:d} AND source = ?", symbol)

    def outside_bases(self, symbol: int) -> list[str]:
        """Return the external base types whose method this one may override."""
        query = f"SELECT evidence FROM edges WHERE target = ? AND {_ENDS_OUTSIDE}"
        return [name for (name,) in self.connection.execute(query, (symbol,))]

    @per_revision
    def language(self, path: str) -> str | None:
        """Return the language of a file, or None if it was not parsed."""
        query = "SELECT language FROM files WHERE path = ?"
        return next((name for (name,) in self.connection.execute(query, (path,))), None)

    def why_skipped(self, path: str) -> str | None:
        folders = accumulate(f"{name}/" for name in path.split("/")[:-1])
        if reason := next(filter(None, map(self.snapshot.skipped.get, (*folders, path))), None):
            return reason
        query = "SELECT skipped FROM files WHERE path = ?"
        return next((why for (why,) in self.connection.execute(query, (path,))), None)

    def derived(self, name: str, compute: Callable[[], T]) -> T:
        """Return a value that rests on the graph alone. It is stored as JSON until that changes."""
        import json

        if name not in self.decoded.derived:
            query = "SELECT json FROM derived WHERE name = ?"
            if row := self.connection.execute(query, (name,)).fetchone():
                self.decoded.derived[name] = json.loads(row[0])
            else:
                self.store_derived(name, compute())
        return cast("T", self.decoded.derived[name])

    def store_derived(self, name: str, value: object) -> None:
        import json

        self.decoded.derived[name] = value
        if self._store:
            self._store("derived", {name: json.dumps(value)})

    def cached(self, name: str) -> bytes | None:
        """Return what an earlier question stored, perhaps before a sync."""
        query = "SELECT encoded FROM cached WHERE name = ?"
        return next((data for (data,) in self.connection.execute(query, (name,))), None)

    def store_cached(self, rows: Mapping[str, bytes]) -> None:
        if self._store and rows:
            self._store("cached", rows)

    def count(self, query: str) -> int:
        return int(self.connection.execute(query).fetchone()[0])

    def read(self, path: str) -> str:
        """Unlike `text`, this keeps nothing in memory."""
        data = self._unsaved.get(path) or read_bytes(self.snapshot.root, path)
        return (normalise(path, data or b"") or b"").decode()

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.read(path)
        return self._texts[path]

    def keep_text(self, path: str, text: str) -> None:
        """Spare `text` the reading of a parsed file that a search has just read."""
        if path not in self._unsaved:
            self._texts.setdefault(path, text)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def files_in_question(self) -> list[str]:
        """Return the files that use what was asked about, or else those whose lines were read."""
        return sorted(self.users or self._texts)

    def line(self, path: str, number: int) -> str:
        return "".join(self.lines(path)[number - 1 : number]).strip()

    def _links(self, condition: str, *values: int) -> list[Link]:
        if (key := (condition, values)) not in self._found:
            query = f"{_LINKS} WHERE {condition} AND NOT {_ENDS_OUTSIDE}"
            rows = self.connection.execute(query, values)
            self._found[key] = sorted(starmap(Link, rows))
        return self._found[key].copy()


def cut(items: Sequence[T], limit: int | None) -> tuple[Sequence[T], int]:
    """Return the first `limit` items, and the number of the others."""
    kept = items[:limit]
    return kept, len(items) - len(kept)


def symbols(nodes: Iterable[Node]) -> tuple[Symbol, ...]:
    return tuple(node.symbol() for node in nodes)


@cache
def _listed(*kinds: EdgeKind) -> str:
    return ", ".join(f"{kind:d}" for kind in kinds)
