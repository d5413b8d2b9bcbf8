"""Carries out a plan: parses the changed files, then resolves them and the files that read them.

With workers, this process only reads files and writes rows while they work on the next batches.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import TypeVar, cast

from brevi.graph.collector import collector_paused
from brevi.graph.dependencies.environment import environment_of, find_installations
from brevi.graph.languages import configured_language
from brevi.graph.project_model import may_be_manifest
from brevi.graph.settings import Settings
from brevi.graph.snapshot.reading import digest, read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.snapshot.skipping import Reason
from brevi.graph.store.database import Database
from brevi.graph.store.schema import Rows
from brevi.graph.store.tables import FileTable, Tables
from brevi.graph.sync import scheduling
from brevi.graph.sync.batches import extract_batch
from brevi.graph.sync.cache import ResolverCache
from brevi.graph.sync.dispatcher import Dispatcher
from brevi.graph.sync.messages import Extraction, Pack, Resolved, Source, Target
from brevi.graph.sync.plan import Plan, Progress

R = TypeVar("R")


class Pipeline:
    """One sync. It keeps the workspace's file table and cache in step with the index."""

    def __init__(
        self,
        database: Database,
        snapshot: Snapshot,
        files: FileTable,
        cache: ResolverCache,
        dispatcher: Dispatcher,
        progress: Progress,
    ) -> None:
        self._connection = database.connection
        self._tables = Tables(database.connection)
        self._is_cold = database.is_new
        self._snapshot = snapshot
        self._files = files
        self._cache = cache
        self._dispatcher = dispatcher
        self._progress = progress
        self._given_up: list[str] = []

    def run(self, plan: Plan, settings: Settings) -> int:
        """Write all that follows from the plan, and return the number of files resolved."""
        self._tables.delete_derived()
        paths = [*plan.changed, *plan.removed]
        languages_before = self._languages(paths)
        manifests = self._manifests_among(paths)
        edited = {*plan.changed.values(), *plan.removed.values()}
        must_link = not self._is_cold and bool(self._tables.rows_of("routing", edited))
        keys = self._remove(plan.removed) | self._extract(plan.changed)
        manifests |= self._manifests_among(paths)
        languages = set(map(configured_language, manifests))
        if manifests or self._is_cold or plan.has_new_environment:
            languages |= self._update_environment(settings, is_new=plan.has_new_environment)
        if languages:
            self._cache.forget_model()
        self._cache.invalidate(paths, keys, are_edits=self._languages(paths) == languages_before)
        targets = self._affected(paths, keys, languages)
        for resolved in self._resolve(targets, keys) if targets else ():
            edited |= self._files_with_other("summaries", resolved)
            must_link = must_link or bool(self._files_with_other("routing", resolved))
            if not self._is_cold:
                files = [target.file for target in resolved.targets]
                self._tables.delete_resolutions(files, keep_added=True)
            self._tables.insert(resolved.rows)
            self._cache.keep(resolved)
        self._dispatcher.close()  # Flow needs the memory that the workers hold.
        if self._tables.has_flow():
            from brevi.graph.sync.flow import run_flow

            run_flow(self._connection, edited, self._dispatcher.local_size)
        if must_link:
            from brevi.graph.sync.routes import link_routes

            link_routes(self._tables, self._files)
        # A deadly file looks the same as a machine in trouble, so the next sync tries it again.
        self._tables.mark_for_retry(self._given_up)
        self._files |= self._tables.files(self._given_up)
        self._dispatcher.finish(has_given_up=bool(self._given_up))
        return len(targets)

    def _update_environment(self, settings: Settings, *, is_new: bool) -> set[str]:
        """Store the installations if they have changed, and return the languages concerned."""
        before = self._tables.installations()
        after = find_installations(self._snapshot.root, settings, self._tables.manifest_paths())
        if after == before and not is_new:
            return set()
        self._tables.replace_installations(after)
        return {each.language for each in (*before, *after)}

    def _languages(self, paths: list[str]) -> list[str | None]:
        return [self._files[path].language if path in self._files else None for path in paths]

    def _manifests_among(self, paths: list[str]) -> set[str]:
        """Return those that the project model reads, as the index stands now."""
        possible = set(filter(may_be_manifest, paths))
        return possible & self._tables.manifests().keys() if possible else set()

    def _remove(self, files: dict[str, int]) -> set[int]:
        """Delete the files' rows, and return the keys whose answers this changes."""
        keys = {key for file in files.values() for key in _keys_lost(self._tables.facts(file))}
        self._tables.delete_files(files.values())
        for path in files:
            del self._files[path]
        return keys

    def _extract(self, files: dict[str, int]) -> set[int]:
        """Replace the files' rows, and return the keys whose answers this changes."""
        workers = self._dispatcher.size
        batches = (
            [self._take_source(path, files[path]) for path in paths]
            for paths in scheduling.split(list(files), self._size, workers)
        )
        keys: set[int] = set()
        executor = self._dispatcher.parsers(sum(map(self._size, files)))

        def submit(sources: list[Source], _is_first: bool) -> Future[Extraction | None]:
            return executor.submit(extract_batch, sources, not self._is_cold)

        results = scheduling.run(batches, submit, self._give_up_parsing, workers)
        for extraction in self._reporting("parsing", results, len(files)):
            self._tables.insert(extraction.rows)
            keys |= extraction.changed_keys
        self._files |= self._tables.files(None if self._is_cold else files)
        return keys

    def _affected(self, changed: list[str], keys: set[int], languages: set[str]) -> list[Target]:
        """Return the files whose edges may be different now, in order of path."""
        paths = set(changed)
        if not self._is_cold:
            paths.update(self._tables.readers(keys))
            if languages:
                paths.update(p for p, file in self._files.items() if file.language in languages)
        files = ((path, self._files.get(path)) for path in sorted(paths))
        return [Target(file.id, path) for path, file in files if file and file.language]

    def _resolve(self, targets: list[Target], keys: set[int]) -> Iterator[Resolved]:
        tables, cache, workers = self._tables, self._cache, self._dispatcher.size
        reusable = {path: cache.reusable(path, keys) for _, path in targets}
        stale_bytes = sum(self._size(path) * _stale_share(reusable[path]) for _, path in targets)
        if self._dispatcher.resolves_here(stale_bytes):
            with collector_paused():
                resolved = cache.resolve(tables, self._files, targets, reusable)
            yield resolved
            return

        environment = environment_of(self._snapshot.root, tables.installations())
        pack = Pack(tables.all_facts(), tables.providers(), tables.manifests(), environment)
        batches = scheduling.split(targets, lambda target: self._size(target.path), workers)
        with self._dispatcher.resolvers(pack, by_sections=cache.wants_sections(targets)) as submit:
            results = scheduling.run(batches, submit, self._give_up_resolving, workers)
            yield from self._reporting("resolving", results, len(targets))

    def _files_with_other(self, table: str, resolved: Resolved) -> set[int]:
        """Return the files whose new rows of a table differ from those that are stored."""
        files = () if self._is_cold else [target.file for target in resolved.targets]
        rows = self._tables.rows_of(table, files).symmetric_difference(resolved.rows.get(table, ()))
        return {cast(int, row[0]) for row in rows}

    def _give_up_parsing(self, source: Source, cause: str) -> Extraction:
        self._given_up.append(source.path)
        rows: Rows = {
            "files": [source.row(skipped=Reason.CRASHED)],
            "problems": [(source.file, 0, cause)],
        }
        return Extraction(rows, _keys_lost(source.old_facts))

    def _give_up_resolving(self, target: Target, cause: str) -> Resolved:
        self._given_up.append(target.path)
        return Resolved([target], {"resolutions": [target.failure(cause)]}, {})

    def _take_source(self, path: str, file: int) -> Source:
        """Read the file, and remove its old rows from the index."""
        old_facts = None
        if not self._is_cold:
            old_facts = self._tables.facts(file)
            self._tables.delete_files([file])
        size, stamp = self._snapshot.files[path]
        data = read_bytes(self._snapshot.root, path)
        # The file may have been saved again since the snapshot.
        size = size if data is None else len(data)
        return Source(file, path, size, stamp, data, digest(data), old_facts)

    def _size(self, path: str) -> int:
        return self._snapshot.files[path].size

    def _reporting(self, stage: str, results: Iterator[tuple[int, R]], total: int) -> Iterator[R]:
        done = 0
        for count, result in results:
            done += count
            self._progress(stage, done, total)
            yield result


def _stale_share(sections: Sequence[object]) -> float:
    return sum(type(each) is range for each in sections) / len(sections) if sections else 1


def _keys_lost(facts: bytes | None) -> set[int]:
    from brevi.graph.sync.extraction import keys_changed_since

    return keys_changed_since(facts, None)
