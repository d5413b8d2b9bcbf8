"""Remembering answers without letting the order of the questions show in them.

Two things make that hard. An answer depends on what was read to get it, so a hit must replay
those reads. And an answer worked out inside a cycle depends on where the cycle was entered, so
it, and all that is built on it, is forgotten when the file being resolved is done. Every file
thus starts from answers that any order of evaluation would have given.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, TypeAlias

Reads: TypeAlias = "int | list[Reads]"
"""A key, or the reads of several answers. The lists are shared, never copied."""

Entry: TypeAlias = "tuple[Any, Reads | None, bool]"
"""An answer, its reads, and whether a cycle had a part in it."""

Table: TypeAlias = "dict[Any, Entry]"


class Memo:
    def __init__(self) -> None:
        self.read_log: list[Reads] = []
        self.cycles = 0
        self.provisional: list[tuple[Table, Hashable]] = []

    def store(self, table: Table, key: Hashable, answer: object, start: int, cycles: int) -> None:
        """Keep an answer. `start` and `cycles` are the log's length and the count from before."""
        read_log = self.read_log
        reads: Reads | None = None
        count = len(read_log) - start
        if count == 1:
            reads = read_log[start]
        elif count:
            reads = read_log[start:]
            read_log[start:] = (reads,)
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
        pending = [self.read_log]
        for group in pending:
            for reads in group:
                if isinstance(reads, int):
                    keys.add(reads)
                elif id(reads) not in seen:
                    seen.add(id(reads))
                    pending.append(reads)
        self.read_log.clear()
        return keys
