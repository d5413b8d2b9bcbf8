"""What `Graph.affected` returns."""

from __future__ import annotations

from typing import NamedTuple

from brevi.graph.conventions.commands import Command


class Hop(NamedTuple):
    """At `file` and `line`, `symbol` depends on `target` in the way that `relation` says."""

    file: str
    line: int
    symbol: str
    relation: str
    target: str


class SelectedFile(NamedTuple):
    file: str
    distance: int | None
    """0 if it changed itself, and None if only a doubt or a gap selects it. A call counts 1."""
    functions: tuple[str, ...]
    """The test functions that are reached, nearest first."""
    whole: bool
    """Whether any of its tests may be affected, listed or not."""
    chain: tuple[Hop, ...]
    """From the file to the change."""


class ChangedFile(NamedTuple):
    file: str
    symbols: tuple[str, ...]
    """Empty if all of the file counts as changed."""


class Doubt(NamedTuple):
    """Why the effect of a path is not known, and what was selected for it."""

    path: str
    reason: str


class Selection(NamedTuple):
    changed: tuple[ChangedFile, ...]
    tests: tuple[SelectedFile, ...]
    doubts: tuple[Doubt, ...]
    test_files: int
    """How many the project has."""
    commands: tuple[Command, ...] = ()
    """What runs the selected tests, if a format was asked for."""
    other_tests: tuple[str, ...] = ()
    """The selected files that those commands leave out, because they are another runner's."""
