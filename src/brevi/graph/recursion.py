"""Room for recursion over deep source."""

from __future__ import annotations

import sys
import threading
from typing import Final

NESTING_LIMIT: Final = 4000
"""The deepest syntax that is read. What lies deeper is left out and reported."""

_FRAMES: Final = 100_000


class _DeepRecursion:
    """Raises the interpreter's limit for as long as any thread is inside.

    From Python 3.11 a call between Python functions takes no C stack, so this is safe as long as
    the recursive paths avoid generators and `*arguments`, which do.
    """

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
