"""Syncs whenever the project changes, so that a query finds the work done.

The events here only wake the loop. The workspace finds out for itself what changed, and so does
each query. So a missed event costs time, but never makes an answer stale.
"""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import Final

import watchfiles

from brevi.errors import BreviError
from brevi.graph.answers import Status
from brevi.graph.snapshot.relevance import Relevance
from brevi.graph.store.fingerprint import has_changed_on_disk

_TICK_MS: Final = 250
_LONGEST_BURST_MS: Final = 1000
_POLL_SECONDS: Final = 2.0
_SETTLE_SECONDS: Final = 2.5
"""By then a saved file's times can be trusted. A rescan records them, to spare queries a hash."""
_LONGEST_RETRY_SECONDS: Final = 60.0


def watch(
    root: Path, sync: Callable[[bool], Status], stop: Event
) -> Generator[Status | BreviError, None, None]:
    """Yield the first outcome, then each that did work, failed in a new way or recovered.

    `sync` is told whether to rescan every file.
    """
    last: Status | BreviError | None = None
    due, retry = 0.0, _SETTLE_SECONDS
    with closing(_ticks(root, stop)) as ticks:
        for has_changed in ticks:
            if not has_changed and time.monotonic() < due:
                continue
            _check_can_go_on(root)
            outcome: Status | BreviError
            try:
                outcome = sync(not has_changed)
            except BreviError as error:
                outcome, is_reported = error, str(error) != str(last)
                due, retry = time.monotonic() + retry, min(2 * retry, _LONGEST_RETRY_SECONDS)
            else:
                is_first = not isinstance(last, Status)
                is_reported, retry = is_first or any(outcome.synced.values()), _SETTLE_SECONDS
                due = time.monotonic() + _SETTLE_SECONDS if has_changed or is_first else math.inf
            last = outcome
            if is_reported:
                yield outcome


def _ticks(root: Path, stop: Event) -> Generator[bool, None, None]:
    """Yield at each tick whether anything may have changed. It is listening by the first."""
    with suppress(OSError, RuntimeError):
        for events in watchfiles.watch(
            root,
            watch_filter=None,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        ):
            relevance = Relevance(root)
            yield any(
                relevance.matters(path, came_or_went=change != watchfiles.Change.modified)
                for change, path in events
            )
    # Unless it was stopped, the system is out of watches or met a name that is not UTF-8.
    while not stop.is_set():
        yield True
        stop.wait(_POLL_SECONDS)


def _check_can_go_on(root: Path) -> None:
    if not os.path.isdir(root):
        raise BreviError(f"{root}: no such folder")
    # This process and the upgraded commands would keep rebuilding each other's index.
    if has_changed_on_disk():
        raise BreviError("Brevi's installation has changed: start watching again")
