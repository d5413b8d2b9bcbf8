"""Makes a copy of the index in memory, as it would be if some files had other contents."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Mapping
from itertools import count, groupby
from pathlib import Path

from brevi.graph.collector import collector_paused
from brevi.graph.store.tables import Tables
from brevi.graph.sync.batches import extract_batch
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.flow import run_flow
from brevi.graph.sync.messages import Source, Target
from brevi.graph.sync.resolution import resolve_files
from brevi.graph.sync.routes import link_routes


class Preview:
    """Its symbols are right at once. A file's edges and uses are stale until it is resolved."""

    def __init__(
        self, root: Path, index: sqlite3.Connection, contents: Mapping[str, bytes | None]
    ) -> None:
        """A file whose contents are None does not exist."""
        self.connection = sqlite3.connect(":memory:", check_same_thread=False)
        index.backup(self.connection)
        self._tables = tables = Tables(self.connection)
        ids = {path: file.id for path, file in tables.files().items()}
        unused = count(max(ids.values(), default=0) + 1)
        sources = [
            Source(ids.get(path) or next(unused), path, len(data), None, data, None, None)
            for path, data in contents.items()
            if data is not None
        ]
        tables.delete_files([ids[path] for path in contents if path in ids])
        tables.delete_derived()
        tables.insert(extract_batch(sources, False).rows)
        self._files = tables.files()
        self.resolver = ResolverCache(root, is_long_lived=False).resolver(tables, self._files)

    def resolve(self, paths: Collection[str]) -> None:
        """Resolve whole files, and follow their values."""
        run_flow(self.connection, self._resolve(paths, None))

    def resolve_sites(self, sites: Mapping[str, list[int]]) -> None:
        """Resolve each file's inheritance and its sites with these indexes. Its other rows go."""
        sections = {
            path: _runs([*indexes, len(self.resolver.project.load(path).sites)])
            for path, indexes in sites.items()
        }
        files = self._resolve(sections, sections)
        # What flow found in these files may end at symbols that the copy lacks.
        self.connection.executemany("DELETE FROM flow_uses WHERE file = ?", zip(files))

    @collector_paused()
    def _resolve(
        self, paths: Collection[str], sections: Mapping[str, list[range]] | None
    ) -> list[int]:
        files = self._files
        known = (path for path in sorted(paths) if path in files and files[path].language)
        targets = [Target(files[path].id, path) for path in known]
        resolved = resolve_files(self.resolver, targets, sections)
        ids = [target.file for target in targets]
        self._tables.delete_resolutions(ids)
        self._tables.insert(resolved.rows)
        return ids

    def link_routes(self) -> None:
        link_routes(self._tables, self._files)

    def close(self) -> None:
        self.connection.close()


def _runs(numbers: list[int]) -> list[range]:
    """Join ascending numbers into ranges."""
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return [range(run[0], run[-1] + 1) for run in runs]
