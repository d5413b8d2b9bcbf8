"""Puts production code before tests, and sums up by file the rows that a limit cuts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from brevi.graph.answers import FileCount
from brevi.graph.conventions.testing import is_test_code, testing_of
from brevi.graph.queries.index import Node

T = TypeVar("T")


def is_in_test(path: str, enclosing: Node | None = None) -> bool:
    """Whether a place is in a test file, or in the `tests` module that a source file may have."""
    if is_test_code(path):
        return True
    is_inline = enclosing is not None and "tests" in enclosing.qualified.split(".")[:-1]
    return is_inline and bool(testing_of(path).inline_mark)


def cut_by_file(
    rows: Sequence[T], limit: int | None, path_of: Callable[[T], str]
) -> tuple[Sequence[T], tuple[FileCount, ...]]:
    """Return the first `limit` rows, and the number of the others in each file."""
    kept = rows[:limit]
    counts = Counter(map(path_of, rows[len(kept) :]))
    return kept, tuple(FileCount(*each) for each in counts.items())


def total(counts: Sequence[FileCount]) -> int:
    return sum(each.rows for each in counts)
