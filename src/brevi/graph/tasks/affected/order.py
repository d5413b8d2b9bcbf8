"""Orders the selected tests, so that one which runs the change is likely among the first."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from posixpath import splitext
from typing import Final

from brevi.graph.tasks.affected.records import ChangedFile, SelectedFile
from brevi.graph.tasks.affected.walk import GAP, GUESS, Step

_WORD: Final = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_MOST_NAMESAKES: Final = 2
"""So few files go ahead for their name alone that the nearest is always among the first three."""


def in_order(
    tests: list[SelectedFile], changed: list[ChangedFile], steps: Mapping[str, list[Step]]
) -> list[SelectedFile]:
    """Order by distance, then by the amount of code at that distance, then by likeness of name.

    A long chain says little, so `test_toc.py` then goes first for a change in `toc.py`.
    """
    wanted = {
        word
        for each in changed
        for name in (splitext(each.file)[0], *each.symbols)
        for word in _words(name)
    }
    shared = {test.file: wanted & _words(splitext(test.file)[0]) for test in tests}
    counts = Counter(word for words in shared.values() for word in words)
    telling = {word for word, count in counts.items() if count < len(tests)}
    likeness = {
        file: sum(1 / counts[w] for w in sorted(words & telling)) for file, words in shared.items()
    }

    def nearness(test: SelectedFile) -> tuple[int, int, float]:
        if test.distance is None:
            return GAP, 0, -likeness[test.file]
        amount = sum(step.distance <= test.distance for step in steps[test.file])
        return test.distance, -amount, -likeness[test.file]

    ordered = sorted(tests, key=nearness)
    sure = [test for test in ordered if _is_sure(test)]
    others = [test for test in ordered if not _is_sure(test)]
    namesakes = sorted(others, key=lambda test: -likeness[test.file])[:_MOST_NAMESAKES]
    namesakes = [test for test in namesakes if likeness[test.file]]
    return [*sure, *namesakes, *(test for test in others if test not in namesakes)]


def _is_sure(test: SelectedFile) -> bool:
    """Whether the chain is short, and has only calls and requests whose target is known."""
    is_short = test.distance is not None and test.distance < GUESS
    return is_short and not any(hop.relation.startswith("may") for hop in test.chain)


def _words(name: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(name)}
