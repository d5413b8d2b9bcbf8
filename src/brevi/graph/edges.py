"""What resolution learns about one file."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


class EdgeKind(IntEnum):
    CALLS = 0
    INSTANTIATES = 1
    """A written call that creates an instance; ends at the class's own constructor, else at it."""
    BUILDS = 2
    """An instance made with no written call: a composite literal, an enum constant."""
    CALLS_VALUE = 3
    """A call of whatever a field or a module's variable holds; ends at the field or variable."""
    REFERENCES = 4
    """A function or class used as a value, a decorator, a JSX element, a property read."""
    IMPORTS = 5
    EXTENDS = 6
    IMPLEMENTS = 7
    OVERRIDES = 8
    """From a method to the nearest one that it overrides or implements, on each line of descent.

    If that may be outside the project, the edge ends at its source and its evidence names the type.
    """


class Edge(NamedTuple):
    """`source` and `target` are symbol ids.

    `line` is in the resolved file, and so is `source`, with one exception: the source of
    `OVERRIDES` may be a method that the file's type has from another file.
    """

    kind: int
    line: int
    source: int
    target: int
    evidence: str


class Unresolved(NamedTuple):
    """A call whose target could not be settled. Its candidates are the symbols of that name."""

    line: int
    source: int
    name: str


class Resolution(NamedTuple):
    """Edges and unresolved calls are distinct and sorted; the counts are of call sites."""

    edges: list[Edge]
    unresolved: list[Unresolved]
    resolved: int
    external: int
    indirect: int
    reads: bytes
    """What the answer depends on, for `changes.is_stale`."""
