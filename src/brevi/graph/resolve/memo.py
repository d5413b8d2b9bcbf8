"""Remembering answers without letting the order of the questions show in them.

Two things make that hard. An answer depends on what was read to get it, so a hit must replay
those reads. And an answer worked out inside a cycle depends on where the cycle was entered, so
it, and all that is built on it, is forgotten when the file being resolved is done. Every file
thus starts from answers that any order of evaluation would have given.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Protocol, TypeAlias, TypeVar

Reads: TypeAlias = "int | list[Reads]"
"""A key, or the reads of several answers. The lists are shared, never copied."""

Entry: TypeAlias = "tuple[Any, Reads | None, bool]"
"""An answer, its reads, and whether a cycle had a part in it."""

Table: TypeAlias = "dict[Any, Entry]"


class Memo:
    def __init__(self) -> None:
        self.trail: list[Reads] = []
        self.cycles = 0
        self.provisional: list[tuple[Table, Hashable]] = []

    def store(self, table: Table, key: Hashable, answer: object, start: int, cycles: int) -> None:
        """Keep an answer, given the trail's length and the cycle count from before its work."""
        trail = self.trail
        reads: Reads | None = None
        count = len(trail) - start
        if count == 1:
            reads = trail[start]
        elif count:
            reads = trail[start:]
            trail[start:] = (reads,)
        cyclic = self.cycles != cycles
        table[key] = (answer, reads, cyclic)
        if cyclic:
            self.provisional.append((table, key))

    def finish_file(self) -> set[int]:
        """Forget what cycles touched, and return every key read since the last call."""
        for table, key in self.provisional:
            del table[key]
        self.provisional.clear()
        keys: set[int] = set()
        seen: set[int] = set()
        pending = [self.trail]
        for group in pending:
            for reads in group:
                if isinstance(reads, int):
                    keys.add(reads)
                elif id(reads) not in seen:
                    seen.add(id(reads))
                    pending.append(reads)
        self.trail.clear()
        return keys


class Remembers(Protocol):
    memo: Memo
    tables: dict[object, Table]


Owner = TypeVar("Owner", bound=Remembers)
Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")


def remembered(
    in_cycle: object,
) -> Callable[[Callable[[Owner, Key], Answer]], Callable[[Owner, Key], Answer]]:
    """Remember a method of one argument. Asked again while it runs, it answers `in_cycle`."""
    running: Entry = (in_cycle, None, True)

    def decorate(method: Callable[[Owner, Key], Answer]) -> Callable[[Owner, Key], Answer]:
        def recall(self: Owner, key: Key) -> Answer:
            memo = self.memo
            table = self.tables[method]
            entry = table.get(key)
            answer: Answer
            if entry is None:
                table[key] = running
                start, cycles = len(memo.trail), memo.cycles
                answer = method(self, key)
                memo.store(table, key, answer, start, cycles)
                return answer
            answer, reads, cyclic = entry
            if reads is not None:
                memo.trail.append(reads)
            if cyclic:
                memo.cycles += 1
            return answer

        recall.__doc__ = method.__doc__
        return recall

    return decorate
