"""The graph and the files as `affected` sees them. Each part is read when it is first needed.

It leaves out the files of `languages/formats`. A framework or a shell runs a component, a view or a
script in ways that no edge shows, so they count as unread code, whose effect is not known.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache, cached_property, partial
from posixpath import dirname, splitext
from typing import Any, Final, TypeVar

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import BINARY, Loading, loading_of
from brevi.graph.conventions.manifests import BUNDLER_SETTINGS
from brevi.graph.conventions.runners import is_runner_settings
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import FLOWS, UNNAMED_BASE, EdgeKind
from brevi.graph.facts import Kind
from brevi.graph.languages import kin, language_of
from brevi.graph.languages.formats import format_of
from brevi.graph.queries.index import Index, Link, Node
from brevi.graph.queries.status import problems, skipped
from brevi.graph.snapshot.scan import stamp_at
from brevi.graph.tasks.affected.bitsets import Numbering
from brevi.graph.tasks.affected.cache import (
    Cache,
    Table,
    Version,
    per_file,
    per_project,
    version_of,
)
from brevi.graph.tasks.affected.files import OtherFiles
from brevi.graph.tasks.affected.source import LONG_LINE, Hit, Source
from brevi.prefixes import common_prefix_length

K = TypeVar("K")
T = TypeVar("T")

CODE: Final = Kind.FUNCTIONS | {Kind.PROPERTY}
DATA: Final = frozenset({Kind.FIELD, Kind.VARIABLE})
METHODS: Final = CODE - {Kind.FUNCTION, Kind.PROTOTYPE}

_TYPE_ARGUMENTS: Final = re.compile(r"\[[^()]*\]|<[^()]*>|\w+ ?= ?[\w.]+")
_BASE: Final = re.compile(r"[\w$.]+")
_NO_BASES: Final = frozenset({"extends", "implements", "object", "Generic", "Protocol", "ABC"})
_FEW_WORDS: Final = 20
_MOST_KEPT: Final = 1000
_LONGEST_KEPT: Final = 200_000
_USES: Final = frozenset(EdgeKind) - {EdgeKind.ENTERS}


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.node = index.node
        self.cache = Cache(index, self._version)
        self.modules = {node.path: node for node in self._symbols("parent IS NULL")}
        self.paths = list(self.modules)
        """In order."""
        self.broken = {each.file for each in problems(index) if not self._is_left_out(each.file)}
        self.skipped = {e.path: e.reason for e in skipped(index) if not format_of(e.path)}
        query = "SELECT path FROM files WHERE language NOT NULL"
        parsed = {path for (path,) in index.connection.execute(query)}
        self.others = OtherFiles(index.snapshot, self.modules, parsed)
        query = f"SELECT target, evidence FROM edges WHERE kind = {EdgeKind.ENTERS:d} ORDER BY 1, 2"
        self.entry_points: dict[int, str] = dict(index.connection.execute(query))
        """The kind of each, by its symbol's id."""
        self._searches = 0
        self.source = cache(self._source)
        self._kept_sources: dict[str, tuple[int, Source]] = index.kept.setdefault(__name__, {})
        self._scans = cache(self._table_of_scans)
        self.in_file = cache(self._in_file)
        self.named = cache(self._named)
        self.links_to = cache(self._links_to)
        self.is_used = cache(self._is_used)
        self._by_identity = cache(lambda name: grouped(self.named(name), _identity))
        self._by_parent = cache(lambda path: grouped(self.in_file(path), lambda n: n.parent))
        self._owners_of_lines = cache(self._find_owners_of_lines)

    @cached_property
    def _surroundings(self) -> Version:
        """The version of all that the index's revision leaves out."""
        others, root = self.others, self.index.snapshot.root
        files = (*others.data, *(path for path in others.unread if path in others.listed))
        stamps = [stamp_at(f"{root}/{f}") for f in files if not matches(BINARY, f)]
        return version_of(files, others.unread, others.linked_folders, self.skipped, stamps=stamps)

    def _version(self) -> Version:
        revision = self.index.connection.execute("SELECT nonce FROM revision").fetchone()
        stamps = [entry.stamp for entry in self.index.snapshot.files.values()]
        return version_of(revision, stamps=[self._surroundings, *stamps])

    @per_project
    def layout(self) -> Version:
        """The version of the files' names, the modules' names, the data and the settings.

        An edit of an ordinary source file leaves it as it is.
        """
        stamps = [
            self.cache.stamp(path)
            for path in self.paths
            if is_runner_settings(path)
            or matches(f"{BUNDLER_SETTINGS} {loading_of(path).package_file}", path)
        ]
        names = [module.module for module in self.modules.values()]
        return version_of(self.paths, names, stamps=[self._surroundings, *stamps])

    @cached_property
    def files(self) -> Numbering:
        """Every file. Source files come last, so that a set of the others is a short integer."""
        others = self.others
        return Numbering(
            [*sorted(others.data + others.unread + others.linked_folders), *self.paths]
        )

    def below(self, folder: str) -> list[str]:
        """Return the source files in and below a folder."""
        # "0" is the character after "/".
        first, last = (bisect_left(self.paths, folder + end) for end in "/0")
        return self.paths[first:last] if folder else self.paths

    def _is_left_out(self, path: str) -> bool:
        return path not in self.modules and self.index.language(path) is not None

    # Symbols

    def _symbols(self, condition: str, *values: str | int) -> list[Node]:
        nodes = self.index.nodes(condition, *values)
        return [node for node in nodes if language_of(node.path) and not node.is_route]

    def _in_file(self, path: str) -> list[Node]:
        return self._symbols("path = ?", path)

    def _named(self, name: str) -> list[Node]:
        return self._symbols("name = ?", name)

    @cached_property
    def classes(self) -> dict[str, list[Node]]:
        """The classes of each file."""
        condition = f"kind IN ({', '.join('?' * len(Kind.CLASSES))})"
        return grouped(self._symbols(condition, *Kind.CLASSES), lambda node: node.path)

    def children(self, node: Node) -> list[Node]:
        return self._by_parent(node.path)[node.id]

    def owner(self, node: Node) -> Node:
        """Return what a symbol is declared in, or the type that a method is added to."""
        parent = self.node(node.parent or node.id)
        if parent.kind not in (Kind.MODULE, Kind.NAMESPACE) or node.kind not in METHODS:
            return parent
        name = node.qualified.rpartition(".")[0].rpartition(".")[2]
        types = self.types_named(name, node.language)
        return max(types, key=lambda other: _nearness(other.path, node.path), default=parent)

    def types_named(self, name: str, language: str) -> list[Node]:
        types = (node for node in self.named(name) if node.kind in Kind.CLASSES)
        return [node for node in types if node.language in kin(language)]

    def twins(self, node: Node) -> list[Node]:
        """Return the symbol, and any overload, stub, part or variant at which its uses may end."""
        return self._by_identity(node.name)[_identity(node)]

    def at(self, path: str, line: int) -> Node:
        """Return the innermost function around a line, else the innermost other symbol.

        Where two neighbours share the line, return what holds them both.
        """
        owners = self._owners_of_lines(path)
        return owners[line] if line < len(owners) else self.modules[path]

    def _find_owners_of_lines(self, path: str) -> list[Node]:
        symbols = [node for node in self.in_file(path) if not node.is_module]
        owners = [self.modules[path]] * max((node.end_line + 1 for node in symbols), default=0)
        for node in sorted(symbols, key=lambda n: (n.kind in CODE, n.start_line - n.end_line)):
            span = slice(node.start_line, node.end_line + 1)
            owners[span] = [node] * len(owners[span])
        ends = Counter((n.parent, line) for n in symbols for line in {n.start_line, n.end_line})
        for (parent, line), count in ends.items():
            if count > 1 and parent and owners[line].parent == parent:
                owners[line] = self.node(parent)
        return owners

    # Edges

    def links(self, kind: EdgeKind) -> list[Link]:
        """Return every edge of one kind. The order of the join lets SQLite skip the others."""
        query = """
            SELECT path, line, kind, source, target, evidence
            FROM files CROSS JOIN edges ON file = id AND kind = ? ORDER BY 1, 2, 3, 4, 5, 6
        """
        return [Link(*row) for row in self.index.connection.execute(query, (kind,))]

    def _links_to(self, symbol: int) -> list[Link]:
        """Return the edges that end at a symbol, less those from templates and those of flow."""
        links = self.index.links_to(symbol, _USES)
        return [x for x in links if x.path in self.modules and x.evidence not in FLOWS]

    def flows_to(self, symbol: int) -> list[Link]:
        links = self.index.links_to(symbol, _USES)
        return [x for x in links if x.path in self.modules and x.evidence in FLOWS]

    def is_in_template(self, node: Node) -> bool:
        return any(link.path not in self.modules for link in self.index.links_to(node.id, _USES))

    def links_to_or_creating(self, node: Node) -> list[Link]:
        """Return the edges that end at a symbol, or at one of its constructors."""
        constructors = self.index.constructors(node) if node.kind not in CODE else ()
        return [link for each in (node, *constructors) for link in self.links_to(each.id)]

    def _is_used(self, node: Node) -> bool:
        """Whether an edge that is no import or override ends at a symbol."""
        kinds = (link.kind for link in self.links_to_or_creating(node))
        return any(kind not in (EdgeKind.IMPORTS, EdgeKind.OVERRIDES) for kind in kinds)

    def imports_from(self, path: str) -> dict[int, set[str]]:
        """Return the files at which the graph ends the imports of each line."""
        query = f"""
            SELECT DISTINCT edges.line, path FROM edges
            JOIN symbols ON symbols.id = target JOIN files ON files.id = symbols.file
            WHERE edges.file = ? AND edges.kind = {EdgeKind.IMPORTS:d} ORDER BY 1
        """
        found: dict[int, set[str]] = {}
        for line, imported in self.index.connection.execute(query, (self.modules[path].file,)):
            if imported in self.modules:
                found.setdefault(line, set()).add(imported)
        return found

    @per_project
    def import_versions(self) -> dict[str, int]:
        """For each file, a hash of what `imports_from` reads."""
        query = f"""
            SELECT path, (
                SELECT coalesce(sum(target % 2147483647 * line % 2147483629), 0)
                FROM edges WHERE file = id AND kind = {EdgeKind.IMPORTS:d}
            ) FROM files
        """
        return dict(self.index.connection.execute(query))

    def has_import_edge(self, path: str) -> bool:
        """Whether the graph ends an import of any source file in this one."""
        query = f"""
            SELECT path FROM symbols CROSS JOIN edges ON target = symbols.id
            JOIN files ON files.id = edges.file
            WHERE symbols.file = ? AND +edges.kind = {EdgeKind.IMPORTS:d}
        """
        rows = self.index.connection.execute(query, (self.modules[path].file,))
        return any(importer in self.modules for (importer,) in rows)

    # Inheritance

    @cached_property
    def _base_classes(self) -> dict[int, list[Link]]:
        return grouped(self.links(EdgeKind.EXTENDS), lambda link: link.source)

    def _bases(self, node: Node) -> list[Node]:
        is_code = node.kind in CODE or node.kind in DATA
        links = self.index.overridden_by(node.id) if is_code else self._base_classes[node.id]
        bases = (self.node(link.target) for link in links)
        return [base for base in bases if base.path in self.modules]

    def _subclasses(self, cls: Node) -> list[Node]:
        return [self.node(x.source) for x in self.links_to(cls.id) if x.kind == EdgeKind.EXTENDS]

    def ancestors(self, node: Node) -> list[Node]:
        """Return the bases of a class, or the methods that a method overrides."""
        return _closure(node, self._bases)[1:]

    def descendants(self, cls: Node) -> list[Node]:
        """Return a class and all that extend it."""
        return _closure(cls, self._subclasses)

    def overrides_outside(self, method: Node) -> bool:
        return any(base != UNNAMED_BASE for base in self.index.outside_bases(method.id))

    def outside_bases(self, cls: Node) -> list[str]:
        """Return the bases that a class's signature names and the project does not declare."""
        if cls.kind not in Kind.CLASSES:
            return []
        own = {base.name for base in self._bases(cls)}
        written = _BASE.findall(_TYPE_ARGUMENTS.sub("", cls.signature).partition(cls.name)[2])
        return [name for name in written if name.rpartition(".")[2] not in own | _NO_BASES]

    # Text

    def text(self, path: str) -> str:
        """Return a file as it is. A link, or a file that is binary or too large, is empty."""
        return "" if matches(BINARY, path) else self.index.read(path)

    def heading(self, node: Node) -> str:
        """Return the source from the symbol's first decorator or annotation to its name."""
        return self._excerpt(node.path, node.start_line, node.line)

    def body(self, node: Node) -> str:
        return self._excerpt(node.path, node.line, node.end_line)

    def _excerpt(self, path: str, first: int, last: int) -> str:
        return "\n".join(line[:LONG_LINE] for line in self.index.lines(path)[first - 1 : last])

    def framework_lines(self, node: Node) -> Container[int]:
        """Return the lines of a symbol's decorators whose effect the graph has as edges."""
        if self.is_in_template(node):
            return range(node.start_line, node.line)
        links = (x for x in self.links_to(node.id) if x.kind == EdgeKind.HANDLES)
        return {x.line for x in links if x.evidence == "route" and x.path == node.path}

    def _source(self, path: str) -> Source:
        """A workspace keeps the latest few for its next question."""
        kept, stamp = self._kept_sources, self.cache.stamp(path)
        known, source = kept.pop(path, (None, None))
        if not source or known != stamp:
            source = Source(path, self.index.read(path).split("\n"))
        if stamp is not None and len(source.text) < _LONGEST_KEPT:
            kept[path] = stamp, source
            if len(kept) > _MOST_KEPT:
                del kept[next(iter(kept))]
        return source

    def search(self, path: str, mark: str) -> list[Hit]:
        """Return the matches of a regular expression in a source file. An empty one has none."""
        return self._scans(Project._hits, mark)[path] if mark else []

    def has(self, path: str, mark: str) -> bool:
        return bool(mark) and self._scans(Project._has, mark)[path]

    def has_code(self, path: str, mark: str) -> bool:
        """Unlike `has`, this leaves out the strings."""
        return bool(mark) and self._scans(Project._has_code, mark)[path]

    def has_text(self, path: str, mark: str) -> bool:
        """Unlike `has`, this looks in comments too."""
        return bool(mark) and self._scans(Project._has_text, mark)[path]

    def _table_of_scans(self, scan: Callable[[Project, str, str], Any], mark: str) -> Table[Any]:
        return self.cache.table(scan, partial(scan, self, mark), self.cache.stamp, mark)

    def _hits(self, mark: str, path: str) -> list[Hit]:
        return self.source(path).search(mark, lambda line: self.at(path, line).id)

    def _has(self, mark: str, path: str) -> bool:
        return self.source(path).has(mark)

    def _has_code(self, mark: str, path: str) -> bool:
        return self.source(path).has_code(mark)

    def _has_text(self, mark: str, path: str) -> bool:
        return bool(re.search(mark, self.text(path), re.MULTILINE))

    def search_all(self, mark_of: Callable[[Loading], str]) -> Iterator[Hit]:
        """Yield each match of a language's mark in every file."""
        for path in self.paths:
            yield from self.search(path, mark_of(loading_of(path)))

    @per_file
    def words(self, path: str) -> str:
        return self.source(path).words

    def files_with(self, word: str) -> list[str]:
        """Search each file for the first few words. For more, an inverted index is quicker.

        A word with a `$` is found by its longest part, so the result may have other files too.
        """
        if word and not word.strip("$"):
            return self.paths
        word = max(word.split("$"), key=len)
        self._searches += 1
        if self._searches > _FEW_WORDS:
            return self._files_by_word.get(word, [])
        spaced, words = f" {word} ", self.words
        return [path for path in self.paths if spaced in words[path]]

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.paths:
            for word in set(self.words[path].split()):
                files[word].append(path)
        return files

    @cached_property
    def languages_that_list_subclasses(self) -> set[str]:
        return {self.modules[path].language for path in self.files_with("__subclasses__")}


def is_container(node: Node) -> bool:
    """Whether a symbol only groups others. A TypeScript namespace does not: it is an object."""
    is_namespace = node.kind == Kind.NAMESPACE and not loading_of(node.path).needs_import
    return node.is_module or is_namespace


def is_extension(node: Node) -> bool:
    """Whether a member is used without its class."""
    return bool(re.search(loading_of(node.path).extension_mark or "(?!)", node.signature))


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _closure(start: Node, neighbours: Callable[[Node], list[Node]]) -> list[Node]:
    found, seen = [start], {start.id}
    for node in found:
        for other in neighbours(node):
            if other.id not in seen:
                seen.add(other.id)
                found.append(other)
    return found


def _nearness(path: str, other: str) -> tuple[bool, int]:
    return dirname(path) == dirname(other), common_prefix_length(path, other)


def _identity(node: Node) -> tuple[str, str]:
    """Several files may declare one symbol: each platform's variant, or each part of a class."""
    row = loading_of(node.path)
    if row.is_packaged:
        return dirname(node.path), node.qualified
    is_local = node.is_module or is_test_code(node.path)
    if row.is_linked and not is_local and not node.signature.startswith("static "):
        return "", node.qualified
    if row.needs_import or row.is_native or is_local:
        return splitext(node.path)[0].removesuffix(".d"), node.qualified
    return node.language, node.full_name
