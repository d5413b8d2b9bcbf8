"""The records that graph queries return. `--json` prints them field for field.

Paths are relative to the project's root and use `/`. Lines count from 1. A truncated list comes
with `omitted`, the number of entries that were left out.

The records are named tuples because every command imports them, and dataclasses take six times as
long to define.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from brevi.errors import BreviError, NotFoundError

ANY_EXTERNAL: Final = "<external>"
"""Stands for an interface outside the project whose name is not known."""


class Symbol(NamedTuple):
    name: str
    """Qualified within its file, as `Cart.add`. A file's own top level is `<module>`."""
    module: str
    kind: str
    file: str
    line: int
    end_line: int
    signature: str
    doc: str


class Call(NamedTuple):
    """One use of a symbol, at `file` and `line`, inside `caller`."""

    file: str
    line: int
    caller: str
    target: str
    target_file: str
    target_line: int
    kind: str
    """`calls`, `instantiates`, `builds`, `calls-value`, `references`, `imports`, `extends`,
    `implements`, `overrides`, `handles`, `requests`, `reads`, `writes`, `type`, `implicit` or
    `string`."""
    evidence: str
    via: str | None
    """The base method or the subclass that the source names, if it does not name the target."""
    source: str
    depth: int


class UnresolvedCall(NamedTuple):
    file: str
    line: int
    caller: str
    name: str
    source: str


class LibraryCall(NamedTuple):
    """A call that leaves the project. `name` is as written, such as `owners.save`."""

    file: str
    line: int
    name: str


class Unknowns(NamedTuple):
    """What an answer may be missing."""

    unresolved: int
    """The number of calls that could belong in the answer, but whose target is unknown."""
    names: tuple[str, ...]
    calls: tuple[UnresolvedCall, ...]
    """Those calls, if they were asked for."""
    incomplete_files: int
    """The number of files that could not be fully read."""
    deeper: bool
    """Whether a greater depth would find more. Only `path` checks this at a depth of 1."""
    interfaces: tuple[str, ...] = ()
    """Interfaces and base classes through which the method may also be called.

    Calls through them are not in the answer.
    """
    unread: tuple[str, ...] = ()
    """The incomplete files whose unread part could belong in the answer."""
    unsettled: int = 0
    """The number of the unresolved calls that are among the answer's unsettled places."""


class FileCount(NamedTuple):
    """The number of rows in one file that a limit cut."""

    file: str
    rows: int


class Unsettled(NamedTuple):
    """A place where a name may mean the symbol. `text` is its line, cut around the name if long."""

    file: str
    line: int
    column: int
    text: str
    reason: str


class Calls(NamedTuple):
    """The callers or the callees of `symbols`: one symbol, or its overloads."""

    symbols: tuple[Symbol, ...]
    calls: tuple[Call, ...]
    omitted: int
    unknowns: Unknowns
    omitted_files: tuple[FileCount, ...] = ()
    unsettled: tuple[Unsettled, ...] = ()
    """This field and the next four are the account of the symbol's name, as in `Uses`."""
    unsettled_omitted: tuple[FileCount, ...] = ()
    others: int = 0
    prose: int = 0
    hidden_files: int = 0
    imports: int = 0
    """The number of imports of the symbol. Only `refs` lists them, and the overrides."""
    overrides: int = 0
    library_calls: tuple[LibraryCall, ...] = ()
    """Only `callees` has these."""
    library_calls_omitted: int = 0


class EntryPoint(NamedTuple):
    """Where the outside world enters the project."""

    kind: str
    """`route`, or a word such as `command`, `job` or `listener`."""
    name: str
    file: str
    line: int


class Affected(NamedTuple):
    symbol: Symbol
    chain: tuple[Call, ...]
    """A shortest chain of calls from this symbol to the one in the query."""


class Impact(NamedTuple):
    symbols: tuple[Symbol, ...]
    affected: tuple[Affected, ...]
    omitted: int
    files: int
    unknowns: Unknowns
    omitted_files: tuple[FileCount, ...] = ()
    unsettled: tuple[Unsettled, ...] = ()
    """This field and the next four are the account of the symbol's name, as in `Uses`."""
    unsettled_omitted: tuple[FileCount, ...] = ()
    others: int = 0
    prose: int = 0
    hidden_files: int = 0
    imports: int = 0
    """The number of imports of the symbol. Only `refs` lists them, and the overrides."""
    overrides: int = 0
    entry_points: tuple[EntryPoint, ...] = ()
    """The routes, commands and jobs that reach the symbol, at any depth."""
    entry_points_omitted: int = 0


class HttpRoute(NamedTuple):
    """`file` and `line` are where the route is registered."""

    method: str
    """`*` if the framework binds none."""
    path: str
    """The whole path, with `{name}` for a parameter or for a part that is not constant."""
    handler: str
    """Its qualified name. If the project does not declare it, it is as written, or empty."""
    file: str
    line: int
    handler_file: str | None
    handler_line: int | None
    name: str
    framework: str


class Routes(NamedTuple):
    routes: tuple[HttpRoute, ...]
    omitted: int


class Route(NamedTuple):
    """A shortest chain of calls, which is empty if none is known."""

    start: tuple[Symbol, ...]
    end: tuple[Symbol, ...]
    calls: tuple[Call, ...]
    unknowns: Unknowns


class Matches(NamedTuple):
    symbols: tuple[Symbol, ...]
    omitted: int


class Definition(NamedTuple):
    symbol: Symbol
    start_line: int
    source: tuple[str, ...]
    omitted: int
    bases: tuple[Symbol, ...]
    """What it extends, implements or overrides."""
    derived: tuple[Symbol, ...]
    """What extends, implements or overrides it."""


class Problem(NamedTuple):
    """Something in a file that could not be read. Line 0 stands for the whole file."""

    file: str
    line: int
    message: str


class OutlineEntry(NamedTuple):
    symbol: Symbol
    depth: int


class Outline(NamedTuple):
    file: str
    entries: tuple[OutlineEntry, ...]
    omitted: int
    problems: tuple[Problem, ...]


class ExportedCall(NamedTuple):
    file: str
    line: int
    caller: str
    target_file: str
    target_line: int
    target_name: str
    evidence: str


class Reference(NamedTuple):
    """One use of a symbol. `name` is the word as written, and `column` counts characters from 1."""

    file: str
    line: int
    column: int
    name: str
    role: str
    caller: str
    target_file: str
    target_line: int
    target_name: str
    evidence: str


class Relative(NamedTuple):
    """A method that the symbol overrides or is overridden by, and the number of its own uses."""

    symbol: Symbol
    uses: int


class Uses(NamedTuple):
    """The account of a name: where it means the symbol, where it may, and how often it does not."""

    name: str
    symbols: tuple[Symbol, ...]
    """Empty if nothing declares the name. The places that may still use it are then unsettled."""
    uses: tuple[Reference, ...]
    sources: tuple[str, ...]
    """The line of each use, cut around the name if long."""
    omitted: int
    omitted_files: tuple[FileCount, ...]
    unsettled: tuple[Unsettled, ...]
    unsettled_omitted: tuple[FileCount, ...]
    others: int
    """The number of occurrences that mean something else."""
    prose: int
    """The number of occurrences in comments and documents."""
    hidden_files: int
    """The number of files that a sparse checkout leaves out, and so were not searched."""
    bases: tuple[Relative, ...]
    overrides: tuple[Relative, ...]
    interfaces: tuple[str, ...]
    """As in `Unknowns`."""


class Implementation(NamedTuple):
    symbol: Symbol
    base: str
    """The name of what it extends, implements or overrides directly."""
    depth: int


class Implementations(NamedTuple):
    symbols: tuple[Symbol, ...]
    implementations: tuple[Implementation, ...]
    omitted: int
    omitted_files: tuple[FileCount, ...]


class Skipped(NamedTuple):
    path: str
    """A folder's path ends with `/`."""
    reason: str


class Status(NamedTuple):
    root: str
    database: str
    files: dict[str, int]
    """The number of source files in each language."""
    symbols: int
    calls: dict[str, int]
    """The number of call sites that are `resolved`, `external`, `indirect` and `unresolved`."""
    synced: dict[str, int]
    """The number of files that this command `parsed`, `resolved` and `removed`."""
    skipped: tuple[Skipped, ...]
    problems: tuple[Problem, ...]
    unparsed: dict[str, int] | None = None
    """The number of the other files of each kind, such as `.html`. Only `status` counts them."""
    hidden_files: int = 0
    """The number of files that a sparse checkout leaves out. Only `status` counts them."""
    environment: tuple[str, ...] = ()
    """The folders of installed packages whose declarations are read."""


class Edit(NamedTuple):
    """Replaces `old` with `new`. `column` counts characters from 1."""

    file: str
    line: int
    column: int
    old: str
    new: str


class Move(NamedTuple):
    file: str
    to: str


class Renamed(NamedTuple):
    """`patch` is always whole. A limit cuts only `unsettled`, which the patch leaves as it is."""

    old_name: str
    new_name: str
    symbols: tuple[Symbol, ...]
    patch: str
    edits: tuple[Edit, ...]
    moves: tuple[Move, ...]
    unsettled: tuple[Unsettled, ...]
    unsettled_omitted: tuple[FileCount, ...]
    prose: int
    hidden_files: int


class UnknownSymbolError(NotFoundError):
    """No symbol, or no file, has that name."""

    def __init__(self, message: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.suggestions = suggestions


class RenameError(BreviError):
    """A rename is refused, because of what is at this place. A column of 0 is the whole line."""

    def __init__(self, problem: str, file: str, line: int, column: int = 0) -> None:
        super().__init__(f"{file}:{line}{f':{column}' if column else ''}: {problem}")
        self.file, self.line, self.column = file, line, column


class AmbiguousSymbolError(NotFoundError):
    """Several symbols have that name. Pass a candidate's `file:line` to choose one."""

    def __init__(self, message: str, candidates: tuple[Symbol, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates
