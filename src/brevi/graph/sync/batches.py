"""The functions that a sync runs on its workers.

Each imports the parsers or the resolver when it runs, so the process that submits it need not.
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Final

from brevi.graph.collector import collector_paused
from brevi.graph.sync.messages import Extraction, Pack, Resolved, Source, Target

if TYPE_CHECKING:
    from brevi.graph.resolve import Resolver

MODULES: Final = ("brevi.graph.sync.extraction", "brevi.graph.sync.resolution")

_MOST_PACKS: Final = 4
"""A cluster's worker may serve several syncs at once, and a sync that is killed leaves its pack."""

_packs: Final[dict[str, Pack]] = {}
_resolvers: Final[dict[str, Resolver]] = {}
"""Both are keyed by the id of their sync. A process's threads share them, under the lock."""
_resolving: Final = threading.Lock()


@collector_paused()
def extract_batch(sources: list[Source], compare: bool) -> Extraction:
    """Extract the files. With `compare`, also find the keys whose answers have changed."""
    from brevi.graph.sync.extraction import extract_all

    return extract_all(sources, compare)


@collector_paused()
def resolve_batch(
    targets: list[Target], sync: str, pack: Pack | None, by_sections: bool
) -> Resolved | None:
    """Resolve the files. If this worker does not have the pack yet, return None to ask for it."""
    from brevi.graph.sync.resolution import resolve_files, resolver_for

    with _resolving:
        if pack is not None:
            keep_pack(sync, pack)
        elif (pack := _packs.get(sync)) is None:
            return None
        # It is taken out while it works, so that it is not used again if it fails halfway.
        resolver = _resolvers.pop(sync, None) or resolver_for(pack)
        resolved = resolve_files(resolver, targets, {} if by_sections else None)
        if sync in _packs:
            _resolvers[sync] = resolver
        return resolved


def keep_pack(sync: str, pack: Pack) -> None:
    _packs.setdefault(sync, pack)
    for oldest in list(_packs)[:-_MOST_PACKS]:
        forget_pack(oldest)


def forget_pack(sync: str) -> None:
    _packs.pop(sync, None)
    _resolvers.pop(sync, None)
