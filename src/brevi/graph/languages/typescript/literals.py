"""Ties the keys of an object literal to the members of the type that is expected of it.

That type is known only after the literal has been lowered. So the keys are recorded as members of a
*slot*, an entry of the table of expressions that is filled in later. If nothing fills it, the keys
are unknown members.

    close({ total: 3 })   `total` is Member(slot, "total"); the slot becomes ArgumentType(call, 0)
"""

from __future__ import annotations

from typing import Final

from brevi.graph.expressions import Annotated, Expression, Ref, Unknown

EXPECTED: Final = "expected"
"""The evidence of a filled slot."""


class Slots:
    def __init__(self, nodes: list[Expression]) -> None:
        self._nodes = nodes
        self.open: dict[Ref, list[Ref]] = {}
        """The unfilled slots of each literal, and of each array or union that holds one."""

    def new(self) -> Ref:
        self._nodes.append(Unknown())
        return len(self._nodes) - 1

    def fill(self, value: Ref, type_: Ref) -> None:
        """Give a value's slots their type. Only the first type that is expected of it counts."""
        for slot in self.open.pop(value, ()):
            self._nodes[slot] = Annotated(type_, EXPECTED)

    def gather(self, union: Ref, options: list[Ref]) -> None:
        """Let the type that is expected of a union reach its options."""
        groups = sorted([self.open.pop(each) for each in options if each in self.open], key=len)
        if groups:
            slots = self.open[union] = groups.pop()
            for group in groups:
                slots += group
