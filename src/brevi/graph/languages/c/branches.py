"""The branches of an `#if`.

The *default build* is GCC or Clang on Linux with no options. A branch that it leaves out is
*inactive*: its code is still indexed, but a call prefers an active declaration. A branch that no
build has, such as `#if 0`, is *dead* and is not indexed.
"""

from __future__ import annotations

from typing import Final

from brevi.graph.languages.c import conditions

_TEST_LIMIT: Final = 12


class Branch:
    """One branch of an `#if`, or the whole file."""

    def __init__(self, start: int, end: int, outer: Branch | None, *, taken: bool) -> None:
        self.start = start
        self.end = end
        self.outer = outer
        self.taken = taken
        """Whether the default build chooses it among its siblings."""
        self.inactive: bool = not taken or (outer is not None and outer.inactive)
        self.dead: bool = outer is not None and outer.dead
        self.depth: int = 0 if outer is None else outer.depth + 1
        self.siblings: list[Branch] = [self]
        self.is_decided = taken
        """Whether it or an earlier sibling is taken."""
        self.condition = b""
        self.test = b""
        """Its own condition, with the macros that this file defines already replaced."""

    def tests(self) -> bytes:
        """The whole condition under which it is built, or b"" if no header can affect that."""
        found: list[bytes] = []
        branch = self
        while branch.outer is not None and len(found) < _TEST_LIMIT:
            earlier = [each for each in branch.siblings[:_TEST_LIMIT] if each.start < branch.start]
            found += [b"(%b)" % branch.test, *[b"!(%b)" % each.test for each in earlier]]
            branch = branch.outer
        whole = b"&&".join(found)
        return whole if len(found) < _TEST_LIMIT and conditions.macros_in(whole) else b""

    def implies(self, other: Branch) -> bool:
        """Whether this branch is under the same written condition that makes `other` inactive."""
        while other.taken and other.outer is not None:
            other = other.outer
        branch: Branch | None = self
        while branch is not None and branch.condition != other.condition:
            branch = branch.outer
        return branch is not None

    def contains(self, position: int) -> bool:
        return self.start <= position < self.end

    def excludes(self, position: int) -> bool:
        """Whether no build has both this branch and the code at a position."""
        branch: Branch | None = self
        while branch is not None and not branch.contains(position):
            if branch.siblings[0].start <= position < branch.siblings[-1].end:
                return True
            branch = branch.outer
        return False
