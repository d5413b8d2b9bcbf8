"""The two functions that a sync submits to an executor.

Each imports the core only when it runs, so a process that just submits them never pays for that.
"""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from brevi.graph.store.schema import Rows
from brevi.graph.sync.messages import Extraction, Pack, Source, Target

MODULES: Final = ("brevi.graph.sync.extraction", "brevi.graph.sync.resolution")

_worker: Final = threading.local()
"""Holds `sync`, the name of the sync that this worker last served, and its `resolution`."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """A batch makes millions of small objects and few cycles; scanning them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def extract_batch(sources: list[Source], compare: bool) -> Extraction:
    """Extract the files and, if any others could be affected, `compare` them with the old."""
    from brevi.graph.sync.extraction import extract_all

    return extract_all(sources, compare)


@collector_paused()
def resolve_batch(targets: list[Target], sync: str, pack: Pack | None) -> Rows | None:
    """Resolve the files, or return None to ask for the pack, if this worker has not had it."""
    from brevi.graph.sync.resolution import Resolving

    if getattr(_worker, "sync", None) != sync:
        if pack is None:
            return None
        _worker.sync, _worker.resolution = sync, Resolving.from_pack(pack)
    resolution: Resolving = _worker.resolution
    return resolution.rows(targets)
