"""Defines what resolution learns about one file."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.uses import FileUses

if TYPE_CHECKING:
    from brevi.graph.flow.summary import Summary

UNNAMED_BASE: Final = "?"
"""The evidence that a method may override one of an outside type whose name is not known."""

FLOW: Final = "flow"
"""The evidence of a target that was found by following values: see `graph/flow/`."""
TEST_FLOW: Final = "test-flow"
"""The same, in production code, if only tests pass the value in."""
FLOWS: Final = (FLOW, TEST_FLOW)

MIDDLEWARE: Final = "middleware"
"""The evidence of an edge from a route to something that it runs besides its handler."""
NOT_LINKED: Final = "linking the project's routes failed, so none is listed"
UNKNOWN_URL: Final = "<request>"
"""The name of an unresolved call that is a request, of whose URL too little is known."""


class EdgeKind(IntEnum):
    CALLS = 0
    INSTANTIATES = 1
    """A call creates an instance. The edge ends at the class's own constructor, or at the class."""
    BUILDS = 2
    """An instance is created without a call, by a composite literal or an enum constant."""
    CALLS_VALUE = 3
    """A field or a module's variable is called. The edge ends at the field or variable."""
    REFERENCES = 4
    """A function or class is used as a value, decorator or JSX element, or a property is read."""
    IMPORTS = 5
    EXTENDS = 6
    IMPLEMENTS = 7
    OVERRIDES = 8
    """A method overrides or implements another: the nearest one through each parent.

    If that one may be outside the project, the edge ends at its own source, and its evidence is
    the name of the outside type.
    """
    HANDLES = 9
    """A route runs its handler, or middleware."""
    REQUESTS = 10
    """Code requests a route, or links to it by its name."""
    ENTERS = 11
    """The target is an entry point. The evidence is its kind, such as `command` or `job`."""
    CALLS_ARGUMENT = 12
    """A function calls what it was passed. Answers show it as `CALLS`.

    Its other callers pass something else, so a change of the target does not reach them.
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
    """A call whose target is not known. Any symbol of that name may be the target."""

    line: int
    source: int
    name: str


class Routing(NamedTuple):
    """A statement about routes. `term` is an encoded `routes.terms.Term`."""

    line: int
    column: int
    source: int
    verb: str
    heading: str
    term: bytes


class Resolution(NamedTuple):
    """One file's edges and unresolved calls, distinct and sorted, and its counts of call sites."""

    edges: list[Edge]
    unresolved: list[Unresolved]
    resolved: int
    external: int
    indirect: int
    names: FileUses
    routing: list[Routing]
    summary: Summary | None
    """What flow needs, if the file's language has it."""
    reads: bytes
    """The keys of everything that the result depends on, for `reads.overlaps`."""
