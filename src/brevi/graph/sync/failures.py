"""Tells a transient failure, which may not happen again, from one that a file always causes."""

from __future__ import annotations

from concurrent.futures import BrokenExecutor
from typing import Final

TRANSIENT: Final = (BrokenExecutor, MemoryError, OSError, ImportError)
"""A machine that is short of memory or file handles causes these. A file's content cannot."""


def cause_of(failure: BaseException) -> str:
    """The error's message is left out: it could hold an address, which differs each run."""
    return "its process died" if isinstance(failure, BrokenExecutor) else type(failure).__name__
