"""What a workspace keeps for resolving in its own process, and how an edit invalidates it.

| Kept                          | Dropped                                                        |
|-------------------------------|----------------------------------------------------------------|
| A file's decoded facts        | When that file changes                                         |
| The project model             | When a manifest changes                                        |
| The resolver, with its memo   | When a manifest changes, a file is added or removed, or the    |
|                               | old versions of edited files have piled up in it               |
| An entry of the memo          | When a file that it read changes                               |
| A file's sections             | When that file or a manifest changes                           |
| One section                   | When something that it read changes: see `graph/sections.py`   |
"""

from __future__ import annotations

import gc
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

from brevi.graph.dependencies.environment import environment_of
from brevi.graph.store.tables import FileTable, Tables
from brevi.graph.sync.messages import Resolved, Target

if TYPE_CHECKING:
    from brevi.graph.facts import Facts
    from brevi.graph.project_model.model import ProjectModel
    from brevi.graph.resolve import Resolver
    from brevi.graph.sections import Section

_MOST_FILES: Final = 2000
"""How many files may have their facts kept, and how many their sections. The oldest go first."""

_MOST_GARBAGE: Final = 100_000
"""How many expressions of old versions the resolver may hold, which is about 25 MB."""
_GARBAGE_PER_EDIT: Final = 1000

T = TypeVar("T")


class ResolverCache:
    """It imports the resolver only when it first resolves, which a cold build leaves to workers."""

    def __init__(self, root: Path, *, is_long_lived: bool) -> None:
        self._root = root
        self._is_long_lived = is_long_lived
        self._facts: dict[str, Facts] = {}
        self._model: ProjectModel | None = None
        self._resolver: Resolver | None = None
        self._sections: dict[str, list[Section]] = {}
        self._garbage = 0
        self._has_dropped_resolver = False
        self._source: tuple[Tables, FileTable]
        """Where the resolver reads from. The index is opened anew for each question."""

    def forget_model(self) -> None:
        """Forget all that rests on the manifests, or on the installed packages."""
        self._model = None
        self._sections.clear()
        self._drop_resolver()

    def invalidate(self, paths: Collection[str], keys: set[int], *, are_edits: bool) -> None:
        """Forget what changed. `are_edits` says that every file still has the language it had."""
        for path in paths:
            self._sections.pop(path, None)
            old = self._facts.pop(path, None)
            self._garbage += _GARBAGE_PER_EDIT + (len(old.expressions) if old else 0)
        if self._resolver and are_edits and self._garbage <= _MOST_GARBAGE:
            self._resolver.invalidate(paths, keys)
        else:
            self._drop_resolver()

    def clear(self) -> None:
        self._facts, self._model, self._sections = {}, None, {}
        self._drop_resolver()

    def collect_garbage(self) -> None:
        """Free a dropped resolver, whose components refer to each other.

        Python would do so much later by itself, because its collector is paused during a batch.
        """
        if self._has_dropped_resolver:
            self._has_dropped_resolver = False
            gc.collect()

    def wants_sections(self, targets: Sequence[Target]) -> bool:
        return self._is_long_lived and len(targets) <= _MOST_FILES // 2

    def reusable(self, path: str, changed_keys: set[int]) -> list[Section | range]:
        """Return a file's kept sections, with each stale one replaced by its sites."""
        kept = self._sections.get(path, ())
        return [each if each.survives(changed_keys) else each.sites for each in kept]

    def resolve(
        self,
        tables: Tables,
        files: FileTable,
        targets: list[Target],
        reusable: dict[str, list[Section | range]],
    ) -> Resolved:
        """Resolve here, reading no more of the index than the targets lead to."""
        from brevi.graph.sync.resolution import resolve_files

        resolver = self.resolver(tables, files)
        if not self.wants_sections(targets):
            return resolve_files(resolver, targets)
        return resolve_files(resolver, targets, reusable, self._sections)

    def resolver(self, tables: Tables, files: FileTable) -> Resolver:
        from brevi.graph.project_model.model import ProjectModel
        from brevi.graph.sync import resolution

        self._source = tables, files
        if self._resolver is None:
            self._model = self._model or ProjectModel(tables.manifests())
            paths = [path for path, file in files.items() if file.language]
            environment = environment_of(self._root, tables.installations())
            project = resolution.project(
                paths, self._providers, self._model, self._load, environment
            )
            self._resolver = resolution.Resolver(project, self._is_long_lived)
        return self._resolver

    def prime(self, tables: Tables, files: FileTable, path: str) -> bool:
        """Keep the sections of a file whose rows are up to date. Return whether that took work."""
        if path in self._sections or path not in files or not files[path].language:
            return False
        self.keep(self.resolve(tables, files, [Target(files[path].id, path)], {}))
        return True

    def keep(self, resolved: Resolved) -> None:
        """Replace the sections of the files that were resolved, here or by a worker."""
        for target in resolved.targets:
            self._sections.pop(target.path, None)
        for path, sections in resolved.sections.items():
            _add(self._sections, path, sections)

    def _drop_resolver(self) -> None:
        self._has_dropped_resolver |= self._resolver is not None
        self._resolver, self._garbage = None, 0

    def _providers(self, key: str) -> Sequence[str]:
        return self._source[0].providers_of(key)

    def _load(self, path: str) -> Facts:
        from brevi.graph.facts import decompress

        if path not in self._facts:
            tables, files = self._source
            _add(self._facts, path, decompress(tables.facts(files[path].id) or b""))
        return self._facts[path]


def _add(kept: dict[str, T], path: str, value: T) -> None:
    kept[path] = value
    if len(kept) > _MOST_FILES:
        del kept[next(iter(kept))]
