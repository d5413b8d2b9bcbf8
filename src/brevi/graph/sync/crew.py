"""Choosing where batches run: in this process, on a pool, or on the caller's own executor."""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Final

from brevi.graph.store.database import Database
from brevi.graph.store.home import remove
from brevi.graph.sync import batches
from brevi.graph.sync.executors import InlineExecutor, ProcessPool

_BYTES_PER_WORKER: Final = 192 * 1024
"""About as much source as is dealt with in the time that a worker takes to start."""


class Crew:
    """Small jobs run here, where they cost no start-up.

    But a crash in a grammar would end this process. So a project is first parsed by workers
    however small it is, and parsing here leaves a trail on disk until it is over. If the next
    sync finds that trail, it uses a worker, and the crash costs only its file.
    """

    def __init__(
        self, database: Database, project_bytes: int, jobs: int, executor: Executor | None
    ) -> None:
        self._owns_pool = executor is None
        self.size = min(jobs, 1 + project_bytes // _BYTES_PER_WORKER) if self._owns_pool else jobs
        self.pool = executor or ProcessPool(self.size, preload=batches.MODULES)
        self._trail = database.path.with_name("parsing")
        self._is_wary = database.is_new or os.path.lexists(self._trail)

    def close(self) -> None:
        if self._owns_pool:
            self.pool.shutdown(cancel_futures=True)

    def works_here(self, source_bytes: int) -> bool:
        return self._owns_pool and not self._is_wary and source_bytes < _BYTES_PER_WORKER

    @contextmanager
    def parsers(self, source_bytes: int) -> Iterator[Executor]:
        if self.works_here(source_bytes):
            self._trail.touch(exist_ok=False)
            yield InlineExecutor()
        else:
            yield self.pool
        remove(self._trail)
