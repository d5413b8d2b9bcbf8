"""A record of what was saved, for `stats`. It holds sizes and ids, and never any content.

    ledger/v1/YYYY-MM-DD   a line for each event of that local day: SOURCE ID BEFORE AFTER

The id is the archive's, or `-` if the event is no command's output. A recall has the source
`recall` and nothing before. There is no lock: a line is appended in one write.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Final, NamedTuple

from brevi.disk import owner_only
from brevi.folders import user_state

RECALL: Final = "recall"
NO_ID: Final = "-"

_source: Final = ContextVar("source", default="")


class Event(NamedTuple):
    day: str
    source: str
    id: str
    before: int
    after: int


@contextmanager
def source(name: str) -> Iterator[None]:
    """Record the savings inside a `with` block under this name. Other calls are not recorded."""
    token = _source.set(name)
    try:
        yield
    finally:
        _source.reset(token)


def record(before: int, after: int, archive_id: str = NO_ID) -> None:
    if name := _source.get():
        _append(f"{name} {archive_id} {before} {after}")


def record_recall(archive_id: str, size: int) -> None:
    _append(f"{RECALL} {archive_id} 0 {size}")


def events() -> Iterator[Event]:
    """Yield every event, the oldest first. A line that a crash cut short is skipped."""
    for file in sorted(folder().glob("????-??-??")):
        for line in file.read_bytes().decode(errors="replace").split("\n")[:-1]:
            with suppress(ValueError):
                name, archive_id, before, after = line.split()
                yield Event(file.name, name, archive_id, int(before), int(after))


def folder() -> Path:
    return user_state() / "ledger" / "v1"


def _append(line: str) -> None:
    """Append a line. Errors are ignored, so that a full disk does not fail the command."""
    with suppress(OSError):
        os.makedirs(user_state(), 0o700, exist_ok=True)
        os.makedirs(folder(), 0o700, exist_ok=True)
        with open(folder() / time.strftime("%Y-%m-%d"), "ab", 0, opener=owner_only) as file:
            file.write(f"{line}\n".encode())
