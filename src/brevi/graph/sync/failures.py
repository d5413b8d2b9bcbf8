"""Telling a failure that a file will always cause from one that may not happen again."""

from __future__ import annotations

from concurrent.futures import BrokenExecutor
from typing import Final

TRANSIENT: Final = (BrokenExecutor, MemoryError, OSError, ImportError)
"""What a machine short of memory or of file handles causes. The core opens only its own files."""


def cause_of(failure: BaseException) -> str:
    """Not its message, which could hold an address and so differ from run to run."""
    return "its process died" if isinstance(failure, BrokenExecutor) else type(failure).__name__
