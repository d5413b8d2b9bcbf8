"""Syncing whenever the project changes, so that a query finds the work done.

Events only say when to look: each sync finds out for itself what changed, and so does each query.
An event that is missed therefore costs time, never an answer.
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
"""By then a saved file's times can be trusted. Recording them spares each query a hash."""
_LONGEST_RETRY_SECONDS: Final = 60.0


def watch(
    root: Path, sync: Callable[[], Status], stop: Event
) -> Generator[Status | BreviError, None, None]:
    """Yield the first outcome, then each that is news: work done, a new failure, a recovery."""
    last: Status | BreviError | None = None
    due, retry = 0.0, _SETTLE_SECONDS
    with closing(_ticks(root, stop)) as ticks:
        for has_changed in ticks:
            if not has_changed and time.monotonic() < due:
                continue
            _require_same_world(root)
            outcome: Status | BreviError
            try:
                outcome = sync()
            except BreviError as error:
                outcome, is_news = error, str(error) != str(last)
                due, retry = time.monotonic() + retry, min(2 * retry, _LONGEST_RETRY_SECONDS)
            else:
                is_first = not isinstance(last, Status)
                is_news, retry = is_first or any(outcome.synced.values()), _SETTLE_SECONDS
                due = time.monotonic() + _SETTLE_SECONDS if has_changed or is_first else math.inf
            last = outcome
            if is_news:
                yield outcome


def _ticks(root: Path, stop: Event) -> Generator[bool, None, None]:
    """Say again and again whether anything may have changed. The first tick finds it listening."""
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


def _require_same_world(root: Path) -> None:
    if not os.path.isdir(root):
        raise BreviError(f"{root}: no such folder")
    # This process and the new commands would rebuild each other's index without end.
    if has_changed_on_disk():
        raise BreviError("Brevi's installation has changed: start watching again")
