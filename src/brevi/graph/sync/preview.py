"""Makes a copy of the index in memory, as it would be if some files had other contents."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Mapping
from pathlib import Path

from brevi.graph.store.tables import Tables
from brevi.graph.sync.batches import collector_paused, extract_batch
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.flow import run_flow
from brevi.graph.sync.messages import Source, Target


def preview(
    root: Path, index: sqlite3.Connection, contents: Mapping[str, bytes], readers: Collection[str]
) -> sqlite3.Connection:
    """Return the copy, which the caller closes.

    Only the changed files and `readers` are resolved again. The edges of all others are stale.
    """
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    index.backup(copy)
    tables = Tables(copy)
    ids = {path: file.id for path, file in tables.files(contents).items()}
    sources = [
        Source(ids[path], path, len(data), None, data, None, None)
        for path, data in contents.items()
    ]
    tables.delete_files(ids.values())
    tables.insert(extract_batch(sources, False).rows)
    files = tables.files()
    paths = sorted(path for path in {*contents, *readers} if files[path].language)
    targets = [Target(files[path].id, path) for path in paths]
    with collector_paused():
        resolved = ResolverCache(root, is_long_lived=False).resolve(tables, files, targets, {})
    tables.delete_resolutions([target.file for target in targets])
    tables.insert(resolved.rows)
    run_flow(copy, [target.file for target in targets], is_cold=False)
    return copy
