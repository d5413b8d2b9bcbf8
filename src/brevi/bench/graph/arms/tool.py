"""The base class of an arm: a tool that is compared, run through its own command line."""

from __future__ import annotations

import os
import shutil
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from brevi.bench.graph.edits import Edit
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.traces import Uses
from brevi.bench.processes import Run, RunError, run


class Release(NamedTuple):
    program: tuple[str, ...]
    version: str


class ToolGraph(NamedTuple):
    """The contents of a tool's index, in a form that is the same for every tool."""

    calls: list[Edge]
    """Its calls and instantiations whose target is in the repository, including duplicates."""
    symbol_files: frozenset[str]
    """The files in which it saw a symbol."""
    dependencies: frozenset[tuple[str, str]]
    """The pairs of files that a resolved edge joins, of any kind except containment."""


class Tool(ABC):
    """One tool in its own copy of a repository. A subclass takes a release, a root and a home."""

    name: ClassVar[str]
    caveat: ClassVar[str]
    """One sentence on how the comparison treats this tool's edges."""
    index_folder: ClassVar[str]
    build_arguments: ClassVar[tuple[str, ...]]
    sync_arguments: ClassVar[tuple[str, ...]]

    def __init__(self, release: Release, root: Path, environment: dict[str, str]) -> None:
        self.root = root
        self._program = release.program
        self._environment = environment

    @classmethod
    @abstractmethod
    def install(cls) -> Release:
        """Return the pinned release, from an environment of its own in the user's cache."""

    @abstractmethod
    def read(self) -> ToolGraph:
        """Read the index, and change nothing in it."""

    def uses(self) -> Uses:
        return Uses(self.read().calls)

    def build(self) -> Run:
        """Index from nothing. Removing the old index is not timed."""
        if (self.root / self.index_folder).exists():
            shutil.rmtree(self.root / self.index_folder)
        built = self.run(*self.build_arguments)
        if not self.index_size():
            raise RunError("it wrote no index")
        return built

    def index_size(self) -> int:
        paths = (self.root / self.index_folder).rglob("*")
        return sum(path.stat().st_size for path in paths if path.is_file())

    def callers(self, symbol: str, expected: str) -> Run:
        """Ask for callers. The timing counts only if the answer contains `expected`."""
        answer = self.run("callers", symbol)
        if expected not in answer.output:
            raise RunError(f"its answer for the callers of {symbol} lacks {expected}")
        return answer

    def sync(self, edit: Edit) -> Run:
        """Make the edit, time the sync, and check that the new call is then known."""
        edit.apply(self.root)
        synced = self.run(*self.sync_arguments)
        self._check_synced(edit)
        return synced

    def run(self, *arguments: str, **options: Any) -> Run:
        return run([*self._program, *arguments], self.root, self._environment, **options)

    def _check_synced(self, edit: Edit) -> None:
        self.callers(edit.callee, expected=edit.caller)


def environment_without(*prefixes: str) -> dict[str, str]:
    return {name: text for name, text in os.environ.items() if not name.startswith(prefixes)}


def peer_environment(home: Path, *prefixes: str) -> dict[str, str]:
    """Return an environment with a scratch home, none of the user's settings, and no tracking."""
    homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
    return environment_without("GIT_", "XDG_", *prefixes) | homes | {"DO_NOT_TRACK": "1"}


@contextmanager
def read_only(database: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise RunError(f"its index cannot be read: {error}") from error
