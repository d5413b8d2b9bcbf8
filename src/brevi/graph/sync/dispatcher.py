"""Chooses where a sync's batches run: in this process, on a pool, or on the caller's executor."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Final

from brevi.graph.store.database import Database
from brevi.graph.store.home import remove
from brevi.graph.sync import batches
from brevi.graph.sync.executors import InlineExecutor, ProcessPool, SharingExecutor
from brevi.graph.sync.messages import Pack, Resolved, Target

_BYTES_PER_WORKER: Final = 192 * 1024
"""About how much source can be parsed in the time that a worker takes to start."""

_RESOLVING_SPEEDUP: Final = 4
"""Resolving a file takes about a quarter of the time that parsing it does."""


class Dispatcher:
    """A small job runs in this process, which saves starting a worker.

    But a crash in a grammar or in the resolver would end this process. So workers always do the
    first build, and this process puts a *crash marker* on disk while it does a job itself. A sync
    that finds the marker uses workers, where a crash costs only one file.
    """

    def __init__(
        self, database: Database, project_bytes: int, jobs: int, executor: Executor | None
    ) -> None:
        self._owns_pool = executor is None
        self.size = min(jobs, 1 + project_bytes // _BYTES_PER_WORKER) if self._owns_pool else jobs
        self._pool = executor or ProcessPool(self.size, preload=batches.MODULES)
        self._marker = database.path.with_name("crash-marker")
        self._needs_workers = (
            not self._owns_pool or database.is_new or os.path.lexists(self._marker)
        )

    @property
    def local_size(self) -> int:
        """How many processes flow may start here. A caller's own executor rules out any."""
        if isinstance(self._pool, SharingExecutor):
            return os.cpu_count() or 1
        return self.size if self._owns_pool else 1

    def close(self) -> None:
        if self._owns_pool:
            self._pool.shutdown(cancel_futures=True)

    def finish(self, *, has_given_up: bool) -> None:
        """Keep the crash marker if a file was given up, so that a worker retries it next time."""
        if has_given_up:
            self._put_marker()
        else:
            remove(self._marker)

    def parsers(self, source_bytes: int) -> Executor:
        return InlineExecutor() if self._runs_here(source_bytes) else self._pool

    def resolves_here(self, source_bytes: float) -> bool:
        return self._runs_here(source_bytes / _RESOLVING_SPEEDUP)

    @contextmanager
    def resolvers(
        self, pack: Pack, *, by_sections: bool
    ) -> Iterator[Callable[[list[Target], bool], Future[Resolved | None]]]:
        """Give the function that submits a batch, with the pack if its worker may lack it."""
        sync = os.urandom(8).hex()
        enclosed: Pack | None = pack
        if pack.environment and not (self._owns_pool or isinstance(self._pool, InlineExecutor)):
            # The caller's workers may be on other machines, which lack the installed packages.
            self._owns_pool, self.size = True, min(self.size, os.cpu_count() or 1)
            self._pool = ProcessPool(self.size, preload=batches.MODULES)
        if isinstance(self._pool, SharingExecutor):
            self._pool.share(sync, pack)
            enclosed = None
        try:
            yield lambda batch, is_first: self._pool.submit(
                batches.resolve_batch, batch, sync, enclosed if is_first else None, by_sections
            )
        finally:
            # The caller's executor may have run the batches in this process.
            batches.forget_pack(sync)

    def _runs_here(self, source_bytes: float) -> bool:
        """Whether this process does a job of this size. If so, the crash marker is put down."""
        if self._needs_workers or source_bytes >= _BYTES_PER_WORKER:
            return False
        self._put_marker()
        return True

    def _put_marker(self) -> None:
        if not os.path.lexists(self._marker):
            self._marker.touch(exist_ok=False)
