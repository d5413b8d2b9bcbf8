"""What `Graph.review` returns."""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.answers import EntryPoint, Symbol


class Breakage(NamedTuple):
    """A place that no longer works, or may not. `text` is its line."""

    file: str
    line: int
    problem: str
    text: str


class Place(NamedTuple):
    file: str
    line: int
    caller: str


class ChangedSymbol(NamedTuple):
    symbol: Symbol
    """A removed symbol has the place that it had."""
    change: str
    """`body`, `signature`, `added`, `removed`, or `moved` from another file with no edit."""
    uses: tuple[Place, ...] = ()
    """Its uses outside the diff, those in production code first."""
    uses_omitted: int = 0
    entry_points: tuple[EntryPoint, ...] = ()
    entry_points_omitted: int = 0


class Review(NamedTuple):
    files: tuple[str, ...]
    broken: tuple[Breakage, ...]
    """The places that worked before the change, and are sure not to now."""
    doubtful: tuple[Breakage, ...]
    """The places that Brevi cannot check, such as a string that has a removed name."""
    changed: tuple[ChangedSymbol, ...]
    tests: tuple[str, ...]
    """The test files to run, nearest first."""
    test_files: int
    """How many the project has."""
    untested: tuple[Symbol, ...]
    """The changed functions that no test is known to reach."""
    unused: tuple[Symbol, ...]
    """What lost a use and is now unused, and what only that uses."""
    omitted: dict[str, int]
    """For each list above that a limit cut, the number of entries left out."""
