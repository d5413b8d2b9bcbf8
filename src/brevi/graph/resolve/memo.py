"""The memo keeps the resolver's answers, so that no answer depends on what was asked before.

An *entry* is one cached answer, stored in a table. Its *reads* are the names, files and folders
that the resolver read to compute it, each hashed to an integer *key* (see `graph/reads.py`). While
the resolver works, it appends each read to the *read log*.

Say `a.py` and `b.py` both call `make().run()`. Resolving `a.py` computes the result of `make`, and
reads the name `make` in `lib.py`. Resolving `b.py` finds that entry, and appends its reads to the
log. So both files record that they depend on `lib.py`, whichever came first.

An answer that is computed inside a cycle depends on where the cycle was entered. Such an entry, and
each one built on it, is *cyclic*, and is dropped when the current file is done.

A memo that outlives an edit also keeps a *journal* of its entries. `invalidate` uses it to drop
those that read something which changed.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeAlias, TypeVar

from brevi.graph.recursion import LEVELS_PER_STACK, on_new_stack

_DEPTH_LIMIT: Final = 100_000
"""A file that depends on a longer chain of definitions than this fails to resolve."""

Answer = TypeVar("Answer")

Reads: TypeAlias = "int | Group"
"""One key, or several."""

Entry: TypeAlias = "tuple[Any, Reads | None, bool]"
"""An answer, its reads, and whether it is cyclic."""

Table: TypeAlias = "dict[Any, Entry]"

Place: TypeAlias = "tuple[Table, Hashable]"
"""Where an entry is stored."""


class Group:
    """The reads of one answer. The answers that build on it share it, and never copy it."""

    __slots__ = ("parts", "taken_by")

    def __init__(self, parts: list[Reads]) -> None:
        self.parts = parts
        self.taken_by = 0
        """The number of the last `take_reads` call that visited it. A call visits it only once."""


class Memo:
    def __init__(self, outlives_edits: bool) -> None:
        self.read_log: list[Reads] = []
        self.cycles = 0
        """How often a cycle or a cyclic entry has been met."""
        self.room = LEVELS_PER_STACK
        """How many more answers may be computed, one inside another, on this thread's stack."""
        self._stacks = 1
        self._outlives_edits = outlives_edits
        self._takes = 0
        self._cyclic: list[Place] = []
        self._stored: list[Place] = []
        self._keys: set[int] = set()
        self._journal: list[tuple[set[int], list[Place]]] = []
        """For each file that was resolved, the keys that it read and the entries that it added."""

    def go_deeper(self, compute: Callable[[], Answer]) -> Answer:
        """Compute an answer on a new stack, because this one has no `room` left."""
        if self._stacks * LEVELS_PER_STACK >= _DEPTH_LIMIT:
            raise RecursionError
        self.room, self._stacks = LEVELS_PER_STACK, self._stacks + 1
        answer = on_new_stack(compute)
        self.room, self._stacks = 0, self._stacks - 1
        return answer

    def store(self, table: Table, key: Hashable, answer: object, start: int, cycles: int) -> None:
        """Store an answer as `table[key]`, with all that was read to compute it.

        `start` and `cycles` are `len(read_log)` and `self.cycles` from before it was computed.
        """
        read_log = self.read_log
        reads: Reads | None = None
        count = len(read_log) - start
        if count == 1:
            reads = read_log[start]
        elif count:
            reads = Group(read_log[start:])
            read_log[start:] = (reads,)
        cyclic = self.cycles != cycles
        table[key] = (answer, reads, cyclic)
        if cyclic:
            self._cyclic.append((table, key))
        elif count and self._outlives_edits:
            self._stored.append((table, key))

    def take_reads(self) -> set[int]:
        """Return every key that was read since the last call."""
        keys: set[int] = set()
        take = self._takes = self._takes + 1
        pending = self.read_log
        for reads in pending:
            if isinstance(reads, int):
                keys.add(reads)
            elif reads.taken_by != take:
                reads.taken_by = take
                pending.extend(reads.parts)
        pending.clear()
        if self._outlives_edits:
            self._keys |= keys
        return keys

    def finish_file(self, own: Table) -> None:
        """Drop the cyclic entries, and clear `own`, the values of the file's own expressions.

        Other files rarely need those values.
        """
        for table, key in self._cyclic:
            del table[key]
        self._cyclic.clear()
        own.clear()
        if self._outlives_edits:
            if kept := [place for place in self._stored if place[0] is not own]:
                self._journal.append((self._keys, kept))
            self._keys, self._stored = set(), []

    def invalidate(self, changed: set[int]) -> None:
        """Drop each entry that read one of these keys."""
        verdicts: dict[Group, bool] = {}
        for keys, places in self._journal:
            if keys.isdisjoint(changed):
                continue
            for table, key in places:
                entry = table.get(key)
                if entry is not None and _includes(entry[1], changed, verdicts):
                    del table[key]
            places[:] = [place for place in places if place[1] in place[0]]
            keys.difference_update(changed)  # so the next edit of the same file skips these
        self._journal = [record for record in self._journal if record[1]]


def _includes(reads: Reads | None, keys: set[int], verdicts: dict[Group, bool]) -> bool:
    """Whether the reads include one of the keys. `verdicts` caches the result for each group.

    It does not recurse, because the groups nest as deep as the longest chain of definitions.
    """
    if not isinstance(reads, Group):
        return reads in keys
    stack = [] if reads in verdicts else [reads]
    while stack:
        group, height, found = stack[-1], len(stack), False
        for part in group.parts:
            if isinstance(part, int):
                found = found or part in keys
            elif part in verdicts:
                found = found or verdicts[part]
            else:
                stack.append(part)
        if len(stack) == height:
            verdicts[stack.pop()] = found
    return verdicts[reads]
