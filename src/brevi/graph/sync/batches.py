"""The functions that a sync runs on its workers.

Each imports the core only when it runs, so a process that just submits them never pays for that.
"""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from brevi.graph.store.schema import Rows
from brevi.graph.sync.messages import Extraction, Pack, Source, Target

if TYPE_CHECKING:
    from brevi.graph.sync.resolution import Resolving

MODULES: Final = ("brevi.graph.sync.extraction", "brevi.graph.sync.resolution")

_MOST_PACKS: Final = 4
"""A cluster's worker may serve several syncs at once, and one that is killed never tidies up."""

_packs: Final[dict[str, Pack]] = {}
_resolvers: Final[dict[str, Resolving]] = {}
"""Both by the name of their sync. A process's threads share them, and take turns to resolve."""
_resolving: Final = threading.Lock()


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

    with _resolving:
        if pack is not None:
            keep_pack(sync, pack)
        elif (pack := _packs.get(sync)) is None:
            return None
        # Taken out while it works, so that one left half way by a mishap is not used again.
        resolver = _resolvers.pop(sync, None) or Resolving.from_pack(pack)
        rows = resolver.rows(targets)
        if sync in _packs:
            _resolvers[sync] = resolver
        return rows


def keep_pack(sync: str, pack: Pack) -> None:
    _packs.setdefault(sync, pack)
    for oldest in list(_packs)[:-_MOST_PACKS]:
        forget_pack(oldest)


def forget_pack(sync: str) -> None:
    _packs.pop(sync, None)
    _resolvers.pop(sync, None)
