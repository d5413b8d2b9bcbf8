"""The project before and after a change, and which lines of a file the change kept."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from functools import cache
from typing import Final, NamedTuple

from brevi.graph.queries.index import Index
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import search
from brevi.graph.resolve import Resolver
from brevi.graph.store.tables import Tables
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.preview import Preview
from brevi.prefixes import common_prefix_length

_MOST_COMPARED: Final = 5000
"""If the part of a file that differs has more lines than this, all of them count as changed."""


class Version(NamedTuple):
    graph: Index
    references: References
    resolver: Resolver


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
        old_resolver = self.preview.cache.resolver(Tables(old.connection), self.preview.files)
        resolver = ResolverCache(root, is_long_lived=False).resolver(tables, files)
        self.before = Version(old, References(old), old_resolver)
        self.after = Version(index, References(index), resolver)
        self.paths = sorted(p for p in contents if index.language(p) or old.language(p))
        """The source files that changed."""
        self.kept_lines = cache(self._kept_lines)

    def files_naming(self, words: Collection[str]) -> list[str]:
        """Return the source files that have one of these words now."""
        index = self.after.graph
        parsed = filter(index.language, index.snapshot.files)
        return [path for path, _, _ in search(index.texts, words, parsed)] if words else []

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
