"""Cuts work into batches, feeds them to an executor, and retries those whose worker died."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Final, TypeVar

from brevi.graph.sync.failures import TRANSIENT, cause_of

T = TypeVar("T")
R = TypeVar("R")

_SMALLEST_BATCH: Final = 16 * 1024
_LARGEST_BATCH: Final = 512 * 1024
_COST_OF_A_FILE: Final = 512


def split(items: Sequence[T], size_of: Callable[[T], int], workers: int) -> Iterator[list[T]]:
    """Cut `items` into runs of neighbours, which shrink so that the workers finish together."""
    remaining = sum(size_of(item) + _COST_OF_A_FILE for item in items)
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item) + _COST_OF_A_FILE
        if size >= min(max(remaining // (3 * workers), _SMALLEST_BATCH), _LARGEST_BATCH):
            yield batch
            batch, remaining, size = [], remaining - size, 0
    if batch:
        yield batch


def run(
    batches: Iterable[list[T]],
    submit: Callable[[list[T], bool], Future[R | None]],
    give_up: Callable[[T, str], R],
    workers: int,
) -> Iterator[tuple[int, R]]:
    """Yield the size and the result of each batch, as they finish.

    At most two batches for each worker are in flight. That bounds memory, and keeps a worker busy
    while the caller stores its last result. `submit` is also told whether the batch must carry all
    that it needs, because its worker may be new. A worker that lacks something returns None.

    If a worker dies or runs out of memory, its batch is tried again item by item. For an item that
    fails once more, `give_up` is told the cause and gives the result.
    """
    fresh = iter(batches)
    again: deque[tuple[list[T], bool]] = deque()
    in_flight: dict[Future[R | None], tuple[list[T], bool]] = {}
    submitted = 0
    while True:
        while len(in_flight) < 2 * workers:
            if again:
                batch, is_suspect = again.popleft()
                in_flight[submit(batch, True)] = batch, is_suspect
            elif batch := next(fresh, []):
                in_flight[submit(batch, submitted < workers)] = batch, False
                submitted += 1
            else:
                break
        if not in_flight:
            return
        future = wait(in_flight, return_when=FIRST_COMPLETED).done.pop()
        batch, is_suspect = in_flight.pop(future)
        try:
            result = future.result()
        except TRANSIENT as failure:
            if is_suspect:
                yield 1, give_up(batch[0], cause_of(failure))
            else:
                again.extend(([item], True) for item in batch)
            continue
        if result is None:
            again.append((batch, is_suspect))
        else:
            yield len(batch), result
