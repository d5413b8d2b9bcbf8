"""The workspace keeps a project's index up to date, and runs one question at a time against it.

A *question* is a callback that reads the index. A *sync* updates the index to match the files on
disk. The workspace owns all the state of a sync:

- the *snapshot*: the project's files on disk, with their sizes and times;
- the *file table*: the same files as the index has them;
- the *resolver cache*: decoded facts, the project model, the resolver and its results;
- what questions have *decoded* from the index, until that changes;
- the worker processes, which it starts for a large sync and ends after it.

A command makes a workspace for one question, so it scans every file. The MCP server and `--watch`
keep a *long-lived* one, whose change detector names the files that were edited. Either way the
paths go to `apply`, and the index ends up equal to one that is built from scratch.

Between questions it holds no lock and no open index, so another process may sync or delete the
index. The workspace detects that from the index's *revision*, a value that every sync changes.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar

from brevi.errors import BreviError
from brevi.folders import require_project
from brevi.graph.dependencies.environment import find_installations
from brevi.graph.dependencies.probes import Probe, recheck
from brevi.graph.queries.index import Decoded, Index
from brevi.graph.settings import Settings, load_settings
from brevi.graph.snapshot.listing import Listing
from brevi.graph.snapshot.scan import Snapshot, refresh_snapshot, take_snapshot
from brevi.graph.store.damage import is_damage
from brevi.graph.store.database import Database
from brevi.graph.store.home import index_folder, locked
from brevi.graph.store.tables import FileTable, Tables
from brevi.graph.sync.plan import Progress, Work, make_plan

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from brevi.graph.snapshot.detector import ChangeDetector
    from brevi.graph.snapshot.text_cache import TextCache
    from brevi.graph.sync.cache import ResolverCache

_MOST_PRIMED: Final = 500
"""`prime` skips an answer about more files than this, which is too broad to predict an edit."""
_PRIMED_AT_ONCE: Final = 64 * 1024
"""About how many bytes of source one call of `prime` resolves. A new question waits for it."""

T = TypeVar("T")

Question: TypeAlias = Callable[[Index, Path, Work], T]
"""A question receives the index, the path of its database, and counts of what the sync did."""


class Workspace:
    """A workspace is not thread-safe, and a long-lived one must be closed."""

    def __init__(
        self,
        root: Path,
        jobs: int | None,
        executor: Executor | None,
        progress: Progress,
        *,
        is_long_lived: bool = False,
    ) -> None:
        self._root = root
        self._jobs = jobs
        self._executor = executor
        self._progress = progress
        self._detector: ChangeDetector | None = None
        self._texts: TextCache | None = None
        if is_long_lived:
            from brevi.graph.snapshot import detector, text_cache

            self._detector = detector.ChangeDetector(root)
            self._texts = text_cache.TextCache(root)
        self._snapshot = Snapshot(root, {}, {}, Listing())
        self._files: FileTable = {}
        self._to_retry: set[str] = set()
        """The files that could not be read, or that a worker died on. Each sync tries them."""
        self._cache: ResolverCache | None = None
        self._decoded = Decoded()
        self._kept: dict[str, object] = {}
        self._to_prime: list[str] = []
        """The files that the last answer was about. An edit is likely to concern them next."""
        self._had_packages = False
        """Whether the last sync found installed packages."""
        self._revision: bytes | None = None
        """The revision of the index that the state above agrees with, if there is one."""

    @property
    def needs_rescan(self) -> bool:
        """Whether the next question will scan every file, even if nothing changes until then."""
        return self._detector is None or self._detector.needs_rescan

    def collect_garbage(self) -> None:
        """Free what edits have made obsolete. Call it when no question is waiting."""
        if self._cache:
            self._cache.collect_garbage()

    def prime(self) -> bool:
        """Warm the cache for a few files of the last answer, and return whether more are left.

        An agent often asks for a function's callers, and then edits it. The cache keeps results for
        each function of a primed file (see `graph/sections.py`), so the next sync resolves only the
        callers again, and not their whole files.
        """

        def resolve_some(index: Index, _location: Path, _work: Work) -> None:
            cache, tables, size = self._resolver_cache(), Tables(index.connection), 0
            while self._to_prime and size < _PRIMED_AT_ONCE:
                path = self._to_prime.pop()
                if path not in self._to_retry and cache.prime(tables, self._files, path):
                    size += self._snapshot.files[path].size

        if self._to_prime:
            self.ask(resolve_some)
        return bool(self._to_prime)

    def close(self) -> None:
        if self._detector:
            self._detector.close()
        if self._texts:
            self._texts.close()

    def ask(self, question: Question[T], *, rescan: bool = False, rebuild: bool = False) -> T:
        """Bring the index up to date, then answer. The index is locked meanwhile."""
        require_project(self._root)
        settings = load_settings(self._root)
        folder = self._root

        def attempt(*, discard: bool) -> T:
            with closing(Database(folder, discard=discard)) as database:
                work = self._sync(database, settings, rescan, may_copy=not discard)
                database.keep_locks()
                index = Index(
                    database.connection,
                    self._snapshot,
                    texts=self._texts,
                    store=database.store,
                    decoded=self._decoded,
                    kept=self._kept,
                )
                answer = question(index, database.path, work)
                if self._detector and 0 < len(paths := index.files_in_question()) <= _MOST_PRIMED:
                    self._to_prime = paths
                if self._decoded.is_large:
                    self._decoded = Decoded()
                return answer

        try:
            folder = index_folder(self._root)
            with locked(folder, on_wait=lambda: self._progress("waiting", 0, 0)):
                try:
                    return attempt(discard=rebuild)
                except Exception as error:
                    if not is_damage(error):
                        raise
                return attempt(discard=True)
        except sqlite3.Error as error:
            raise BreviError(f"{folder}: {error}") from error
        except OSError as error:
            raise BreviError(f"{error.filename or folder}: {error.strerror or error}") from error
        except MemoryError as error:
            raise BreviError(f"{self._root}: out of memory") from error

    def _sync(
        self, database: Database, settings: Settings, rescan: bool, *, may_copy: bool
    ) -> Work:
        # If anything below fails, the revision stays unknown, and the next question starts afresh.
        revision, self._revision = self._revision, None
        if revision is None or database.is_new or revision != database.revision():
            self._load_file_table(database, keep_cache=revision is not None and not self._to_retry)
            self._decoded = Decoded()
            rescan = True
        paths = self._changed_paths(settings, rescan)
        if is_first := database.is_new:
            from brevi.graph.store import checkouts

            if may_copy and checkouts.start_from_nearest(database, self._snapshot):
                self._load_file_table(database, keep_cache=False)
                paths = self._every_path()
        work = self.apply(database, paths, settings)
        if is_first:
            checkouts.remember(database, self._snapshot)
        if any(work):
            self._decoded = Decoded()
        if work.parsed or rescan:
            self._to_retry = {path for path, file in self._files.items() if not file.digest}
        self._had_packages = bool(Tables(database.connection).installations())
        self._revision = database.revision()
        return work

    def _load_file_table(self, database: Database, *, keep_cache: bool) -> None:
        """Reload the file table. With `keep_cache`, the cache stays if no indexed file differs."""
        tables = Tables(database.connection)
        files = {} if database.is_new else tables.files()
        if self._cache and not (keep_cache and _versions(files) == _versions(self._files)):
            self._cache.clear()
        elif self._cache and files and (self._had_packages or tables.installations()):
            self._cache.forget_model()  # Another process may have seen the packages change.
        self._files = files

    def _changed_paths(self, settings: Settings, rescan: bool) -> Collection[str]:
        """Bring the snapshot up to date, and return the paths that may differ from the index."""
        if self._detector is None or self._texts is None:
            self._snapshot = take_snapshot(self._root, settings)
        else:
            self._texts.refresh()
            edited = self._detector.take_changes(settings)
            if not rescan and edited is not None and refresh_snapshot(self._snapshot, edited):
                return edited | (self._to_retry & self._files.keys())
            self._texts.forget_list()
            self._snapshot = self._detector.rescan(settings)
        return self._every_path()

    def _every_path(self) -> list[str]:
        return [*self._snapshot.files, *self._files.keys() - self._snapshot.files.keys()]

    def apply(self, database: Database, paths: Collection[str], settings: Settings) -> Work:
        """Update the index from the snapshot, for these paths and the files that depend on them."""
        tables = Tables(database.connection)
        plan = make_plan(self._snapshot, self._files, paths)
        probes = [] if database.is_new else self._recheck_environment(tables, settings)
        plan = plan._replace(has_new_environment=probes is None)
        has_work = plan.changed or plan.removed or plan.has_new_environment
        if not (database.is_new or has_work):
            if plan.restamped or probes:
                # New file times only save the next command some hashing, so this write may fail.
                with suppress(sqlite3.OperationalError), database.transaction():
                    tables.restamp(plan.restamped.values())
                    tables.restamp_probes(probes or ())
                self._files |= plan.restamped
            return Work()
        with database.transaction():
            tables.restamp(plan.restamped.values())
            self._files |= plan.restamped
            if not has_work:
                return Work()
            # A question with nothing to sync never pays for these imports.
            from brevi.graph.sync.dispatcher import Dispatcher
            from brevi.graph.sync.pipeline import Pipeline

            cache = self._resolver_cache()
            project_bytes = sum(entry.size for entry in self._snapshot.files.values())
            jobs = self._jobs or settings.jobs
            with closing(Dispatcher(database, project_bytes, jobs, self._executor)) as dispatcher:
                pipeline = Pipeline(
                    database, self._snapshot, self._files, cache, dispatcher, self._progress
                )
                return Work(len(plan.changed), pipeline.run(plan, settings), len(plan.removed))

    def _recheck_environment(self, tables: Tables, settings: Settings) -> list[Probe] | None:
        """Return None if the installed packages have changed, else the probes with new stamps."""
        found = find_installations(self._root, settings, tables.manifest_paths())
        if found != tables.installations():
            return None
        return recheck(self._root, map(Probe._make, tables.probes()))

    def _resolver_cache(self) -> ResolverCache:
        from brevi.graph.sync.cache import ResolverCache

        self._cache = self._cache or ResolverCache(
            self._root, is_long_lived=self._detector is not None
        )
        return self._cache


def _versions(files: FileTable) -> dict[str, tuple[bytes | None, str | None]]:
    return {path: (file.digest, file.language) for path, file in files.items()}
