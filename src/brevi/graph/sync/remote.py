"""What runs on a worker of a cluster. Its scheduler imports this too, to read the tasks."""

from __future__ import annotations

import pickle
import threading
from typing import Final

from brevi.graph.store.fingerprint import fingerprint

_turn: Final = threading.Lock()
"""Batches hold the interpreter's lock throughout, so a worker's threads gain nothing by mixing."""


def perform(call: bytes, expected_fingerprint: int) -> tuple[str, bytes | None]:
    """Return this worker's address and the call's result, or no result if its Brevi differs."""
    from distributed import get_worker

    address: str = get_worker().address
    if fingerprint() != expected_fingerprint:
        return address, None
    with _turn:
        function, arguments, keywords = pickle.loads(call)
        return address, pickle.dumps(function(*arguments, **keywords), pickle.HIGHEST_PROTOCOL)
