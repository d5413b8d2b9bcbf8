"""An executor that runs its calls on a Dask cluster.

Dask's own executor does not fit: it waits for ever once the last worker has gone, searches every
argument for futures, and cannot say which worker ran a call. This one gives Dask each call as
opaque bytes, and connects only to the scheduler.
"""

from __future__ import annotations

import asyncio
import pickle
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, Final, ParamSpec, TypeVar

from distributed import Client, KilledWorker, Security
from distributed.comm.core import connect

from brevi.errors import BreviError
from brevi.graph.store.fingerprint import fingerprint
from brevi.graph.sync import batches
from brevi.graph.sync.executors import SharingExecutor
from brevi.graph.sync.failures import TRANSIENT
from brevi.graph.sync.messages import Pack
from brevi.graph.sync.remote import perform

P = ParamSpec("P")
T = TypeVar("T")

_CONNECT_SECONDS: Final = 5.0
_RESTART_SECONDS: Final = 30.0
"""How long a build waits for a worker to come back, once it has lost them all."""
_POLL_SECONDS: Final = 0.25


class Cluster(SharingExecutor):
    """The workers of the scheduler at `address`, which must come from `address.approved`."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._is_stopping = False
        self._shared: tuple[str, Pack] | None = None
        self._deliveries: Counter[str] = Counter()
        self._delivering = threading.Lock()
        with self._reported_as("cannot connect to the scheduler"):
            security = self._security()
            # On a thread of its own, since the caller's may be running an event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _check_it_answers(address, security)).result()
            self._client = Client(
                address,
                timeout=_CONNECT_SECONDS,
                security=security,
                set_as_default=False,
                direct_to_workers=False,
            )
        try:
            with self._reported_as("lost the scheduler"):
                self._await_workers(_CONNECT_SECONDS)
                self.size = self._count_compatible_workers()
        except BaseException:
            self._client.close()
            raise
        self._threads = ThreadPoolExecutor(2 * self.size, "brevi")

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        call = pickle.dumps((fn, args, kwargs), pickle.HIGHEST_PROTOCOL)
        return self._threads.submit(self._call, call)

    def share(self, sync: str, pack: Pack) -> None:
        self._shared = sync, pack
        with self._reported_as("lost the scheduler"):
            self._deliver(list(self._client.nthreads()))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Abandon the calls in flight, and leave nothing of the project on the workers."""
        self._is_stopping = True
        self._threads.shutdown(cancel_futures=True)
        if self._shared and self._client.status == "running":
            with suppress(OSError):
                self._client.run(batches.forget_pack, self._shared[0], on_error="ignore")
        self._client.close()

    def _call(self, call: bytes) -> Any:
        deliveries = self._deliveries.copy()
        with self._reported_as("lost the scheduler"):
            task = self._client.submit(perform, call, fingerprint(), pure=False)
        try:
            with self._reported_as("lost the scheduler"):
                outcome = self._await_task(task)
                has_failed = task.status == "error"
                worker, answer = ("", None) if has_failed else outcome.result()
            if has_failed:
                raise self._translated(outcome.exception())
        finally:
            # Otherwise Dask would compute it again if its worker died.
            task.release()
        if answer is None:
            raise self._incompatible(worker)
        result = pickle.loads(answer)
        if result is None:
            # The worker lacks the pack, unless it was sent while this batch was under way.
            with self._delivering, self._reported_as("lost the scheduler"):
                if self._deliveries[worker] == deliveries[worker]:
                    self._deliver([worker])
        return result

    def _deliver(self, workers: list[str]) -> None:
        """Send the pack outside any task: Dask would move a task's data about as it saw fit."""
        if self._shared and workers:
            # A worker that dies meanwhile needs no pack, and its replacement will ask for one.
            self._client.run(batches.keep_pack, *self._shared, workers=workers, on_error="ignore")
            self._deliveries.update(workers)

    def _await_task(self, task: Any) -> Future[tuple[str, bytes | None]]:
        """Poll from this thread, since a timeout on Dask's own wait would end a slow transfer."""

        async def fetch() -> Any:
            return await self._client.gather(task, asynchronous=True)

        loop: Any = self._client.loop  # typed as Tornado's base class, which hides asyncio's
        outcome = asyncio.run_coroutine_threadsafe(fetch(), loop.asyncio_loop)
        try:
            while not wait([outcome], _POLL_SECONDS).done:
                if outcome.cancelled():
                    break
                self._await_workers(_RESTART_SECONDS)
        finally:
            outcome.cancel()
        return outcome

    def _translated(self, failure: BaseException | None) -> Exception:
        if isinstance(failure, KilledWorker):
            return BrokenExecutor("a worker process died")
        if isinstance(failure, TRANSIENT):
            return failure
        return BreviError(f"{self._address}: a task failed: {failure!r}")

    def _await_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._is_stopping:
            if self._client.nthreads():
                return
            if time.monotonic() > deadline:
                raise BreviError(
                    f"{self._address}: the cluster has no workers; start one with `dask worker`"
                )
            time.sleep(_POLL_SECONDS)
        raise CancelledError

    def _count_compatible_workers(self) -> int:
        answers = self._client.run(fingerprint, on_error="return")
        for worker, answer in sorted(answers.items()):
            # A broken connection is a worker that has just died, which a build survives.
            if answer != fingerprint() and not isinstance(answer, OSError):
                raise self._incompatible(worker)
        return max(len(answers), 1)

    def _incompatible(self, worker: str) -> BreviError:
        return BreviError(
            f"{self._address}: the worker at {worker} does not have "
            "the same Brevi, Python and grammars as this command"
        )

    def _security(self) -> Security:
        if not self._address.startswith("tls://"):
            return Security()
        security = Security(require_encryption=True)
        if security.get_connection_args("client")["ssl_context"] is None:
            raise BreviError(
                f"{self._address}: TLS needs Dask's settings "
                "distributed.comm.tls.ca-file, client.cert and client.key"
            )
        return security

    @contextmanager
    def _reported_as(self, what: str) -> Iterator[None]:
        """Dask reports a bad connection with errors of many types, some of them pages long."""
        try:
            yield
        except BreviError:
            raise
        except Exception as error:
            raise BreviError(f"{self._address}: {what}: {_one_line(error)}") from error


async def _check_it_answers(address: str, security: Security) -> None:
    """A client would wait for ever on a port that accepts the connection and then says nothing."""
    connecting = connect(address, _CONNECT_SECONDS, **security.get_connection_args("client"))
    try:
        # A little longer than Dask's own limit, whose error says more.
        connection = await asyncio.wait_for(connecting, _CONNECT_SECONDS + 1)
    except TimeoutError:
        raise OSError("it does not answer") from None
    await connection.close()


def _one_line(error: BaseException) -> str:
    """Return the underlying cause, without the connector's `repr` that Dask puts before it."""
    text = str(error.__cause__ or "") or str(error) or type(error).__name__
    return text.partition("\n")[0].rpartition(">: ")[2]
