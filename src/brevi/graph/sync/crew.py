"""Choosing where batches run: in this process, on a pool, or on the caller's own executor."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Final

from brevi.graph.store.database import Database
from brevi.graph.store.home import remove
from brevi.graph.store.schema import Rows
from brevi.graph.sync import batches
from brevi.graph.sync.executors import InlineExecutor, ProcessPool, SharingExecutor
from brevi.graph.sync.messages import Pack, Target

_BYTES_PER_WORKER: Final = 192 * 1024
"""About as much source as is dealt with in the time that a worker takes to start."""


class Crew:
    """Small jobs run here, where they cost no start-up.

    But a crash in a grammar or in the resolver would end this process. So a project is first
    indexed by workers however small it is, and work done here leaves a trail on disk until it is
    over. A sync that finds the trail uses workers, where a crash costs only its file.
    """

    def __init__(
        self, database: Database, project_bytes: int, jobs: int, executor: Executor | None
    ) -> None:
        self._owns_pool = executor is None
        self.size = min(jobs, 1 + project_bytes // _BYTES_PER_WORKER) if self._owns_pool else jobs
        self.pool = executor or ProcessPool(self.size, preload=batches.MODULES)
        self._trail = database.path.with_name("trail")
        self._is_wary = database.is_new or os.path.lexists(self._trail)

    def close(self) -> None:
        if self._owns_pool:
            self.pool.shutdown(cancel_futures=True)

    def finish(self, *, had_mishaps: bool) -> None:
        """Leave the trail only if the next sync will try a file again that may be deadly."""
        if had_mishaps:
            self._leave_trail()
        else:
            remove(self._trail)

    def takes_on(self, source_bytes: int) -> bool:
        """Whether this process is to do a job of this size, in which case the trail is left."""
        is_small = self._owns_pool and not self._is_wary and source_bytes < _BYTES_PER_WORKER
        if is_small:
            self._leave_trail()
        return is_small

    def parsers(self, source_bytes: int) -> Executor:
        return InlineExecutor() if self.takes_on(source_bytes) else self.pool

    @contextmanager
    def resolvers(
        self, pack: Pack
    ) -> Iterator[Callable[[list[Target], bool], Future[Rows | None]]]:
        """Give the function that submits a batch, with the pack if its worker may lack it."""
        sync = os.urandom(8).hex()
        enclosed: Pack | None = pack
        if isinstance(self.pool, SharingExecutor):
            self.pool.share(sync, pack)
            enclosed = None
        try:
            yield lambda batch, is_first: self.pool.submit(
                batches.resolve_batch, batch, sync, enclosed if is_first else None
            )
        finally:
            # The caller's executor may have run the batches in this process.
            batches.forget_pack(sync)

    def _leave_trail(self) -> None:
        if not os.path.lexists(self._trail):
            self._trail.touch(exist_ok=False)
