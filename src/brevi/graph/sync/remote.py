"""The function that runs on a cluster's worker. The scheduler imports it too, to read the tasks."""

from __future__ import annotations

import pickle
import threading
from typing import Final

from brevi.graph.store.fingerprint import fingerprint

_lock: Final = threading.Lock()
"""A batch holds the GIL throughout, so a worker gains nothing by running two at once."""


def perform(call: bytes, expected_fingerprint: int) -> tuple[str, bytes | None]:
    """Return this worker's address and the call's result, or no result if its Brevi differs."""
    from distributed import get_worker

    address: str = get_worker().address
    if fingerprint() != expected_fingerprint:
        return address, None
    with _lock:
        function, arguments, keywords = pickle.loads(call)
        return address, pickle.dumps(function(*arguments, **keywords), pickle.HIGHEST_PROTOCOL)
