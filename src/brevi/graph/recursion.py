"""Room for recursion over deep source."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import Final, TypeVar

NESTING_LIMIT: Final = 4000
"""The deepest syntax that is read. What lies deeper is left out and reported."""

LEVELS_PER_STACK: Final = 256
"""How deep a recursion goes before it moves to a new stack."""

_FRAMES: Final = 100_000
_Result = TypeVar("_Result")


class _DeepRecursion:
    """Raises the interpreter's limit for as long as any thread is inside."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._usual = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, _FRAMES))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._usual)


deep_recursion: Final = _DeepRecursion()


def on_new_stack(work: Callable[[], _Result]) -> _Result:
    """Go on in a thread of its own. Compiled code recurses on the C stack, which cannot grow."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()
