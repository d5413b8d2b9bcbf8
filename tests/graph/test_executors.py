import os
import time
from concurrent.futures import BrokenExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi import BreviError
from brevi.graph.sync.executors import ProcessPool
from brevi.graph.sync.scheduling import split


def test_a_worker_returns_results_and_raises_exceptions():
    with ProcessPool(1, preload=[]) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
        assert pool.submit(print, "noise", flush=True).result() is None
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()


def test_a_dead_worker_fails_one_call_and_is_replaced():
    with ProcessPool(1, preload=[]) as pool:
        fatal, later = pool.submit(os._exit, 1), pool.submit(abs, -1)
        assert isinstance(fatal.exception(), BrokenExecutor)
        assert later.result() == 1


def test_a_broken_installation_is_not_taken_for_a_crash():
    with ProcessPool(1, preload=["no_such_module"]) as pool:
        assert isinstance(pool.submit(abs, 1).exception(), BreviError)


def test_cancelling_stops_a_call_that_is_running():
    pool = ProcessPool(1, preload=[])
    pool.submit(abs, 1).result()
    endless = pool.submit(time.sleep, 3600)
    pool.shutdown(cancel_futures=True)
    assert endless.cancelled() or isinstance(endless.exception(), BrokenExecutor)


@given(st.lists(st.integers(0, 2**20)), st.integers(1, 64))
def test_batches_hold_every_item_once_and_in_order(sizes, workers):
    batches = list(split(sizes, int, workers))
    assert all(batches)
    assert [size for batch in batches for size in batch] == sizes
