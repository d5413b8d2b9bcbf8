"""Carrying out a plan: extract what changed, then resolve it and the files that read from it.

This process only reads files and writes rows, while the workers are at their next batches.
"""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from brevi.graph.languages import is_manifest, manifest_language
from brevi.graph.snapshot.reading import read_bytes
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.snapshot.skipping import Reason
from brevi.graph.store.database import Database
from brevi.graph.store.schema import Rows
from brevi.graph.store.tables import Tables
from brevi.graph.sync import scheduling
from brevi.graph.sync.batches import collector_paused, extract_batch
from brevi.graph.sync.crew import Crew
from brevi.graph.sync.messages import Extraction, Pack, Source, Target
from brevi.graph.sync.plan import Plan, digest

if TYPE_CHECKING:
    from brevi.graph.sync.update import Progress

R = TypeVar("R")


class Pipeline:
    def __init__(
        self, database: Database, snapshot: Snapshot, crew: Crew, progress: Progress
    ) -> None:
        self._tables = Tables(database.connection)
        self._is_cold = database.is_new
        self._snapshot = snapshot
        self._crew = crew
        self._progress = progress
        self._given_up: list[int] = []

    def apply(self, plan: Plan) -> int:
        """Write all that follows from the plan, and return the number of files resolved."""
        changed_keys = self._remove(plan.removed) | self._extract(plan.changed)
        targets = self._affected(plan, changed_keys)
        if targets:
            self._resolve(targets)
        # A crash looks the same as a machine in trouble, so neither is the index's last word.
        self._tables.mark_for_retry(self._given_up)
        self._crew.finish(had_mishaps=bool(self._given_up))
        return len(targets)

    def _remove(self, files: dict[str, int]) -> set[int]:
        """Delete the files' rows, and return the keys that their readers watch."""
        keys = {key for file in files.values() for key in _keys_lost(self._tables.facts(file))}
        self._tables.delete_files(files.values())
        return keys

    def _extract(self, files: dict[str, int]) -> set[int]:
        """Replace the files' rows, and return the keys under which their facts differ."""
        compare = len(files) < len(self._snapshot.files)
        batches = (
            [self._take_source(path, files[path]) for path in paths]
            for paths in scheduling.split(list(files), self._size, self._crew.size)
        )
        keys: set[int] = set()
        executor = self._crew.parsers(sum(map(self._size, files)))

        def submit(sources: list[Source], _is_first: bool) -> Future[Extraction | None]:
            return executor.submit(extract_batch, sources, compare)

        results = scheduling.run(batches, submit, self._give_up_parsing, self._crew.size)
        for extraction in self._reporting("parsing", results, len(files)):
            self._tables.insert(extraction.rows)
            keys |= extraction.changed_keys
        return keys

    def _affected(self, plan: Plan, changed_keys: set[int]) -> list[Target]:
        """Return the files whose edges may be different now, in order of path."""
        manifests = filter(is_manifest, [*plan.changed, *plan.removed])
        languages = {manifest_language(path) for path in manifests}
        paths = set(plan.changed)
        if not self._is_cold and (changed_keys or languages):
            from brevi.graph.changes import is_stale
            from brevi.graph.reads import traces

            paths.update(
                path
                for path, language, reads in self._tables.readers(
                    None if languages else traces(changed_keys)
                )
                if language in languages or reads is None or is_stale(reads, changed_keys)
            )
        sources = self._tables.sources()
        return [Target(sources[path], path) for path in sorted(paths) if path in sources]

    def _resolve(self, targets: list[Target]) -> None:
        tables, crew = self._tables, self._crew
        tables.delete_resolutions([target.file for target in targets])
        if crew.takes_on(sum(self._size(target.path) for target in targets)):
            from brevi.graph.sync.resolution import Resolving

            with collector_paused():
                tables.insert(Resolving.from_index(tables).rows(targets))
            return

        pack = Pack(tables.all_facts(), tables.providers(), tables.manifests())
        batches = scheduling.split(targets, lambda target: self._size(target.path), crew.size)
        with crew.resolvers(pack) as submit:
            results = scheduling.run(batches, submit, self._give_up_resolving, crew.size)
            for rows in self._reporting("resolving", results, len(targets)):
                tables.insert(rows)

    def _give_up_parsing(self, source: Source, cause: str) -> Extraction:
        self._given_up.append(source.file)
        rows: Rows = {
            "files": [source.row(skipped=Reason.CRASHED)],
            "problems": [(source.file, 0, cause)],
        }
        return Extraction(rows, _keys_lost(source.old_facts))

    def _give_up_resolving(self, target: Target, cause: str) -> Rows:
        self._given_up.append(target.file)
        return {"resolutions": [target.failure(cause)]}

    def _take_source(self, path: str, file: int) -> Source:
        """Read the file, and take what the index had of it out of the index."""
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


def _keys_lost(facts: bytes | None) -> set[int]:
    from brevi.graph.sync.extraction import keys_changed_since

    return keys_changed_since(facts, None)
