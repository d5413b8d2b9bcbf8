"""Defines the base class of the resolver's components, and the decorator that memoises them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from mypy_extensions import mypyc_attr

if TYPE_CHECKING:
    from brevi.graph.resolve.evaluator import Evaluator
    from brevi.graph.resolve.memo import Entry, Table


@mypyc_attr(allow_interpreted_subclasses=True)
class Component:
    """One job of the resolver. Components call each other through the evaluator."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.files = evaluator.files
        self.memo = evaluator.memo
        self.values = evaluator.values
        self.tables: dict[object, Table] = defaultdict(dict)


Owner = TypeVar("Owner", bound=Component)
Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")


def memoised(
    in_cycle: object,
) -> Callable[[Callable[[Owner, Key], Answer]], Callable[[Owner, Key], Answer]]:
    """Memoise a method of one argument, with its reads. A recursive call gets `in_cycle`."""
    running: Entry = (in_cycle, None, True)

    def decorate(method: Callable[[Owner, Key], Answer]) -> Callable[[Owner, Key], Answer]:
        def recall(self: Owner, key: Key) -> Answer:
            memo = self.memo
            table = self.tables[method]
            entry = table.get(key)
            answer: Answer
            if entry is None:
                if not memo.room:
                    return memo.go_deeper(partial(recall, self, key))
                table[key] = running
                start, cycles = len(memo.read_log), memo.cycles
                memo.room -= 1
                answer = method(self, key)
                memo.room += 1
                memo.store(table, key, answer, start, cycles)
                return answer
            answer, reads, cyclic = entry
            if reads is not None:
                memo.read_log.append(reads)
            if cyclic:
                memo.cycles += 1
            return answer

        return recall

    return decorate
