"""Brevi's own executors: one that runs a call in this thread, and a pool of processes.

`ProcessPoolExecutor` does not suit a library. It either forks, which is unsafe in a program with
threads, or runs that program's main script again in each worker. When one worker dies it fails
every call, and when the parent is killed its workers live on. The workers here are fresh
interpreters. A worker's death fails only its own call, and it ends as soon as its pipe closes.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Final, ParamSpec, TypeVar

from brevi.errors import BreviError
from brevi.graph.sync.messages import Pack

P = ParamSpec("P")
T = TypeVar("T")

_BOOTSTRAP: Final = (
    "import sys; modules, *sys.path = sys.argv[1:]; "
    "from brevi.graph.sync.worker import serve; serve(modules.split())"
)


class SharingExecutor(Executor, ABC):
    """An executor that has its own way to get the pack to each worker, so no batch carries it."""

    @abstractmethod
    def share(self, sync: str, pack: Pack) -> None: ...


class InlineExecutor(Executor):
    """Runs each call as it is submitted."""

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class ProcessPool(Executor):
    """Up to `size` workers, started on demand. A call whose worker dies is `BrokenExecutor`."""

    def __init__(self, size: int, preload: Sequence[str]) -> None:
        self._preload = preload
        self._threads = ThreadPoolExecutor(size, "brevi")
        self._own = threading.local()
        self._workers: list[_Worker] = []
        self._is_stopping = False

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._call, (fn, args, kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop the workers. With `cancel_futures`, even those in the middle of a call."""
        if cancel_futures:
            self._is_stopping = True
            for worker in self._workers:
                worker.kill()
        self._threads.shutdown(cancel_futures=cancel_futures)
        for worker in self._workers:
            worker.close()

    def _call(self, call: object) -> Any:
        """Pass the call to this thread's own worker, which is replaced if it has died."""
        worker: _Worker | None = getattr(self._own, "worker", None)
        if worker is None:
            worker = _Worker(self._preload)
            self._workers.append(worker)
            if self._is_stopping:
                worker.kill()
            worker.await_start()
            self._own.worker = worker
        try:
            return worker.call(call)
        except BrokenExecutor:
            self._own.worker = None
            raise


class _Worker:
    def __init__(self, preload: Sequence[str]) -> None:
        search_path = [str(folder) for folder in sys.path if folder]
        # The working folder may be an untrusted repository: -P keeps it off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, " ".join(preload), *search_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._calls, self._results = self._process.stdin, self._process.stdout

    def await_start(self) -> None:
        """Wait for the worker's imports, so that a broken installation is not blamed on a file."""
        try:
            self._receive()
        except BrokenExecutor:
            # A worker that was killed says nothing about the installation; its first call fails.
            if self._process.wait() > 0:
                raise BreviError(f"{sys.executable}: a worker process could not start") from None
        except Exception as error:
            raise BreviError(f"{sys.executable}: a worker could not start: {error}") from error

    def call(self, call: object) -> Any:
        try:
            pickle.dump(call, self._calls, pickle.HIGHEST_PROTOCOL)
            self._calls.flush()
        except (OSError, MemoryError) as error:
            self.kill()
            raise BrokenExecutor("a worker process died") from error
        return self._receive()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError):
            self._calls.close()
        self._results.close()
        self._process.wait()

    def _receive(self) -> Any:
        try:
            result, raised = pickle.load(self._results)
        except (EOFError, OSError, MemoryError, pickle.UnpicklingError) as error:
            self.kill()
            raise BrokenExecutor("a worker process died") from error
        if raised is not None:
            raise raised
        return result
