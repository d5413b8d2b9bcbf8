"""What the graph answers. `--json` prints these records, field for field.

Paths are relative to the project's root, with `/`, and lines count from 1. A list that was cut
comes with `omitted`, the number of entries that it lacks.
"""

from __future__ import annotations

from dataclasses import dataclass

from brevi.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    """Qualified within its file, as `Cart.add`. A file's own top level is `<module>`."""
    module: str
    kind: str
    file: str
    line: int
    end_line: int
    signature: str
    doc: str


@dataclass(frozen=True, slots=True)
class Call:
    """One use of a symbol, at `file` and `line`, inside `caller`."""

    file: str
    line: int
    caller: str
    target: str
    target_file: str
    target_line: int
    kind: str
    """`calls`, `instantiates`, `builds`, `calls-value`, `references`, `imports`, `extends`,
    `implements` or `overrides`."""
    evidence: str
    via: str | None
    """The base method or the subclass that the source names, if it does not name the target."""
    source: str
    depth: int


@dataclass(frozen=True, slots=True)
class UnresolvedCall:
    file: str
    line: int
    caller: str
    name: str
    source: str


@dataclass(frozen=True, slots=True)
class Unknowns:
    """What an answer may be missing."""

    unresolved: int
    """The calls that could belong in the answer, but whose target is not known."""
    names: tuple[str, ...]
    calls: tuple[UnresolvedCall, ...]
    """Those calls, if they were asked for."""
    incomplete_files: int
    """The files of which all or a part could not be read."""
    deeper: bool
    """Whether a greater depth would find more. Not looked into for a depth of 1."""


@dataclass(frozen=True, slots=True)
class Calls:
    """The callers or the callees of `symbols`: one symbol, or its overloads."""

    symbols: tuple[Symbol, ...]
    calls: tuple[Call, ...]
    omitted: int
    unknowns: Unknowns


@dataclass(frozen=True, slots=True)
class Affected:
    symbol: Symbol
    chain: tuple[Call, ...]
    """A shortest way from this symbol to the one that was asked about."""


@dataclass(frozen=True, slots=True)
class Impact:
    symbols: tuple[Symbol, ...]
    affected: tuple[Affected, ...]
    omitted: int
    files: int
    unknowns: Unknowns


@dataclass(frozen=True, slots=True)
class Route:
    """A shortest chain of calls, which is empty if none is known."""

    start: tuple[Symbol, ...]
    end: tuple[Symbol, ...]
    calls: tuple[Call, ...]
    unknowns: Unknowns


@dataclass(frozen=True, slots=True)
class Matches:
    symbols: tuple[Symbol, ...]
    omitted: int


@dataclass(frozen=True, slots=True)
class Definition:
    symbol: Symbol
    start_line: int
    source: tuple[str, ...]
    omitted: int
    bases: tuple[Symbol, ...]
    """What it extends, implements or overrides."""
    derived: tuple[Symbol, ...]
    """What extends, implements or overrides it."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something in a file that could not be read. Line 0 stands for the whole file."""

    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True)
class OutlineEntry:
    symbol: Symbol
    depth: int


@dataclass(frozen=True, slots=True)
class Outline:
    file: str
    entries: tuple[OutlineEntry, ...]
    omitted: int
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class ExportedCall:
    file: str
    line: int
    caller: str
    target_file: str
    target_line: int
    target_name: str
    evidence: str


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    """A folder's ends with `/`."""
    reason: str


@dataclass(frozen=True, slots=True)
class Status:
    root: str
    index: str
    files: dict[str, int]
    """The number of source files in each language."""
    symbols: int
    calls: dict[str, int]
    """The number of call sites that are `resolved`, `external`, `indirect` and `unresolved`."""
    synced: dict[str, int]
    """The number of files that this command `parsed`, `resolved` and `removed`."""
    skipped: tuple[Skipped, ...]
    problems: tuple[Problem, ...]


class UnknownSymbolError(NotFoundError):
    """No symbol, or no file, has that name."""

    def __init__(self, message: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suggestions = suggestions


class AmbiguousSymbolError(NotFoundError):
    """Several symbols have that name. Each is named by its `file:line`."""

    def __init__(self, message: str, candidates: tuple[Symbol, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates
