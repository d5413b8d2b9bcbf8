"""Makes a copy of the index in memory, as it would be if some files had other contents."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from brevi.graph.store.tables import Tables
from brevi.graph.sync.batches import collector_paused, extract_batch
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.flow import run_flow
from brevi.graph.sync.messages import Source, Target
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
        self.files = tables.files()
        self.cache = ResolverCache(root, is_long_lived=False)

    def resolve(self, paths: Collection[str], *, with_flow: bool = False) -> None:
        tables, files = self._tables, self.files
        known = (path for path in sorted(paths) if path in files and files[path].language)
        targets = [Target(files[path].id, path) for path in known]
        with collector_paused():
            resolved = self.cache.resolve(tables, files, targets, {})
        tables.delete_resolutions([target.file for target in targets])
        tables.insert(resolved.rows)
        if with_flow:
            run_flow(self.connection, [target.file for target in targets], is_cold=False)
        else:
            # What flow found in these files may end at symbols that the copy lacks.
            statement = "DELETE FROM flow_uses WHERE file = ?"
            self.connection.executemany(statement, [(target.file,) for target in targets])

    def link_routes(self) -> None:
        link_routes(self._tables, self.files)

    def close(self) -> None:
        self.connection.close()
