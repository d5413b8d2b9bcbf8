"""Room for recursion over deep source."""

from __future__ import annotations

import sys
from typing import Final

NESTING_LIMIT: Final = 4000
"""The deepest syntax that is read. What lies deeper is left out and reported."""

_FRAMES: Final = 100_000


def allow_deep_recursion() -> None:
    """Raise the interpreter's limit.

    From Python 3.11 a call between Python functions takes no C stack, so this is safe as long as
    the recursive paths avoid generators and `*arguments`, which do.
    """
    if sys.getrecursionlimit() < _FRAMES:
        sys.setrecursionlimit(_FRAMES)
