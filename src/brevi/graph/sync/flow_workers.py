"""Solves a whole project's flow, in this process or with a shard on each of several workers.

This process only passes the workers' messages on, without decoding them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from itertools import islice
from typing import Final, TypeAlias, TypeVar

from msgspec import msgpack

from brevi.graph import blobs, reads
from brevi.graph.flow.heap import Sent
from brevi.graph.flow.shard import Declarations, FileFlow, Shard
from brevi.graph.flow.summary import Summary, decode_summary, encode
from brevi.graph.store.schema import Rows
from brevi.graph.sync.executors import ProcessPool

Summaries: TypeAlias = Sequence[tuple[int, bytes]]
"""The id and the compressed summary of each file."""

T = TypeVar("T")

_BYTES_PER_SHARD: Final = 512 * 1024
"""Summaries of this size take about twice as long to solve as a worker takes to start."""

_MOST_SHARDS: Final = 8
"""Each shard keeps what all the others send, so memory grows with their number."""

_FILES_PER_BATCH: Final = 32
_NOTHING_SENT: Final = encode({})

_own: Final[list[Shard]] = []
"""In a worker, this holds its one shard."""


def solve(summaries: Summaries, jobs: int) -> Iterator[Rows]:
    size = sum(len(compressed) for _, compressed in summaries)
    count = min(jobs, size // _BYTES_PER_SHARD, _MOST_SHARDS)
    if count > 1:
        return _solve_on_workers(_deal(summaries, count))
    return (rows_of([each]) for each in _shard_of(summaries).solve())


def rows_of(results: Iterable[tuple[int, FileFlow]]) -> Rows:
    rows: Rows = {"edges": [], "flow_uses": [], "flow_reads": [], "publications": []}
    for file, found in results:
        published = sorted(found.published.items())
        rows["edges"] += [(file, *edge) for edge in found.edges]
        rows["flow_uses"] += [(file, *use) for use in found.uses]
        rows["flow_reads"].append((file, reads.pack(found.reads)))
        rows["publications"] += [(file, owner, p.parts(), encode(p)) for owner, p in published]
    return rows


def summary_of(compressed: bytes) -> Summary:
    return decode_summary(blobs.decompress(compressed))


def _shard_of(summaries: Summaries) -> Shard:
    return Shard({file: summary_of(compressed) for file, compressed in summaries})


def _deal(summaries: Summaries, count: int) -> list[Summaries]:
    """Each round waits for its slowest shard, so every shard gets files of every kind and size."""
    largest_first = sorted(summaries, key=lambda each: -len(each[1]))
    return [largest_first[first::count] for first in range(count)]


def _solve_on_workers(shares: list[Summaries]) -> Iterator[Rows]:
    with ExitStack() as stack:
        # A worker keeps its shard between calls, so each has a pool to itself.
        workers = [ProcessPool(1, preload=[__name__]) for _ in shares]
        for worker in workers:
            stack.callback(worker.shutdown, cancel_futures=True)
        declared = _call_each(workers, _load, shares)
        sent = _call_each(workers, _run_first_round, _from_others(declared))
        while set(sent) != {_NOTHING_SENT}:
            sent = _call_each(workers, _run_round, _from_others(sent))
        asked = [worker.submit(_next_rows) for worker in workers]
        while any(batches := [each.result() for each in asked]):
            asked = [worker.submit(_next_rows) for worker in workers]
            yield from filter(None, batches)


def _call_each(
    workers: Sequence[Executor], function: Callable[[T], bytes], arguments: Sequence[T]
) -> list[bytes]:
    asked = [worker.submit(function, each) for worker, each in zip(workers, arguments, strict=True)]
    return [each.result() for each in asked]


def _from_others(messages: list[bytes]) -> list[list[bytes]]:
    return [messages[:own] + messages[own + 1 :] for own in range(len(messages))]


# The workers run these.


def _load(summaries: Summaries) -> bytes:
    _own.append(_shard_of(summaries))
    return encode(_own[0].declarations())


def _run_first_round(declared: list[bytes]) -> bytes:
    _own[0].connect([msgpack.decode(each, type=Declarations) for each in declared])
    return encode(_own[0].heap.finish_round())


def _run_round(sent: list[bytes]) -> bytes:
    _own[0].heap.start_round([msgpack.decode(each, type=Sent) for each in sent])
    return encode(_own[0].heap.finish_round())


def _next_rows() -> Rows | None:
    batch = list(islice(_own[0].results(), _FILES_PER_BATCH))
    return rows_of(batch) if batch else None
