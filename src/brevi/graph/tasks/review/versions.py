"""The project before and after a change, and which lines of a file the change kept."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from difflib import SequenceMatcher
from functools import cache
from typing import Final

from brevi.graph.edges import EdgeKind
from brevi.graph.expressions import Operation
from brevi.graph.facts import Declaration, Kind, Use
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import search
from brevi.graph.resolve import Resolver
from brevi.graph.store.tables import Tables
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.preview import Preview
from brevi.graph.tasks.comments import tokens
from brevi.prefixes import common_prefix_length

INHERITING: Final = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)

_MAKES_NAMES: Final = re.compile(r"^def __getattr__\(|\bglobals\(\)(?:\[|\.update)|\b_LazyModule\(")
_MOST_COMPARED: Final = 5000
"""If the part of a file that differs has more lines than this, all of them count as changed."""


class Version:
    def __init__(self, graph: Index, resolver: Resolver) -> None:
        self.graph, self.resolver = graph, resolver
        self.references = References(graph)
        self.facts = cache(resolver.project.load)

    def declaration(self, node: Node) -> Declaration:
        return next(each for each in self.facts(node.path).declarations if each.id == node.id)

    def bindings(self, path: str) -> set[str]:
        """Return the names that a module declares, imports or exports."""
        return {key.rstrip(":") for key in self.facts(path).declarations[0].members or ()}

    def wildcards(self, path: str) -> list[int]:
        """Return the imports that bring in names which they do not write."""
        if not (language := self.graph.language(path)):
            return []
        facts = self.facts(path)
        # Go's facts list its ordinary imports too, as operations. Each brings in only a package.
        return [
            ref
            for ref in facts.wildcards
            if language != "go" or type(facts.expressions[ref]) is not Operation
        ]

    def has_lazy_names(self, path: str) -> bool:
        """Whether a module may make names that it does not declare."""
        return any(map(_MAKES_NAMES.search, self.graph.lines(path)))

    def owner(self, member: Node) -> int:
        """Return the id of a member's type. In Go, that is not the symbol around a method."""
        name, folder = member.qualified.rpartition(".")[0], posixpath.dirname(member.path)
        types = [e for e in self.graph.nodes("qualified = ?", name) if e.kind in Kind.CLASSES]
        near = [each.id for each in types if posixpath.dirname(each.path) == folder]
        return near[0] if near and member.parent not in near else member.parent or 0

    def code(self, node: Node) -> str:
        return "\n".join(self.graph.lines(node.path)[node.line - 1 : node.end_line])

    def heading(self, node: Node) -> str:
        """Return a symbol's annotations and its signature, without comments."""
        text = "\n".join(self.graph.lines(node.path)[node.start_line - 1 : node.line - 1])
        code = " ".join(tokens(text, node.path)).replace("@ ", "@")
        return f"{code} {node.signature}"

    def problems(self, path: str) -> list[int]:
        """Return the lines of a file that do not parse."""
        query = "SELECT line FROM problems JOIN files ON id = file WHERE path = ? ORDER BY 1"
        return [line for (line,) in self.graph.connection.execute(query, (path,))]

    def has_import(self, path: str, line: int) -> bool:
        """Whether a line imports something of the project's."""
        query = f"""
            SELECT 1 FROM edges JOIN files ON id = file
            WHERE path = ? AND line = ? AND kind = {EdgeKind.IMPORTS:d}
        """
        return self.graph.connection.execute(query, (path, line)).fetchone() is not None

    def ancestors(self, node: Node) -> list[Node]:
        """The symbol itself comes first, here and in `descendants`."""
        graph = self.graph
        return _reached(graph, node, lambda n: [e.target for e in graph.links_from(n, INHERITING)])

    def descendants(self, node: Node) -> list[Node]:
        graph = self.graph
        return _reached(graph, node, lambda n: [e.source for e in graph.links_to(n.id, INHERITING)])


def _reached(graph: Index, start: Node, step: Callable[[Node], list[int]]) -> list[Node]:
    found = {start.id: start}
    queue = [start] if start.kind in Kind.CLASSES else []
    for node in queue:
        # An edge of the earlier graph is stale until its file is resolved, and may end at nothing.
        new = [n for i in step(node) if i not in found for n in graph.nodes("symbols.id = ?", i)]
        found.update({each.id: each for each in new})
        queue += new
    return list(found.values())


class Versions:
    """`earlier` has the text that each changed file had, or None if the file is new."""

    def __init__(self, index: Index, earlier: Mapping[str, bytes | None]) -> None:
        root, tables = index.snapshot.root, Tables(index.connection)
        files = tables.files()
        # A file that the index skips now, by its folder or a setting, was skipped before too.
        contents = {
            path: text
            for path, text in earlier.items()
            if path in files or not ((root / path).exists() or index.why_skipped(path))
        }
        self.preview = Preview(root, index.connection, contents)
        old = Index(
            self.preview.connection, index.snapshot, {p: t or b"\n" for p, t in contents.items()}
        )
        resolver = ResolverCache(root, is_long_lived=False).resolver(tables, files)
        self.before = Version(old, self.preview.resolver)
        self.after = Version(index, resolver)
        self.files = sorted(earlier)
        self.paths = sorted(p for p in contents if index.language(p) or old.language(p))
        """The source files that changed."""
        self.kept_lines = cache(self._kept_lines)
        self.resolved: set[str] = set()
        self._has_lost_file = not all(map(index.language, self.paths))

    def resolve(self, paths: Collection[str], words: Collection[str] = ()) -> None:
        """Resolve as much of these files' earlier versions as a review reads.

        That is their routing and inheritance, the lines that changed or have one of the words, and
        their imports if a file is gone. A file is resolved once, so give the words the first time.
        """
        new = sorted(filter(self.before.graph.language, set(paths) - self.resolved))
        self.resolved.update(new)
        self.preview.resolve_sites({path: self._sites(path, words) for path in new})

    def _sites(self, path: str, words: Collection[str]) -> list[int]:
        lines = dict(enumerate(self.before.graph.lines(path), 1))
        wanted = lines.keys() - self.kept_lines(path) if path in self.paths else set()
        text = "\n".join(lines.values())
        for word in filter(text.__contains__, words):
            wanted.update(number for number, line in lines.items() if word in line)
        sites = enumerate(self.before.facts(path).sites)
        always = (Use.ROUTING, Use.IMPORT) if self._has_lost_file else (Use.ROUTING,)
        return [n for n, site in sites if site.line in wanted or site.use in always]

    def files_naming(self, words: Collection[str]) -> list[str]:
        """Return the source files that have one of these words now."""
        index = self.after.graph
        parsed = filter(index.language, index.snapshot.files)
        return [path for path, _, _ in search(index.texts, words, parsed)] if words else []

    def resolve_types_with(self, members: list[Node]) -> None:
        """Resolve the earlier types that have a method named like an interface's first member."""
        graph = self.before.graph
        methods = [node for each in members[:1] for node in graph.nodes("name = ?", each.name)]
        self.resolve({graph.node(each.parent or each.id).path for each in methods})

    def line_now(self, path: str, line: int) -> int | None:
        """Return where a line of the earlier version is now, or None if it changed."""
        return self.kept_lines(path).get(line) if path in self.paths else line

    def _kept_lines(self, path: str) -> dict[int, int]:
        old, new = self.before.graph.lines(path), self.after.graph.lines(path)
        start = common_prefix_length(old, new)
        end = common_prefix_length(old[start:][::-1], new[start:][::-1])
        blocks = [(0, 0, start), (len(old) - end, len(new) - end, end)]
        middles = old[start : len(old) - end], new[start : len(new) - end]
        if max(map(len, middles)) <= _MOST_COMPARED:
            matches = SequenceMatcher(None, *middles).get_matching_blocks()
            blocks += [(start + a, start + b, size) for a, b, size in matches]
        return {a + n: b + n for a, b, size in blocks for n in range(1, size + 1)}

    def close(self) -> None:
        self.preview.close()
