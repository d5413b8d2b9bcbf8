"""`Graph`, the public interface of the call graph. Each command calls one of its methods."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal, TypeVar

from brevi.errors import BreviError, NotFoundError
from brevi.folders import find_root, require_project
from brevi.graph.answers import (
    Calls,
    Definition,
    ExportedCall,
    Impact,
    Implementations,
    Matches,
    Outline,
    Reference,
    Renamed,
    Route,
    Routes,
    Status,
    Uses,
)
from brevi.graph.collector import collector_paused
from brevi.graph.languages import LANGUAGES
from brevi.graph.queries import calls, export, implementations, refs, status, symbols
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.lookup import find_file, find_path, find_symbol
from brevi.graph.queries.references import References
from brevi.graph.sync.plan import Progress, Work
from brevi.graph.uses import ROLE_NAMES
from brevi.graph.workspace import Workspace

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from threading import Event

    from brevi.graph.conventions.commands import Format
    from brevi.graph.sync.cluster import Cluster
    from brevi.graph.tasks.affected import Selection
    from brevi.graph.tasks.context import Context
    from brevi.graph.tasks.project_map import Map
    from brevi.graph.tasks.review import Review
    from brevi.graph.tasks.unused import Unused

DEFAULT_BUDGET: Final = 4000
"""About how many tokens an answer to a task may take."""
REVIEW_BUDGET: Final = 1500
_STEPS_BETWEEN_CHECKS: Final = 10_000
"""How many instructions SQLite runs before it asks whether the question was cancelled."""

T = TypeVar("T")


class Graph:
    """The call graph of the project that holds the folder `start`.

    Every method first brings the index up to date, and holds nothing open once it returns, so a
    `Graph` can be kept for long and shared between threads.

    A `symbol` is a name, a qualified name, `path:line`, `path:name` or a path. A `limit` or a
    `depth` of None is no bound, and `unresolved` lists the calls that an answer otherwise only
    counts. Builds run on up to `jobs` processes, or on `executor` if one is given.
    """

    def __init__(
        self,
        start: str | os.PathLike[str] = ".",
        *,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> None:
        _require_positive(jobs=jobs)
        self.root = find_root(Path(start))
        self._start = Path(start).resolve()
        self._jobs = jobs
        self._executor = executor
        self._progress: Progress = progress or (lambda _stage, _done, _total: None)

    def index(
        self, *, full: bool = False, scheduler: str | None = None, insecure: bool = False
    ) -> Status:
        """Sync the index, or with `full` build it from nothing.

        With the address of a `scheduler`, the work is done by that Dask cluster. Off loopback the
        address must be `tls://`, unless `insecure`.
        """
        if scheduler is None:
            return self._workspace().ask(status.status, rebuild=full)
        with _connect(scheduler, insecure) as cluster:
            remote = Graph(self.root, jobs=cluster.size, executor=cluster, progress=self._progress)
            return remote.index(full=full)

    def watch(self, *, stop: Event | None = None) -> Generator[Status | BreviError, None, None]:
        """Sync now and whenever the project changes, until `stop` is set or the loop is left.

        Yields the first sync's status, then that of each sync which had work to do. A sync that
        fails yields its error, and is tried again.
        """
        from threading import Event

        from brevi.graph.sync.watching import watch

        require_project(self.root)
        with closing(self._new_workspace(is_long_lived=True)) as workspace:

            def sync(rescan: bool) -> Status:
                workspace.collect_garbage()
                return workspace.ask(status.status, rescan=rescan)

            yield from watch(self.root, sync, stop or Event())

    def status(self) -> Status:
        """Say what is indexed, and name what is not."""
        return self._workspace().ask(status.full_status)

    def export(self) -> list[ExportedCall]:
        """Return a row for each distinct file, line and target of a written call, sorted."""
        return self._ask(export.export)

    def references(self) -> list[Reference]:
        """Return a row for each use of each symbol, sorted."""
        return self._ask(export.references)

    def diagram(self, notation: Literal["dot", "mermaid"]) -> str:
        """Draw the exported calls, with an arrow for each pair of caller and callee."""
        return self._ask(lambda index: export.diagram(index, notation))

    def search(self, text: str, *, limit: int | None = None) -> Matches:
        """Find symbols by the words of their name or their doc line, the best match first."""
        _require_positive(limit=limit)
        return self._ask(lambda index: symbols.search(index, _checked(text), limit))

    def show(self, symbol: str, *, limit: int | None = None) -> tuple[Definition, ...]:
        """Return the source of a symbol, or of each of its overloads, up to `limit` lines."""
        _require_positive(limit=limit)
        return self._ask(lambda index: symbols.show(index, self._find(index, symbol), limit))

    def outline(self, path: str | os.PathLike[str], *, limit: int | None = None) -> Outline:
        """List what a file declares."""
        _require_positive(limit=limit)
        name = _checked(os.fspath(path))
        return self._ask(lambda i: symbols.outline(i, find_file(i, name, self._start), limit))

    def refs(
        self, symbol: str, *, role: str | None = None, tests: bool = True, limit: int | None = None
    ) -> Uses:
        """Find every use of a symbol, and every place in any text file that may be one.

        For a name that nothing declares, find the places that may still use it.
        """
        _require_positive(limit=limit or None)
        if role is not None and role not in ROLE_NAMES[1:]:
            raise BreviError(f"{role!r} is not a role; there are {', '.join(ROLE_NAMES[1:])}")

        def question(index: Index) -> Uses:
            references = References(index)
            found = refs.find_account(index, references, _checked(symbol), self._start)
            found = found if tests else refs.without_tests(index, found)
            return refs.refs(index, references, found, role, limit or None)

        return self._ask(question)

    def implementations(self, symbol: str, *, limit: int | None = None) -> Implementations:
        """Find the subtypes of a type, or the overrides of a method, at every depth."""
        _require_positive(limit=limit or None)
        return self._ask(
            lambda i: implementations.implementations(i, self._find(i, symbol), limit or None)
        )

    def routes(self, text: str | None = None, *, limit: int | None = None) -> Routes:
        """List the HTTP routes, or those that answer a request such as `POST /items/7`.

        If none answers it, list those whose path, handler or name has each word of `text`.
        """
        from brevi.graph.queries.routes import routes

        _require_positive(limit=limit or None)
        return self._ask(lambda index: routes(index, _checked(text or ""), limit or None))

    def rename(self, symbol: str, name: str, *, limit: int | None = None) -> Renamed:
        """Return a patch that renames a symbol, and the places that it may miss. Write nothing.

        Raise `RenameError` if the name is invalid, collides or would be captured, or if the symbol
        overrides a library's method.
        """
        from brevi.graph.tasks.rename import rename

        _require_positive(limit=limit or None)
        return self._ask(lambda i: rename(i, self._find(i, symbol), _checked(name), limit or None))

    def callers(
        self,
        symbol: str,
        *,
        depth: int | None = 1,
        limit: int | None = None,
        unresolved: bool = False,
    ) -> Calls:
        """Find what calls or otherwise uses a symbol, directly or through a method it overrides."""
        extent = _extent(depth, limit, unresolved)
        return self._ask(lambda index: calls.callers(index, self._find(index, symbol), extent))

    def callees(
        self,
        symbol: str,
        *,
        depth: int | None = 1,
        limit: int | None = None,
        unresolved: bool = False,
    ) -> Calls:
        """Find what a symbol calls or refers to in the project."""
        extent = _extent(depth, limit, unresolved)
        return self._ask(lambda index: calls.callees(index, self._find(index, symbol), extent))

    def impact(
        self,
        symbol: str,
        *,
        depth: int | None = 3,
        limit: int | None = None,
        unresolved: bool = False,
    ) -> Impact:
        """Find what a change to a symbol can affect, each with the chain that leads to it."""
        extent = _extent(depth, limit, unresolved)
        return self._ask(lambda index: calls.impact(index, self._find(index, symbol), extent))

    def path(
        self, start: str, end: str, *, depth: int | None = None, unresolved: bool = False
    ) -> Route:
        """Find a shortest chain of calls from one symbol to another."""
        extent = _extent(depth, None, unresolved)
        return self._ask(lambda i: calls.path(i, self._find(i, start), self._find(i, end), extent))

    def context(self, task: str, *, budget: int | None = DEFAULT_BUDGET) -> Context:
        """Find the files and symbols that matter to a sentence, an error or a stack trace."""
        from brevi.graph.tasks.context import context

        _require_positive(budget=budget)
        return self._ask(lambda index: context(index, task, budget))

    def map(self, *, budget: int | None = DEFAULT_BUDGET) -> Map:
        """List the project's main symbols, by how much of the rest depends on them."""
        from brevi.graph.tasks.project_map import project_map

        _require_positive(budget=budget)
        return self._ask(lambda index: project_map(index, budget))

    def affected(
        self,
        files: Sequence[str | os.PathLike[str]] = (),
        *,
        since: str | None = None,
        format: Format | None = None,  # noqa: A002
    ) -> Selection:
        """Select the tests that a change can reach, nearest first.

        The change is all of `files`, or else what differs from `since`, by default `HEAD`. With a
        `format`, such as `pytest`, the answer also has the commands that run the tests.
        """
        from brevi.graph.conventions.commands import RUNNERS
        from brevi.graph.tasks.affected import affected

        if format is not None and format not in RUNNERS:
            raise BreviError(f"format: {format!r} is not one of {', '.join(RUNNERS)}")
        names = [_checked(os.fspath(file)) for file in files]
        return self._ask(lambda index: affected(index, names, since, self._start, format))

    def review(self, *, since: str | None = None, limit: int | None = None) -> Review:
        """Say what a change breaks, touches, needs tested and leaves unused.

        The change is how the working tree differs from HEAD, or from its merge base with `since`.
        """
        from brevi.graph.tasks.review import review

        _require_positive(limit=limit or None)
        return self._ask(lambda index: review(index, since, limit or None))

    def unused(
        self, paths: Sequence[str | os.PathLike[str]] = (), *, limit: int | None = None
    ) -> Unused:
        """List what nothing reaches from an entry point, a test or a library's public surface.

        The whole project is read, and only what is in the files and folders of `paths` is listed.
        """
        from brevi.graph.tasks.unused import unused

        _require_positive(limit=limit or None)
        names = [_checked(os.fspath(path)) for path in paths]
        return self._ask(
            lambda i: unused(i, [find_path(i, name, self._start) for name in names], limit or None)
        )

    def view(self, symbol: str | None = None) -> str:
        """Return one self-contained HTML page for exploring the graph and the source."""
        from brevi.graph.tasks.view import page

        return self._ask(lambda i: page(i, self._find(i, symbol)[0] if symbol else None))

    def _find(self, index: Index, symbol: str) -> list[Node]:
        return find_symbol(index, _checked(symbol), self._start)

    @collector_paused()
    def _ask(self, question: Callable[[Index], T]) -> T:
        def answer(index: Index, _location: Path, _work: Work) -> T:
            if not index.count("SELECT EXISTS (SELECT * FROM facts)"):
                raise NotFoundError(no_sources(self.root))
            return question(index)

        return self._workspace().ask(answer)

    def _workspace(self) -> Workspace:
        """Each question gets a workspace of its own, so threads share nothing."""
        return self._new_workspace(is_long_lived=False)

    def _new_workspace(self, *, is_long_lived: bool) -> Workspace:
        options = self._jobs, self._executor, self._progress
        return Workspace(self.root, *options, is_long_lived=is_long_lived)


class LongLivedGraph(Graph):
    """A `Graph` that keeps one workspace for all questions. It is for one thread at a time."""

    def __init__(
        self, start: Path, *, jobs: int | None = None, progress: Progress | None = None
    ) -> None:
        super().__init__(start, jobs=jobs, progress=progress)
        self._kept = self._new_workspace(is_long_lived=True)
        self.is_cancelled: Callable[[], bool] = bool
        """Once this returns True, the running question raises a `BreviError`. A sync goes on."""

    def prepare(self) -> None:
        """Use the time between questions: free old memory, and do any rescan that is due."""
        self._kept.collect_garbage()
        if self._kept.needs_rescan:
            self._kept.ask(lambda *_: None)

    def prime(self) -> bool:
        """Do a little work that makes a likely edit quicker, and return whether there is more."""
        return self._kept.prime()

    def close(self) -> None:
        self._kept.close()

    def _ask(self, question: Callable[[Index], T]) -> T:
        def until_cancelled(index: Index) -> T:
            index.connection.set_progress_handler(self.is_cancelled, _STEPS_BETWEEN_CHECKS)
            return question(index)

        return super()._ask(until_cancelled)

    def _workspace(self) -> Workspace:
        return self._kept


def no_sources(root: str | Path) -> str:
    return f"{root}: no source files to index, in any of {', '.join(sorted(LANGUAGES))}"


def _connect(scheduler: str, insecure: bool) -> Cluster:
    from brevi.graph.sync.address import approved

    address = approved(scheduler, insecure=insecure)
    try:
        from brevi.graph.sync.cluster import Cluster
    except ImportError as error:
        from brevi.extras import missing_extra

        raise missing_extra("cluster", "a scheduler") from error
    return Cluster(address)


def _extent(depth: int | None, limit: int | None, unresolved: bool) -> calls.Extent:
    _require_positive(depth=depth, limit=limit)
    return calls.Extent(depth, limit, unresolved)


def _require_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and not 1 <= number < 2**31:
            raise BreviError(f"{name} is out of range: {number}")


def _checked(text: str) -> str:
    """Refuse text that no name can hold: a NUL, or command-line bytes that are not UTF-8."""
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text):
        raise BreviError(f"{text!a} is not valid text")
    return text
