"""The common prefix of two sequences. Python 3.15 deprecates `os.path.commonprefix`."""

from __future__ import annotations

from collections.abc import Sequence


def common_prefix_length(first: Sequence[str], second: Sequence[str]) -> int:
    """Count the leading characters of two strings, or items of two lists, that are equal."""
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))
