"""One checkout's graph, and the thread on which its questions queue."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Final, TypeVar

from brevi.agents.mcp.tools import Project
from brevi.folders import require_project
from brevi.graph.api import LongLivedGraph

T = TypeVar("T")

_QUIET_SECONDS: Final = 0.25
"""Priming waits this long, so that it delays neither the reply nor a question right after it."""


class Checkout:
    def __init__(self, start: Path) -> None:
        self._graph = LongLivedGraph(start, progress=self._note_progress)
        self._thread = ThreadPoolExecutor(1, "graph")
        self._is_wanted = Event()
        """Set when a question, or the closing, is waiting for the thread."""
        self.project = Project(start.resolve(), self._graph)
        self.progress = "scanning the files"
        """What a sync is doing now, or "" if none is running."""

    def warm_up(self) -> None:
        """Start the first sync. If it fails, the first question meets the failure again."""
        # The first scan sets the watches, and the second confirms that it missed nothing.
        for _ in range(2):
            self._submit(self._graph.prepare)

    def ask(self, question: Callable[[], T], cancelled: Event) -> Future[T]:
        """Queue a question. `cancelled` stops it, but not a sync, which the next one needs too."""

        def answer() -> T:
            self._is_wanted.clear()
            require_project(self._graph.root)
            with suppress(RuntimeError):  # The checkout is closing.
                self._submit(self._graph.prepare)
                self._submit(self._prime)
            self._graph.is_cancelled = cancelled.is_set
            return question()

        future = self._submit(answer)
        self._is_wanted.set()
        return future

    def close(self, *, wait: bool) -> None:
        """The questions that were already asked are still answered."""
        self._is_wanted.set()
        self._thread.submit(self._graph.close)
        self._thread.shutdown(wait)

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        def run() -> T:
            try:
                return work()
            finally:
                self.progress = ""

        return self._thread.submit(run)

    def _prime(self) -> None:
        """Work in small steps while no question comes, so that one waits for a step at most."""
        self._is_wanted.wait(_QUIET_SECONDS)
        while not self._is_wanted.is_set() and self._graph.prime():
            pass

    def _note_progress(self, stage: str, done: int, total: int) -> None:
        detail = f"{done:,}/{total:,} files" if total else "for another brevi command"
        self.progress = f"{stage} {detail}"
